import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { list } from '../../../src/index.ts';
import { peerConflicts } from '../../../src/inventory/peers.ts';
import { edgesIn, edited, inventoryOf, lockedAgainst, rootStatus } from '../../support/managed-project.ts';
import { runManager } from '../../support/managers.ts';
import { makeProject, writeFiles } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const WORKSPACE = 'pnpm-workspace.yaml';
const LOCK = 'pnpm-lock.yaml';
const PATCH = `diff --git a/index.js b/index.js\n--- a/index.js\n+++ b/index.js\n@@ -1 +1,2 @@\n exports.version = '1.0.0';\n+exports.mended = true;\n`;

let files;
beforeAll(async () => {
  const packages = {
    view: { '1.0.0': {}, '2.0.0': {} },
    plugin: {
      '1.0.0': {
        peerDependencies: { view: '^1.0.0', absent: '*' },
        peerDependenciesMeta: { absent: { optional: true } },
      },
    },
    crate: { '1.0.0': { dependencies: { nail: '^1.0.0' }, optionalDependencies: { native: '1.0.0' } } },
    native: { '1.0.0': { os: ['aix'] } },
    nail: { '1.0.0': {}, '1.1.0': {} },
    presets: { '1.0.0': {} },
  };
  ({ files } = await lockedAgainst('pnpm12', packages, {
    [WORKSPACE]: [
      "packages: ['!apps/skipped', 'apps/*']",
      'catalog: { view: ^1.0.0 }',
      'catalogs: { next: { view: ^2.0.0 } }',
      'overrides: { crate>nail: 1.0.0 }',
      'patchedDependencies: { crate@1.0.0: patches/crate.patch }',
      'configDependencies: { presets: 1.0.0 }\n',
    ].join('\n'),
    'patches/crate.patch': PATCH,
    'package.json': {
      name: 'shop',
      dependencies: { box: 'npm:crate@^1.0.0', local: 'file:local', web: 'workspace:*' },
    },
    'local/package.json': { name: 'local', version: '3.0.0' },
    'apps/web/package.json': { name: 'web', version: '0.1.0', dependencies: { plugin: '^1.0.0', view: 'catalog:' } },
    'apps/next/package.json': {
      name: 'next',
      devDependencies: { plugin: '^1.0.0', view: 'catalog:next' },
      peerDependencies: { nail: '^1.1.0' },
    },
    'apps/skipped/package.json': { name: 'skipped', dependencies: { nail: '*' } },
  }));
});

describe('the lock', () => {
  test('is its last document, with an instance for each set of peers', async () => {
    expect(files[LOCK]).toMatch(/^---\n/);
    const { lock, diagnostics, support } = await inventoryOf(files);
    expect({ diagnostics, support, version: lock.version }).toEqual({
      diagnostics: [],
      support: 'full',
      version: '9.0',
    });
    expect(edgesIn(lock.graph).map((edge) => edge.replaceAll(/=[\da-f]{64}/g, ''))).toEqual([
      '. > box (dependency) = crate@1.0.0(patch_hash)',
      '. > local (dependency) = local@file:local',
      '. > web (dependency) = link:apps/web',
      'apps/next > plugin (dev) = plugin@1.0.0(view@2.0.0)',
      'apps/next > view (dev) = view@2.0.0',
      'apps/next > nail (peer) = nail@1.1.0',
      'apps/web > plugin (dependency) = plugin@1.0.0(view@1.0.0)',
      'apps/web > view (dependency) = view@1.0.0',
      'crate@1.0.0(patch_hash) > nail (dependency) = nail@1.0.0',
      'crate@1.0.0(patch_hash) > native (optional) = native@1.0.0',
      'plugin@1.0.0(view@1.0.0) > absent (optional-peer) = null',
      'plugin@1.0.0(view@1.0.0) > view (peer) = view@1.0.0',
      'plugin@1.0.0(view@2.0.0) > absent (optional-peer) = null',
      'plugin@1.0.0(view@2.0.0) > view (peer) = view@2.0.0',
    ]);
    expect(Object.fromEntries(lock.graph.instances)).toMatchObject({
      'link:apps/web': { name: 'web', version: '0.1.0', source: 'workspace' },
      'local@file:local': { source: 'file', resolved: 'local' },
      'native@1.0.0': { source: 'registry', os: ['aix'], integrity: expect.stringMatching(/^sha512-/) },
    });
  });

  test('reads the same with a byte-order mark and CRLF in every file', async () => {
    const saved = Object.entries(files).map(([path, text]) => [
      path,
      (path.endsWith('.patch') ? '' : '\uFEFF') + text.replaceAll('\n', '\r\n'),
    ]);
    const [clean, windows] = [await inventoryOf(files), await inventoryOf(Object.fromEntries(saved))];
    expect(windows.lock).toEqual(clean.lock);
    expect(windows.direct).toEqual(clean.direct);
  });

  test.each([
    ['', 1],
    ['peerDependencyRules: { allowedVersions: { other>view: "2" } }', 1],
    ['peerDependencyRules: { allowedVersions: { plugin@1>view: 2 } }', 0],
    ["peerDependencyRules: { allowAny: ['vi*'] }", 0],
  ])('has a peer conflict unless the project allows it: %s', async (rules, count) => {
    const { lock } = await inventoryOf({ ...files, [WORKSPACE]: files[WORKSPACE] + rules });
    expect(peerConflicts(lock.graph)).toHaveLength(count);
  });

  test('in format 6 is listed, with the command that upgrades it', async () => {
    const { direct, lock, support, obstacle } = await inventoryOf({
      'package.json': { dependencies: { box: 'npm:@acme/crate@^1.0.0', fork: 'github:acme/fork' } },
      [LOCK]: `lockfileVersion: '6.0'
dependencies:
  box: { specifier: npm:@acme/crate@^1.0.0, version: /@acme/crate@1.2.0(nail@1.0.0) }
  fork: { specifier: github:acme/fork, version: github.com/acme/fork/abc }
packages:
  /@acme/crate@1.2.0(nail@1.0.0): { peerDependencies: { nail: '*' }, dependencies: { nail: 1.0.0 } }
  /nail@1.0.0: {}
  github.com/acme/fork/abc: { name: fork, version: 2.0.0, resolution: { type: git, repo: r, commit: abc } }
`,
    });
    expect(direct.map(({ version, source }) => `${version} ${source}`)).toEqual(['1.2.0 registry', '2.0.0 git']);
    expect(edgesIn(lock.graph)).toContain('@acme/crate@1.2.0(nail@1.0.0) > nail (peer) = nail@1.0.0');
    expect(support).toBe('inspection-only');
    expect(obstacle).toEqual({
      code: 'unsupported-lock',
      message: expect.stringContaining('npx pnpm@9 install --lockfile-only'),
    });
  });

  test.each([
    [{ [LOCK]: 'lockfileVersion: 5.4\n' }, 'format 5.4'],
    [{ [LOCK]: '{\n\t"lockfileVersion": "13.0",\n}\n' }, 'format 13.0'],
    [{ [WORKSPACE]: 'nodeLinker: magic' }, 'linker "magic"'],
    [{ [WORKSPACE]: 'packages: [a]\nsharedWorkspaceLockfile: false', 'a/package.json': {} }, 'a lock of its own'],
    [{ [WORKSPACE]: 'include: { presets: "*" }' }, 'takes settings from presets'],
    [{ 'package.json': { packageManager: 'pnpm@8.15.0' } }, 'pnpm 9 or later'],
    [{ [LOCK]: "lockfileVersion: '9.0'\nimporters: { a: {} }", 'a/package.yaml': 'name: a' }, 'a/package.yaml'],
  ])('is inspection-only with %j', async (more, cause) => {
    const inventory = await inventoryOf({ 'package.json': {}, [LOCK]: "lockfileVersion: '9.0'\n", ...more });
    expect(inventory).toMatchObject({
      support: 'inspection-only',
      obstacle: { message: expect.stringContaining(cause) },
    });
  });

  test.each([
    [LOCK, '', "Can't read pnpm-lock.yaml: it is empty."],
    [LOCK, 'importers: {}', `Can't read pnpm-lock.yaml: it has no "lockfileVersion".`],
    [
      WORKSPACE,
      'a: 1\na: secret',
      "Can't read pnpm-workspace.yaml: it is not valid YAML (duplicated mapping key at line 2).",
    ],
    [WORKSPACE, 'packages: apps', `Can't read pnpm-workspace.yaml: "packages" must be a list of folders.`],
    [
      WORKSPACE,
      'a: 1\n<<<<<<< HEAD\nb: 1\n=======\n>>>>>>> x\n',
      "Can't read pnpm-workspace.yaml: it has merge-conflict markers at line 2.",
    ],
  ])('a broken %s names the file and the cause', async (path, text, message) => {
    await expect(inventoryOf({ 'package.json': {}, [path]: text })).rejects.toMatchObject({ message });
  });
});

test.each([
  ['package.json', 'crate@^1.0.0', 'crate@~1.0.0', 'it was made for box at npm:crate@^1.0.0, not npm:crate@~1.0.0'],
  ['package.json', '"local": "file:local",', '', 'it still has local'],
  ['package.json', '"web"', '"next": "workspace:*", "web"', 'it lacks next'],
  ['package.json', '"web"', '"view": "1.0.0", "web"', 'it lacks view'],
  [
    'apps/web/package.json',
    /"dependencies(.*)"plugin": "\^1.0.0",/s,
    '"devDependencies": { "plugin": "^1.0.0" }, "dependencies$1',
    'it has plugin in another dependency field',
  ],
  [WORKSPACE, 'view: ^1.0.0', 'view: ~1.0.0', 'it was made for view at ^1.0.0, not ~1.0.0'],
  [WORKSPACE, 'nail: 1.0.0', 'nail: 1.1.0', 'its override crate>nail is 1.0.0, not 1.1.0'],
  [WORKSPACE, /^/, 'autoInstallPeers: false\n', 'it was made with autoInstallPeers set to true'],
  [
    WORKSPACE,
    /^/,
    'packageExtensions: { view: { dependencies: { nail: "1" } } }\n',
    'it was made without packageExtensions',
  ],
  ['patches/crate.patch', 'true', 'false', 'the patch has changed since'],
])('out of step, as the frozen install finds too: %s, %s to %s', async (path, from, to, cause) => {
  const changed = edited(files, path, from, to);
  const message = `${LOCK} is out of step with ${path}: ${cause}. Run \`pnpm install\` to mend it.`;
  expect((await inventoryOf(changed)).diagnostics).toEqual([{ code: 'lock-out-of-step', message }]);
  await expect(runManager('pnpm12', makeProject(changed), ['install', '--frozen-lockfile'])).rejects.toThrow(
    /ERR_PNPM_.*LOCKFILE/,
  );
});

test.each(['isolated', 'hoisted'])('installed state follows a real %s install', async (linker) => {
  const project = makeProject({ ...files, [WORKSPACE]: `${files[WORKSPACE]}nodeLinker: ${linker}\n` });
  expect((await rootStatus(project)).installed).toBe('absent');
  await runManager('pnpm12', project, ['install', '--frozen-lockfile']);
  expect(await rootStatus(project)).toMatchObject({ installed: 'matches', diagnostics: [] });

  writeFiles(project, { [LOCK]: edited(files, LOCK, '      nail: 1.0.0', '      nail: 1.1.0')[LOCK] });
  rmSync(join(project, 'node_modules/box'), { recursive: true });
  expect(await rootStatus(project)).toMatchObject({
    installed: 'differs',
    diagnostics: [
      {
        message: expect.stringContaining('crate (locked 1.0.0, installed none), nail (locked 1.1.0, installed 1.0.0)'),
      },
    ],
  });
});

describe('settings', () => {
  const pinned = (version, more = {}) => ({ 'package.json': { packageManager: `pnpm@${version}`, ...more } });
  const settingsOf = async (project) =>
    (await inventoryOf({ 'package.json': {}, [WORKSPACE]: '', ...project })).root.settings;

  test.each([
    ['9.15.0', ['pnpm.overrides.a', 'resolutions.b']],
    ['10.20.0', ['overrides.c@<2>d']],
    ['12.0.0', ['overrides.c@<2>d']],
  ])('pnpm %s takes overrides from its own places', async (version, sites) => {
    const manifest = pinned(version, { pnpm: { overrides: { a: '1' } }, resolutions: { a: '2', b: '1' } });
    const { overrides } = await settingsOf({ ...manifest, [WORKSPACE]: 'overrides: { c@<2>d: 1 }' });
    expect(overrides.map(({ site }) => site.keys.join('.'))).toEqual(sites);
  });

  test('grouped and included settings are found where they stand', async () => {
    const settings = await settingsOf({
      [WORKSPACE]: 'include: { ./config/more.yaml: "*" }\noverrides: { unused: warn, rules: { a@>1: 2 } }',
      'config/more.yaml':
        'catalog: { unused: prune, entries: { b: 1.10 } }\npatchedDependencies: { unused: warn, c: c.patch }',
    });
    expect(settings).toMatchObject({
      overrides: [
        {
          name: 'a',
          scoped: true,
          reachesDirect: true,
          site: { file: WORKSPACE, keys: ['overrides', 'rules', 'a@>1'] },
        },
      ],
      catalogs: [{ name: 'b', range: '1.10', site: { file: 'config/more.yaml', keys: ['catalog', 'entries', 'b'] } }],
      patches: [{ name: 'c', range: null, file: 'config/c.patch' }],
    });
  });

  test.each([
    [{}, null],
    [pinned('10.20.0'), null],
    [pinned('11.0.0'), 1440],
    [{ 'package.json': { engines: { pnpm: '>=11' } } }, 1440],
    [{ 'node_modules/.modules.yaml': '{\n  "packageManager": "pnpm@12.1.0"\n}' }, 1440],
    [{ ...pinned('12.0.0'), [WORKSPACE]: 'minimumReleaseAge: 0' }, null],
    [{ ...pinned('9.15.0'), [WORKSPACE]: 'minimumReleaseAge: 60' }, null],
    [{ [WORKSPACE]: 'minimumReleaseAge: 60' }, 60],
    [{ ...pinned('10.20.0'), '.npmrc': 'minimum-release-age=30' }, 30],
    [{ ...pinned('11.0.0'), '.npmrc': 'minimum-release-age=30' }, 1440],
  ])('the age limit of %j is %s minutes', async (project, minutes) => {
    expect((await settingsOf(project)).releaseAge({})?.milliseconds ?? null).toBe(minutes && minutes * 60_000);
  });

  test("registries come from the workspace file, and a token from pnpm's own login", async () => {
    const main = await startRegistry({ lamp: { '1.0.0': {}, '2.0.0': {}, '3.0.0': { ageDays: 0.5 } } });
    const own = await startRegistry(
      { '@acme/key': { '1.0.0': {}, '2.0.0': { ageDays: 0.5 } } },
      { token: 'hush-hush' },
    );
    vi.stubEnv('ACME_TOKEN', 'hush-hush');
    vi.stubEnv(
      'XDG_CONFIG_HOME',
      makeProject({ 'pnpm/auth.ini': `${own.url.slice('http:'.length)}:_authToken=\${ACME_TOKEN}` }),
    );
    const cwd = makeProject({
      ...pinned('12.0.0', { dependencies: { lamp: '1.0.0', '@acme/key': '1.0.0' } }),
      [WORKSPACE]: `registry: ${main.url}\nregistries:\n  ${own.url}:\n    scopes: ['@acme']\nminimumReleaseAgeExclude: ['@acme/*']`,
    });
    expect((await list({ cwd })).candidates.map(({ name, latest }) => `${name} ${latest}`)).toEqual([
      '@acme/key 2.0.0',
      'lamp 2.0.0',
    ]);
    expect(main.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });
});
