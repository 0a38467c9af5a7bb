import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openContext } from '../../../src/library/context.ts';
import { makeProject, read, writeFiles } from '../../support/project.ts';
import { startRegistry } from '../../support/registry.ts';
import { berryRc, emptyBerryLock, installed, rootOf } from './projects.ts';

const PATCH =
  'diff --git a/added.js b/added.js\nnew file mode 100644\n--- /dev/null\n+++ b/added.js\n@@ -0,0 +1 @@\n+// added\n';
const manifest = {
  name: 'shop',
  workspaces: ['apps/*'],
  dependencies: { crate: 'latest', nick: 'npm:lamp@^1.0.0', rope: 'patch:rope@npm%3A1.0.0#./patches/rope.patch' },
  optionalDependencies: { native: '^1.0.0' },
  resolutions: { 'crate/nail': '2.0.0', 'lamp@^0.5.0': '1.0.0' },
};
const web = {
  name: 'web',
  dependencies: { lamp: '^0.5.0', nail: 'catalog:old', near: 'portal:../../vendor/near', ui: '^1.0.0' },
  peerDependencies: { viewlib: '*' },
};
const VERSIONS = {
  '. crate': '1.0.0',
  '. native': '1.0.0',
  '. nick': '1.0.0',
  '. rope': '1.0.0',
  'apps/web lamp': '1.0.0',
  'apps/web nail': '1.0.0',
};
const OVERRIDDEN = {
  code: 'overridden',
  message: expect.stringContaining('lamp is locked at 1.0.0, outside the ^0.5.0'),
};
let sources, files, project;

beforeAll(async () => {
  const registry = await startRegistry({
    lamp: { '1.0.0': {} },
    rope: { '1.0.0': {} },
    glue: { '1.0.0': {} },
    native: { '1.0.0': { os: ['aix', 'sunos'], cpu: ['!ia32'] } },
    crate: {
      '1.0.0': { bin: { crate: 'index.js' }, dependencies: { nail: '^1.0.0' }, peerDependencies: { rope: '^1.0.0' } },
    },
    nail: { '1.0.0': {}, '2.0.0': {} },
  });
  const settings =
    'catalogs:\n  old:\n    nail: ^1.0.0\npackageExtensions:\n  crate@*:\n    dependencies:\n      glue: "1"\n';
  sources = {
    '.yarnrc.yml': berryRc(registry, settings),
    'package.json': manifest,
    'patches/rope.patch': PATCH,
    'apps/web/package.json': web,
    'apps/ui/package.json': { name: 'ui', version: '1.2.0' },
    'vendor/near/package.json': { name: 'near', version: '0.1.0' },
  };
  project = await installed('yarn4', withSettings(sources, 'nodeLinker: node-modules\n'));
  files = { ...sources, 'yarn.lock': read(project, 'yarn.lock') };
});

const withSettings = (base, more) => ({ ...base, '.yarnrc.yml': base['.yarnrc.yml'] + more });
const withLock = (from, to) => makeProject({ ...files, 'yarn.lock': files['yarn.lock'].replace(from, to) });

test('aliases, tags, patches, resolutions, catalogs, members and portals', async () => {
  const root = await rootOf(project);
  expect(root).toMatchObject({ lockVersion: '10', support: 'full', installed: 'matches', diagnostics: [OVERRIDDEN] });
  expect(root.versions).toEqual(VERSIONS);
  expect(root.skipped.map(({ name }) => name)).toEqual(['near', 'ui']);
});

test('the graph follows resolutions and package extensions, and finds who provides a peer', async () => {
  const context = await openContext({ cwd: project });
  const { instances } = (await context.inventoryOf(context.roots[0])).lock.graph;
  expect(instances.get('crate@npm:1.0.0')).toMatchObject({
    commands: ['crate'],
    edges: [
      { name: 'nail', kind: 'dependency', range: '^1.0.0', to: 'nail@npm:2.0.0' },
      { name: 'rope', kind: 'peer', range: '^1.0.0', to: 'rope@npm:1.0.0' },
      { name: 'glue', kind: 'dependency', range: '1', to: 'glue@npm:1.0.0' },
    ],
  });
  expect(instances.get('native@npm:1.0.0')).toMatchObject({ os: ['aix', 'sunos'], cpu: ['!ia32'] });
  expect([...instances.values()].filter(({ source }) => source === 'link')).toMatchObject([
    { resolved: 'vendor/near' },
  ]);
  expect(context.roots[0].settings.patches).toEqual([{ name: 'rope', range: '1.0.0', file: 'patches/rope.patch' }]);
});

test('files with a byte-order mark, CRLF and no final newline', async () => {
  const saved = (path) => [path, `\uFEFF${files[path].trimEnd().replaceAll('\n', '\r\n')}`];
  const root = await rootOf(makeProject({ ...files, ...Object.fromEntries(['yarn.lock', '.yarnrc.yml'].map(saved)) }));
  expect(root).toMatchObject({ versions: VERSIONS, installed: 'absent', diagnostics: [OVERRIDDEN] });
});

test.each([
  [
    'a wider range',
    { 'package.json': { ...manifest, optionalDependencies: { native: '*' } } },
    'its dependency native is ^1.0.0, not *',
  ],
  [
    'a removed dependency',
    { 'package.json': { ...manifest, optionalDependencies: {} } },
    'still has the dependency native',
  ],
  [
    'a changed peer',
    { 'apps/web/package.json': { ...web, peerDependencies: { viewlib: '1' } } },
    'its peer viewlib is *, not 1',
  ],
  ['a new member', { 'apps/api/package.json': { name: 'api' } }, 'apps/api/package.json: it lacks this workspace'],
  ['a renamed member', { 'apps/web/package.json': { ...web, name: 'site' } }, 'it knows site as web'],
  ['a lost member', { 'package.json': { ...manifest, workspaces: ['apps/ui'] } }, 'still has the workspace apps/web'],
  [
    'a new resolution',
    { 'package.json': { ...manifest, resolutions: { ...manifest.resolutions, 'crate/nail': '3' } } },
    'lacks nail at the range',
  ],
  ['Yarn 1', { 'package.json': { ...manifest, packageManager: 'yarn@1.22.22' } }, 'uses Yarn 1.22.22'],
])('%s puts the lock out of step', async (_, change, cause) => {
  const { diagnostics } = await rootOf(makeProject({ ...files, ...change }));
  expect(diagnostics.filter(({ code }) => code !== 'overridden')).toEqual([
    { code: 'lock-out-of-step', message: expect.stringContaining(cause) },
  ]);
});

test('an older format is listed and not planned', async () => {
  // Until format 7, a range among the dependencies had no protocol.
  const lock = files['yarn.lock'].replace('version: 10', 'version: 6').replaceAll(/: "npm:([\^\d].*|latest)"/g, ': $1');
  const root = await rootOf(makeProject({ ...files, 'yarn.lock': lock }));
  expect(root).toMatchObject({ lockVersion: '6', support: 'inspection-only', versions: VERSIONS });
  expect(root.diagnostics).toContainEqual({
    code: 'unsupported-lock',
    message: expect.stringContaining('yarn set version stable'),
  });
});

test.each([
  ['format', () => withLock('version: 10', 'version: 11'), 'unsupported-lock'],
  ['linker', () => makeProject(withSettings(files, 'nodeLinker: fuse\n')), 'unknown-linker'],
  [
    'major',
    () => makeProject({ ...files, 'package.json': { ...manifest, packageManager: 'yarn@6.0.0' } }),
    'unsupported-lock',
  ],
])('an unknown %s is inspection-only', async (_, make, code) => {
  const root = await rootOf(make());
  expect(root).toMatchObject({ support: 'inspection-only', currency: 'unknown' });
  expect(root.diagnostics.map((diagnostic) => diagnostic.code)).toContain(code);
});

test("a format that the project's own Yarn would rewrite is pointed out", async () => {
  const cwd = makeProject({
    'package.json': { name: 'shop', packageManager: 'yarn@4.19.0' },
    'yarn.lock': emptyBerryLock(8),
  });
  expect(await rootOf(cwd)).toMatchObject({ support: 'full', diagnostics: [{ code: 'lock-format-differs' }] });
});

test('an empty lock is out of step, and no error', async () => {
  const root = await rootOf(makeProject({ '.yarnrc.yml': '', 'package.json': { name: 'shop' }, 'yarn.lock': '' }));
  expect(root.diagnostics).toEqual([{ code: 'lock-out-of-step', message: expect.stringContaining('it is empty') }]);
});

test('a broken lock or rc is named', async () => {
  await expect(rootOf(withLock(/ {2}resolution: "glue.*/, ''))).rejects.toThrow(
    `Can't read yarn.lock: "glue@npm:1" has no resolution.`,
  );
  await expect(rootOf(makeProject({ ...files, '.yarnrc.yml': 'a: [\n' }))).rejects.toThrow(
    /^Can't read .yarnrc.yml: it is not valid YAML/,
  );
});

test('node_modules is compared with the lock', async () => {
  writeFiles(project, { 'node_modules/crate/package.json': { version: '0.9.0' } });
  rmSync(join(project, 'node_modules/glue'), { recursive: true });
  expect((await rootOf(project)).diagnostics).toContainEqual({
    code: 'installed-differs',
    message: expect.stringContaining(
      '2 packages: crate (locked 1.0.0, installed 0.9.0), glue (locked 1.0.0, installed none)',
    ),
  });
});

test("Plug'n'Play is read from its data file, and its program never runs", async () => {
  const cwd = await installed('yarn4', withSettings(files, 'pnpEnableInlining: false\n'));
  writeFiles(cwd, { '.pnp.cjs': 'throw new Error("ran");' });
  expect((await rootOf(cwd)).installed).toBe('matches');
  writeFiles(cwd, { 'yarn.lock': files['yarn.lock'].replace(/1.0.0(\n.*"glue@npm:)1.0.0/, '1.1.0$11.1.0') });
  expect((await rootOf(cwd)).diagnostics.map(({ message }) => message).join()).toContain(
    '1 package: glue (locked 1.1.0, installed 1.0.0)',
  );
  writeFiles(cwd, { '.yarnrc.yml': files['.yarnrc.yml'] });
  expect(await rootOf(cwd)).toMatchObject({ installed: 'unknown', support: 'full' });
});
