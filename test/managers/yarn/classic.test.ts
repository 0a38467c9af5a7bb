import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { execute } from '../../support/execute.ts';
import { makeProject, read, writeFiles } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';
import { changesOf, expectAccepted, installed, locked, planned, rootOf, withPlan } from './projects.ts';

const manifest = {
  name: 'shop',
  private: true,
  workspaces: ['apps/*'],
  dependencies: { crate: '^1.0.0', lamp: '^1.0.0', nick: 'npm:lamp@^1.0.0', local: 'file:./vendor/local' },
  resolutions: { nail: '2.0.0', '**/crate/screw': '^1.0.0' },
};
const VERSIONS = { '. crate': '1.0.0', '. lamp': '1.0.0', '. nick': '1.0.0', 'apps/web nail': '2.0.0' };
let registry, files, project;

beforeAll(async () => {
  registry = await startRegistry({
    lamp: { '1.0.0': {} },
    crate: { '1.0.0': { dependencies: { nail: '^1.0.0', screw: '^0.1.0' } } },
    nail: { '1.0.0': {}, '2.0.0': {} },
    screw: { '0.1.0': {}, '1.0.0': {} },
  });
  const sources = {
    '.yarnrc': `registry "${registry.url}"\n`,
    'package.json': manifest,
    'apps/web/package.json': {
      name: 'web',
      version: '1.0.0',
      dependencies: { nail: '^2.0.0', ui: '^1.0.0', near: 'link:../../vendor/near' },
    },
    'apps/ui/package.json': { name: 'ui', version: '1.2.0' },
    'vendor/local/package.json': { name: 'local', version: '0.1.0' },
    'vendor/near/package.json': { name: 'near', version: '0.1.0' },
  };
  project = await installed('yarn1', sources);
  files = { ...sources, 'yarn.lock': read(project, 'yarn.lock') };
  registry.publish({
    lamp: { '1.1.0': {}, '1.2.0': {}, '2.0.0': { dependencies: { screw: '^1.0.0', wick: '^1.0.0' } } },
    wick: { '1.0.0': {}, '1.1.0': {} },
    nail: { '3.0.0': {}, '3.1.0': {} },
    screw: { '1.1.0': {}, '1.2.0': {} },
  });
});

describe('reading', () => {
  test('aliases, resolutions, members and local packages', async () => {
    const root = await rootOf(project);
    expect(root).toMatchObject({
      manager: 'yarn',
      lockVersion: '1',
      support: 'full',
      installed: 'matches',
      diagnostics: [],
    });
    expect(root.versions).toEqual(VERSIONS);
    expect(root.skipped.map(({ name }) => name)).toEqual(['local', 'near', 'ui']);
  });

  test('a lock and an rc with a byte-order mark, CRLF, a line of spaces and no final newline', async () => {
    const saved = (text) => `\uFEFF${text.trimEnd().replace('\n\n', '\n   \n').replaceAll('\n', '\r\n')}`;
    const root = await rootOf(
      makeProject({ ...files, 'yarn.lock': saved(files['yarn.lock']), '.yarnrc': saved(`${files['.yarnrc']}# end`) }),
    );
    expect(root).toMatchObject({ versions: VERSIONS, installed: 'absent', diagnostics: [] });
  });

  test.each([
    ['a changed range', { dependencies: { ...manifest.dependencies, lamp: '>=1.0.0' } }, /lacks lamp/],
    ['a new local package', { devDependencies: { other: 'file:vendor/near' } }, /lacks other/],
    ['another generation of Yarn', { packageManager: 'yarn@4.19.0' }, /from Yarn 1, and the project uses Yarn 4.19.0/],
  ])('%s puts the lock out of step', async (_, change, message) => {
    const { diagnostics } = await rootOf(makeProject({ ...files, 'package.json': { ...manifest, ...change } }));
    expect(diagnostics).toEqual([{ code: 'lock-out-of-step', message: expect.stringMatching(message) }]);
  });

  test('an unknown format is inspection-only', async () => {
    const root = await rootOf(
      makeProject({ ...files, 'yarn.lock': files['yarn.lock'].replace('lockfile v1', 'lockfile v2') }),
    );
    expect(root).toMatchObject({
      support: 'inspection-only',
      currency: 'unknown',
      diagnostics: [{ code: 'unsupported-lock' }],
    });
  });

  test.each([
    [
      'yarn.lock',
      'lamp@^1.0.0:\n  version "1.0.0"\n  odd ]\n',
      "Can't read yarn.lock: it is not in Yarn 1's syntax (line 3).",
    ],
    ['yarn.lock', 'lamp@^1.0.0:\n  resolved "x"\n', `Can't read yarn.lock: "lamp@^1.0.0" has no version.`],
    ['.yarnrc', '"//host/:_authToken" "secret\n', "Can't read .yarnrc: the quoted text at line 1 is not valid."],
  ])('a broken %s is named, and not quoted', async (path, text, message) => {
    await expect(rootOf(makeProject({ ...files, [path]: text }))).rejects.toMatchObject({
      code: 'malformed-file',
      message,
    });
  });

  test('what is installed is compared with the lock', async () => {
    writeFiles(project, {
      'node_modules/lamp/package.json': { version: '0.9.0' },
      'yarn.lock': files['yarn.lock'].replace(/"1.0.0"(\n.*screw-)1.0.0/, '"1.1.0"$11.1.0'),
    });
    expect((await rootOf(project)).diagnostics).toEqual([
      {
        code: 'installed-differs',
        message: expect.stringMatching(/2 packages: lamp \(locked 1.0.0, installed 0.9.0\), screw \(locked 1.1.0/),
      },
    ]);
    writeFiles(project, { '.pnp.js': 'throw new Error("ran");' });
    expect((await rootOf(project)).installed).toBe('unknown');
  });
});

describe('planning', () => {
  test('writes the lock that a full install would, and downloads no package', async () => {
    registry.requests.length = 0;
    const result = await planned('yarn1', files, ['lamp@2.0.0', 'nick@1.1.0', 'nail@3.0.0'], { keepOperator: true });
    expect(registry.requests.filter(({ path }) => /wick.*\.tgz|crate.*\.tgz/.test(path))).toEqual([]);
    // The new dependency on screw takes the version that is locked already.
    expect(changesOf(result)).toEqual(['lamp 1.0.0 > 1.1.0,2.0.0', 'nail 2.0.0 > 3.0.0', 'wick  > 1.1.0']);
    const after = withPlan(files, result);
    expect(JSON.parse(after['package.json']).resolutions.nail).toBe('3.0.0');
    await expectAccepted('yarn1', after);
  });

  test('no setting of the project, the user or the environment runs code or writes elsewhere', async () => {
    const outside = makeProject({ 'mirror/kept.tgz': '' });
    const marker = `require('fs').writeFileSync(${JSON.stringify(join(outside, 'ran'))}, '')`;
    const folders = (who) => `cache-folder "${outside}/${who}-cache"\n--modules-folder "${outside}/${who}-modules"\n`;
    const mirror = `yarn-offline-mirror "${outside}/mirror"\nyarn-offline-mirror-pruning true\n`;
    vi.stubEnv(
      'HOME',
      makeProject({ '.yarnrc': `${mirror}--modules-folder "${outside}/user"\n--install.frozen-lockfile true\n` }),
    );
    vi.stubEnv('YARN_CACHE_FOLDER', join(outside, 'inherited'));
    vi.stubEnv('npm_config_global_folder', join(outside, 'inherited-global'));
    const result = await planned(
      'yarn1',
      {
        ...files,
        '.yarnrc': `${files['.yarnrc']}${mirror}${folders('project')}yarn-path "./yarn-1.22.19.js"\n`,
        'yarn-1.22.19.js': marker,
        'package.json': { ...manifest, installConfig: { pnp: true }, scripts: { preinstall: 'node yarn-1.22.19.js' } },
      },
      ['nick@1.1.0'],
    );
    expect(changesOf(result)).toEqual(['lamp 1.0.0 > 1.0.0,1.1.0']);
    expect(readdirSync(outside, { recursive: true }).sort()).toEqual(['mirror', 'mirror/kept.tgz']);
  });

  test("a git dependency's prepare script does not run", async () => {
    const marker = join(makeProject(), 'ran');
    const cwd = makeProject({
      'package.json': { name: 'tool', version: '1.0.0', scripts: { prepare: `touch ${marker}` } },
    });
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Start']])
      await execute('git', args, { cwd });
    const dependencies = { lamp: '1.0.0', tool: `git+file://${cwd}` };
    const withGit = await locked('yarn1', {
      '.yarnrc': files['.yarnrc'],
      'package.json': { name: 'shop', dependencies },
    });
    // Yarn's own install ran it, despite --ignore-scripts.
    rmSync(marker);
    expect(changesOf(await planned('yarn1', withGit, ['lamp@1.1.0']))).toEqual(['lamp 1.0.0 > 1.1.0']);
    expect(existsSync(marker)).toBe(false);
  });

  test('a first lock comes from --registry with its token, and --offline keeps Yarn from asking', async () => {
    // A name of its own: offline, Yarn takes whatever its cache has under a name, from any registry.
    const other = await startRegistry({ torch: { '1.0.0': {}, '1.5.0': {} } }, { token: 'secret-token' });
    const single = {
      '.yarnrc': files['.yarnrc'],
      'package.json': { name: 'shop', packageManager: 'yarn@1.22.22', dependencies: { torch: '1.0.0' } },
      '.npmrc': `${other.url.slice('http:'.length)}:_authToken=\${TOKEN}\n`,
    };
    vi.stubEnv('TOKEN', 'secret-token');
    const result = await planned('yarn1', single, ['torch@1.5.0'], { registry: other.url });
    expect(withPlan(single, result)['yarn.lock']).toContain(`${other.url}torch/-/torch-1.5.0.tgz`);

    other.requests.length = 0;
    const offline = planned('yarn1', single, ['torch@1.5.0'], { registry: other.url, offline: true });
    await expect(offline).rejects.toMatchObject({ code: 'offline', exitStatus: 3 });
    expect(other.requests).toEqual([]);
  });
});
