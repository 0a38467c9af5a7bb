import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { openContext } from '../../../src/library/context.ts';
import { yarnResolver } from '../../../src/managers/yarn/resolver.ts';
import { MANAGERS } from '../../support/managers.ts';
import { makeProject, read } from '../../support/project.ts';
import { emptyBerryLock } from './projects.ts';

const HOUR = 3_600_000;
const CLASSIC = { 'package.json': { name: 'shop' }, 'yarn.lock': '# yarn lockfile v1\n' };
const BERRY = { 'package.json': { name: 'shop' }, 'yarn.lock': emptyBerryLock() };

/** A root with these files, in a folder that has `above`, for a user who has `home`. */
async function open(files, { above = {}, home = {}, env = {} } = {}) {
  for (const [name, value] of Object.entries({ ...env, HOME: makeProject(home) })) vi.stubEnv(name, value);
  const nested = Object.entries(files).map(([path, content]) => [`shop/${path}`, content]);
  const parent = makeProject({ ...above, ...Object.fromEntries(nested) });
  const context = await openContext({ cwd: join(parent, 'shop') });
  const [root] = context.roots;
  return { parent, root, ...(await context.registryOf(root)) };
}

describe("Classic's registries", () => {
  const yarnrc = 'registry "https://yarn.example/"\n"@acme:registry" "https://acme.example/"\n';

  test('come from every rc, with its proxy and CA', async () => {
    const { config, parent } = await open(
      { ...CLASSIC, '.yarnrc': '# Bare paths work too.\ncafile ./ca.pem # ours\nsave-exact=true\n' },
      { above: { '.yarnrc': yarnrc }, home: { '.yarnrc': 'https-proxy: http://proxy.example\nstrict-ssl false\n' } },
    );
    expect(config).toMatchObject({
      registry: 'https://yarn.example/',
      '@acme:registry': 'https://acme.example/',
      'https-proxy': 'http://proxy.example',
      'strict-ssl': false,
      cafile: join(parent, 'shop/ca.pem'),
    });
  });

  test("npm's come before its own, and its variable before both", async () => {
    const files = { ...CLASSIC, '.yarnrc': yarnrc, '.npmrc': 'registry=https://npm.example/\n' };
    expect((await open(files)).config.registry).toBe('https://npm.example/');
    expect((await open(files, { env: { YARN_REGISTRY: 'https://env.example/' } })).config.registry).toBe(
      'https://env.example/',
    );
  });
});

describe("Berry's registries", () => {
  test('are layered, with variables, credentials and network settings', async () => {
    const { config, parent } = await open(
      {
        ...BERRY,
        '.npmrc': '@other:registry=https://ignored.example/\n',
        '.env.yarn': 'ACME_TOKEN=from-file\n',
        '.yarnrc.yml': [
          'npmRegistryServer: "${MIRROR:-https://main.example/npm}"',
          'npmScopes: { acme: { npmAuthToken: "${ACME_TOKEN}" }, beta: { npmRegistryServer: "https://beta.example" } }',
          'networkSettings: { "main.*": { httpsProxy: "http://proxy.example" } }',
        ].join('\n'),
      },
      {
        above: {
          '.yarnrc.yml': 'httpsCaFilePath: ca.pem\nnpmScopes: { acme: { npmRegistryServer: "https://acme.example" } }',
        },
        home: {
          '.yarnrc.yml':
            'npmRegistryServer: https://home.example\nnpmRegistries: { //beta.example: { npmAuthIdent: "a:b" } }',
        },
        env: { YARN_NPM_AUTH_TOKEN: 'from-environment' },
      },
    );
    expect(Object.fromEntries(Object.entries(config).filter(([key]) => /^\/\/|^@|^registry$/.test(key)))).toEqual({
      registry: 'https://main.example/npm',
      '@acme:registry': 'https://acme.example',
      '@beta:registry': 'https://beta.example',
      '//main.example/npm/:_authToken': 'from-environment',
      '//acme.example/:_authToken': 'from-file',
      '//beta.example/:_auth': btoa('a:b'),
    });
    expect(config).toMatchObject({ 'https-proxy': 'http://proxy.example', cafile: join(parent, 'ca.pem') });
  });

  test('onConflict drops what a weaker rc says', async () => {
    const { config } = await open(
      { ...BERRY, '.yarnrc.yml': 'npmScopes: { onConflict: reset }' },
      { home: { '.yarnrc.yml': 'npmScopes: { acme: { npmRegistryServer: "https://acme.example" } }' } },
    );
    expect(Object.keys(config).filter((key) => key.startsWith('@'))).toEqual([]);
  });
});

describe('the age gate', () => {
  const pinned = (version) => ({ 'package.json': { packageManager: `yarn@${version}` } });

  test.each([
    ['format 10', BERRY, 24],
    ['format 9', { ...BERRY, 'yarn.lock': emptyBerryLock(9) }, undefined],
    ['Yarn 4.15 without a lock', pinned('4.15.0'), 24],
    ['Yarn 4.14 without a lock', pinned('4.14.1'), undefined],
    ['minutes', { ...BERRY, '.yarnrc.yml': 'npmMinimalAgeGate: 90' }, 1.5],
    ['a duration', { ...BERRY, '.yarnrc.yml': 'npmMinimalAgeGate: 3d' }, 72],
    ['zero', { ...BERRY, '.yarnrc.yml': 'npmMinimalAgeGate: 0' }, undefined],
    ['Classic', CLASSIC, undefined],
  ])('%s', async (_, files, hours) => {
    expect((await open(files)).releaseAge?.milliseconds).toBe(hours && hours * HOUR);
  });

  test('has exemptions, and gates for scopes', async () => {
    const rc =
      'npmPreapprovedPackages: ["lamp@^2"]\nnpmScopes: { acme: { npmMinimalAgeGate: 0 }, beta: { npmMinimalAgeGate: 2h } }';
    const { releaseAge } = await open({ ...BERRY, '.yarnrc.yml': rc });
    expect(releaseAge).toMatchObject({ exempt: ['lamp@^2'], scopes: { '@acme': 0, '@beta': 2 * HOUR } });
  });

  test('must be a duration', async () => {
    await expect(open({ ...BERRY, '.yarnrc.yml': 'npmMinimalAgeGate: 3 days' })).rejects.toThrow('must be a duration');
  });
});

describe('the release that may work on a root', () => {
  const named = (version) => ({ 'package.json': { name: 'shop', packageManager: `yarn@${version}+sha512.abc` } });
  const patched = (format) => ({ 'yarn.lock': `${emptyBerryLock(format)}# builtin<compat/typescript>\n` });
  const bundle = { '.yarnrc.yml': 'yarnPath: yarn.cjs', 'yarn.cjs': read('/', MANAGERS.yarn4.program) };

  test.each([
    ['Classic', CLASSIC, '^1.22.0', '^1.22.0'],
    ['a pinned Classic', { ...CLASSIC, ...named('1.22.19') }, '^1.22.0', '1.22.19'],
    ['format 8', { ...BERRY, 'yarn.lock': emptyBerryLock(8) }, '>=4.0.0 <5.0.0', '>=4.0.0 <4.14.0'],
    ['format 9 with built-in patches', { ...BERRY, ...patched(9) }, '>=4.14.0 <4.15.0', '>=4.14.0 <4.15.0'],
    ['a pin with built-in patches', { ...named('4.1.1'), ...patched(8) }, '4.1.1', '4.1.1'],
    ['a pin that is older than the lock', { ...named('4.1.1'), ...patched(10) }, '>=4.15.0 <5.0.0', '>=4.15.0 <5.0.0'],
    [
      "yarnPath's name",
      { ...named('4.1.1'), ...patched(8), '.yarnrc.yml': 'yarnPath: .yarn/yarn-4.9.2.cjs' },
      '4.9.2',
      '4.9.2',
    ],
    ["yarnPath's content", { ...BERRY, ...patched(10), ...bundle }, '4.19.0', '4.19.0'],
  ])('%s', async (_, files, accepts, preferred) => {
    expect(yarnResolver.requirement((await open(files)).root, null)).toMatchObject({ accepts, preferred });
  });
});
