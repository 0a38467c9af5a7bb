import { beforeAll, describe, expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { installPlan, loadedVersion, lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { MANAGERS } from '../support/managers.ts';
import { contentsOf, makeProject, read } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const OLD = {
  lamp: { '1.0.0': {} },
  rope: { '1.0.0': {} },
  shared: { '1.0.0': {} },
  'real-name': { '1.0.0': {} },
  crate: { '1.0.0': { dependencies: { nail: '^2.0.0', hinge: '^1.0.0' } } },
  hinge: { '1.0.0': { dependencies: { pin: '^1.0.0' } } },
  pin: { '1.0.0': {} },
  barrel: { '1.0.0': { dependencies: { nail: '^1.0.0' } } },
  nail: { '1.0.0': {}, '2.0.0': {} },
  viewlib: { '17.0.0': {} },
  datepick: { '3.0.0': { peerDependencies: { viewlib: '^17.0.0' } } },
};
// Each target has a newer version inside its range, so a recipe that overshoots fails.
const several = { '1.1.0': {}, '1.2.0': {}, '2.0.0': {}, '2.1.0': {} };
const NEW = {
  lamp: several,
  rope: several,
  shared: several,
  'real-name': several,
  nail: { '1.1.0': {}, '2.1.0': {}, '2.2.0': {} },
  crate: { '1.1.0': OLD.crate['1.0.0'] },
  hinge: { '1.1.0': OLD.hinge['1.0.0'], '1.2.0': OLD.hinge['1.0.0'] },
  pin: several,
  viewlib: { '19.0.0': {} },
  datepick: { '5.0.0': { peerDependencies: { viewlib: '^19.0.0' } } },
};
const LOCKED = {
  '. lamp': '1.0.0',
  '. nick': '1.0.0',
  'apps/web rope': '1.0.0',
  'apps/api rope': '1.0.0',
  'apps/web shared': '1.0.0',
  'apps/api shared': '1.0.0',
  'apps/web viewlib': '17.0.0',
  'apps/web datepick': '3.0.0',
  'apps/api crate nail': '2.0.0',
  '. barrel nail': '1.0.0',
};

describe.each(Object.keys(MANAGERS))('%s', (manager) => {
  const hasCatalogs = manager !== 'npm11' && manager !== 'yarn1';
  const isPnpm = manager.startsWith('pnpm');
  let files;

  beforeAll(async () => {
    const registry = await startRegistry(OLD);
    const config = registryFiles(manager, registry);
    const shared = hasCatalogs ? 'catalog:' : '^1.0.0';
    const catalog = "catalog:\n  shared: '^1.0.0' # for both apps\n";
    const workspaces = manager === 'bun' ? { packages: ['apps/*'], catalog: { shared: '^1.0.0' } } : ['apps/*'];
    files = await lockedFiles(manager, {
      ...config,
      ...(isPnpm && { 'pnpm-workspace.yaml': `packages:\n  - apps/*\n${catalog}` }),
      ...(manager === 'yarn4' && { '.yarnrc.yml': config['.yarnrc.yml'] + catalog }),
      'package.json': {
        name: 'shop',
        private: true,
        workspaces: isPnpm ? undefined : workspaces,
        dependencies: { barrel: '^1.0.0', lamp: '^1.0.0', nick: 'npm:real-name@^1.0.0' },
      },
      'apps/web/package.json': {
        name: 'web',
        version: '1.0.0',
        dependencies: { datepick: '^3.0.0', rope: '^1.0.0', shared, viewlib: '^17.0.0' },
      },
      'apps/api/package.json': {
        name: 'api',
        version: '1.0.0',
        dependencies: { crate: '^1.0.0', rope: '^1.0.0', shared },
      },
    });
    registry.publish(NEW);
  });

  async function planned(...args) {
    const project = makeProject(files);
    const { json: plan } = await apm(project, ['plan', ...args, '--json'], using(manager));
    expect(contentsOf(project)).toEqual(files);
    return plan;
  }

  /** The specifier edits of a plan, and each loaded version that differs once it is installed. */
  async function outcomeOf(...args) {
    const plan = await planned(...args);
    expect(plan).toMatchObject({ status: 'ready', blockers: [], warnings: [] });
    const installed = await installPlan(manager, files, plan);
    for (const { path, content } of plan.files) expect(read(installed, path)).toBe(content);
    const versions = Object.keys(LOCKED).map((route) => [route, loadedVersion(installed, ...route.split(' '))]);
    return {
      edits: plan.targets.flatMap(({ name, edits }) => edits.map(({ after }) => `${name} ${after}`)),
      moved: Object.fromEntries(versions.filter(([route, version]) => LOCKED[route] !== version)),
      written: plan.files.map(({ role }) => role).sort(),
    };
  }

  test('direct targets inside their ranges move only the lock', async () => {
    expect(await outcomeOf('lamp@1.1.0', 'nick@1.1.0', 'shared@1.1.0')).toEqual({
      edits: [],
      moved: { '. lamp': '1.1.0', '. nick': '1.1.0', 'apps/web shared': '1.1.0', 'apps/api shared': '1.1.0' },
      written: ['lock'],
    });
  });

  test('direct, alias and catalog targets beyond their ranges are exact', async () => {
    const sharedEdits = hasCatalogs ? ['shared ^2.0.0'] : ['shared ^2.0.0', 'shared ^2.0.0'];
    expect(await outcomeOf('lamp@2.0.0', 'nick@2.0.0', 'shared@2.0.0', '--keep-operator')).toMatchObject({
      edits: ['lamp ^2.0.0', 'nick npm:real-name@^2.0.0', ...sharedEdits],
      moved: { '. lamp': '2.0.0', '. nick': '2.0.0', 'apps/web shared': '2.0.0', 'apps/api shared': '2.0.0' },
    });
  });

  test('a kept operator keeps the branches of a range too', async () => {
    const registry = await startRegistry({ lamp: { '1.0.0': {} } });
    const manifest = { name: 'shop', dependencies: { lamp: '^0.5.0 || ^1.0.0' } };
    const locked = await lockedFiles(manager, { ...registryFiles(manager, registry), 'package.json': manifest });
    registry.publish(NEW);
    const args = ['plan', 'lamp@2.0.0', '--keep-operator', '--json'];
    const installed = await installPlan(manager, locked, (await apm(makeProject(locked), args, using(manager))).json);
    expect(JSON.parse(read(installed, 'package.json')).dependencies.lamp).toBe('^0.5.0 || ^1.0.0 || ^2.0.0');
    expect(loadedVersion(installed, '.', 'lamp')).toBe('2.0.0');
  });

  test('a transitive target moves only its own copy, and leaves no override', async () => {
    const project = makeProject(files);
    const { json: plan } = await apm(project, ['plan', 'nail@2.1.0', '--json'], using(manager));
    expect(plan.files.map(({ role }) => role)).toEqual(['lock']);
    expect(plan.files[0].content).not.toMatch(/overrides|resolutions/);
    expect(plan.changes).toEqual([{ name: 'nail', from: ['1.0.0', '2.0.0'], to: ['1.0.0', '2.1.0'] }]);
    expect(loadedVersion(await installPlan(manager, files, plan), 'apps/api', 'crate', 'nail')).toBe('2.1.0');
  });

  test('a chain of targets moves, each under a parent that moves too', async () => {
    const selections = ['crate@1.1.0', 'hinge@1.1.0', 'pin@1.1.0'];
    const { json: plan } = await apm(makeProject(files), ['plan', ...selections, '--json'], using(manager));
    expect(plan.blockers).toEqual([]);
    expect(plan.changes.map(({ name, to }) => `${name}@${to}`)).toEqual(selections);
  });

  test('a peer holds a target back, the remedy installs, and a member moves alone', async () => {
    expect(await planned('viewlib@latest')).toMatchObject({
      status: 'blocked',
      files: [],
      blockers: [{ code: 'peer-conflict', chain: ['apps/web', 'datepick@3.0.0'], remedy: ['datepick@5.0.0'] }],
    });
    expect(await outcomeOf('viewlib@latest', 'datepick@5.0.0', 'apps/web:rope@2.0.0')).toEqual({
      edits: ['datepick 5.0.0', 'rope 2.0.0', 'viewlib 19.0.0'],
      moved: { 'apps/web viewlib': '19.0.0', 'apps/web datepick': '5.0.0', 'apps/web rope': '2.0.0' },
      written: ['lock', 'manifest'],
    });
  });
});
