import { expect, test } from 'vitest';
import { found, upgradeOf } from './checking.ts';
import { code } from './moving.ts';
import { typed } from './release-pairs.ts';

const TYPES = 'export function red(text: string): string; export interface Options {} export class Base {}';
const before = typed('exports.red = (text) => text; exports.Base = class {};', TYPES);
const after = typed('export const red = (text) => text; export class Base {}', TYPES, { type: 'module' });

const RED = "import { red } from 'kit';\n";
const MARK = 'const mark = (_: unknown) => (..._args: any[]) => {};\n';
const LOADING = {
  'computed-key.ts': `${RED}enum Level { Low }\nexport const marks = { [Level.Low]: red('a') };`,
  'decorator.ts': `${RED}${MARK}export class Page { @mark(red) show() {} }`,
  'enum.ts': `${RED}export enum Width { Mark = red('a').length }`,
  'export.ts': `${RED}export { red };`,
  'import-equals.ts': "import kit = require('kit');\nexport namespace Marks { export const low = kit.red('a'); }",
  'namespace.ts': `${RED}export namespace Marks { export const low = red('a'); }`,
};
const DYNAMIC = {
  'dynamic.ts': "export const low = async () => (await import('kit')).red('a');",
  'dynamic-unreached.ts': "export namespace Marks { export const load = () => import('kit'); }",
};
const ERASED = {
  'annotation.ts': "import { type Options, Base, red } from 'kit';\nexport let all: [Options, Base, typeof red];",
  'export-from.ts': "export { Options } from 'kit';",
  'export-type.ts': "import { Options } from 'kit';\nexport { Options };",
  'implements.ts': "import { Base } from 'kit';\nexport class Page implements Base {}",
  'shadowed.ts':
    "import { Base } from 'kit';\nexport const of = (base: Base) => { const Base = 1; return [Base, base]; };",
};

async function filesFound(module: string, files) {
  const compilerOptions = { strict: true, module, experimentalDecorators: true, target: 'es2022', types: [] };
  const settings = { 'package.json': { engines: { node: '>=16' } }, 'tsconfig.json': { compilerOptions } };
  const { findings } = await (await upgradeOf(before, after, { ...settings, ...files })).run();
  return findings.flatMap(({ level, sites }) => sites.map(({ file }) => `${level} ${file}`)).sort();
}

test('an ES module breaks every load that TypeScript compiles to require(), wherever its names are used', async () => {
  const broken = Object.keys({ ...LOADING, ...DYNAMIC }).map((file) => `breaking ${file}`);
  expect(await filesFound('commonjs', { ...LOADING, ...DYNAMIC, ...ERASED })).toEqual(broken.sort());
});

test('import() stays an import where the compiler follows Node', async () => {
  expect(await filesFound('node16', DYNAMIC)).toEqual([]);
});

test('JavaScript is followed into the value of a computed key', async () => {
  const files = { 'main.js': "const kit = require('kit');\nexports.marks = { [process.argv[2]]: kit.red('a') };" };
  const { findings } = await (await upgradeOf(before, typed('exports.blue = 1;', TYPES), files)).run();
  expect(findings).toMatchObject([{ level: 'breaking', symbol: 'red' }]);
});

test.each([
  ['a static method', 'module.exports = class { static red(text) { return text; } };', ['5.6.3']],
  ['an inherited method', 'module.exports = new (class { red(text) { return text; } })();', ['5.6.3', '5.7.2']],
  ['a member of a function', 'module.exports = () => {}; module.exports.red = (text) => text;', []],
])('`import * as` has what TypeScript copies: %s', async (_, text, losing) => {
  const files = {
    'tsconfig.json': { compilerOptions: { module: 'commonjs', esModuleInterop: true, types: [] } },
    'star.ts': "import * as kit from 'kit';\nkit.red('a');",
    'named.ts': `${RED}red('a');`,
  };
  for (const version of ['5.6.3', '5.7.2']) {
    const manifest = { 'package.json': { devDependencies: { typescript: version } } };
    const upgrade = await upgradeOf(
      before,
      typed(text, TYPES),
      { ...files, ...manifest },
      { typescript: { [version]: {} } },
    );
    expect(found(await upgrade.run())).toEqual(losing.includes(version) ? ['breaking kit star.ts:2'] : []);
  }
});

test.each([
  ["module.exports = require('./core.mjs');", '>=18', ['breaking kit a.js:2']],
  ["module.exports = require('./core.mjs');", '>=22.12', []],
  ["try { module.exports = require('./core.mjs'); } catch { exports.go = () => 1; }", '>=18', []],
  ["module.exports = require('./inner.js');", '>=18', ['possible kit a.js:2']],
])('a CommonJS entry that is now %s, on Node %s', async (entry, node, expected) => {
  const after = code(entry, {
    'core.mjs': 'export const go = () => 1;',
    'inner.js': "exports.go = require('./core.mjs').go;",
  });
  const files = { 'package.json': { engines: { node } }, 'a.js': "\nrequire('kit').go();" };
  expect(found(await (await upgradeOf(code('exports.go = () => 1;'), after, files)).run())).toEqual(expected);
});

const BOTH = { '.': { import: './dist/a.mjs', require: './dist/a.js' } };
test.each([
  ['exports for require', { exports: BOTH }, ['possible src/a.ts']],
  ['main and module', { main: 'cjs/a.js', module: 'esm/a.js' }, ['possible src/a.ts']],
  ['a flag of tsc', { scripts: { build: 'tsc && tsc --module CommonJS' } }, ['possible src/a.ts']],
  ['a second tsconfig', { scripts: { build: 'tsc -p tsconfig.cjs.json' } }, ['possible src/a.ts']],
  ['nothing but an unused tsconfig', { main: 'index.js' }, []],
  ['exports, where every Node can require an ES module', { exports: BOTH, engines: { node: '>=22.12' } }, []],
  ['exports, where the package is bundled', { exports: BOTH, dependencies: {}, devDependencies: { kit: '1.0.0' } }, []],
])('an ES module in a project whose CommonJS build shows in %s', async (_, manifest, expected) => {
  const files = {
    'package.json': { engines: { node: '>=16' }, ...manifest },
    'tsconfig.cjs.json': { extends: './tsconfig.json', compilerOptions: { module: 'commonjs' } },
    'src/a.ts': `${RED}export const a = red('a');`,
    'src/a.test.ts': `${RED}red('a');`,
    'src/types.ts': "import type { Options } from 'kit';\nexport type Own = Options;",
  };
  expect(await filesFound('preserve', files)).toEqual(expected);
});

test.each([
  [{}, ['breaking a.test.js:1']],
  [{ jest: { transformIgnorePatterns: ['node_modules/(?!colours)'] } }, []],
])(
  'Jest fails on a CommonJS package that now requires an ES module, unless it compiles that: %j',
  async (config, expected) => {
    const manifest = {
      engines: { node: '>=22.12' },
      scripts: { test: 'jest' },
      devDependencies: { jest: '29.0.0' },
      ...config,
    };
    const requiring = { ...code("exports.red = require('colours').red;"), dependencies: { colours: '1.0.0' } };
    const { run } = await upgradeOf(
      code('exports.red = (text) => text;'),
      requiring,
      { 'package.json': manifest, 'a.test.js': "require('kit').red('a');" },
      {
        jest: { '29.0.0': {} },
        colours: { '1.0.0': after },
      },
    );
    expect(found(await run()).map((one) => one.replace(' kit', ''))).toEqual(expected);
  },
);

const RED_CODE = 'exports.red = (text) => text;';
const NEW_FORMS = {
  'requires node:path further in': code("module.exports = require('./inner.js');", {
    'inner.js': `require('node:path');\n${RED_CODE}`,
  }),
  'requires node:path only when it is called': code(`${RED_CODE}\nexports.path = () => require('node:path');`),
  'has a private import': {
    imports: { '#own': './own.js' },
    files: { 'index.js': `require('#own');\n${RED_CODE}`, 'own.js': '' },
  },
  'has its entry only in exports': { exports: './lib/main.js', files: { 'lib/main.js': RED_CODE } },
  'gives browsers an ES module': {
    exports: { browser: './web.mjs', default: './index.js' },
    files: { 'index.js': RED_CODE, 'web.mjs': 'export const red = (text) => text;' },
  },
};
test.each([
  ['requires node:path further in', '26.6.3', 'node', 'breaking bundler-refuses'],
  ['requires node:path further in', '27.1.0', 'node', ''],
  ['requires node:path only when it is called', '26.6.3', 'node', ''],
  ['has a private import', '28.1.3', 'node', 'breaking bundler-refuses'],
  ['has a private import', '29.4.0', 'node', ''],
  ['has its entry only in exports', '27.5.1', 'node', 'breaking bundler-refuses'],
  ['has its entry only in exports', '28.0.0', 'node', ''],
  ['gives browsers an ES module', '28.0.0', 'jsdom', 'breaking module-format'],
  ['gives browsers an ES module', '28.0.0', 'node', ''],
])('a package that %s, under Jest %s in %s', async (form, jest, environment, expected) => {
  const manifest = { scripts: { test: `jest --env ${environment}` }, devDependencies: { jest } };
  const files = { 'package.json': manifest, 'a.test.js': "require('kit').red('a');" };
  const { run } = await upgradeOf(code(RED_CODE), NEW_FORMS[form], files, { jest: { [jest]: {} } });
  expect((await run()).findings.map(({ level, kind }) => `${level} ${kind}`).join()).toBe(expected);
});

test.each([
  ['', 'breaking'],
  ["jest.mock('@scope/colours', () => ({}));", 'possible'],
])('a package newly requires an ES module that is locked already, in a test with "%s"', async (mock, level) => {
  const dependencies = { '@scope/colours': '1.0.0' };
  const manifest = {
    engines: { node: '>=22.12' },
    scripts: { test: 'jest' },
    devDependencies: { jest: '29.0.0', ...dependencies },
  };
  const { run } = await upgradeOf(
    code(RED_CODE),
    { ...code("exports.red = require('@scope/colours').red;"), dependencies },
    { 'package.json': manifest, 'a.test.js': `${mock}require('kit').red('a');` },
    { jest: { '29.0.0': {} }, '@scope/colours': { '1.0.0': after } },
  );
  expect((await run()).findings).toMatchObject([{ level, kind: 'module-format' }]);
});

test('a file of the source that is named config is built like any other', async () => {
  const files = {
    'package.json': { engines: { node: '>=16' }, exports: BOTH },
    'src/config.ts': `${RED}export const a = red('a');`,
  };
  expect(await filesFound('preserve', files)).toEqual(['possible src/config.ts']);
});
