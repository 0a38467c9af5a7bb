import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { bunResolver } from '../../../src/managers/bun/resolver.ts';
import { installPlan, loadedVersion } from '../../support/locked-project.ts';
import { changesIn, edited, inventoryOf, lockIn, lockedAgainst, planWith } from '../../support/managed-project.ts';
import { runManager } from '../../support/managers.ts';
import { contentsOf, makeProject, read } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const several = { '1.1.0': {}, '1.2.0': {}, '2.0.0': {}, '2.1.0': {} };

describe.each(['isolated', 'hoisted'])('%s', (linker) => {
  const ROUTES = [
    '. rope',
    'a rope',
    'b rope',
    '. crate rope',
    '. lamp',
    '. crate lamp',
    '. crate tack',
    '. barrel nail',
    '. barrel glue',
  ];
  let files;
  beforeAll(async () => {
    const old = {
      rope: { '1.0.0': {} },
      lamp: { '1.0.0': {} },
      nail: { '1.0.0': {} },
      glue: { '1.0.0': {} },
      crate: { '1.0.0': { dependencies: { rope: '^1.0.0', lamp: '^1.0.0', tack: 'npm:nail@^1.0.0' } } },
      barrel: { '1.0.0': { dependencies: { nail: '^1.0.0', glue: '^1.0.0' } } },
    };
    const project = {
      'bunfig.toml': `[install]\nlinker = "${linker}"\n`,
      'package.json': {
        workspaces: ['a', 'b'],
        dependencies: { barrel: '1', crate: '1', lamp: '^1.0.0', rope: '^1.0.0' },
        resolutions: { lamp: '^1.0.0' },
      },
      'a/package.json': { name: '@shop/a', dependencies: { rope: '^1.0.0' } },
      'b/package.json': { name: 'b', dependencies: { '@shop/a': 'workspace:*', rope: '^1.0.0' } },
    };
    const newer = {
      rope: several,
      lamp: several,
      glue: several,
      nail: { ...several, '1.1.0': { dependencies: { glue: '~2.0.0' } } },
    };
    ({ files } = await lockedAgainst('bun', old, project, newer));
  });

  test.each([
    [['a:rope@1.1.0'], ['a rope 1.1.0']],
    [['.:rope@1.1.0'], ['. rope 1.1.0']],
    [['rope@1.1.0'], ['. rope 1.1.0', 'a rope 1.1.0', 'b rope 1.1.0', '. crate rope 1.1.0']],
    [['lamp@2.0.0'], ['. lamp 2.0.0', '. crate lamp 2.0.0']],
    [
      ['nail@1.1.0', 'b:rope@2.0.0'],
      ['b rope 2.0.0', '. crate tack 1.1.0', '. barrel nail 1.1.0'],
    ],
  ])('%j moves only what it must of all that shared its copy', async (selections, moved) => {
    const plan = await planWith('bun', makeProject(files), selections, { keepOperator: true });
    expect(plan).toMatchObject({ blockers: [], warnings: [] });
    expect(lockIn(plan)).not.toContain('apm');
    const installed = await installPlan('bun', files, plan);
    const loaded = ROUTES.map((route) => `${route} ${loadedVersion(installed, ...route.split(' '))}`);
    expect(loaded.filter((entry) => !entry.endsWith(' 1.0.0'))).toEqual(moved);
    await runManager('bun', installed, ['install', '--lockfile-only']);
    expect(read(installed, 'bun.lock')).toBe(lockIn(plan));
  });
});

describe('a single package', () => {
  const old = { lamp: { '1.0.0': {} }, rope: { '1.0.0': {} } };
  const newer = {
    lamp: { ...several, '3.0.0': { dependencies: { wick: '^1.0.0' } } },
    wick: { '1.0.0': {}, '1.1.0': { ageDays: 3 } },
  };
  let files, registry;
  beforeAll(async () => {
    const manifest = { scripts: { postinstall: 'echo > ran' }, dependencies: { lamp: '^1.0.0', rope: '^1.0.0' } };
    ({ files, registry } = await lockedAgainst('bun', old, { 'package.json': manifest }, newer));
  });

  test("an older lock keeps its format, and its entries don't gain an address", async () => {
    const older = edited(edited(files, 'bun.lock', /2,\n.*configVersion.*/, '1,'), 'bun.lock', /"http[^"]+"/g, '""');
    const plan = await planWith('bun', makeProject(older), ['lamp@1.1.0']);
    const withoutLamp = (text) => text.replace(/.*"lamp@.*/, '');
    expect(withoutLamp(lockIn(plan))).toBe(withoutLamp(older['bun.lock']));
    expect(loadedVersion(await installPlan('bun', older, plan), '.', 'lamp')).toBe('1.1.0');
  });

  test('no scanner runs, no setting sends a write elsewhere, and the age limit holds for new packages', async () => {
    const outside = makeProject();
    const bunfig = `[install]\nminimumReleaseAge = 604800\ndryRun = true\n[install.cache]\ndir = "${outside}"\n[install.security]\nscanner = "./scanner.js"\n`;
    const home = makeProject({ '.bunfig.toml': bunfig, '.npmrc': `cache=${outside}\n` });
    vi.stubEnv('HOME', home);
    vi.stubEnv('BUN_INSTALL_CACHE_DIR', outside);
    vi.stubEnv('BUN_CONFIG_SKIP_SAVE_LOCKFILE', '1');
    const hostile = { ...files, 'bunfig.toml': bunfig, 'scanner.js': "throw new Error('It ran.');" };
    const project = makeProject(hostile);
    expect(changesIn(await planWith('bun', project, ['lamp@3.0.0']))).toEqual(['lamp 1.0.0 > 3.0.0', 'wick  > 1.0.0']);
    expect(contentsOf(outside)).toEqual({});
    expect(contentsOf(project)).toEqual(hostile);
    expect(Object.keys(contentsOf(home))).toHaveLength(2);
  });

  test('offline, a plan made before is made again without a request', async () => {
    const online = await planWith('bun', makeProject(files), ['lamp@1.2.0']);
    registry.requests.length = 0;
    expect(lockIn(await planWith('bun', makeProject(files), ['lamp@1.2.0'], { offline: true }))).toBe(lockIn(online));
    expect(registry.requests).toEqual([]);
  });

  test("a version newer than Bun's cached metadata is found", async () => {
    await planWith('bun', makeProject(files), ['lamp@1.1.0']);
    registry.publish({ lamp: { '4.0.0': {} } });
    expect(changesIn(await planWith('bun', makeProject(files), ['lamp@4.0.0'], { refresh: true }))).toEqual([
      'lamp 1.0.0 > 4.0.0',
    ]);
  });

  test("--registry beats the project's, and gets its token", async () => {
    const mirror = await startRegistry({ ...old, lamp: { ...old.lamp, '9.0.0': {} } }, { token: 'hush-hush' });
    vi.stubEnv('MIRROR_TOKEN', 'hush-hush');
    const project = makeProject({
      ...files,
      '.npmrc': `${files['.npmrc']}${mirror.url.slice('http:'.length)}:_authToken=\${MIRROR_TOKEN}\n`,
    });
    const plan = await planWith('bun', project, ['lamp@9.0.0'], { registry: mirror.url });
    expect(changesIn(plan)).toEqual(['lamp 1.0.0 > 9.0.0']);
    expect(JSON.stringify(plan)).not.toContain('hush-hush');
  });

  test.each([false, true])('the frozen install with runScripts: %s', async (runScripts) => {
    const { root } = await inventoryOf(files);
    const { args } = bunResolver.frozenInstall({
      root,
      managerVersion: '1.5.0',
      runScripts,
      offline: false,
      registry: null,
    });
    await runManager('bun', root.directory, args);
    expect(loadedVersion(root.directory, '.', 'lamp')).toBe('1.0.0');
    expect(existsSync(join(root.directory, 'ran'))).toBe(runScripts);
  });
});
