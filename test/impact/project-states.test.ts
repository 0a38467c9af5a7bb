import { beforeAll, expect, test, vi } from 'vitest';
import { check } from '../../src/index.ts';
import { registryFiles } from '../support/locked-project.ts';
import { pathWith, runManager } from '../support/managers.ts';
import { contentsOf, makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { found, lines } from './checking.ts';

// `kit` only passes on what `core` has, so a break shows only where each side sees its own `core`.
const PASSED_ON = { 'index.js': "module.exports = require('core');", 'index.d.ts': "export * from 'core';" };
const core = (name) => ({
  files: { 'index.js': `exports.${name} = () => {};`, 'index.d.ts': `export function ${name}(): void;` },
});
const PACKAGES = {
  kit: {
    '1.0.0': { dependencies: { core: '^1.0.0' }, files: PASSED_ON },
    '2.0.0': { dependencies: { core: '^2.0.0' }, files: PASSED_ON },
  },
  core: { '1.0.0': core('gone'), '2.0.0': core('successor') },
};
const SCRIPT = lines("const kit = require('kit');", 'kit.gone();');
let registry;

beforeAll(async () => {
  registry = await startRegistry(PACKAGES);
});

test.each([
  ['pnpm12', 'node_modules/.modules.yaml', 'workspace:*'],
  ['yarn1', 'node_modules/.yarn-integrity', '1.0.0'],
  ['yarn4', '.pnp.cjs', 'workspace:*'],
  ['bun', 'bun.lock', 'workspace:*'],
])('a monorepo that %s has installed is checked, and left as it is', async (manager, mark, link) => {
  const settings = JSON.stringify(registryFiles(manager, registry)).replace('node-modules', 'pnp');
  const cwd = makeProject({
    ...JSON.parse(settings),
    ...(manager === 'pnpm12' && { 'pnpm-workspace.yaml': 'packages: [app, lib]\n' }),
    'package.json': { name: 'shop', private: true, workspaces: ['app', 'lib'] },
    'tsconfig.json': { compilerOptions: { strict: true, module: 'preserve' } },
    'lib/package.json': { name: 'lib', version: '1.0.0', main: 'index.ts', dependencies: { kit: '1.0.0' } },
    'lib/index.ts': lines("export * as kit from 'kit';"),
    'lib/script.js': SCRIPT,
    'app/package.json': { name: 'app', version: '1.0.0', dependencies: { lib: link } },
    'app/main.ts': lines("import { kit } from 'lib';", 'kit.gone();'),
  });
  await runManager(manager, cwd, ['install'], { HOME: makeProject() });
  const installed = contentsOf(cwd);
  expect(Object.keys(installed)).toContain(mark);
  vi.stubEnv('PATH', pathWith(manager));

  const report = await check({ cwd, selections: ['kit@2.0.0'] });
  expect(found(report)).toEqual(['breaking gone app/main.ts:2', 'breaking gone lib/script.js:2']);
  expect([report.blockers, report.warnings, report.coverage.skipped]).toEqual([[], [], []]);
  expect(contentsOf(cwd)).toEqual(installed);
});

test.each([
  ['no lock', {}, []],
  [
    'a shrinkwrap that lists only versions',
    { 'npm-shrinkwrap.json': { dependencies: { kit: { version: '1.0.0' }, core: { version: '1.0.0' } } } },
    ['unsupported-lock'],
  ],
])('a project with %s and dependencies that are gone is checked from an estimate', async (_, lock, blockers) => {
  const cwd = makeProject({
    ...registryFiles('npm11', registry),
    ...lock,
    'package.json': { dependencies: { kit: '1.x', lost: '1.0.0', forked: 'git+file:///nowhere.git' } },
    'script.js': SCRIPT,
  });
  const report = await check({ cwd, selections: ['kit@2.0.0'] });
  expect(found(report)).toEqual(['breaking gone script.js:2']);
  expect(report.blockers.map(({ code }) => code)).toEqual(blockers);
  expect(report.warnings).toMatchObject([
    { code: 'estimated-resolution' },
    { code: 'unresolved-dependency', message: expect.stringContaining('forked, lost.') },
  ]);
});
