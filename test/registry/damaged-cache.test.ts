import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cacheDirectory } from '../../src/host/directories.ts';
import { check, inspect } from '../../src/index.ts';
import { Lookups } from '../../src/registry/lookups.ts';
import { storedFolder } from '../../src/registry/package-folder.ts';
import { readPackageFiles, unpack } from '../../src/registry/package-store.ts';
import { Registry } from '../../src/registry/registry.ts';
import { apm, apmUnprivileged } from '../support/apm.ts';
import { contentsOf, makeProject, pnpmProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const filesOf = (name) => ({
  'index.js': "module.exports = require('./lib/tools.js');\n",
  'lib/tools.js': `/** @deprecated It is blunt. */\nexports.${name} = () => 1;\n`,
  'CHANGELOG.md': '## 2.0.0\n- BREAKING: no more `cut`\n',
});
const registry = await startRegistry({
  kit: { '1.0.0': { files: filesOf('cut') }, '2.0.0': { files: filesOf('saw') } },
});
const cwd = await pnpmProject(registry, {
  'package.json': { name: 'app', dependencies: { kit: '1.0.0' } },
  'app.js': "require('kit').cut();\n",
});
const KIT = { name: 'kit', version: '1.0.0', integrity: /sha512-[^}]+/.exec(read(cwd, 'pnpm-lock.yaml'))[0] };

const open = (offline = false) =>
  new Registry({ registry: registry.url }, null, new Lookups({ offline, maxAgeMs: 0, concurrency: 8, budget: 99 }));

function eachFileIn(folder, harm) {
  // A stored analysis would answer without opening a package.
  rmSync(cacheDirectory('detections-1'), { recursive: true, force: true });
  for (const path of Object.keys(contentsOf(folder))) harm(join(folder, path));
}
const halve = (path) => truncateSync(path, statSync(path).size >> 1);
const remove = (path) => rmSync(path, { recursive: true });
const checked = async (options = {}) => ({
  ...(await check({ cwd, selections: ['kit@2.0.0'], ...options })),
  freshness: null,
});

/** As a package is after some time in the cache: known to be whole by its stamp. */
async function settled() {
  await unpack(open(), KIT);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  const { value: folder } = await unpack(open(), KIT);
  expect(storedFolder(KIT.integrity)).toBe(folder);
  return folder;
}

beforeEach(() => vi.stubEnv('APM_CACHE_DIR', makeProject()));
afterEach(() => vi.useRealTimers());

const replaced = (path, make) => (folder) => {
  remove(join(folder, path));
  make(join(folder, path));
};

test.each([
  ['lost its files and kept its folders', (folder) => eachFileIn(folder, remove)],
  ['lost one file', (folder) => remove(join(folder, 'lib/tools.js'))],
  ['lost a folder', (folder) => remove(join(folder, 'lib'))],
  ['has a truncated file', (folder) => halve(join(folder, 'lib/tools.js'))],
  ['gained files', (folder) => writeFiles(folder, { 'index.d.ts': '', 'types/more.d.ts': '' })],
  ['has a folder for a file', replaced('index.js', (path) => mkdirSync(join(path, 'inner'), { recursive: true }))],
  ['has a file for a folder', replaced('lib', (path) => writeFileSync(path, ''))],
  ['has a link for a file', replaced('index.js', (path) => symlinkSync('CHANGELOG.md', path))],
  ['is a file', replaced('.', (path) => writeFileSync(path, ''))],
  [
    'has a changed file of the same size and date',
    (folder) => {
      const path = join(folder, 'lib/tools.js');
      const { atime, mtime } = statSync(path);
      writeFileSync(path, readFileSync(path, 'utf8').replace('cut', 'cat'));
      utimesSync(path, atime, mtime);
    },
  ],
  ['lost its seal, and a file', (folder) => [cacheDirectory('seals'), join(folder, 'index.js')].forEach(remove)],
  ['has a damaged seal', () => eachFileIn(cacheDirectory('seals'), (path) => truncateSync(path, 9))],
])('a package that %s is noticed, and mended offline', async (_what, harm) => {
  const folder = await settled();
  const whole = contentsOf(folder);
  harm(folder);
  expect(storedFolder(KIT.integrity)).toBeNull();
  expect(await unpack(open(true), KIT)).toEqual({ ok: true, value: folder });
  expect(contentsOf(folder)).toEqual(whole);
});

test('a package whose files only have new dates needs no tarball, and damage later in the same run is mended', async () => {
  const folder = await settled();
  const run = open();
  remove(cacheDirectory('tarballs'));
  eachFileIn(folder, (path) => utimesSync(path, 1, 1));
  expect((await unpack(open(true), KIT)).ok).toBe(true);
  for (const path of ['index.js', 'lib/tools.js']) {
    remove(join(folder, path));
    await unpack(run, KIT);
    expect(contentsOf(folder)).toMatchObject(filesOf('cut'));
  }
});

test('mending leaves alone the files that another run may be reading', async () => {
  const folder = await settled();
  const identity = () => ['.', 'lib', 'lib/tools.js'].map((path) => statSync(join(folder, path)).ino);
  const before = identity();
  remove(join(folder, 'index.js'));
  await unpack(open(), KIT);
  expect(identity()).toEqual(before);
});

test('a damaged tarball is fetched again, and nothing is read from it', async () => {
  await settled();
  eachFileIn(cacheDirectory('tarballs'), halve);
  expect(await readPackageFiles(open(true), KIT, ['CHANGELOG.md'])).toMatchObject({ ok: false, code: 'offline' });
  expect((await readPackageFiles(open(), KIT, ['CHANGELOG.md'])).value).toEqual({
    'CHANGELOG.md': filesOf('cut')['CHANGELOG.md'],
  });
});

test.each([
  ['deleted', remove],
  ['truncated', halve],
  ['zeroed', (path) => writeFileSync(path, Buffer.alloc(statSync(path).size))],
])('a check gives the same report after every file in the cache is %s', async (_what, harm) => {
  const report = await checked();
  expect(report.findings[0]).toMatchObject({ level: 'breaking', symbol: 'cut' });
  eachFileIn(cacheDirectory('packages'), harm);
  expect(await checked({ offline: true })).toEqual(report);
  eachFileIn(cacheDirectory('.'), harm);
  expect(await checked()).toEqual(report);
});

test('a check that cannot mend a package says so, and does not pass', async () => {
  await checked();
  for (const folder of ['packages', 'tarballs']) eachFileIn(cacheDirectory(folder), remove);
  const { status, stdout } = await apm(cwd, ['check', 'kit@2.0.0', '--offline']);
  expect(status).toBe(3);
  expect(stdout.replace(/\s+/g, ' ')).toContain('its copy in the cache is damaged');
});

test('runs that mend the same packages at once all find the break, and leave nothing behind', async () => {
  await checked();
  eachFileIn(cacheDirectory('packages'), (path) => (path.endsWith('index.js') ? chmodSync(path, 0) : remove(path)));
  const runs = await Promise.all(
    [1, 2, 3].map(() => apmUnprivileged(cwd, ['check', 'kit@2.0.0', '--offline', '--json'])),
  );
  expect(runs.map(({ json }) => json.findings[0]?.symbol)).toEqual(['cut', 'cut', 'cut']);
  expect(readdirSync(cacheDirectory('packages'))).toHaveLength(2);
});

test('the inspector measures a mended package, and has no figure for one that it cannot mend', async () => {
  const { report } = await inspect({ cwd, prepare: true });
  eachFileIn(cacheDirectory('packages'), halve);
  registry.requests.length = 0;
  expect((await inspect({ cwd })).report.totals).toEqual(report.totals);
  for (const folder of ['packages', 'tarballs']) eachFileIn(cacheDirectory(folder), halve);
  expect((await inspect({ cwd })).report.status).toBe('needs-preparation');
  expect(registry.requests).toEqual([]);
  expect((await inspect({ cwd, prepare: true })).report.totals).toEqual(report.totals);
});
