import { expect, test } from 'vitest';
import { checkReport } from '../../src/plan-file/check.schema.ts';
import { apm } from '../support/apm.ts';
import { contentsOf, writeFiles } from '../support/project.ts';
import { found, lines, upgradeOf } from './checking.ts';

const typed = (...declarations) => ({
  files: { 'index.js': 'module.exports = load();', 'index.d.ts': lines(...declarations) },
});
const STRICT = { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler', lib: ['es2020'] } };

const BEFORE = typed(
  '/** @deprecated Use `open`. */',
  'export function start(handler: (event: string) => void): void;',
  'export function open(port: number): { close(): void; halt(): void };',
  'export function pad(text: string): string;',
  'declare global { interface KitGlobal { id: number } }',
);
const AFTER = typed(
  'export function open(port: number, host: string): { close(): void };',
  '/** @deprecated Use {@link open}. */',
  'export function pad(text: string): string;',
);
const SOURCE = {
  'tsconfig.json': STRICT,
  'src/barrel.ts': lines("export * from 'kit';"),
  'src/global.ts': lines('export let value: KitGlobal;'),
  'src/main.ts': lines(
    "import { start } from 'kit';",
    "import * as kit from './barrel';",
    'start(',
    '  (event) => event,',
    ');',
    '/* é😀 */ const server = kit.open(80);',
    'server.halt();',
    "const old: number = kit.pad('already wrong');",
  ),
};

test('new errors are findings with their proof, and old ones are not', async () => {
  const { cwd, run } = await upgradeOf(BEFORE, AFTER, SOURCE);
  writeFiles(cwd, { 'node_modules/kit/index.d.ts': 'export const installed: 1;' });
  const saved = contentsOf(cwd);
  const report = await run();

  expect(found(report)).toEqual([
    'breaking KitGlobal src/global.ts:1',
    'breaking start src/main.ts:1 src/main.ts:3 src/main.ts:4',
    'breaking open src/main.ts:6',
    'breaking halt src/main.ts:7',
    'deprecated pad src/main.ts:8',
  ]);
  const [, start, open, , pad] = report.findings;
  expect(start).toMatchObject({ summary: 'kit 2.0.0 no longer exports `start`', note: { text: 'Use `open`.' } });
  expect(report.findings[3].summary).toBe('kit 2.0.0 no longer has `halt`');
  expect(open.sites).toEqual([{ file: 'src/main.ts', line: 6, column: 30, endLine: 6, endColumn: 34, via: 'import' }]);
  expect(open.proof).toContain('Expected 2 arguments, but got 1.');
  expect(open.declaration).toEqual({
    before: 'export function open(port: number): { close(): void; halt(): void };',
    after: 'export function open(port: number, host: string): { close(): void };',
  });
  expect(pad.note.text).toBe('Use open.');
  expect(checkReport.parse(report)).toEqual(report);
  expect(JSON.stringify(report)).not.toMatch(new RegExp(`${cwd}|${process.env.APM_CACHE_DIR}|\\.apm/`));
  expect(contentsOf(cwd)).toEqual(saved);

  const asSaved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n').trimEnd()}`;
  writeFiles(cwd, {
    'src/main.ts': asSaved(SOURCE['src/main.ts']),
    'tsconfig.json': asSaved(`// ours\n${JSON.stringify(STRICT, null, '\t')}`),
  });
  expect((await run()).findings).toEqual(report.findings);

  const { status, stdout } = await apm(cwd, ['check', '--only', 'kit', '--verbose']);
  expect(status).toBe(1);
  expect(stdout).toContain(lines('  src/main.ts:7:8', '    7 │ server.halt();', '      │        ^^^^'));
  expect(stdout).toContain('4 breaking, 0 possible, 1 deprecated.');
});

test('a deprecated type is named where its import is marked as a type, and its tag loses every star', async () => {
  const tag = lines('/**', ' * @deprecated', ' *', ' * Use `Row`.', ' */');
  const { run } = await upgradeOf(typed('export interface Line {}'), typed(tag, 'export interface Line {}'), {
    'tsconfig.json': STRICT,
    'a.ts': lines("import { type Line } from 'kit';", 'export let line: Line;'),
  });
  const report = await run();
  expect(found(report)).toEqual(['deprecated Line a.ts:1 a.ts:2']);
  expect(report.findings[0].note.text).toBe('Use `Row`.');
});

test('a tsconfig written for an older compiler, and the script of a component, are still checked', async () => {
  const app = (members) =>
    typed(`declare function kit(): { ${members} };`, 'declare namespace kit {}', 'export = kit;');
  const { run } = await upgradeOf(app('stay(): void; go(): void'), app('stay(): void'), {
    'base.json': { compilerOptions: { module: 'commonjs', baseUrl: 'src' } },
    'tsconfig.json': { extends: './base.json' },
    'src/lib/app.ts': lines("import * as kit from 'kit';", 'export const app = kit();'),
    'src/main.ts': lines("import { app } from 'lib/app';", 'app.stay();', 'app.go();'),
    'src/View.vue': lines(
      '<template><p /></template>',
      '<script lang="ts">',
      "import { app } from './lib/app';",
      'app.go();',
      '</script>',
    ),
  });
  expect(found(await run())).toEqual(['breaking go src/View.vue:4 src/main.ts:3']);
});

test("workspaces see each other's source, and only the packages that are reached are fetched", async () => {
  const { registry, run } = await upgradeOf(
    typed('export function make(): { a: 1; b: 2 };'),
    typed('export function make(): { a: 1 };'),
    {
      'package.json': { workspaces: ['packages/*'], dependencies: { idle: '1.0.0' } },
      'tsconfig.json': STRICT,
      'packages/core/package.json': {
        name: 'core',
        version: '1.0.0',
        types: 'dist/index.d.ts',
        dependencies: { kit: '1.0.0' },
      },
      'packages/core/src/index.ts': lines("export { make } from 'kit';"),
      'packages/web/package.json': { name: 'web', dependencies: { core: '1.0.0' } },
      'packages/web/src/page.ts': lines("import { make } from 'core';", 'make().b;'),
      // Built with today's types, from a folder that only its tsconfig names, and reached through a third workspace.
      'packages/base/package.json': {
        name: 'base',
        version: '1.0.0',
        types: 'build/index.d.ts',
        dependencies: { kit: '1.0.0' },
      },
      'packages/base/tsconfig.json': { ...STRICT, include: ['code/**/*'] },
      'packages/base/code/index.ts': lines("import { make } from 'kit';", 'export const made = make();'),
      'packages/base/build/index.d.ts': lines('export const made: { a: 1; b: 2 };'),
      'packages/mid/package.json': { name: 'mid', version: '1.0.0', main: 'index.ts', dependencies: { base: '1.0.0' } },
      'packages/mid/index.ts': lines("export * from 'base';"),
      'packages/top/package.json': { name: 'top', dependencies: { mid: '1.0.0' } },
      'packages/top/a.ts': lines("import { made } from 'mid';", 'made.b;'),
      'packages/alias/package.json': { name: 'alias' },
      'packages/alias/tsconfig.json': { compilerOptions: { module: 'preserve', paths: { '~core': ['../core/src'] } } },
      'packages/alias/a.ts': lines("import { make } from '~core';", 'make().b;'),
    },
    { idle: { '1.0.0': {} } },
  );
  const report = await run();
  expect(found(report)).toEqual(['breaking b packages/alias/a.ts:2 packages/top/a.ts:2 packages/web/src/page.ts:2']);
  expect(report.findings[0].workspaces).toEqual(['packages/alias', 'packages/top', 'packages/web']);
  expect(registry.requests.filter(({ path }) => path.includes('idle-'))).toEqual([]);
});

test('an overlay is checked in place of the file, and the baseline excuses nothing in it', async () => {
  const { run } = await upgradeOf(BEFORE, AFTER, {
    'tsconfig.json': STRICT,
    'a.ts': lines("import { open } from 'kit';", 'open(1);'),
  });
  const edited = (code) => run({ overlay: new Map([['a.ts', lines("import { open } from 'kit';", code)]]) });
  expect(found(await edited("open(1, 'host');"))).toEqual([]);
  expect(found(await edited("open(1, 'host').neither();"))).toEqual(['breaking neither a.ts:2']);
});

test("an error stands where the project's own compiler puts it, and says whose change it is", async () => {
  const kit = (options, result) =>
    typed(
      `interface Options { ${options} }`,
      'export function init(name: string): void;',
      'export function init(options: Options): void;',
      'export function load(options: Options): void;',
      'export function load(options: Options, done?: () => void): void;',
      'export function Box(props: Options & { as: string }): null;',
      'export function Box(props: Options): null;',
      'export const Row: ((props: { mode?: 1 | 2; id: 1 }) => null) & ((props: Options) => null);',
      `export function list(options?: Options): ${result};`,
    );
  const { run } = await upgradeOf(kit('mode?: 1 | 2; ttl?: number', 'string[]'), kit('mode?: 2', 'Set<string>'), {
    'tsconfig.json': { compilerOptions: { ...STRICT.compilerOptions, jsx: 'preserve' } },
    'b.tsx': lines("import { Box, Row } from 'kit';", '<Box', '  mode={1}', '/>;', '<Row', '  mode={1}', '/>;'),
    'a.ts': lines(
      "import { init, list, load } from 'kit';",
      'init({',
      '  mode: 1,',
      '});',
      'load({',
      '  mode: 1,',
      '});',
      'list({ ttl: 1 });',
      'list().length;',
    ),
  });
  const report = await run();
  expect(found(report)).toEqual([
    'breaking init a.ts:2',
    'breaking load a.ts:6',
    'breaking ttl a.ts:8',
    'breaking length a.ts:9',
    'breaking Box b.tsx:3',
    'breaking Row b.tsx:5',
  ]);
  expect(report.findings.slice(2, 4)).toMatchObject([
    { summary: 'kit 2.0.0 no longer takes the option `ttl`', declaration: { before: 'ttl?: number', after: null } },
    { summary: 'With kit 2.0.0, the type of this value has no `length`' },
  ]);
});

test('errors that follow from a lost import are its sites in every file, and others stay apart', async () => {
  const kit = (run, extra = {}) => ({
    files: { 'index.js': 'module.exports = load();', 'index.d.ts': `export interface Task { ${run} }`, ...extra },
  });
  const sub = lines(
    'export class Base { id: number }',
    'export const names: { a: string };',
    'export namespace ns { type Id = 1 }',
    'export function each(visit: (name: string) => void): void;',
  );
  const { run } = await upgradeOf(kit('run(): void', { 'sub.d.ts': sub }), kit(''), {
    'tsconfig.json': STRICT,
    'barrel.ts': lines("export * from 'kit/sub';"),
    'a.ts': lines(
      "import { Base, each, names } from 'kit/sub';",
      'export const api = { each };',
      'export const keys = Object.keys(names) as (keyof typeof names)[];',
      'export const values = () => Object.values(names);',
      'export class Own extends Base {}',
    ),
    'b.ts': lines(
      "import type { Task } from 'kit';",
      "import { Own, api, keys, values } from './a';",
      "import { each } from './barrel';",
      'export const start = (task: Task) => task.run();',
      'api.each((name) => name);',
      'export const texts: string[] = keys;',
      'values().map((value) => value.length);',
      'new Own().id;',
      'keys.map((key) => key.trim());',
    ),
  });
  const report = await run();
  expect(found(report)).toEqual([
    'breaking kit/sub a.ts:1 b.ts:3 b.ts:5 b.ts:6 b.ts:7 b.ts:8 b.ts:9 barrel.ts:1',
    'breaking run b.ts:4',
  ]);
  expect(report.findings[1].summary).toBe('kit 2.0.0 no longer has `Task.run`');
});

test('types speak of JavaScript only where no value fits, and a refused call is one finding', async () => {
  const kit = (code, ...declarations) => ({
    files: {
      'index.js': `Object.assign(exports, load()); exports.open = ${code};`,
      'index.d.ts': lines(...declarations),
    },
  });
  const before = kit(
    '() => {}',
    'export function open(options: { wait: number }): void;',
    'export function text(): string;',
    'export function read(): { id: 1 };',
    'export function pick(): { id: 1 };',
  );
  const after = kit(
    "({ wait }) => { if (typeof wait === 'number') throw new Error('No'); }",
    'export function open(options: { wait: string }): void;',
    'export function text(): Promise<string>;',
    'export function read(): unknown;',
    'export function pick(): { id: 1 } | string;',
  );
  const { run } = await upgradeOf(before, after, {
    'tsconfig.json': STRICT,
    'a.js': lines("const kit = require('kit');", 'kit.text().trim();', 'kit.read().id;', 'kit.pick().id;'),
    'b.ts': lines("import { open } from 'kit';", 'open({', '  wait: 1,', '});'),
  });
  expect(found(await run())).toEqual(['breaking trim a.js:2', 'breaking open b.ts:3']);
});

test('one cause is one finding, and its title blames no declaration that stayed as it was', async () => {
  const kit = (id, visitor) =>
    typed(
      `interface Item { id: ${id} }`,
      'export function put(item: Item): void;',
      `export function each(visit: ${visitor}): void;`,
    );
  const { run } = await upgradeOf(kit('number', '(name: string) => void'), kit('string', 'any'), {
    'tsconfig.json': STRICT,
    'a.ts': lines("import { each, put } from 'kit';", 'each((name) => name);', 'each((other) => other);'),
    'b.ts': lines("import { put } from 'kit';", 'const item = { id: 1 };', 'put(item);'),
  });
  expect((await run()).findings.map(({ summary, sites }) => [summary, sites.length])).toEqual([
    ['With kit 2.0.0, values from `each` lose their types', 2],
    ['With kit 2.0.0, this no longer fits `put`', 1],
  ]);
});

test('markup that a tsconfig leaves out is still checked, and its type error is a lead', async () => {
  const kit = (props) => typed(`export function Box(props: { ${props} }): null;`);
  const { run } = await upgradeOf(kit('old?: 1; id?: 1'), kit('id?: 1'), {
    'tsconfig.json': { ...STRICT, include: ['src'] },
    'src/a.ts': lines('export {};'),
    'template/b.tsx': lines("import { Box } from 'kit';", '<Box id={1} />;', '<Box old={1} />;'),
  });
  const report = await run();
  expect(found(report)).toEqual(['possible old template/b.tsx:3']);
  expect(report.coverage.unchecked).toEqual([]);
});

test('a global that only an old dependency of the package declared is missed', async () => {
  const { run } = await upgradeOf(
    { ...typed("import 'ambient';", 'export const id: 1;'), dependencies: { ambient: '1.0.0' } },
    typed('export const id: 1;'),
    {
      'tsconfig.json': STRICT,
      'a.ts': lines("export { id } from 'kit';"),
      'b.ts': lines('export let value: Ambient;'),
    },
    { ambient: { '1.0.0': typed('export {}; declare global { interface Ambient {} }') } },
  );
  expect(found(await run())).toEqual(['breaking Ambient b.ts:1']);
});

test("JavaScript loses nothing with a copy of Node's types that a package no longer brings", async () => {
  const { run } = await upgradeOf(
    { ...typed('/// <reference types="node" />', 'export const id: 1;'), dependencies: { '@types/node': '1.0.0' } },
    typed('export const id: 1;'),
    { 'a.js': lines("const { id } = require('kit');", 'Error.trace(id);') },
    { '@types/node': { '1.0.0': typed('interface ErrorConstructor { trace(label: unknown): void }') } },
  );
  expect(found(await run())).toEqual([]);
});

test('a type that only a dependency of a package declares can be named, since npm hoists it', async () => {
  const moved = {
    ...typed("import type { Box } from 'inner';", 'export function box(): Box;'),
    dependencies: { inner: '1' },
  };
  const { run } = await upgradeOf(
    typed('export function box(): { size: number };'),
    moved,
    {
      'tsconfig.json': { compilerOptions: { ...STRICT.compilerOptions, declaration: true } },
      'a.ts': lines("import { box } from 'kit';", 'export const made = box();'),
    },
    { inner: { '1.0.0': typed('export interface Box { size: number }') } },
  );
  expect(found(await run())).toEqual([]);
});

test('an error that only shows as declarations are written breaks the projects that write them', async () => {
  const release = (exported) =>
    typed(`${exported} interface Box { size: number }`, 'export function box(): Box;', 'export {};');
  const config = (more) => ({ compilerOptions: { ...STRICT.compilerOptions, ...more } });
  const source = lines("import { box } from 'kit';", 'export const made = box();');
  const { run } = await upgradeOf(release('export'), release(''), {
    'lib/tsconfig.json': config({ composite: true }),
    'lib/a.ts': source,
    'app/tsconfig.json': config({}),
    'app/a.ts': source,
  });
  const report = await run();
  expect(found(report)).toEqual(['breaking  lib/a.ts:2']);
  expect(report.findings[0].proof).toContain('TS4023');
});

test.each([
  [
    '{ get(): string }',
    'Promise<{ get(): string }>',
    'load().get();',
    'With kit 2.0.0, the value that had `get` is now a promise',
  ],
  [
    '{ width: number }',
    '{ width: number } | undefined',
    'const box = load();\nString(box.width);',
    "With kit 2.0.0, the compiler says: 'box' is possibly 'undefined'.",
  ],
])('a result that goes from %s to %s is told by its cause', async (was, now, use, summary) => {
  const [before, after] = [was, now].map((type) => typed(`export function load(): ${type};`));
  const files = { 'tsconfig.json': STRICT, 'a.ts': lines("import { load } from 'kit';", use) };
  const { findings } = await (await upgradeOf(before, after, files)).run();
  expect(findings.filter(({ level }) => level === 'breaking').map((one) => one.summary)).toEqual([summary]);
});

test('a name that goes missing breaks, though another on its line was missing already', async () => {
  const files = { 'tsconfig.json': STRICT, 'a.ts': lines("import type { Typo, Lid } from 'kit';") };
  const { run } = await upgradeOf(typed('export interface Lid {}'), typed('export interface Box {}'), files);
  expect(found(await run())).toEqual(['breaking Lid a.ts:1']);
});
