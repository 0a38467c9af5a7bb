import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { pnpmResolver } from '../../../src/managers/pnpm/resolver.ts';
import { installPlan, loadedVersion } from '../../support/locked-project.ts';
import { changesIn, inventoryOf, lockIn, lockedAgainst, planWith } from '../../support/managed-project.ts';
import { runManager } from '../../support/managers.ts';
import { contentsOf, makeProject } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const WORKSPACE = 'pnpm-workspace.yaml';
const LOCK = 'pnpm-lock.yaml';
const several = { '1.1.0': {}, '1.2.0': {}, '2.0.0': {}, '2.1.0': {} };

describe.each(['pnpm10', 'pnpm12'])('%s', (manager) => {
  test('every copy of a specifier in the lock ends as the project writes it', async () => {
    const old = {
      lamp: { '1.0.0': {} },
      rope: { '1.0.0': {}, '1.2.0': {} },
      nail: { '1.0.0': {} },
      glue: { '1.0.0': {} },
      view: { '1.0.0': {} },
      shade: { '1.0.0': { peerDependencies: { lamp: '>=1' } } },
      crate: {
        '1.0.0': { dependencies: { tack: 'npm:nail@^1.0.0', glue: '^1.0.0' }, peerDependencies: { view: '^1.0.0' } },
      },
    };
    const overrides = { lamp: '^1.0.0' };
    const { files } = await lockedAgainst(
      manager,
      old,
      {
        [WORKSPACE]: `packages: [a, b]\n${manager === 'pnpm12' ? `overrides:\n  lamp: ^1.0.0\n` : ''}`,
        'package.json': {
          dependencies: { crate: '1.0.0', lamp: '^1.0.0', shade: '1.0.0' },
          ...(manager === 'pnpm10' && { pnpm: { overrides } }),
        },
        'a/package.json': { name: 'a', dependencies: { rope: '1.0.0' } },
        'b/package.json': { name: 'b', dependencies: { rope: '1.2.0' } },
      },
      { lamp: several, rope: { '1.1.0': {} }, nail: several, glue: several },
    );
    const ranged = {
      ...files,
      'a/package.json': files['a/package.json'].replace('1.0.0', '>=1'),
      [LOCK]: files[LOCK].replace(/(rope:\n +specifier:) 1.0.0/, "$1 '>=1'"),
    };
    const plan = await planWith(manager, makeProject(ranged), ['lamp@2.0.0', 'a:rope@1.1.0', 'nail@1.1.0'], {
      keepOperator: true,
    });
    expect(changesIn(plan)).toEqual(['lamp 1.0.0 > 2.0.0', 'nail 1.0.0 > 1.1.0', 'rope 1.0.0,1.2.0 > 1.1.0,1.2.0']);
    expect(lockIn(plan)).toContain('\n\noverrides:\n  lamp: ^2.0.0\n\nimporters:');
    expect(lockIn(plan)).toContain('peerDependencies:\n      lamp: ^2.0.0\n');
    expect(lockIn(plan)).toContain("specifier: '>=1'\n        version: 1.1.0\n");
    expect(lockIn(plan)).not.toContain('apm');
    expect(loadedVersion(await installPlan(manager, ranged, plan), '.', 'crate', 'tack')).toBe('1.1.0');
  });

  test('no setting and no variable sends a write elsewhere, and the age limit holds for new packages', async () => {
    const old = {
      lamp: { '1.0.0': {} },
      fresh: { '1.0.0': { ageDays: 2 } },
      crate: { '1.0.0': { dependencies: { fresh: '1.0.0' } } },
    };
    const newer = {
      lamp: { '2.0.0': { dependencies: { wick: '^1.0.0' } } },
      wick: { '1.0.0': {}, '1.1.0': { ageDays: 3 } },
    };
    const manifest = { dependencies: { crate: '^1.0.0', fresh: '^1.0.0', lamp: '^1.0.0' } };
    const { files } = await lockedAgainst(manager, old, { 'package.json': manifest }, newer);
    const outside = makeProject();
    const names = ['lockfile-dir', 'store-dir', 'cache-dir', 'state-dir', 'modules-dir', 'virtual-store-dir'];
    const ini = names.map((name) => `${name}=${outside}\n`).join('');
    const yaml = names
      .map((name) => `${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}: ${outside}\n`)
      .join('');
    for (const name of [...names, 'workspace-dir']) {
      for (const prefix of ['npm', 'pnpm']) vi.stubEnv(`${prefix}_config_${name.replaceAll('-', '_')}`, outside);
    }
    const home = makeProject({ '.npmrc': ini, '.config/pnpm/rc': ini, '.config/pnpm/config.yaml': yaml });
    vi.stubEnv('HOME', home);
    const hostile = { ...files, '.npmrc': files['.npmrc'] + ini, [WORKSPACE]: yaml };
    const project = makeProject(hostile);

    const plan = await planWith(manager, project, ['lamp@2.0.0'], { minAge: 7 });
    expect(changesIn(plan)).toEqual(['lamp 1.0.0 > 2.0.0', 'wick  > 1.0.0']);
    expect(contentsOf(outside)).toEqual({});
    expect(contentsOf(project)).toEqual(hostile);
    expect(Object.keys(contentsOf(home))).toHaveLength(3);
  });

  test('hooks that shaped the lock block until they are trusted', async () => {
    const marker = join(makeProject(), 'ran');
    const { files } = await lockedAgainst(
      manager,
      { lamp: { '1.0.0': {} }, wick: { '1.0.0': {} } },
      {
        'package.json': { dependencies: { lamp: '^1.0.0' } },
        '.pnpmfile.cjs': "module.exports = { hooks: { readPackage: require('./hook.cjs') } };",
        'hook.cjs':
          "module.exports = (manifest) => manifest.name === 'lamp' ? { ...manifest, dependencies: { wick: '1' } } : manifest;",
      },
      { lamp: several },
    );
    const project = makeProject({
      ...files,
      'hook.cjs': `require('fs').writeFileSync(${JSON.stringify(marker)}, '');${files['hook.cjs']}`,
    });
    expect((await planWith(manager, project, ['lamp@2.0.0'])).blockers).toMatchObject([
      { code: 'untrusted-code', message: expect.stringContaining('.pnpmfile.cjs') },
    ]);
    expect(existsSync(marker)).toBe(false);
    const plan = await planWith(manager, project, ['lamp@2.0.0'], { trustProject: true });
    expect(loadedVersion(await installPlan(manager, files, plan), '.', 'lamp', 'wick')).toBe('1.0.0');
  });
});

describe('with pnpm 12', () => {
  const old = { lamp: { '1.0.0': {} }, presets: { '1.0.0': {} } };
  let files, registry;
  beforeAll(async () => {
    const project = {
      'package.json': { dependencies: { lamp: 'catalog:' } },
      [WORKSPACE]: 'include:\n  ./config/versions.yaml: [catalog]\nconfigDependencies:\n  presets: 1.0.0\n',
      'config/versions.yaml': 'catalog:\n  entries:\n    lamp: "^1.0.0" # light\n',
    };
    ({ files, registry } = await lockedAgainst('pnpm12', old, project, { lamp: several }));
  });

  test('an included catalog changes in place, and the first document of the lock stays', async () => {
    const plan = await planWith('pnpm12', makeProject(files), ['lamp@2.0.0']);
    expect(plan.files.map(({ path }) => path)).toEqual(['config/versions.yaml', LOCK]);
    expect(plan.files[0].content).toBe('catalog:\n  entries:\n    lamp: "2.0.0" # light\n');
    expect(lockIn(plan).split('\n---\n')[0]).toBe(files[LOCK].split('\n---\n')[0]);
    expect(loadedVersion(await installPlan('pnpm12', files, plan), '.', 'lamp')).toBe('2.0.0');
  });

  test('a project with no lock gets one, even where the registry lacks the pinned pnpm', async () => {
    const manifest = { packageManager: 'pnpm@12.30.1', dependencies: { lamp: '^1.0.0' } };
    const project = makeProject({ '.npmrc': files['.npmrc'], 'package.json': manifest });
    expect(changesIn(await planWith('pnpm12', project, ['lamp@2.0.0']))).toEqual(['lamp 1.2.0 > 2.0.0']);
  });

  test('a transitive target holds under a parent that moves too, and an auto-installed peer keeps its range', async () => {
    const crate = { dependencies: { nail: '^1.0.0' } };
    const locked = await lockedAgainst(
      'pnpm12',
      {
        crate: { '1.0.0': crate },
        nail: { '1.0.0': {} },
        view: { '1.0.0': {} },
        plugin: { '1.0.0': { peerDependencies: { view: '>=1' } } },
      },
      { 'package.json': { dependencies: { crate: '^1.0.0', plugin: '^1.0.0' } } },
      { crate: { '2.0.0': crate }, nail: several, view: several },
    );
    const plan = await planWith('pnpm12', makeProject(locked.files), ['crate@2.0.0', 'nail@1.1.0', 'view@1.1.0']);
    expect(changesIn(plan)).toEqual(['crate 1.0.0 > 2.0.0', 'nail 1.0.0 > 1.1.0', 'view 1.0.0 > 1.1.0']);
    expect(lockIn(plan)).toContain("peerDependencies:\n      view: '>=1'\n");
    expect(lockIn(plan)).not.toMatch(/overrides|apm/);
  });

  test.each([false, true])(
    'a pnpmfile that left no mark on the lock stays off, with trust: %s',
    async (trustProject) => {
      const project = makeProject({ ...files, '.pnpmfile.cjs': "throw new Error('It ran.');" });
      expect(changesIn(await planWith('pnpm12', project, ['lamp@2.0.0'], { trustProject }))).toEqual([
        'lamp 1.0.0 > 2.0.0',
      ]);
    },
  );

  test('offline, a plan made before is made again without a request', async () => {
    const online = await planWith('pnpm12', makeProject(files), ['lamp@1.1.0']);
    registry.requests.length = 0;
    const offline = await planWith('pnpm12', makeProject(files), ['lamp@1.1.0'], { offline: true });
    expect(lockIn(offline)).toBe(lockIn(online));
    expect(registry.requests).toEqual([]);
  });

  test("--registry beats the project's, and gets its token", async () => {
    const mirror = await startRegistry({ ...old, lamp: { ...old.lamp, '9.0.0': {} } }, { token: 'hush-hush' });
    vi.stubEnv('MIRROR_TOKEN', 'hush-hush');
    const project = makeProject({
      ...files,
      '.npmrc': `${mirror.url.slice('http:'.length)}:_authToken=\${MIRROR_TOKEN}\n`,
      [WORKSPACE]: `${files[WORKSPACE]}registries:\n  default: ${registry.url}\n`,
    });
    const plan = await planWith('pnpm12', project, ['lamp@9.0.0'], { registry: mirror.url });
    expect(changesIn(plan)).toEqual(['lamp 1.0.0 > 9.0.0']);
    expect(lockIn(plan)).not.toContain(mirror.url);
  });
});

test.each([
  ['pnpm10', '10.34.10'],
  ['pnpm12', '12.30.1'],
])(
  'the frozen install of %s takes the planned lock, and runs scripts only when asked',
  async (manager, managerVersion) => {
    const manifest = { scripts: { postinstall: 'echo > ran' }, devDependencies: { lamp: '^1.0.0' } };
    const { files } = await lockedAgainst(
      'pnpm12',
      { lamp: { '1.0.0': {} } },
      { 'package.json': manifest },
      { lamp: several },
    );
    const { root } = await inventoryOf({ ...files, [WORKSPACE]: `lockfileDir: ${makeProject()}\n` });
    const { args } = pnpmResolver.frozenInstall({
      root,
      managerVersion,
      runScripts: false,
      offline: false,
      registry: null,
    });
    await runManager(manager, root.directory, args, { NODE_ENV: 'production' });
    expect(loadedVersion(root.directory, '.', 'lamp')).toBe('1.0.0');
    expect(existsSync(join(root.directory, 'ran'))).toBe(false);
  },
);

test.each([
  [{}, '9.x || 10.x || 11.x || 12.x', '10.x'],
  [{ 'package.json': { packageManager: 'pnpm@9.15.0+sha512.abc' } }, '9.x', '9.15.0'],
  [{ 'package.json': { engines: { pnpm: '^8 || ^10.4.0' } } }, '10.x >=10.4.0 <11.0.0-0', '10.x >=10.4.0 <11.0.0-0'],
  [{ [WORKSPACE]: 'dedupePeers: true' }, '^10.5.0 || 11.x || 12.x', '^10.5.0'],
  [{ [LOCK]: "---\nlockfileVersion: '9.0'\n" }, '11.x || 12.x', '12.x'],
  [{ [LOCK]: `lockfileVersion: '9.0'\npnpmfileChecksum: ${'a'.repeat(26)}\n` }, '9.x', '9.x'],
  [
    { 'package.json': { resolutions: { a: '1' } }, [LOCK]: "lockfileVersion: '9.0'\noverrides:\n  a: '1'\n" },
    '9.x || 10.x',
    '10.x',
  ],
])('%j needs pnpm %s', async (files, accepts, preferred) => {
  const { root, lock } = await inventoryOf({ 'package.json': {}, [WORKSPACE]: '', ...files });
  expect(pnpmResolver.requirement(root, lock)).toMatchObject({ accepts, preferred });
});

test('pnpm 10 gives a new package the undeclared peer that it asks for, by the smallest step', async () => {
  const wants = (range) => ({ '2.0.0': { peerDependencies: range } });
  const old = {
    runner: { '1.0.0': { dependencies: { bundler: '^1.0.0' }, peerDependencies: { view: '^1.0.0' } } },
    crate: { '1.0.0': { dependencies: { bundler: '^1.0.0' } } },
    bundler: { '1.0.0': {} },
    view: { '1.0.0': {} },
  };
  const newer = { runner: wants({ bundler: '^2.0.0 || ^1.1.0', view: '>=2' }), bundler: several, view: several };
  const manifest = { dependencies: { crate: '^1.0.0', runner: '^1.0.0' } };
  const { files } = await lockedAgainst('pnpm10', old, { 'package.json': manifest }, newer);
  const plan = await planWith('pnpm10', makeProject(files), ['runner@2.0.0']);
  expect(changesIn(plan)).toEqual(['bundler 1.0.0 > 1.0.0,1.2.0', 'runner 1.0.0 > 2.0.0', 'view 1.0.0 > 2.1.0']);
  expect(lockIn(plan)).not.toContain('apm');
});
