import { version } from 'typescript';
import { expect, test } from 'vitest';
import { BUNDLED_DEFAULTS } from '../../src/impact/build/bundled-compiler.ts';
import { check } from '../../src/index.ts';
import { execute } from '../support/execute.ts';
import { contentsOf, npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { TSC, TYPESCRIPT_4, TYPESCRIPT_5 } from '../support/typescript.ts';
import { lines } from './checking.ts';

const typed = (declarations) => ({ files: { 'index.js': 'exports.a = () => {};', 'index.d.ts': declarations } });
const versioned = (range, files) => ({
  types: 'index.d.ts',
  typesVersions: { [range]: { '*': ['other/*'] } },
  files: { 'index.js': 'exports.a = () => {};', ...files },
});
const NEW_SYNTAX = 'export function a(): void; export { a as "module.exports" };';
const optionsOf = (compilerOptions) => ({ files: { 'tsconfig.json': JSON.stringify({ compilerOptions }) } });
const code = TYPESCRIPT_5.files['lib/typescript.js'];
const registry = await startRegistry({
  typescript: {
    '4.2.4': TYPESCRIPT_4,
    '5.3.3': { ...TSC, files: { ...TSC.files, 'lib/typescript.js': "throw new Error('it ran'); createProgram;" } },
    '5.4.4': { ...TSC, files: { ...TYPESCRIPT_5.files, 'lib/typescript.js': `throw new Error('it ran');${code}` } },
    '5.4.5': TYPESCRIPT_5,
    [version]: TSC,
  },
  '@types/host': { '1.0.0': { files: { 'index.d.ts': 'declare const host: string;' } } },
  shared: { '1.0.0': { files: { 'tsconfig.json': '{ "compilerOptions": { "downlevelIteration": true } }' } } },
  linter: {
    '1.0.0': { dependencies: { 'tree-maker': '1.0.0' } },
    '2.0.0': { dependencies: { 'tree-maker': '2.0.0' } },
  },
  'tree-maker': Object.fromEntries(
    [
      ['1.0.0', '<4.3.0'],
      ['2.0.0', '<6.0.0'],
    ].map(([release, limit]) => [
      release,
      { peerDependencies: { typescript: '*' }, files: { 'index.js': `const KNOWN_TYPESCRIPT = '>=3.3.1 ${limit}';` } },
    ]),
  ),
  marks: { '1.0.0': typed('export {}; declare global { interface Wanted { length: number } }') },
  spaces: { '1.0.0': typed('declare namespace Spaces {\n  export type Id = string;\n}\ntype Wanted = Spaces.Id;') },
  keyed: {
    '1.0.0': typed('export function a(options: { x: number; y?: number }): void;'),
    '2.0.0': typed('export function a(options: { x: number }): void;'),
  },
  runner: { '1.0.0': { peerDependencies: { typescript: '>=2' } } },
  versioned: {
    '0.1.0': typed('export function a(f: unknown): string;'),
    '1.0.0': typed('export function a(): void;'),
    '2.0.0': versioned('<=5.6', { 'index.d.ts': NEW_SYNTAX, 'other/index.d.ts': 'export function a(): void;' }),
    '3.0.0': versioned('<=5.6', { 'index.d.ts': NEW_SYNTAX, 'other/index.d.ts': "export * from '../index.js';" }),
    '4.0.0': versioned('>=5.5', { 'other/index.d.ts': 'export function a(): void;' }),
    // From 5.5 on, the compiler infers that such a function is a type guard.
    '5.0.0': {
      ...typed('export function a<F>(f?: F): F extends (x: any) => x is infer T ? T : void;'),
      devDependencies: { typescript: '^5.5.0' },
    },
  },
  base: {
    '1.0.0': optionsOf({ module: 'commonjs' }),
    '1.1.0': optionsOf({ module: 'commonjs', noUnusedLocals: true }),
    '2.0.0': optionsOf({ module: 'commonjs', noImplicitAny: true }),
    '3.0.0': optionsOf({ module: 'commonjs', moduleResolution: 'node16' }),
    '4.0.0': optionsOf({ module: 'esnext' }),
    '5.0.0': optionsOf({ module: 'commonjs', noUncheckedSideEffectImports: true }),
  },
  walker: {
    '1.0.0': { dependencies: { '@types/walk': '1.0.0', nodes: '1.0.0' } },
    '2.0.0': { dependencies: { '@types/walk': '1.0.0', nodes: '2.0.0' } },
  },
  '@types/walk': { '1.0.0': { dependencies: { nodes: '*' }, files: { 'index.d.ts': "export * from 'nodes';" } } },
  nodes: {
    '1.0.0': typed('export type First<T> = T;'),
    '2.0.0': typed(
      '/**\n * The first item.\n */\nexport type First<T> = T extends [infer A extends string] ? A : never;',
    ),
  },
  beside: {
    '1.0.0': typed('export function a(): void;'),
    '2.0.0': versioned('<=5.6', { 'index.d.ts': NEW_SYNTAX, 'other/index.d.ts': 'export function a(): void;' }),
  },
  kit: {
    '1.0.0': typed('export function a(b?: unknown): void;'),
    '2.0.0': typed('export function a(b?: BuiltinIteratorReturn): void;'),
    '3.0.0': typed('export function a(b?: string): void;'),
    '4.0.0': typed(`export function a(b?: string): void;\nexport type Deep = ${'['.repeat(3000)}${']'.repeat(3000)};`),
  },
});

const OPTIONS = { strict: true, target: 'es2015', module: 'commonjs', lib: ['es5'], types: [], noEmit: true };
/** The first option that is given stands on line 3. */
const tsconfig = (options = {}, rest = {}) =>
  JSON.stringify({ compilerOptions: { ...options, ...OPTIONS, ...options }, ...rest }, null, 2);

async function checked(files, { from = '5.4.5', to = [`typescript@${version}`], scripts = {}, more = {} } = {}) {
  const cwd = await npmProject(registry, {
    'package.json': JSON.stringify({ scripts, devDependencies: { typescript: from, ...more } }, null, 2),
    'tsconfig.json': tsconfig(),
    'a.ts': 'export const a = 1;',
    ...files,
  });
  const before = contentsOf(cwd);
  const report = await check({ cwd, selections: to });
  expect(contentsOf(cwd)).toEqual(before);
  return {
    report,
    verdicts: report.verdicts.map(({ verdict }) => verdict).join(),
    found: report.findings.map(({ level, kind, symbol, sites }) =>
      [level, kind, symbol ?? [], sites.map(({ file, line }) => `${file}:${line}`)].flat().join(' '),
    ),
  };
}

test('a build that both releases accept is clear, and no plugin is loaded', async () => {
  const files = {
    'tsconfig.json': tsconfig({ plugins: [{ name: './p.js' }] }),
    'p.js': "require('fs').writeFileSync(`${__dirname}/ran`, '');",
  };
  const scripts = {
    build: 'tsc -p . --pretty false',
    all: 'tsc -b --verbose',
    which: 'tsc --version',
    traced: 'tsc --runExternalCode --generateTrace trace --incremental',
  };
  expect(await checked(files, { scripts })).toMatchObject({ verdicts: 'clear', found: [] });
});

test('an error in writing declarations, which noEmit hid from the old release, is a break', async () => {
  const files = {
    'tsconfig.json': tsconfig({ declaration: true }),
    'a.ts': 'export const A = class { private b = 1 };',
  };
  expect(await checked(files)).toMatchObject({ verdicts: 'breaks', found: ['breaking compiler-error a.ts:1'] });
});

test('a refused option is laid at its line in the chain, at the extends of a package, or at its flag', async () => {
  const { found } = await checked(
    {
      'tsconfig.json': `\uFEFF// ours\r\n${tsconfig({ baseUrl: '.' }, { extends: './base.json' })}`,
      'base.json': lines('{', '"extends": "shared",', '"compilerOptions": {', '"moduleResolution": "node",', '}}'),
      'b.ts': "import { a } from 'a';\na;",
    },
    { scripts: { check: 'tsc', old: 'tsc --target es5' }, more: { shared: '1.0.0' } },
  );
  expect(found).toEqual([
    'breaking setting-refused downlevelIteration base.json:2',
    'breaking setting-refused moduleResolution base.json:4',
    'breaking setting-refused --target package.json:4',
    'breaking setting-refused baseUrl tsconfig.json:4',
  ]);
});

test('a base counts only through the configs that extend it', async () => {
  const files = {
    'tsconfig.base.json': { compilerOptions: { target: 'es5' } },
    'tsconfig.json': tsconfig({}, { extends: './tsconfig.base.json' }),
  };
  expect(await checked(files)).toMatchObject({ verdicts: 'clear', found: [] });
});

test('each changed default answers for its own errors', async () => {
  const { found } = await checked(
    {
      'tsconfig.json': tsconfig({ strict: undefined, types: undefined }),
      'a.ts': lines("import './a.css';", 'export const f = (x) => x;', 'host.length;'),
    },
    { more: { '@types/host': '1.0.0' } },
  );
  expect(found).toEqual([
    'breaking default-changed noUncheckedSideEffectImports a.ts:1',
    'breaking default-changed strict a.ts:2',
    'breaking default-changed types a.ts:3',
    ...['noUncheckedSideEffectImports', 'strict', 'types'].map(
      (name) => `possible default-changed ${name} tsconfig.json:2`,
    ),
  ]);
});

test('a default that changes what is written is a lead, and files beside a config are refused', async () => {
  const files = { 'tsconfig.json': tsconfig({ target: undefined, noEmit: undefined }) };
  expect((await checked(files, { scripts: { build: 'tsc' } })).found).toEqual([
    'possible default-changed target tsconfig.json:2',
  ]);
  expect((await checked({}, { scripts: { one: 'tsc a.ts --lib es5 --noEmit' } })).found).toEqual([
    'breaking command-fails tsc package.json:3',
  ]);
});

test('an error that only emitting shows is a lead where tsc only checks', async () => {
  const files = {
    'tsconfig.json': tsconfig({ outDir: 'out', noEmit: undefined }, { include: ['src'] }),
    'src/a.ts': '',
  };
  const foundWith = async (build) => (await checked(files, { scripts: { build } })).found;
  expect(await foundWith('tsc')).toEqual(['breaking compiler-error tsconfig.json:3']);
  expect(await foundWith('tsc --noEmit')).toEqual(['possible compiler-error tsconfig.json:3']);
});

test('an error of the new release alone is proof, and one of both leaves the rest unconfirmed', async () => {
  const old = "export const old: number = '';";
  const { found } = await checked({ 'a.ts': lines(old, 'if (/a/) old;') });
  expect(found).toEqual(['breaking compiler-error a.ts:2']);
  expect(await checked({ 'a.ts': old })).toMatchObject({ verdicts: 'unknown', found: [] });
});

test('a config whose base is not there is unknown', async () => {
  const files = { 'tsconfig.json': tsconfig({}, { extends: './.made/tsconfig.json' }) };
  expect(await checked(files)).toMatchObject({ verdicts: 'unknown', found: [] });
});

test('a package with other bytes than the release is never evaluated', async () => {
  const { verdicts, report } = await checked({}, { from: '5.3.3', to: ['typescript@5.4.4'] });
  expect([verdicts, report.coverage.skipped]).toEqual(['review', []]);
  expect(report.coverage.unchecked).toMatchObject([{ file: 'tsconfig.json', reason: 'unconfirmed' }]);
  const files = { 'tsconfig.json': tsconfig({ keyofStringsOnly: true }) };
  expect((await checked(files, { from: '5.3.3', to: ['typescript@5.4.5'] })).found).toEqual([
    'possible setting-refused keyofStringsOnly tsconfig.json:3',
  ]);
});

test('a tool that calls the compiler is a lead where the new release has nothing to call', async () => {
  expect((await checked({}, { more: { runner: '1.0.0' } })).found).toEqual([
    'possible export-removed createProgram package.json:5',
  ]);
});

test("the project's own release proves a fault in new declarations, unless it moves too", async () => {
  const files = { 'a.ts': "import { a } from 'kit';\na(1);" };
  const more = { kit: '1.0.0' };
  expect((await checked(files, { more, to: ['kit@2.0.0'] })).found).toEqual(['breaking declarations-refused a.ts:1']);
  expect(
    (
      await checked(
        { 'a.ts': "import 'kit';", 'tsconfig.json': tsconfig({ lib: ['es2015'] }) },
        { more, to: ['kit@2.0.0', `typescript@${version}`] },
      )
    ).found,
  ).toEqual([]);
  const { report } = await checked(files, { more, to: ['kit@3.0.0', `typescript@${version}`] });
  expect(report.verdicts.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(['kit breaks', 'typescript clear']);
});

test("an error that the project's own release does not report is none", async () => {
  const registry = await startRegistry({
    typescript: { '5.4.5': TYPESCRIPT_5 },
    kit: {
      '1.0.0': typed('export const a: (number | null)[]; export function b(c: unknown): void;'),
      '2.0.0': typed('export const a: (number | null)[]; export function b(c: { push(d: null): void }): void;'),
    },
  });
  const cwd = await npmProject(registry, {
    'package.json': { dependencies: { kit: '1.0.0', typescript: '5.4.5' } },
    'tsconfig.json': tsconfig(),
    // From 5.5 on, the filter narrows the list's type.
    'a.ts': lines("import { a, b } from 'kit';", 'b(a.filter((one) => one !== null));', 'b(1);'),
  });
  const { findings } = await check({ cwd, selections: ['kit@2.0.0'] });
  expect(findings.flatMap(({ sites }) => sites.map(({ line }) => line))).toEqual([3]);
});

test('the defaults of the bundled compiler are those that its help gives', async () => {
  const { stdout } = await execute(process.execPath, ['node_modules/typescript/bin/tsc', '--help', '--all']);
  const said = (name) => new RegExp(`^--${name}(?:, -\\w)?\\n(?:.+\\n)*?default: (.*)`, 'm').exec(stdout)?.[1];
  const { types: _, module: __, ...named } = BUNDLED_DEFAULTS;
  expect(Object.fromEntries(Object.keys(named).map((name) => [name, said(name)]))).toEqual(named);
});

test.each([
  ['other types that it accepts', '2.0.0', 'clear', []],
  ['other types that lead back to new syntax', '3.0.0', 'breaks', ['breaking declarations-refused a.ts:1']],
  ['no types', '4.0.0', 'breaks', ['breaking type-changed a.ts:1']],
])("a package that gives the project's compiler %s is judged on those", async (_what, version, verdict, expected) => {
  const files = { 'tsconfig.json': tsconfig({ skipLibCheck: true }), 'a.ts': "import { a } from 'versioned';\na();" };
  const { verdicts, found } = await checked(files, { to: [`versioned@${version}`], more: { versioned: '1.0.0' } });
  expect([verdicts, found]).toEqual([verdict, expected]);
});

test("an error of the project's compiler alone is laid at the package that it is about", async () => {
  const files = {
    'tsconfig.json': tsconfig({ skipLibCheck: true }),
    'a.ts': "import { a } from 'versioned';\nimport { a as b } from 'beside';\na();\nb();",
  };
  const more = { versioned: '1.0.0', beside: '1.0.0' };
  const { report } = await checked(files, { to: ['beside@2.0.0', 'versioned@4.0.0'], more });
  expect(report.findings.map((one) => `${one.level} ${one.package}`)).toEqual(['breaking versioned']);
});

test("a computed type of a new major is worked out by the project's compiler, if that is older than the package's", async () => {
  const files = {
    'a.ts': "import { a } from 'versioned';\nexport const b: string = a((x: unknown) => typeof x === 'string');",
    'tsconfig.json': tsconfig({ skipLibCheck: true }),
  };
  const { verdicts, found } = await checked(files, { to: ['versioned@5.0.0'], more: { versioned: '0.1.0' } });
  expect([verdicts, found]).toEqual(['breaks', ['breaking type-changed a.ts:2']]);
});

test.each([
  ['a package that another file imports', "import 'marks';"],
  ['a package with exports only in a namespace', '/// <reference types="spaces" />'],
  ['another file', 'declare global { interface Wanted { length: number } }'],
])("the project's compiler knows a global of %s", async (_where, text) => {
  const files = {
    'a.ts': "import { a } from 'versioned';\nexport const b: Wanted = a((x: unknown) => typeof x === 'string');",
    'b.ts': `${text}\nimport './a';`,
    'tsconfig.json': tsconfig({ skipLibCheck: true }),
  };
  const more = { versioned: '0.1.0', marks: '1.0.0', spaces: '1.0.0' };
  expect((await checked(files, { to: ['versioned@5.0.0'], more })).found).toEqual(['breaking type-changed a.ts:2']);
});

test.each([
  [false, 'breaks'],
  [true, 'clear'],
])('a key that left a type, with suppressExcessPropertyErrors %s', async (suppressExcessPropertyErrors, verdicts) => {
  const files = {
    'a.ts': "import { a } from 'keyed';\na({ x: 1, y: 2 });",
    'tsconfig.json': tsconfig({ suppressExcessPropertyErrors, ignoreDeprecations: '5.0' }),
  };
  expect(await checked(files, { to: ['keyed@2.0.0'], more: { keyed: '1.0.0' } })).toMatchObject({ verdicts });
});

test("types that overflow today's compiler are still judged where TypeScript moves too, and blamed once", async () => {
  const files = { 'a.ts': "import { a } from 'kit';\na(1);" };
  const { verdicts, found } = await checked(files, {
    more: { kit: '1.0.0' },
    to: ['kit@4.0.0', `typescript@${version}`],
  });
  expect([verdicts, found]).toEqual(['breaks,clear', ['breaking type-changed a a.ts:2']]);
});

test('an old compiler with no target fails on a package that only hoisted types import', async () => {
  const files = { 'tsconfig.json': { compilerOptions: { lib: ['es5'] } } };
  const { report } = await checked(files, { from: '4.2.4', to: ['walker@2'], more: { walker: '1.0.0' } });
  expect(report.findings).toMatchObject([
    { level: 'breaking', summary: 'With walker 2.0.0, the types of nodes 2.0.0 do not compile' },
  ]);
});

test.each([
  ['an option that the source obeys', ['base@1.1.0'], 'clear', []],
  ['a stricter check', ['base@2'], 'breaks', ['breaking compiler-error a.ts:2']],
  ['options that do not go together', ['base@3'], 'breaks', ['breaking compiler-error tsconfig.json:2']],
  ['another kind of output', ['base@4'], 'review', ['possible default-changed module tsconfig.json:3']],
  [
    'an option that the compiler does not know',
    ['base@5'],
    'breaks',
    ['breaking setting-refused noUncheckedSideEffectImports tsconfig.json:2'],
  ],
  ['an option that the new compiler knows', ['base@5', `typescript@${version}`], 'clear,clear', []],
])('a tsconfig that extends a package gets %s', async (_, to, verdicts, found) => {
  const compilerOptions = { lib: ['es5'], types: [], target: 'es2015', strict: false };
  const files = {
    'tsconfig.json': JSON.stringify({ extends: 'base/tsconfig.json', compilerOptions }, null, 2),
    'a.ts': 'export const a = 1;\nexport const b = (value) => value;',
  };
  expect(await checked(files, { to, more: { base: '1.0.0' } })).toMatchObject({ verdicts, found });
});

test.each([
  ['a tsconfig in a folder inherits the new options', {}, 'breaks', ['breaking compiler-error test/a.ts:1']],
  ['a flag in a script undoes them', { build: 'tsc -p test --noImplicitAny false' }, 'clear', []],
  [
    'another flag does not',
    { build: 'tsc -p test --noUnusedLocals' },
    'breaks',
    ['breaking compiler-error test/a.ts:1'],
  ],
  [
    'a config that is only known when it runs leaves the others to be built',
    { build: 'tsc -p $CONFIG' },
    'breaks',
    ['breaking compiler-error test/a.ts:1'],
  ],
])('%s', async (_, scripts, verdicts, found) => {
  const files = {
    'tsconfig.json': { extends: 'base/tsconfig.json', compilerOptions: { lib: ['es5'], types: [] }, files: ['a.ts'] },
    'test/tsconfig.json': { extends: '../tsconfig.json', files: ['a.ts'] },
    'test/a.ts': 'export const b = (value) => value;',
  };
  expect(await checked(files, { to: ['base@2'], more: { base: '1.0.0' }, scripts })).toMatchObject({ verdicts, found });
});

test.each([
  ['1.0.0', "require('linter');", 'review'],
  ['2.0.0', "require('linter');", 'clear'],
  ['1.0.0', '', 'clear'],
])(
  'a tool at %s that states a range of TypeScript, used by "%s", makes the next release %s',
  async (linter, use, verdicts) => {
    const upgrade = { from: '4.2.4', to: ['typescript@5.4.5'], more: { linter } };
    expect(await checked({ 'lint.js': use }, upgrade)).toMatchObject({ verdicts });
  },
);
