import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { list } from '../../dist/index.js';
import { listReport } from '../../src/candidates/list.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({
  routekit: { '5.3.4': {}, '5.3.9': {}, '6.0.0': {}, '7.1.0': {}, '8.0.0-rc.1': {} },
  viewlib: { '17.0.2': {}, '19.1.0': {} },
  netcall: { '1.6.2': {}, '1.9.0': {} },
  zero: { '0.3.0': {}, '0.4.0': {} },
  fresh: { '1.0.0': {} },
  u8: { '99.0.0': {} },
  betas: { '0.0.0-development.1': {}, '4.0.0-beta.4': {}, '4.0.0-beta.5': {} },
  retired: { '3.4.0': { deprecated: 'use other' }, '3.4.1': { deprecated: 'use other' } },
  botched: { '1.0.0': {}, '1.1.0': {}, '1.2.0': { deprecated: 'broken build' } },
  '@types/netcall': {
    '1.0.0': {},
    '2.0.0': { deprecated: 'This is a stub types definition. netcall provides its own type definitions.' },
  },
  hasty: { '1.0.0': {}, '1.1.0': { ageDays: 8 }, '1.2.0': { ageDays: 2 } },
  sloppy: { '1.0.0': {}, '1.0.0beta': {}, '1.1.0': {} },
  modern: { '1.0.0': {}, '2.0.0': { engines: { node: '^18.17 || >=20' } }, '3.0.0': { engines: { node: '>=22' } } },
  steps: Object.fromEntries(
    ['2.0.0', '2.8.8', '2.9.0', '4.0.0', '4.5.0', '6.0.1', '8.0.0', '9.9.0', '15.0.0', '16.2.0', '17.0.0'].map(
      (version) => [version, {}],
    ),
  ),
});
registry.tags.betas = { latest: '0.0.0-development.1' };

/** Each dependency is `[range, locked version]`. */
function project(dependencies, files = {}, manifest = {}, url = registry.url) {
  const entries = Object.entries(dependencies);
  return makeProject({
    '.npmrc': `registry=${url}\n`,
    'package.json': {
      name: 'shop',
      dependencies: Object.fromEntries(entries.map(([name, [range]]) => [name, range])),
      ...manifest,
    },
    'package-lock.json': lockOf(
      Object.fromEntries(
        entries.filter(([, [, locked]]) => locked).map(([name, [, locked]]) => [`node_modules/${name}`, locked]),
      ),
    ),
    ...files,
  });
}
const rows = ({ candidates }) =>
  candidates.map(({ name, current, wanted, latest }) => `${name} ${current} ${wanted} ${latest}`);
const only = async (name, range, locked, options = {}, manifest = {}) =>
  (await list({ cwd: project({ [name]: [range, locked] }, {}, manifest), ...options })).candidates[0];

describe('a small project', () => {
  let cwd;
  beforeAll(() => {
    const dependencies = {
      fresh: ['^1.0.0', '1.0.0'],
      netcall: ['^1.6.0', '1.6.2'],
      routekit: ['^5.3.0', '5.3.4'],
      viewlib: ['^17.0.2', '17.0.2'],
      zero: ['^0.3.0', '0.3.0'],
    };
    cwd = project(dependencies, { 'src/a.js': "import { render } from 'viewlib';\nrender();\nrender();\n" });
  });

  test('is ranked by distance, then by use, and is never written', async () => {
    const before = contentsOf(cwd);
    const { status, json } = await apm(cwd, ['list', '--json']);
    expect(status).toBe(0);
    expect(rows(listReport.parse(json))).toEqual([
      'viewlib 17.0.2 17.0.2 19.1.0',
      'routekit 5.3.4 5.3.9 7.1.0',
      'zero 0.3.0 0.3.0 0.4.0',
      'netcall 1.6.2 1.9.0 1.9.0',
    ]);
    expect(json.candidates.map(({ majorsBehind }) => majorsBehind)).toEqual([2, 2, 1, 0]);
    expect(json.candidates[0]).toMatchObject({
      importingFiles: 1,
      callSites: 2,
      declarations: [{ workspace: '.', field: 'dependencies', range: '^17.0.2' }],
    });
    expect(contentsOf(cwd)).toEqual(before);
    expect(registry.requests.filter(({ path }) => path.endsWith('.tgz'))).toEqual([]);
  });

  test('gives the same bytes cold, warm and offline, but for its freshness', async () => {
    const env = { APM_CACHE_DIR: makeProject() };
    const run = async (...flags) => (await apm(cwd, ['list', '--json', ...flags], env)).json;
    const [cold, warm, offline, refreshed] = [await run(), await run(), await run('--offline'), await run('--refresh')];
    expect([cold, warm, offline, refreshed].map(({ freshness }) => freshness.fromCache)).toEqual([0, 5, 5, 0]);
    expect(
      new Set([cold, warm, offline, refreshed].map((report) => JSON.stringify({ ...report, freshness: null }))).size,
    ).toBe(1);
  });

  test('is printed when apm has no terminal, from any subfolder', async () => {
    const { stdout } = await apm(join(cwd, 'src'), []);
    expect(stdout).toMatch(
      /^4 of 5 dependencies can move\.\n\npackage +current +in range +latest.*\nviewlib +17\.0\.2 +- +19\.1\.0 +2 +1 +2\n/,
    );
  });

  test('has its rows from the lock before the registry answers', async () => {
    const updates = [];
    await list({ cwd, onUpdate: (update) => updates.push(update) });
    expect(updates[0]).toMatchObject({ lookedUp: 0, total: 5, scanned: false });
    expect(rows(updates[0].report)).toContain('fresh 1.0.0 null null');
  });
});

test('an alias has its own row, and is looked up by its real name', async () => {
  const cwd = project({
    u8: ['npm:netcall@^1.6.0', { name: 'netcall', version: '1.6.2' }],
    netcall: ['1.6.2', '1.6.2'],
  });
  expect(rows(await list({ cwd }))).toEqual(['netcall 1.6.2 1.6.2 1.9.0', 'u8 1.6.2 1.9.0 1.9.0']);
});

test('a prerelease gets the next one, and never goes down to the latest tag', async () => {
  expect(await only('betas', '^4.0.0-beta.4', '4.0.0-beta.4')).toMatchObject({
    wanted: '4.0.0-beta.5',
    latest: '4.0.0-beta.4',
  });
});

test('deprecated versions are offered, labelled, only from a deprecated one', async () => {
  expect(await only('retired', '^3.4.0', '3.4.0')).toMatchObject({
    wanted: '3.4.1',
    flags: [
      { code: 'deprecated', version: '3.4.0' },
      { code: 'deprecated', version: '3.4.1' },
    ],
  });
  expect(await only('botched', '^1.0.0', '1.0.0')).toMatchObject({
    wanted: '1.1.0',
    latest: '1.1.0',
    flags: [{ code: 'deprecated', version: '1.2.0' }],
  });
});

test('a types stub says that the package ships its own', async () => {
  const { candidates, notices } = await list({ cwd: project({ '@types/netcall': ['^1.0.0', '1.0.0'] }) });
  expect(candidates).toEqual([]);
  expect(notices).toMatchObject([
    { name: '@types/netcall', message: expect.stringContaining('netcall now ships its own types') },
  ]);
});

test.each([
  ['>6.0.0', '6.0.1', '17.0.0'],
  ['>=8 <10', '8.0.0', '9.9.0'],
  ['2.0.0 - 2.8.8', '2.0.0', '2.8.8'],
  ['4.x', '4.0.0', '4.5.0'],
  ['^15 || ^16', '15.0.0', '16.2.0'],
  ['*', '2.0.0', '17.0.0'],
  ['', '2.0.0', '17.0.0'],
  ['latest', '2.0.0', '17.0.0'],
])('inside "%s", %s can move to %s', async (range, locked, wanted) => {
  expect(await only('steps', range, locked)).toMatchObject({ wanted, latest: '17.0.0' });
});

describe('an age limit', () => {
  test('offers the older version, and dates the withheld one', async () => {
    const cwd = project({ hasty: ['^1.0.0', '1.0.0'] }, { '.npmrc': `registry=${registry.url}\nmin-release-age=7\n` });
    const withheld = {
      code: 'withheld',
      version: '1.2.0',
      message: expect.stringMatching(/min-release-age.*\d{4}-\d\d-\d\d/),
    };
    expect((await list({ cwd })).candidates).toMatchObject([{ wanted: '1.1.0', latest: '1.1.0', flags: [withheld] }]);
    expect(await only('hasty', '^1.0.0', '1.0.0', { minAge: 7 })).toMatchObject({ latest: '1.1.0' });
  });

  test('spares the packages that it exempts', async () => {
    const npmrc = `registry=${registry.url}\nmin-release-age=7\nmin-release-age-exclude[]=has*\n`;
    expect(rows(await list({ cwd: project({ hasty: ['^1.0.0', '1.0.0'] }, { '.npmrc': npmrc }) }))).toEqual([
      'hasty 1.0.0 1.2.0 1.2.0',
    ]);
  });

  test('says "age unknown" where the registry gives no times', async () => {
    const undated = await startRegistry({ hasty: { '1.0.0': {}, '1.2.0': {} } }, { times: false });
    const row = await only('hasty', '^1.0.0', '1.0.0', { minAge: 7, registry: undated.url });
    expect(row).toMatchObject({ latest: '1.2.0', flags: [{ message: expect.stringContaining('age unknown') }] });
  });
});

test('a version that is not semver is ignored, and not the package', async () => {
  expect(await only('sloppy', '^1.0.0', '1.0.0')).toMatchObject({ latest: '1.1.0' });
});

test('a target that needs a newer Node is flagged, with the highest version that fits', async () => {
  const row = await only('modern', '^1.0.0', '1.0.0', {}, { engines: { node: '>=18' } });
  expect(row).toMatchObject({ highestForNode: '2.0.0', flags: [{ code: 'needs-newer-node', version: '3.0.0' }] });
  expect(await only('modern', '^1.0.0', '1.0.0', {}, { engines: { node: '>=18.2.0' } })).toMatchObject({
    highestForNode: '1.0.0',
  });
});

test('what is not from a registry is skipped, a failed look-up is unknown, and the rest goes on', async () => {
  const cwd = project({
    a: ['github:o/a#main'],
    b: ['file:../b'],
    c: ['link:../c'],
    d: ['workspace:*'],
    gone: ['^1.0.0', '1.0.0'],
    netcall: ['^1.6.0', '1.6.2'],
  });
  const { status, json } = await apm(cwd, ['list', '--json']);
  expect(status).toBe(3);
  expect(json.skipped.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    'a: git dependency',
    'b: file dependency',
    'c: link dependency',
    'd: workspace dependency',
  ]);
  expect(json.candidates).toMatchObject([
    { name: 'netcall', availability: 'known' },
    {
      name: 'gone',
      availability: 'unknown',
      latest: null,
      majorsBehind: null,
      cause: { code: 'not-found', message: expect.stringContaining('404') },
    },
  ]);
});

test('without a lock, a version is the installed one, else the newest in range', async () => {
  const cwd = project({ netcall: ['^1.6.0'], routekit: ['^5.3.0'] });
  rmSync(join(cwd, 'package-lock.json'));
  writeFiles(cwd, { 'node_modules/netcall/package.json': { version: '1.6.2' } });
  expect((await list({ cwd })).candidates).toMatchObject([
    { name: 'routekit', current: '5.3.9', currentSource: 'range' },
    { name: 'netcall', current: '1.6.2', currentSource: 'installed' },
  ]);
});

test('each locked version of a name is a candidate, with all the workspaces that declare it', async () => {
  const member = (range) => ({ dependencies: { routekit: range } });
  const cwd = project(
    {},
    {
      'package.json': { workspaces: ['apps/*'] },
      'apps/a/package.json': member('^5.3.0'),
      'apps/b/package.json': member('5.3.4'),
      'apps/c/package.json': { name: 'third', ...member('^6.0.0') },
      'package-lock.json': lockOf({ 'node_modules/routekit': '5.3.4', 'apps/c/node_modules/routekit': '6.0.0' }),
    },
  );
  const { candidates } = await list({ cwd });
  expect(rows({ candidates })).toEqual(['routekit 5.3.4 5.3.4 7.1.0', 'routekit 6.0.0 6.0.0 7.1.0']);
  expect(candidates.map(({ declarations }) => declarations.map(({ workspace }) => workspace))).toEqual([
    ['apps/a', 'apps/b'],
    ['apps/c'],
  ]);
  expect(rows(await list({ cwd, workspace: 'third' }))).toEqual(['routekit 6.0.0 6.0.0 7.1.0']);
});

test('names past the budget, and offline misses, stay as unknown', async () => {
  const cwd = project({ fresh: ['^1.0.0', '1.0.0'], netcall: ['^1.6.0', '1.6.2'] });
  expect((await list({ cwd, lookupBudget: 1 })).candidates).toMatchObject([
    { name: 'netcall', cause: { code: 'over-budget' } },
  ]);
  const { status, json } = await apm(cwd, ['status', '--offline', '--json'], { APM_CACHE_DIR: makeProject() });
  expect([status, json.currency]).toEqual([3, 'unknown']);
});

test('a library user can supply the registry data', async () => {
  const registrySource = {
    packument: async (name) => ({ name, 'dist-tags': { latest: '9.0.0' }, versions: { '1.0.0': {}, '9.0.0': {} } }),
  };
  expect(await only('unpublished', '^1.0.0', '1.0.0', { registrySource })).toMatchObject({ latest: '9.0.0' });
});

describe('the latest tag', () => {
  const retired = { deprecated: 'use the new line' };
  beforeAll(() => {
    registry.publish({
      staged: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': {} },
      reborn: { '1.0.0': retired, '2.0.0-rc.1': {}, '2.0.0-rc.2': {} },
      ended: { '1.0.0': retired, '2.0.0-rc.1': retired },
      eager: { '1.0.0': {}, '2.0.0-rc.1': {} },
    });
    registry.tags.staged = { latest: '1.1.0', next: '1.3.0' };
    for (const name of ['reborn', 'ended', 'eager']) registry.tags[name] = { latest: '2.0.0-rc.1' };
  });

  test.each([
    ['^1.0.0', '1.0.0', '1.1.0'],
    ['^1.0.0', '1.2.0', undefined],
    ['^1.2.0', '1.2.0', '1.3.0'],
    ['next', '1.0.0', '1.3.0'],
  ])('caps a range that allows it: %s at %s wants %s', async (range, locked, wanted) => {
    expect((await only('staged', range, locked))?.wanted).toBe(wanted);
  });

  test.each(['reborn', 'ended'])('is offered as a prerelease where no release of %s is maintained', async (name) => {
    const { wanted, latest, flags } = await only(name, '^1.0.0', '1.0.0');
    expect([wanted, latest]).toEqual(['1.0.0', '2.0.0-rc.1']);
    expect(flags).toContainEqual(expect.objectContaining({ code: 'prerelease', version: '2.0.0-rc.1' }));
  });

  test('is only named as a prerelease where a stable release is maintained', async () => {
    expect(await list({ cwd: project({ eager: ['^1.0.0', '1.0.0'] }) })).toMatchObject({
      candidates: [],
      notices: [{ code: 'prerelease', message: expect.stringContaining('2.0.0-rc.1') }],
    });
  });
});
