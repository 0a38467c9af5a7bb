import { expect, test } from 'vitest';
import { plan } from '../../dist/index.js';
import { withCulprits } from '../../src/plan/culprits.ts';
import { apm } from '../support/apm-in-process.ts';
import { installPlan, loadedVersion, lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { contentsOf, makeProject, npmProject, pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const needs = (peerDependencies, rest = {}) => ({ peerDependencies, ...rest });
const registry = await startRegistry({
  viewlib: { '16.0.0': {}, '17.0.0': {}, '17.0.4': {}, '18.0.0': {}, '18.2.0': {}, '19.0.0': {} },
  datepick: {
    '3.0.0': needs({ viewlib: '^17' }),
    '4.0.0': needs({ viewlib: '^18' }),
    '5.0.0': needs({ viewlib: '^19', clock: '^2' }),
    '5.1.0': needs({ viewlib: '^19', clock: '^2' }),
    '5.2.0': needs({ viewlib: '^20' }),
    '6.0.0': needs({ viewlib: '^19' }),
  },
  clock: { '1.0.0': {}, '2.0.0': {}, '2.1.0': {} },
  alarm: { '1.0.0': needs({ clock: '^1' }), '2.0.0': needs({ clock: '^2' }) },
  abandoned: { '1.0.0': needs({ viewlib: '^17 || ^18' }) },
  ancient: { '1.0.0': needs({ viewlib: '^16' }) },
  kit: { '1.0.0': { dependencies: { widget: '1.0.0' } }, '2.0.0': { dependencies: { widget: '^2.0.0' } } },
  widget: { '1.0.0': needs({ viewlib: '^17' }), '2.0.0': needs({ viewlib: '^19' }) },
  creeper: { '1.0.0': needs({ clock: '^1' }), '1.1.0': needs({ clock: '^2' }) },
});
const project = (dependencies) => pnpmProject(registry, { 'package.json': { dependencies } });
// npm refuses a conflict where the others warn.
const underNpm = (dependencies, options) => npmProject(registry, { 'package.json': { dependencies } }, options);
const chosen = ({ targets }) => targets.map(({ name, to, origin }) => `${name}@${to} ${origin}`);

test('what a selected package needs is added, with who asked and why', async () => {
  const result = await plan({
    cwd: await project({ datepick: '^3.0.0', viewlib: '^17.0.0' }),
    selections: ['datepick@4.0.0'],
  });
  expect([result.status, chosen(result)]).toEqual(['ready', ['datepick@4.0.0 selected', 'viewlib@18.2.0 required']]);
  expect(result.targets[1]).toMatchObject({
    requestedBy: 'datepick@4.0.0',
    reason: 'datepick@4.0.0 needs viewlib ^18 as a peer',
  });
});

test('the remedy is whole: the newest release of the lowest major that fits, and whatever holds that back', async () => {
  const cwd = await underNpm({ alarm: '^1.0.0', clock: '^1.0.0', datepick: '^3.0.0', viewlib: '^17.0.0' });
  const blocked = await apm(cwd, ['plan', 'viewlib@latest', '--json']);
  const remedy = ['alarm@2.0.0', 'datepick@5.1.0'];
  expect(blocked.status).toBe(1);
  expect(blocked.json).toMatchObject({
    files: [],
    blockers: [{ code: 'peer-conflict', chain: ['.', 'datepick@3.0.0'], remedy, fallback: 'viewlib@17.0.4' }],
  });

  const accepted = await plan({ cwd, selections: ['viewlib@latest'], withCompanions: true });
  expect(chosen(accepted)).toEqual([
    'alarm@2.0.0 companion',
    'clock@2.1.0 required',
    'datepick@5.1.0 companion',
    'viewlib@19.0.0 selected',
  ]);
  expect((await plan({ cwd, selections: ['viewlib@latest', ...remedy] })).files).toEqual(accepted.files);
  expect(loadedVersion(await installPlan('npm11', contentsOf(cwd), accepted), '.', 'datepick', 'viewlib')).toBe(
    '19.0.0',
  );
});

test('with no remedy, the highest version that fits is offered and never taken', async () => {
  const result = await plan({
    cwd: await project({ abandoned: '^1.0.0', viewlib: '^17.0.0' }),
    selections: ['viewlib@latest'],
    withCompanions: true,
  });
  expect(result).toMatchObject({ status: 'blocked', blockers: [{ remedy: [], fallback: 'viewlib@18.2.0' }] });
  expect(chosen(result)).toEqual(['viewlib@19.0.0 selected']);
});

test('a conflict that was already there is a warning', async () => {
  const result = await plan({
    cwd: await underNpm({ ancient: '^1.0.0', viewlib: '^17.0.0' }, { force: true }),
    selections: ['viewlib@18.0.0'],
  });
  expect(result).toMatchObject({ status: 'ready', warnings: [{ code: 'existing-peer-conflict' }] });
});

test('a transitive holder shows its chain, and the direct dependency above it is the remedy', async () => {
  const result = await plan({
    cwd: await underNpm({ kit: '^1.0.0', viewlib: '^17.0.0' }),
    selections: ['viewlib@latest'],
  });
  expect(result.blockers).toMatchObject([
    { code: 'peer-conflict', chain: ['.', 'kit@1.0.0', 'widget@1.0.0'], remedy: ['kit@2.0.0'] },
  ]);
});

test('a declared package that a new transitive one needs newer is the remedy', async () => {
  const cwd = await project({ kit: '^1.0.0', viewlib: '^17.0.0' });
  const blocked = await plan({ cwd, selections: ['kit@2.0.0'] });
  expect(blocked.blockers).toMatchObject([{ chain: ['.', 'kit@2.0.0', 'widget@2.0.0'], remedy: ['viewlib@19.0.0'] }]);
  const accepted = await plan({ cwd, selections: ['kit@2.0.0'], withCompanions: true });
  expect([accepted.status, chosen(accepted)]).toEqual(['ready', ['kit@2.0.0 selected', 'viewlib@19.0.0 companion']]);
});

test('a transitive holder moves inside its range where that is enough', async () => {
  registry.publish({
    shelf: { '1.0.0': { dependencies: { hook: '^1.0.0' } } },
    hook: { '1.0.0': needs({ viewlib: '^17' }) },
  });
  // npm would move it by itself.
  const manifest = { dependencies: { shelf: '^1.0.0', viewlib: '^17.0.0' } };
  const cwd = makeProject(
    await lockedFiles('yarn1', { ...registryFiles('yarn1', registry), 'package.json': manifest }),
  );
  registry.publish({ hook: { '1.1.0': needs({ viewlib: '>=17' }) } });
  const { json: result } = await apm(cwd, ['plan', 'viewlib@latest', '--with-companions', '--json'], using('yarn1'));
  expect([result.status, chosen(result)]).toEqual(['ready', ['hook@1.1.0 companion', 'viewlib@19.0.0 selected']]);
});

test('two selections that refuse each other have no remedy', async () => {
  const result = await plan({
    cwd: await project({ datepick: '^3.0.0', viewlib: '^17.0.0' }),
    selections: ['datepick@4.0.0', 'viewlib@19.0.0'],
  });
  expect(result.blockers).toMatchObject([{ code: 'peer-conflict', remedy: [], fallback: 'viewlib@18.2.0' }]);
});

test('the default plan takes nothing beyond a range, even where a peer asks', async () => {
  const result = await plan({ cwd: await project({ clock: '^1.0.0', creeper: '^1.0.0' }) });
  expect(chosen(result)).toEqual(['creeper@1.1.0 default']);
  expect(result.blockers).toMatchObject([{ code: 'peer-conflict', remedy: ['clock@2.1.0'] }]);
});

test('a new peer that the manager leaves out is a warning', async () => {
  registry.publish({ runner: { '1.0.0': {}, '2.0.0': needs({ clock: '^2' }) } });
  const manifest = { dependencies: { runner: '^1.0.0' } };
  const cwd = makeProject(
    await lockedFiles('yarn1', { ...registryFiles('yarn1', registry), 'package.json': manifest }),
  );
  const { json } = await apm(cwd, ['plan', 'runner@2.0.0', '--json'], using('yarn1'));
  expect(json.warnings).toEqual([{ code: 'missing-peer', message: expect.stringContaining('needs clock ^2') }]);
});

test('the fallback suits every peer range, and the remedy skips a release whose own peers can’t be met', async () => {
  registry.publish({
    gappy: { '1.0.0': needs({ viewlib: '^17 || ^19' }) },
    fussy: {
      '1.0.0': needs({ viewlib: '^17 || ^18' }),
      '2.0.0': needs({ viewlib: '^19', clock: '^1' }),
      '2.1.0': needs({ viewlib: '^19', clock: '^9' }),
    },
  });
  const cwd = await project({ clock: '^1.0.0', fussy: '^1.0.0', gappy: '^1.0.0', viewlib: '^17.0.0' });
  expect((await plan({ cwd, selections: ['viewlib@latest'] })).blockers).toMatchObject([
    { remedy: ['fussy@2.0.0'], fallback: 'viewlib@17.0.4' },
  ]);
});

test('a peer that npm installed by itself has a remedy too', async () => {
  const result = await plan({
    cwd: await underNpm({ alarm: '^1.0.0', creeper: '1.0.0' }),
    selections: ['creeper@1.1.0'],
  });
  expect(result.blockers).toMatchObject([{ code: 'peer-conflict', remedy: ['alarm@2.0.0'] }]);
});

test("an override of a package's peer turns the conflict into a warning", async () => {
  const manifest = {
    dependencies: { abandoned: '^1.0.0', viewlib: '^17.0.0' },
    overrides: { abandoned: { viewlib: '$viewlib' } },
  };
  const result = await plan({
    cwd: await npmProject(registry, { 'package.json': manifest }),
    selections: ['viewlib@latest'],
  });
  expect(result).toMatchObject({ status: 'ready', warnings: [{ code: 'overridden-peer' }] });
});

test("one workspace's old conflict does not excuse a new one in another", async () => {
  const member = (viewlib) => ({ dependencies: { datepick: '^3.0.0', viewlib } });
  const files = {
    'package.json': { workspaces: ['*'] },
    'a/package.json': member('^18.0.0'),
    'b/package.json': member('^17.0.0'),
  };
  const result = await plan({
    cwd: await npmProject(registry, files, { force: true }),
    selections: ['viewlib@18.0.0'],
  });
  expect(result.blockers).toMatchObject([{ code: 'peer-conflict', chain: ['b', 'datepick@3.0.0'] }]);
});

test("an optional peer that only meets another package's copy holds nothing back", async () => {
  const optional = { peerDependenciesMeta: { metadata: { optional: true } } };
  registry.publish({
    driver: { '1.0.0': needs({ metadata: '^5' }, optional) },
    mapper: { '1.0.0': { dependencies: { driver: '1.0.0' } } },
    login: { '1.0.0': { dependencies: { metadata: '^6' } } },
    metadata: { '5.0.0': {}, '6.0.0': {} },
  });
  const files = contentsOf(await underNpm({ clock: '^2.0.0', login: '1.0.0', mapper: '1.0.0' }));
  // As npm 10 locks it. npm 11 drops the nested copy on any install.
  const { packages } = JSON.parse(files['package-lock.json']);
  const entry = (name) => Object.entries(packages).find(([path]) => path.endsWith(`/${name}`))[1];
  const lock = {
    lockfileVersion: 3,
    packages: {
      '': packages[''],
      ...Object.fromEntries(['clock', 'login', 'mapper'].map((name) => [`node_modules/${name}`, entry(name)])),
      'node_modules/metadata': { version: '6.0.0' },
      'node_modules/mapper/node_modules/driver': entry('driver'),
      'node_modules/mapper/node_modules/metadata': { version: '5.0.0', optional: true, peer: true },
    },
  };
  const locked = { ...files, 'package-lock.json': lock };
  const result = await plan({ cwd: makeProject(locked) });
  expect(result).toMatchObject({
    status: 'ready',
    warnings: [{ code: 'optional-peer-mismatch', message: expect.stringContaining('declare metadata') }],
  });
  const installed = await installPlan('npm11', locked, result);
  expect(loadedVersion(installed, '.', 'clock')).toBe('2.1.0');

  // Under legacy-peer-deps, npm hoists a package away from the copy that its own dependent brings.
  registry.publish({
    finder: { '1.0.0': {}, '2.0.0': { dependencies: { driver: '1.0.0', metadata: '^5' } } },
  });
  const loose = contentsOf(await underNpm({ finder: '1.0.0', metadata: '^6.0.0' }));
  const cwd = makeProject({ ...loose, '.npmrc': `${loose['.npmrc'] ?? ''}\nlegacy-peer-deps=true\n` });
  expect(await plan({ cwd, selections: ['finder@2.0.0'] })).toMatchObject({
    status: 'ready',
    warnings: [{ code: 'optional-peer-mismatch' }],
  });

  // A copy that the project itself gives it still counts.
  const declaring = await project({ mapper: '1.0.0', metadata: '^5.0.0' });
  expect((await plan({ cwd: declaring, selections: ['metadata@6.0.0'] })).blockers).toMatchObject([
    { code: 'peer-conflict', message: expect.stringMatching(/Leave metadata out, or replace mapper\.$/) },
  ]);
});

test('where the resolver fails on one package, the command that is printed goes on without it', async () => {
  registry.publish({ brittle: { '1.0.0': {}, '2.0.0': { dependencies: { vanished: '^1.0.0' } } } });
  const cwd = await underNpm({ brittle: '^1.0.0', clock: '^1.0.0' });
  const { status, stdout } = await apm(cwd, ['plan', 'brittle@2.0.0', 'clock@2.0.0']);
  expect([status, stdout]).toEqual([1, expect.stringContaining('To go on without brittle:\n  apm plan clock@2.0.0\n')]);
  const fix = await apm(cwd, ['fix', 'brittle', 'clock', '--dry-run']);
  expect(fix.stdout).toContain('To go on without brittle:\n  apm fix --dry-run clock@2.1.0\n');
});

test('the packages at fault are found in few runs, and none is blamed where all fail', async () => {
  const names = Array.from({ length: 64 }, (_, index) => `p${index}`);
  const failure = { code: 'resolver-failed', message: 'It failed.', package: null, without: [] };
  let runs = 0;
  const blamed = async (fails) =>
    (await withCulprits(failure, names, async (some) => ++runs > 0 && fails(some))).without;
  expect(await blamed((some) => some.includes('p41'))).toEqual(['p41']);
  expect(runs).toBeLessThanOrEqual(8);
  expect(await blamed((some) => some.includes('p7') || some.includes('p23'))).toEqual(['p23', 'p7']);
  expect(await blamed((some) => some.includes('p1') && some.includes('p2'))).toEqual(['p2']);
  expect(await blamed((some) => some.length > 0)).toEqual([]);
  expect(await blamed(() => true)).toEqual([]);

  [runs, failure.message] = [0, 'No matching version found for p9@2.0.0.'];
  expect([await blamed((some) => some.includes('p9')), runs]).toEqual([['p9'], 1]);
  expect(await blamed((some) => some.includes('p41'))).toEqual(['p41']);
});

test('a held package that the manager would move along stays, and a held transitive one is told', async () => {
  const bench = (range) => ({ dependencies: { varnish: range, screw: range } });
  registry.publish({ varnish: { '1.0.0': {} }, screw: { '1.0.0': {} }, bench: { '1.0.0': bench('^1.0.0') } });
  const files = await lockedFiles('npm11', {
    ...registryFiles('npm11', registry),
    'package.json': { dependencies: { bench: '^1.0.0', varnish: '^1.0.0' } },
  });
  registry.publish({ varnish: { '1.1.0': {} }, screw: { '1.1.0': {} }, bench: { '1.1.0': bench('^1.1.0') } });
  const holds = { varnish: { reason: 'it yellows' }, screw: { reason: 'it rusts' } };
  const cwd = makeProject({ ...files, 'apm.config.json': { holds } });
  const { json } = await apm(cwd, ['plan', '--json'], using('npm11'));
  expect(JSON.parse(json.files[0].content).packages['node_modules/varnish'].version).toBe('1.0.0');
  expect(json.warnings).toMatchObject([
    { code: 'hold-passed', message: expect.stringMatching(/^screw .*it rusts.* 1\.1\.0/) },
    { code: 'kept-by-hold' },
  ]);
});
