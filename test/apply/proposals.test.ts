import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { PackageSurface } from '../../src/apply/fix/evidence/package-surface.ts';
import { proposer } from '../../src/apply/fix/proposals.ts';
import { withRepairs } from '../../src/apply/fix/repairs.ts';
import { parseSource } from '../../src/apply/fix/syntax/source-file.ts';
import { undeclaredIn } from '../../src/apply/fix/syntax/surroundings.ts';
import { ListedFiles } from '../../src/modules/file-tree.ts';

function filesOf(files) {
  const read = (path) => (typeof files[path] === 'string' ? files[path] : JSON.stringify(files[path]));
  const listed = new ListedFiles(Object.keys(files), read);
  return {
    paths: Object.keys(files),
    kindOf: (path) => listed.kindOf(posix.normalize(path)),
    read: (path) => listed.read(posix.normalize(path)),
    list: (path) => listed.list(posix.normalize(path)),
    realpath: (path) => path,
  };
}

const declaring = (...names) => names.map((name) => `export declare function ${name}(): void;\n`).join('');
const versions = {
  name: 'kit',
  before: new PackageSurface(
    filesOf({
      'package.json': { main: 'lib' },
      'lib/index.js': 'var main = build;\nmodule.exports = main;\n',
      'lib/index.d.ts': declaring('cut', 'glue', 'saw', 'tape', 'oldName', 'worker', 'legacy'),
      'esm/index.js': "export * from '../lib';",
      'async/index.d.ts': 'export declare function cut(): Promise<void>;',
      'glue.js': 'module.exports = function glue() {};',
      'lib/theme.css': '',
      'lib/pluck.js': 'module.exports = () => {};',
    }),
  ),
  after: new PackageSurface(
    filesOf({
      'package.json': {
        exports: {
          '.': './index.js',
          './browser': { types: './browser.d.ts' },
          './v1': './v1.js',
          './styles/*': './assets/*',
          './*': './parts/*.js',
        },
      },
      'index.js': "export * from './core.js';",
      'core.d.ts': declaring('build', 'cut', 'glue', 'saw', 'tape', 'newName'),
      'browser.d.ts': declaring('worker'),
      'v1.js': 'exports.cut = exports.saw = exports.tape = exports.legacy = () => {};',
      'assets/theme.css': '',
      ...Object.fromEntries(
        ['a', 'b', 'c', 'fp/a', 'fp/b', 'fp/c', 'fp/pluck'].map((path) => [`parts/${path}.js`, '']),
      ),
    }),
  ),
};
const clues = {
  statementsOn: () => [{ text: '- `oldName` is now `newName`', source: 'CHANGELOG.md', symbol: null }],
  otherPackage: async () => null,
  partingReleasesOf: async () => [],
  versionsOf: async (name) => (name === 'kit' ? versions : null),
};

async function likeliest(symbol, text, path = 'a.ts') {
  const sites = text.split('\n').map((_, index) => ({ file: path, line: index + 1, column: 1 }));
  const change = {
    kind: symbol === 'kit' ? 'not-callable' : symbol.startsWith('kit') ? 'module-unloadable' : 'export-removed',
    name: symbol,
  };
  const finding = { id: symbol, package: 'kit', level: 'breaking', symbol, sites, note: null };
  const propose = proposer(clues, () => ({ path, text }));
  const [first] = await propose(finding, {
    usage: { files: [] },
    findings: [finding],
    changes: new Map([[symbol, change]]),
  });
  return first?.doubt === null ? withRepairs({ path, text }, [first]) : undefined;
}

test.each([
  ['default', "import build from 'kit';", "import { build } from 'kit';"],
  ['default', 'import make, {cut} from "kit"', 'import {build as make, cut} from "kit"'],
  [
    'default',
    "import make, {\n\tcut, // sharp\n} from 'kit';",
    "import {\n\tbuild as make,\n\tcut, // sharp\n} from 'kit';",
  ],
  ['default', "export { default as make } from 'kit';", "export { build as make } from 'kit';"],
  ['default', "export { default } from 'kit';", "export { build as default } from 'kit';"],
  ['kit', "const make = require('kit');\nmake();", "const { build: make } = require('kit');\nmake();"],
  ['kit', "const kit = require('kit');\nkit();\nkit.cut();", "const kit = require('kit');\nkit.build();\nkit.cut();"],
  ['kit/glue', "const stick = require('kit/glue');", "const { glue: stick } = require('kit');"],
  ['kit/esm', "import { cut, saw as s } from 'kit/esm';", "import { cut, saw as s } from 'kit';"],
  ['kit/esm', "export * from 'kit/esm';", undefined],
  ['kit/lib/theme.css', "import 'kit/lib/theme.css';", "import 'kit/styles/theme.css';"],
  ['worker', "import { worker } from 'kit';", "import { worker } from 'kit/browser';"],
  [
    'worker',
    "\uFEFFimport {\r\n  cut,\r\n  worker,\r\n} from 'kit'; // tools\r\nworker();",
    "\uFEFFimport {\r\n  cut,\r\n} from 'kit'; // tools\r\nimport { worker } from 'kit/browser';\r\nworker();",
  ],
  [
    'worker',
    "import { other } from 'kit/browser'\nimport { cut, type worker as w } from 'kit'",
    "import { other, type worker as w } from 'kit/browser'\nimport { cut } from 'kit'",
  ],
  [
    'worker',
    "{\n  const { worker: w, cut } = require('kit');\n}",
    "{\n  const { cut } = require('kit');\n  const { worker: w } = require('kit/browser');\n}",
  ],
  ['oldName', "import { oldName } from 'kit';\noldName();", "import { newName } from 'kit';\nnewName();"],
  ['oldName', "import { oldName as o } from './all';", "import { newName as o } from './all';"],
  [
    'oldName',
    "import { oldName } from 'kit';\nexport default { oldName };",
    "import { newName as oldName } from 'kit';\nexport default { oldName };",
  ],
  [
    'oldName',
    "const { oldName } = require('kit');\nconst newName = oldName();",
    "const { newName: oldName } = require('kit');\nconst newName = oldName();",
  ],
  ['oldName', "export { oldName } from 'kit';", "export { newName as oldName } from 'kit';"],
  ['oldName', 'kit.oldName(kit.oldName(mine.oldName));', 'kit.newName(kit.newName(mine.oldName));'],
  [
    'kit/async',
    "import { cut } from 'kit/async';\ncut().then(go);",
    "import { cut } from 'kit';\n(async () => cut())().then(go);",
  ],
  // An async twin that is handed on, an older major and a curried copy have the name, and are not the same thing.
  ['kit/async', "import { cut } from 'kit/async';\nrun(cut);", undefined],
  ['legacy', "import { legacy } from 'kit';", undefined],
  ['kit/lib/pluck', "const pluck = require('kit/lib/pluck');", undefined],
  ['default', "import build from 'kit'; const = ;", undefined],
])('for %s, rewrites %j', async (symbol, before, after) => {
  expect(await likeliest(symbol, before)).toBe(after);
});

test("keeps the name that a component's markup uses", async () => {
  const component = (item) =>
    `<script setup>\nimport { ${item} } from 'kit';\n</script>\n<template>{{ oldName() }}</template>`;
  expect(await likeliest('oldName', component('oldName'), 'A.vue')).toBe(component('newName as oldName'));
});

test('no form of import is proposed for a module that Jest cannot load', async () => {
  const finding = { id: 'a', package: 'kit', level: 'breaking', sites: [{ file: 'a.ts', line: 1 }], note: null };
  const propose = proposer(clues, (path) => ({ path, text: "import build from 'kit';" }));
  const proposalsFor = (now) =>
    propose(finding, {
      usage: { files: [] },
      findings: [finding],
      changes: new Map([['a', { kind: 'module-format', name: 'kit', now }]]),
    });
  expect(await proposalsFor('named-only')).not.toEqual([]);
  expect(await proposalsFor('not-for-jest')).toEqual([]);
});

test.each([
  ["jest.mock('kit');", true],
  ["vi.doMock('kit', () => ({}));", true],
  ["proxyquire('../a', { kit: {} });", true],
  ["await esmock('../a.js', { 'kit': stub });", true],
  ["import { worker } from 'kit'; test('kit', () => expect(run('a', { kit: 1 })));", false],
  ["jest.mock('kit/browser');", false],
])('an import that moves to another entry, where a test has %s', async (testText, isDoubted) => {
  const files = { 'a.ts': "import { worker } from 'kit';", 'a.test.ts': testText };
  const finding = { id: 'a', package: 'kit', level: 'breaking', sites: [{ file: 'a.ts', line: 1 }], note: null };
  const [first] = await proposer(clues, (path) => ({ path, text: files[path] }))(finding, {
    usage: { files: Object.keys(files).map((file) => ({ file })) },
    findings: [finding],
    changes: new Map([['a', { kind: 'export-removed', name: 'worker' }]]),
  });
  expect(first.doubt).toBe(isDoubted ? 'a.test.ts stubs kit, and would now run the real code.' : null);
});

test.each([
  ['mime.lookup(file);', 'mime'],
  ['{ const mime = 1; }\nmime.lookup(file);', 'mime'],
  ["const mime = require('mime');\nmime.lookup(file);", undefined],
  ['JSON.stringify({ mime: file.mime });', undefined],
  ['kit.types(file, undefined);', undefined],
])('the edit %j reads the undeclared name %s', (edited, name) => {
  expect(undeclaredIn(parseSource('a.js', edited), parseSource('a.js', 'kit.mime.lookup(file);'))).toBe(name);
});
