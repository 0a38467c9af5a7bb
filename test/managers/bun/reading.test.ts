import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { list } from '../../../src/index.ts';
import { edgesIn, edited, inventoryOf, lockedAgainst, rootStatus } from '../../support/managed-project.ts';
import { runManager } from '../../support/managers.ts';
import { makeProject, writeFiles } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';

const HOISTED = { 'bunfig.toml': '[install]\nlinker = "hoisted"\n' };

let files;
beforeAll(async () => {
  const packages = {
    view: { '1.0.0': {}, '2.0.0': {} },
    plugin: {
      '1.0.0': { peerDependencies: { view: '*', absent: '*' }, peerDependenciesMeta: { absent: { optional: true } } },
    },
    '@acme/crate': {
      '1.0.0': {
        bin: { pack: 'index.js' },
        dependencies: { view: '^2.0.0' },
        optionalDependencies: { native: '1.0.0' },
      },
    },
    native: { '1.0.0': { os: ['aix'] } },
  };
  ({ files } = await lockedAgainst('bun', packages, {
    'package.json': {
      name: 'shop',
      workspaces: { packages: ['!apps/s*', 'apps/*', './apps/site/'], catalogs: { next: { view: '^2.0.0' } } },
      dependencies: { box: 'npm:@acme/crate@^1.0.0', local: 'file:local', view: '^1.0.0' },
      overrides: { native: '1.0.0' },
    },
    'local/package.json': { name: 'local', version: '3.0.0' },
    'apps/web/package.json': {
      name: '@shop/web',
      dependencies: { plugin: '^1.0.0', site: '^0.1.0', view: 'catalog:next' },
    },
    'apps/site/package.json': { name: 'site', version: '0.1.0' },
    'apps/skipped/package.json': { name: 'skipped' },
  }));
});

describe('the lock', () => {
  test('gives each place in the tree an instance', async () => {
    const { lock, diagnostics, root } = await inventoryOf({ ...files, ...HOISTED });
    expect({ diagnostics, version: lock.version }).toEqual({ diagnostics: [], version: '2' });
    expect([...root.manifests.keys()].slice(1)).toEqual(files['bun.lock'].match(/(?<=^ {4}")apps\/\w+/gm));
    expect(edgesIn(lock.graph)).toEqual([
      '. > box (dependency) = box',
      '. > local (dependency) = local',
      '. > view (dependency) = view',
      'apps/web > plugin (dependency) = plugin',
      'apps/web > site (dependency) = site',
      'apps/web > view (dependency) = @shop/web/view',
      'box > view (dependency) = box/view',
      'box > native (optional) = native',
      'plugin > absent (optional-peer) = null',
      'plugin > view (peer) = view',
    ]);
    expect(Object.fromEntries(lock.graph.instances)).toMatchObject({
      box: { name: '@acme/crate', version: '1.0.0', commands: ['pack'], integrity: expect.stringMatching(/^sha512-/) },
      local: { source: 'file', resolved: 'local' },
      site: { source: 'workspace', version: '0.1.0' },
      '@shop/web/view': { version: '2.0.0', location: 'apps/web/node_modules/view' },
    });
  });

  test('gives an isolated package the peer of whoever depends on it, as the install does', async () => {
    expect(edgesIn((await inventoryOf(files)).lock.graph)).toContain('plugin > view (peer) = @shop/web/view');
  });

  test('reads the same with a byte-order mark and CRLF in every file', async () => {
    const saved = Object.entries({ ...files, ...HOISTED }).map(([path, text]) => [
      path,
      `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    ]);
    expect((await inventoryOf(Object.fromEntries(saved))).lock).toEqual(
      (await inventoryOf({ ...files, ...HOISTED })).lock,
    );
  });

  test.each([
    [{ 'bun.lockb': Buffer.from([0xff, 0, 0xfe]) }, 'bun install --save-text-lockfile'],
    [{ 'bun.lock': '{ "lockfileVersion": 99 }' }, 'format 99'],
    [{ 'bun.lock': '{ "lockfileVersion": 0, "workspaces": {} }' }, 'lists and does not plan'],
    [{ 'bunfig.toml': 'install.linker = "magic"' }, 'linker "magic"'],
  ])('is inspection-only with %j', async (more, cause) => {
    expect(await inventoryOf({ 'package.json': {}, ...more })).toMatchObject({
      support: 'inspection-only',
      obstacle: { code: 'unsupported-lock', message: expect.stringContaining(cause) },
    });
  });

  test.each([
    ['bun.lock', '{ "lockfileVersion": 1, "workspaces": {', /^Can't read bun.lock: it is not valid JSON/],
    ['bun.lock', '{}', /^Can't read bun.lock: it has no "lockfileVersion"/],
    [
      'bunfig.toml',
      '[install]\ntoken = secret',
      /^Can't read bunfig.toml: it is not valid TOML \((?!.*secret).* at line 2\)\.$/,
    ],
  ])('a broken %s names the file and the cause', async (path, text, message) => {
    await expect(inventoryOf({ 'package.json': {}, [path]: text })).rejects.toThrow(message);
  });
});

test.each([
  ['"view": "^1.0.0"', '"view": "~1.0.0"', []],
  ['"dependencies"', '"devDependencies"', []],
  ['"local": "file:local",', '', ['it still has local']],
  ['"view": "^2.0.0"', '"view": "~2.0.0"', ['its catalog entry view (next) is ^2.0.0, not ~2.0.0']],
  ['"native": "1.0.0"', '"native": "1"', ['its override native is 1.0.0, not 1']],
  ['"!apps/s*",', '', ['it lacks the member apps/skipped']],
  ['"apps/*",', '', ['it still has the member apps/web']],
])('with %s changed to %s, the lock is out of step just where the frozen install refuses', async (from, to, causes) => {
  const changed = edited(files, 'package.json', from, to);
  const { diagnostics } = await inventoryOf(changed);
  expect(diagnostics.map(({ message }) => /: (.*)\. Run `bun install`/.exec(message)[1])).toEqual(causes);
  const install = runManager('bun', makeProject(changed), ['install', '--frozen-lockfile', '--dry-run']);
  expect(
    await install.then(
      () => false,
      ({ message }) => message.includes('frozen'),
    ),
  ).toBe(causes.length > 0);
});

test.each([
  ['isolated', {}, 'node_modules/.bun/@acme+crate@1.0.0/node_modules/view'],
  ['hoisted', HOISTED, 'node_modules/box/node_modules/view'],
])('installed state follows a real %s install', async (_, settings, nested) => {
  const project = makeProject({ ...files, ...settings });
  expect((await rootStatus(project)).installed).toBe('absent');
  await runManager('bun', project, ['install', '--frozen-lockfile']);
  expect(await rootStatus(project)).toMatchObject({ installed: 'matches', diagnostics: [] });

  rmSync(join(project, nested), { recursive: true });
  writeFiles(project, { [`${nested}/package.json`]: { version: '1.5.0' } });
  expect(await rootStatus(project)).toMatchObject({
    installed: 'differs',
    diagnostics: [{ message: expect.stringContaining('view (locked 2.0.0, installed 1.5.0)') }],
  });
});

test('overrides are read in all three spellings, and hide resolutions', async () => {
  const rules = {
    a: '1',
    '**/@s/b/**/@s/c': '1',
    'd@>1>e': '1',
    f: { '.': '1', shop: { g: '1' } },
    'shop>h': '1',
    '@s/i@2': '1',
  };
  const { root } = await inventoryOf({
    'bunfig.toml': '',
    'package.json': { name: 'shop', overrides: rules, resolutions: { z: '1' } },
  });
  expect(
    root.settings.overrides.map(({ name, scoped, reachesDirect }) => `${name} ${scoped} ${reachesDirect}`),
  ).toEqual(['a false true', '@s/c true false', 'e true false', 'f false true', 'h true true', '@s/i true true']);
});

test('bunfig.toml gives registries, credentials from variables and .env, and an age limit in seconds', async () => {
  const main = await startRegistry({ lamp: { '1.0.0': {}, '2.0.0': {}, '3.0.0': { ageDays: 0.5 } } });
  const own = await startRegistry(
    { '@acme/key': { '1.0.0': {}, '2.0.0': { ageDays: 0.5 } } },
    { token: 'hush-hush', subPath: 'npm/' },
  );
  vi.stubEnv('MAIN_PASSWORD', 'p@ss');
  vi.stubEnv(
    'XDG_CONFIG_HOME',
    makeProject({
      '.bunfig.toml': `[install]\nregistry = { url = "${main.url}", username = "me", password = "$MAIN_PASSWORD" }`,
    }),
  );
  const cwd = makeProject({
    'package.json': { dependencies: { lamp: '1.0.0', '@acme/key': '1.0.0' } },
    '.env': 'ACME_TOKEN="hush-hush"\n',
    'bunfig.toml': `[install]\nminimumReleaseAge = 86400\nminimumReleaseAgeExcludes = ["@acme/key"]\n[install.scopes]\nacme = { url = "${own.url}", token = "$ACME_TOKEN" }`,
  });
  expect((await list({ cwd })).candidates.map(({ name, latest }) => `${name} ${latest}`)).toEqual([
    '@acme/key 2.0.0',
    'lamp 2.0.0',
  ]);
  expect(main.requests.map(({ headers }) => headers.authorization)).toEqual([`Basic ${btoa('me:p@ss')}`]);
});
