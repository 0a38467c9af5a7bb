import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { openContext } from '../../../src/library/context.ts';
import { yarnResolver } from '../../../src/managers/yarn/resolver.ts';
import { runManager } from '../../support/managers.ts';
import { makeProject, read } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';
import { berryRc, changesOf, expectAccepted, locked, planned, withPlan } from './projects.ts';

const PATCH =
  'diff --git a/added.js b/added.js\nnew file mode 100644\n--- /dev/null\n+++ b/added.js\n@@ -0,0 +1 @@\n+// added\n';
const shop = { name: 'shop', dependencies: { lamp: '^1.0.0' } };
let registry, simple, rich;

beforeAll(async () => {
  registry = await startRegistry({
    lamp: { '1.0.0': {} },
    rope: { '1.0.0': {} },
    typescript: { '0.1.0': {} },
    crate: { '1.0.0': { dependencies: { nail: '^1.0.0', screw: '*' } } },
    nail: { '2.0.0': {} },
    screw: { '1.0.0': {} },
  });
  simple = await locked('yarn4', { '.yarnrc.yml': berryRc(registry), 'package.json': shop });
  rich = await locked('yarn4', {
    '.yarnrc.yml': berryRc(
      registry,
      'compressionLevel: mixed\ncatalogs:\n  tools:\n    typescript: ^0.1.0 # the compiler\n',
    ),
    'package.json': {
      name: 'shop',
      dependencies: {
        crate: '^1.0.0',
        local: 'file:./vendor/local',
        nail: '^2.0.0',
        rope: '^1.0.0',
        typescript: 'catalog:tools',
      },
      resolutions: {
        nail: '2.0.0',
        'crate/screw': '^1.0.0',
        rope: 'patch:rope@npm%3A1.0.0#~/.yarn/patches/rope.patch',
      },
    },
    '.yarn/patches/rope.patch': PATCH,
    'vendor/local/package.json': { name: 'local', version: '0.1.0' },
    'vendor/local/index.js': '// Hashed into the lock.\n',
  });
  registry.publish({
    lamp: { '1.1.0': {}, '1.2.0': { dependencies: { wick: '^1.0.0' } } },
    wick: { '1.0.0': {}, '1.2.0': { ageDays: 0.1 } },
    rope: { '1.1.0': {} },
    typescript: { '0.2.0': { dependencies: { screw: '^1.1.0' } }, '0.2.1': {} },
    nail: { '3.0.0': {}, '3.1.0': {} },
    screw: { '1.1.0': {}, '1.2.0': {} },
  });
});

const markerIn = (folder) => `require('fs').writeFileSync(${JSON.stringify(join(folder, 'ran'))}, '');`;

test('resolutions, named catalogs and built-in patches follow, and local packages and patches stay', async () => {
  const result = await planned('yarn4', rich, ['nail@3.0.0', 'screw@1.1.0', 'typescript@0.2.0'], {
    keepOperator: true,
  });
  expect(changesOf(result)).toEqual(['nail 2.0.0 > 3.0.0', 'screw 1.0.0 > 1.1.0', 'typescript 0.1.0 > 0.2.0']);
  const after = withPlan(rich, result);
  expect(after['.yarnrc.yml']).toBe(rich['.yarnrc.yml'].replace('^0.1.0', '^0.2.0'));
  expect(after['yarn.lock']).not.toContain('apm-');
  await expectAccepted('yarn4', after);
});

test('moving a patched package blocks, and names the patch', async () => {
  const { blockers } = await planned('yarn4', rich, ['rope@1.1.0']);
  expect(blockers).toMatchObject([{ message: expect.stringContaining('.yarn/patches/rope.patch') }]);
});

test('a newer Yarn keeps an older format, and its frozen install leaves the rc alone', async () => {
  const files = { ...simple, 'yarn.lock': simple['yarn.lock'].replace('version: 10', 'version: 8') };
  const result = await planned('yarn4', files, ['lamp@1.2.0']);
  expect(result.files.map(({ path }) => path)).toEqual(['yarn.lock']);
  // No age gate is the default for this format.
  expect(changesOf(result)).toContain('wick  > 1.2.0');

  const cwd = makeProject(withPlan(files, result));
  const [root] = (await openContext({ cwd })).roots;
  const { args, env } = yarnResolver.frozenInstall({
    root,
    managerVersion: '4.19.0',
    runScripts: false,
    offline: false,
    registry: null,
  });
  await runManager('yarn4', cwd, args, env);
  expect(read(cwd, 'yarn.lock')).toContain('version: 8\n');
  expect(read(cwd, '.yarnrc.yml')).toBe(files['.yarnrc.yml']);
});

test('no setting of the project, the user or the environment runs code or writes elsewhere', async () => {
  const outside = makeProject();
  const folders = (who) =>
    ['cacheFolder', 'globalFolder', 'installStatePath'].map((key) => `${key}: ${outside}/${who}-${key}\n`).join('');
  vi.stubEnv('HOME', makeProject({ '.yarnrc.yml': `${folders('user')}enableImmutableInstalls: true\n` }));
  vi.stubEnv('YARN_CACHE_FOLDER', join(outside, 'inherited'));
  vi.stubEnv('yarn_global_folder', join(outside, 'inherited-global'));
  const code =
    'yarnPath: .yarn/releases/yarn-4.18.0.cjs\nplugins:\n  - path: .yarn/plugins/hello.cjs\nhelloGreeting: hi\nenableConstraintsChecks: true\n';
  const files = {
    ...simple,
    '.yarnrc.yml': `${simple['.yarnrc.yml']}${folders('project')}enableGlobalCache: false\n${code}`,
    '.yarn/releases/yarn-4.18.0.cjs': markerIn(outside),
    '.yarn/plugins/hello.cjs': `${markerIn(outside)} module.exports = { name: 'hello', factory: () => ({ commands: [] }) };`,
    'yarn.config.cjs': markerIn(outside),
  };
  expect(changesOf(await planned('yarn4', files, ['lamp@1.1.0']))).toEqual(['lamp 1.0.0 > 1.1.0']);
  expect(readdirSync(outside)).toEqual([]);
});

test('a plugin that resolves and an exec: dependency block until the project is trusted', async () => {
  const outside = makeProject();
  const files = await locked('yarn4', {
    '.yarnrc.yml': berryRc(registry, 'enableScripts: true\nplugins:\n  - ./hook.cjs\n'),
    'package.json': { name: 'shop', dependencies: { lamp: '1.0.0', made: 'exec:./make.js' } },
    'make.js':
      'fs.writeFileSync(path.join(execEnv.buildDir, \'package.json\'), \'{"name":"made","version":"1.0.0"}\');',
    'hook.cjs':
      "module.exports = { name: 'hook', factory: () => ({ hooks: { reduceDependency: (dependency) => dependency } }) };",
  });
  files['hook.cjs'] += markerIn(outside);
  expect((await planned('yarn4', files, ['lamp@1.1.0'])).blockers).toMatchObject([
    { code: 'untrusted-code', message: expect.stringContaining('plugin hook.cjs') },
    { code: 'untrusted-code', message: expect.stringContaining('./make.js') },
  ]);
  expect(readdirSync(outside)).toEqual([]);
  expect(changesOf(await planned('yarn4', files, ['lamp@1.1.0'], { trustProject: true }))).toEqual([
    'lamp 1.0.0 > 1.1.0',
  ]);
  expect(readdirSync(outside)).toEqual(['ran']);
});

test('git is not asked for a dependency that is locked, nor for one that a target brings in', async () => {
  const [tool, other] = ['tool', 'other'].map((name) => `${registry.url}${name}.git`);
  const commit = `${tool}#commit=${'a'.repeat(40)}`;
  registry.publish({ lamp: { '2.0.0': { dependencies: { other } } } });
  const entry = `"tool@${tool}":\n  version: 1.0.0\n  resolution: "tool@${commit}"\n  checksum: 10c0/abc\n  linkType: hard\n`;
  const files = {
    '.yarnrc.yml': berryRc(registry),
    'package.json': { name: 'shop', dependencies: { ...shop.dependencies, tool } },
    // For format 8, Yarn approves every repository by itself.
    'yarn.lock': `${simple['yarn.lock'].replace('version: 10', 'version: 8').replace(/ {4}lamp: .*\n/, `$&    tool: "${tool}"\n`)}\n${entry}`,
  };
  const { blockers } = await planned('yarn4', files, ['lamp@2.0.0']);
  expect(blockers).toMatchObject([{ message: expect.stringMatching(/other@.*would run git or a script/) }]);
  expect(blockers[0].message).not.toContain('tool@');
  expect(registry.requests.filter(({ path }) => path.includes('.git'))).toEqual([]);
});

test("--registry gets none of the project's tokens, the age limit holds for what is new, and the plan repeats offline", async () => {
  const other = await startRegistry({
    lamp: { '1.0.0': {}, '1.5.0': { dependencies: { '@acme/wick': '1' } } },
    '@acme/wick': { '1.0.0': {}, '1.1.0': { ageDays: 3 } },
  });
  vi.stubEnv('HOME', makeProject({ '.yarnrc.yml': 'npmAuthToken: secret-token\nnpmAlwaysAuth: true\n' }));
  const options = { registry: other.url, minAge: 7 };
  const result = await planned('yarn4', simple, ['lamp@1.5.0'], options);
  expect(changesOf(result)).toEqual(['@acme/wick  > 1.0.0', 'lamp 1.0.0 > 1.5.0']);
  expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  other.requests.length = 0;
  expect((await planned('yarn4', simple, ['lamp@1.5.0'], { ...options, offline: true })).files).toEqual(result.files);
  expect(other.requests).toEqual([]);
});

test('a project without a lock gets one, through a scope with a token from a variable', async () => {
  const scoped = await startRegistry(
    { '@acme/billing': { '1.0.0': {}, '1.1.0': {}, '1.2.0': {} } },
    { token: 'secret-token', subPath: 'npm/' },
  );
  vi.stubEnv('ACME_TOKEN', 'secret-token');
  const files = {
    '.yarnrc.yml': berryRc(
      registry,
      `npmScopes:\n  acme:\n    npmRegistryServer: ${scoped.url}\n    npmAuthToken: \${ACME_TOKEN}\n`,
    ),
    'package.json': { name: 'shop', dependencies: { '@acme/billing': '^1.0.0' } },
  };
  const result = await planned('yarn4', files, ['@acme/billing@1.1.0']);
  expect(withPlan(files, result)['yarn.lock']).toContain('"@acme/billing@npm:1.1.0"');
  expect(JSON.stringify(result)).not.toContain('secret-token');
});
