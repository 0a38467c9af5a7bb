import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines, upgradeOf } from './checking.ts';

const engine = { '1.0.0': { files: { 'index.js': 'exports.go = () => {};' } } };
const kit = (inner, manifest = {}) => ({
  ...manifest,
  files: { 'index.js': "require('./inner'); exports.a = () => 1;", 'inner.js': inner },
});
const EAGER = "require('engine');";
const LAZY = "try { require('engine'); } catch {}";
const brought = { dependencies: { engine: '1' } };
const required = { peerDependencies: { engine: '1' } };
const optional = { ...required, peerDependenciesMeta: { engine: { optional: true } } };
const missing = (report) => found({ findings: report.findings.filter(({ kind }) => kind === 'dependency-missing') });

test.each([
  ['a new peer that the manager installs', kit(''), kit(EAGER, required), {}, []],
  ['one that it does not', kit(''), kit(EAGER, required), { legacy: true }, ['breaking engine package.json:3']],
  ['one that may not be loaded', kit(''), kit(LAZY, required), { legacy: true }, ['possible engine package.json:3']],
  ['one that the project has', kit(''), kit(EAGER, required), { legacy: true, has: { engine: '1.0.0' } }, []],
  ['one that is missing today too', kit(LAZY, required), kit(LAZY, required), { legacy: true }, []],
  ['a new optional peer', kit(''), kit(LAZY, optional), {}, []],
  [
    'a dependency that is now optional',
    kit(EAGER, brought),
    kit(LAZY, optional),
    {},
    ['possible engine package.json:3'],
  ],
  ['the same, and still loaded', kit(EAGER, brought), kit(EAGER, optional), {}, ['breaking engine package.json:3']],
])('%s', async (_, before, after, { legacy = false, has = {} }, expected) => {
  const registry = await startRegistry({ kit: { '1.0.0': before, '2.0.0': after }, engine });
  const files = {
    'package.json': JSON.stringify({ dependencies: { kit: '1.0.0', ...has } }, null, 2),
    '.npmrc': `registry=${registry.url}\nlegacy-peer-deps=${legacy}\n`,
    'a.js': "require('kit').a();",
  };
  const cwd = await npmProject(registry, files, { legacyPeerDeps: legacy });
  expect(missing(await check({ cwd, selections: ['kit@2.0.0'] }))).toEqual(expected);
});

test('a config that loads what the package no longer brings breaks at that line', async () => {
  const { run } = await upgradeOf(
    kit('', { dependencies: { 'jest-environment-room': '1' } }),
    kit(''),
    { 'jest.config.js': "module.exports = {\n  testEnvironment: 'room',\n};" },
    { 'jest-environment-room': engine },
  );
  expect(missing(await run())).toEqual(['breaking jest-environment-room jest.config.js:2']);
});

test('so does a script that preloads it', async () => {
  const { run } = await upgradeOf(
    kit('', brought),
    kit(''),
    { 'start.sh': '#!/bin/sh\nnode -r engine a.js\n' },
    { engine },
  );
  expect(missing(await run())).toEqual(['breaking engine start.sh:2']);
});

test('an adapter that imports the package and declares no range for it is a lead across a major', async () => {
  const typed = { files: { 'index.js': 'exports.a = () => 1;', 'index.d.ts': 'export function a(): unknown;' } };
  const adapter = (manifest, types = "import { a } from 'kit';\nexport function go(x: typeof a): void;") => ({
    '1.0.0': { ...manifest, files: { 'index.js': 'exports.go = () => {};', 'index.d.ts': types } },
  });
  const adapters = {
    silent: adapter({ devDependencies: { kit: '1' } }),
    tested: adapter({ devDependencies: { kit: '1 || 2' } }),
    ranged: adapter({ peerDependencies: { kit: '*' } }),
    unrelated: adapter({}, "// import { a } from 'kit';\nexport function go(x: unknown): void;"),
  };
  const names = Object.keys(adapters);
  const files = {
    'package.json': { dependencies: Object.fromEntries(['kit', ...names].map((name) => [name, '1.0.0'])) },
    'a.ts': [
      "import { a } from 'kit';",
      ...names.map((name) => `import * as ${name} from '${name}'; ${name}.go(a);`),
    ].join('\n'),
  };
  const report = await (await upgradeOf(typed, typed, files, adapters)).run();
  expect(found(report)).toEqual(['possible silent a.ts:2']);
  expect(report.verdicts[0].verdict).toBe('review');
});

test('handing an object of a new major to a package that keeps the old one is a lead', async () => {
  const kit = (told) => ({
    files: { 'index.js': `exports.make = () => ({ listen: (f) => f(${told}) }); exports.data = () => ({ a: 1 });` },
  });
  const user = (dependencies) => ({ '1.0.0': { dependencies, files: { 'index.js': 'exports.View = () => null;' } } });
  const others = { router: user({ kit: '1.0.0' }), outer: user({ router: '1.0.0' }), unrelated: user({}) };
  const files = {
    'package.json': { dependencies: Object.fromEntries(['kit', ...Object.keys(others)].map((one) => [one, '1.0.0'])) },
    'made.js': "import { make } from 'kit';\nexport default make();",
    'app.jsx': lines(
      "import { View } from 'router'; import * as outer from 'outer'; import { View as Other } from 'unrelated';",
      "import { data } from 'kit'; import made from './made.js';",
      'export const a = () => <View source={made} />;',
      'export const b = outer.View({ source: made });',
      'export const c = () => <Other source={made} />;',
      'export const d = () => <View source={data()} />;',
    ),
  };
  const report = await (await upgradeOf(kit('1'), kit('{ at: 1 }'), files, others)).run();
  expect(found(report).sort()).toEqual(['possible outer app.jsx:4', 'possible router app.jsx:3']);
});

test('types that a package now leaves to the project are no lead in JavaScript', async () => {
  const types = { '@types/engine': '1' };
  const after = kit('', { peerDependencies: types, peerDependenciesMeta: { '@types/engine': { optional: true } } });
  const others = { '@types/engine': { '1.0.0': { files: { 'index.d.ts': 'export {};' } } } };
  const { run } = await upgradeOf(kit('', { dependencies: types }), after, { 'a.js': "require('kit').a();" }, others);
  expect(missing(await run())).toEqual([]);
});
