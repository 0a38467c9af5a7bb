import { join } from 'node:path';
import { expect, test } from 'vitest';
import { status } from '../../dist/index.js';
import { statusReport } from '../../src/candidates/status.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { runManager } from '../support/managers.ts';
import { lockOf } from '../support/npm-lock.ts';
import { makeProject, npmProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({ lamp: { '1.0.0': {}, '2.0.0': {} }, rope: { '1.0.0': {} } });
const CURRENT = {
  'package.json': { dependencies: { rope: '^1.0.0' } },
  'package-lock.json': lockOf({ 'node_modules/rope': '1.0.0' }),
};
const statusOf = async (files, folder = '.') =>
  statusReport.parse(await status({ cwd: join(makeProject(files), folder), registry: registry.url }));
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test('a workspace project is read as npm locked and installed it', async () => {
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['apps/*'], dependencies: { lamp: '^2.0.0' } },
    'apps/web/package.json': { name: 'web', dependencies: { lamp: '^1.0.0', ui: '*' } },
    'apps/ui/package.json': { name: 'ui', version: '1.0.0' },
  });
  const { status: exit, json } = await apm(join(cwd, 'apps/web'), ['status', '--json']);
  expect([exit, json.currency]).toEqual([1, 'outdated']);
  expect(json.roots).toMatchObject([
    {
      path: '.',
      manager: 'npm',
      lockVersion: '3',
      support: 'full',
      installed: 'absent',
      workspaces: ['.', 'apps/ui', 'apps/web'],
      direct: [
        { workspace: '.', name: 'lamp', range: '^2.0.0', version: '2.0.0' },
        { workspace: 'apps/web', name: 'lamp', range: '^1.0.0', version: '1.0.0' },
      ],
      skipped: [{ name: 'ui', reason: 'workspace dependency' }],
      diagnostics: [],
    },
  ]);

  await runManager('npm11', cwd, ['ci', '--no-audit']);
  expect((await status({ cwd })).roots[0]).toMatchObject({ installed: 'matches', diagnostics: [] });
  writeFiles(cwd, { 'node_modules/lamp/package.json': { version: '1.5.0' } });
  expect((await status({ cwd })).roots[0]).toMatchObject({
    installed: 'differs',
    diagnostics: [{ message: expect.stringContaining('lamp (locked 2.0.0, installed 1.5.0)') }],
  });
});

test('a project with nothing newer is current, and exits 0', async () => {
  const { status: exit, json } = await apm(makeProject(CURRENT), ['status', '--json', '--registry', registry.url]);
  expect([exit, json.currency]).toEqual([0, 'current']);
});

test('negated workspace globs give the members that npm finds', async () => {
  const members = ['packages/a', 'packages/b/kept', 'packages/c', 'packages/.hidden', 'tools/x'].map((path, index) => [
    `${path}/package.json`,
    { name: `m${index}` },
  ]);
  const workspaces = ['./packages/**', '!packages/b/**', 'packages/b/kept', '!packages/c', 'tools/*/'];
  const cwd = await npmProject(registry, { 'package.json': { workspaces }, ...Object.fromEntries(members) });
  const { stdout } = await runManager('npm11', cwd, ['query', '.workspace', '--package-lock-only']);
  expect((await status({ cwd })).roots[0].workspaces).toEqual([
    '.',
    ...JSON.parse(stdout)
      .map(({ location }) => location)
      .sort(),
  ]);
});

test('npm-shrinkwrap.json comes before package-lock.json', async () => {
  const [root] = (await statusOf({ ...CURRENT, 'npm-shrinkwrap.json': lockOf({ 'node_modules/rope': '1.0.0' }, 2) }))
    .roots;
  expect([root.lockfile, root.lockVersion, codes(root)]).toEqual(['npm-shrinkwrap.json', '2', ['ignored-lock']]);
});

test('lock format 1 is listed, with the command that upgrades it, and is never current', async () => {
  const report = await statusOf({
    ...CURRENT,
    'package-lock.json': { lockfileVersion: 1, dependencies: { rope: { version: '1.0.0' } } },
  });
  const diagnostics = [
    { code: 'unsupported-lock', message: expect.stringContaining('npm install --package-lock-only') },
  ];
  expect(report).toMatchObject({
    currency: 'unknown',
    roots: [{ support: 'inspection-only', direct: [{ version: '1.0.0' }], diagnostics }],
  });
});

test('several locks conflict, unless packageManager decides', async () => {
  const locks = { ...CURRENT, 'yarn.lock': '# yarn lockfile v1\n' };
  expect(await statusOf(locks)).toMatchObject({
    currency: 'unknown',
    roots: [{ manager: null, support: 'conflicting' }],
  });
  const [root] = (
    await statusOf({
      ...locks,
      'package.json': { ...CURRENT['package.json'], packageManager: 'npm@11.0.0+sha512.abc' },
    })
  ).roots;
  expect([root.manager, root.support, codes(root)]).toEqual(['npm', 'full', ['ignored-lock']]);
});

test('a nested lock makes a root of its own, and another ecosystem is never current', async () => {
  const nested = Object.fromEntries(Object.entries(CURRENT).map(([path, content]) => [`docs/${path}`, content]));
  const files = {
    ...CURRENT,
    ...nested,
    'api/go.mod': 'module api\n',
    'fixture/package.json': '{',
    'fixture/yarn.lock': '',
  };
  const { currency, roots } = await statusOf(files);
  expect(currency).toBe('unknown');
  expect(roots.map(({ path, support, currency: each }) => `${path} ${support} ${each}`)).toEqual([
    '. full current',
    'api inspection-only unknown',
    'docs full current',
    'fixture inspection-only unknown',
  ]);
  expect(roots[2].direct).toMatchObject([{ workspace: 'docs' }]);
  expect((await statusOf(files, 'docs')).roots).toMatchObject([{ path: '.' }]);
});

test('a lock that is out of step names the file and the cause', async () => {
  const report = await statusOf({ ...CURRENT, 'package.json': { dependencies: { rope: '^2.0.0', lamp: '^2.0.0' } } });
  expect(report.currency).toBe('unknown');
  expect(
    report.roots[0].diagnostics
      .filter(({ code }) => code === 'lock-out-of-step')
      .map(({ message }) => message.split('. Run')[0]),
  ).toEqual([
    'package-lock.json is out of step with package.json: it has rope at 1.0.0, outside the declared ^2.0.0',
    'package-lock.json is out of step with package.json: it lacks lamp',
  ]);
});

test('a version that resolutions lock outside its range is read as locked, and said so', async () => {
  const { roots } = await statusOf({
    'package.json': { dependencies: { lamp: '^2.0.0' }, resolutions: { lamp: '1.0.0' } },
    'yarn.lock': '# yarn lockfile v1\n\n\nlamp@1.0.0, lamp@^2.0.0:\n  version "1.0.0"\n',
  });
  expect(roots).toMatchObject([
    {
      direct: [{ version: '1.0.0' }],
      diagnostics: [{ code: 'overridden', message: expect.stringContaining('resolutions') }],
    },
  ]);
});
