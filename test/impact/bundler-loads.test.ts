import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const PLAIN = 'export const a = () => 1;';
const plain = (code = '', files = {}) => ({ files: { 'index.js': `${code}\n${PLAIN}`, ...files } });
const LATE = plain('export const b = (c) => c?.d;');
const withMjs = (code) => ({
  module: 'index.mjs',
  dependencies: { common: '1.0.0' },
  files: { 'index.js': PLAIN, 'index.mjs': `${code}\n${PLAIN}` },
});
/** For each package: today's release, the new one, and what the lead's proof says. */
const PACKAGES = {
  chained: [plain(), LATE, 'chained/index.js has `?.`'],
  deep: [plain(), plain("import './b.js';", { 'b.js': 'export class B { c = 1; }' }), 'deep/b.js has a class field'],
  mapped: [plain(), { exports: './lib/a.js', files: { 'lib/a.js': PLAIN } }, 'only `exports` leads to'],
  prefixed: [plain("import 'events';"), plain("import 'node:events';"), 'imports node:events'],
  strict: [plain(), withMjs("import { c } from 'common';"), 'no named exports of CommonJS'],
  lenient: [plain(), withMjs("import common from 'common';")],
  quoted: [plain(), plain("export const b = async () => [await import('./index.js'), 1n, 'c?.d']; // c ?? d")],
  compiled: [LATE, LATE],
  server: [plain("import 'fs';"), LATE],
  downlevel: [plain(), { ...LATE, module: 'old.js', files: { ...LATE.files, 'old.js': PLAIN } }],
  replaced: [plain(), { ...plain("import './b.js';", { 'b.js': 'a ??= 1;' }), browser: { './b.js': false } }],
};
const names = Object.keys(PACKAGES);
const registry = await startRegistry({
  ...Object.fromEntries(names.map((name) => [name, { '1.0.0': PACKAGES[name][0], '1.1.0': PACKAGES[name][1] }])),
  common: { '1.0.0': { files: { 'index.js': 'exports.c = 1;' } } },
  webpack: { '4.47.0': {}, '5.0.0': {} },
  builder: { '1.0.0': { bin: { build: 'bin.js' }, files: { 'bin.js': '' }, dependencies: { webpack: '4.47.0' } } },
});

async function leadsOf(used, devDependencies, { scripts = {}, file = 'src/app.js' } = {}) {
  const dependencies = Object.fromEntries(used.map((name) => [name, '1.0.0']));
  const cwd = await npmProject(registry, {
    'package.json': { scripts, dependencies, devDependencies },
    [file]: used.map((name) => `import { a as ${name} } from '${name}'; ${name}();`).join('\n'),
  });
  const { findings } = await check({ cwd, selections: used.map((name) => `${name}@1.1.0`) });
  return Object.fromEntries(findings.map(({ package: name, level, kind, proof }) => [name, [level, kind, proof]]));
}

test('what webpack 4 can bundle today and not afterwards is a lead', async () => {
  const expected = names
    .filter((name) => PACKAGES[name][2])
    .map((name) => [name, ['possible', 'bundler-refuses', expect.stringContaining(PACKAGES[name][2])]]);
  expect(await leadsOf(names, { webpack: '4.47.0' })).toEqual(Object.fromEntries(expected));
});

test.each([
  ['a script runs a tool that brings it', { builder: '1.0.0' }, { scripts: { start: 'build app' } }, ['chained']],
  ['no script runs that tool', { builder: '1.0.0' }, {}, []],
  ['the project has webpack 5', { webpack: '5.0.0' }, {}, []],
  ['only a test imports the package', { webpack: '4.47.0' }, { file: 'src/app.test.js' }, []],
])('whether webpack 4 bundles a package, where %s', async (_where, tools, options, expected) => {
  expect(Object.keys(await leadsOf(['chained'], tools, options))).toEqual(expected);
});
