import { readdirSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { cacheDirectory } from '../../src/host/directories.ts';
import { audit, clearSelections, plan, survey } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, pnpmProject, writeFiles } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const has = (more = {}) => ({ files: { 'index.js': 'exports.used = () => 1;' }, ...more });
const lacks = { files: { 'index.js': 'exports.other = 1;' } };
const peer = (peerDependencies) => has({ peerDependencies });
const sibling = has({ repository: 'github:made-up/suite' });

const PACKAGES = {
  free: { '1.0.0': has(), '1.0.1': has(), '2.0.0': has() },
  broken: { '1.0.0': has(), '1.1.0': has(), '2.0.0': has(), '2.1.0': lacks, '3.0.0': lacks },
  view: { '1.0.0': has(), '2.0.0': has() },
  'view-dom': { '1.0.0': peer({ view: '^1' }), '2.0.0': peer({ view: '^2' }) },
  router: { '1.0.0': peer({ view: '*' }), '2.0.0': peer({ view: '^2' }) },
  'suite-a': { '1.0.0': sibling, '1.1.0': sibling },
  'suite-b': { '1.0.0': sibling, '1.1.0': sibling },
  scripted: { '1.0.0': has(), '1.2.0': has(), '2.0.0': has({ scripts: { postinstall: 'node index.js' } }) },
  unused: { '1.0.0': has(), '2.0.0': has() },
  current: { '1.0.0': has() },
};

function projectOf(registry, names, more = {}) {
  const sources = names.filter((name) => name !== 'unused').map((name) => [`${name}.js`, `require('${name}').used();`]);
  const dependencies = Object.fromEntries(names.map((name) => [name, '1.0.0']));
  return pnpmProject(registry, {
    'package.json': { name: 'app', dependencies },
    ...Object.fromEntries(sources),
    ...more,
  });
}

const rows = ({ groups }) => Object.fromEntries(groups.map(({ id, verdict }) => [id, verdict]));
const moves = ({ targets }) => targets.map(({ name, to }) => `${name}@${to}`);

let registry, cwd, files, report;
const updates = [];

beforeAll(async () => {
  registry = await startRegistry(PACKAGES);
  cwd = await projectOf(registry, Object.keys(PACKAGES));
  files = contentsOf(cwd);
  report = await survey({ cwd, onUpdate: (update) => updates.push(update) });
});

test('every outdated package is in one group, with what must move with it', () => {
  expect(report.groups.map((group) => [group.id, moves(group), group.after])).toEqual([
    ['broken', ['broken@3.0.0'], []],
    ['free', ['free@2.0.0'], []],
    ['router', ['router@2.0.0'], ['view']],
    ['scripted', ['scripted@2.0.0'], []],
    ['suite-a', ['suite-a@1.1.0', 'suite-b@1.1.0'], []],
    ['unused', ['unused@2.0.0'], []],
    ['view', ['view@2.0.0', 'view-dom@2.0.0'], []],
  ]);
  expect(contentsOf(cwd)).toEqual(files);
});

test('each group has its verdict, its lines and its highest clear version', () => {
  const { broken, scripted, unused, free } = Object.fromEntries(report.groups.map((group) => [group.id, group]));
  expect(broken).toMatchObject({ verdict: 'breaks', breakingLines: 1, files: 1, highestClear: ['broken@2.0.0'] });
  expect(scripted).toMatchObject({ verdict: 'review', highestClear: ['scripted@1.2.0'] });
  expect(unused).toMatchObject({ verdict: 'unknown', highestClear: [], reasons: [{ code: 'no-use-found' }] });
  expect(free).toMatchObject({ verdict: 'clear', installs: true, highestClear: ['free@2.0.0'] });
});

test('the groups are told first, and then each verdict as it arrives', () => {
  expect([updates[0].groups.length, updates[0].waiting.length]).toEqual([0, 7]);
  expect(new Set(updates.map(({ groups }) => groups.length)).size).toBe(8);
  expect([report.waiting, report.searching]).toEqual([[], []]);
});

test('the text ends with the command that takes all that is clear, and that plan is clear as a whole', async () => {
  const { status, stdout } = await apm(cwd, ['survey']);
  expect([status, stdout.trim().split('\n').at(-1)]).toEqual([0, 'apm plan --clear --out apm-plan.json']);

  const planned = await plan({ cwd, clear: true });
  const taken =
    'broken@2.0.0 free@2.0.0 router@2.0.0 scripted@1.2.0 suite-a@1.1.0 suite-b@1.1.0 view@2.0.0 view-dom@2.0.0';
  expect([planned.status, moves(planned).join(' ')]).toEqual(['ready', taken]);
  expect(clearSelections(report)).toEqual(taken.split(' ').sort());
  expect(new Set(planned.review.verdicts.map(({ verdict }) => verdict))).toEqual(new Set(['clear']));
});

test('names narrow a survey, a level bounds it, and an undeclared name is a wrong call', async () => {
  const narrow = await survey({ cwd, names: ['free', 'suite-b'], target: 'patch' });
  expect(narrow.groups.map(moves)).toEqual([['free@1.0.1']]);
  const { status, stderr } = await apm(cwd, ['survey', 'fre']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('free')]);
});

test('with nothing clear, the plan moves nothing', async () => {
  const planned = await plan({ cwd, clear: true, selections: ['unused'] });
  expect([planned.targets, planned.files, planned.warnings.map(({ code }) => code)]).toEqual([[], [], ['not-clear']]);
});

test('verdicts are known until the source changes, and then only the packages of that file are analysed', async () => {
  const analyses = () => readdirSync(cacheDirectory('detections-1')).length;
  writeFiles(cwd, { 'README.md': 'Words.', 'apm-survey.json': report });
  expect(rows(await survey({ cwd, knownOnly: true }))).toEqual(rows(report));

  const before = analyses();
  writeFiles(cwd, { 'free.js': "require('free').used(1);" });
  expect((await survey({ cwd, knownOnly: true })).groups).toEqual([]);
  expect(rows(await survey({ cwd }))).toEqual(rows(report));
  expect(analyses()).toBe(before + 1);

  writeFiles(cwd, { 'broken.js': "require('broken');" });
  expect(rows(await survey({ cwd })).broken).toBe('clear');
});

test('a package that fails leaves the others standing, and the exit status says so', async () => {
  const own = await startRegistry({ free: PACKAGES.free, lost: PACKAGES.free, hollow: PACKAGES.view });
  const project = await projectOf(own, ['free', 'lost', 'hollow']);
  own.intercept = ({ url }, response) => /^\/lost$|hollow-2/.test(url) && response.writeHead(404).end('{}');
  const { status, json } = await apm(project, ['survey', '--json'], { HOME: makeProject() });
  expect([status, rows(json), json.unknown.map(({ name }) => name)]).toEqual([
    3,
    { free: 'clear', hollow: 'unknown' },
    ['lost'],
  ]);
});

test('of two clear groups that ask different things of a third package, one is left out', async () => {
  const own = await startRegistry({
    host: { '1.0.0': has(), '1.5.0': has() },
    left: { '1.0.0': has(), '2.0.0': peer({ host: '~1.0' }) },
    right: { '1.0.0': has(), '2.0.0': peer({ host: '>=1.5' }) },
  });
  const project = await projectOf(own, ['host', 'left', 'right']);
  const { status, targets } = await plan({ cwd: project, clear: true });
  expect([status, targets.filter(({ name }) => name !== 'host').length]).toEqual(['ready', 1]);
});

test('groups that are clear alone and clash together are not both planned', async () => {
  const own = await startRegistry({
    left: { '1.0.0': has(), '2.0.0': has() },
    right: { '1.0.0': has(), '2.0.0': peer({ left: '^1' }) },
  });
  const project = await projectOf(own, ['left', 'right']);
  const planned = await plan({ cwd: project, clear: true });
  expect([planned.status, planned.targets.length]).toEqual(['ready', 1]);
  expect(planned.warnings.map(({ code }) => code)).toContain('not-clear-together');

  // Taking all is blocked, and the way on repeats the call.
  const { status, stdout } = await apm(project, ['plan', '--target', 'latest', '--min-age', '2']);
  const wayOn = /^ {2}apm (.*)/m.exec(stdout)[1];
  expect([status, wayOn]).toEqual([1, expect.stringMatching(/^plan --target latest --without \w+ --min-age 2$/)]);
  const { json } = await apm(project, [...wayOn.split(' '), '--json']);
  expect([json.status, json.targets.length]).toEqual(['ready', 1]);
  for (const wrong of [
    ['--without', 'lef'],
    ['left', '--without', 'right'],
  ])
    expect((await apm(project, ['plan', ...wrong])).status).toBe(2);
});

test('a held package is surveyed, and is taken only as far as its hold allows', async () => {
  const holds = { free: { range: '<2', reason: 'not yet' } };
  const project = await projectOf(registry, ['free'], { 'apm.config.json': { holds } });
  expect((await survey({ cwd: project })).groups).toMatchObject([{ held: true, highestClear: ['free@1.0.1'] }]);
  expect(moves(await plan({ cwd: project, clear: true }))).toEqual(['free@1.0.1']);
  expect((await apm(project, ['survey'])).stdout).toMatch(/^free .*, held\n {2}free stops at 1\.0\.1: .*not yet/m);
});

test("a stored survey gives way to an outage's end, to a hold above the project, and to a refresh", async () => {
  const own = await startRegistry({ free: PACKAGES.free });
  const top = makeProject({ '.git/HEAD': '' });
  const project = writeFiles(`${top}/web`, contentsOf(await projectOf(own, ['free'])));
  const state = async () => {
    const [{ verdict, highestClear }] = (await survey({ cwd: project })).groups;
    return `${verdict} ${highestClear}`;
  };
  own.intercept = ({ url }, response) => url.endsWith('/bulk') && response.writeHead(500).end('{}');
  expect(await state()).toBe('review ');
  own.intercept = undefined;
  expect(await state()).toBe('clear free@2.0.0');

  writeFiles(top, { 'renovate.json': { major: { enabled: false } } });
  expect(await state()).toBe('clear free@1.0.1');

  own.advisories.free = [advisory(1, '1.0.0'), advisory(2, '2.0.0')];
  await audit({ cwd: project, refresh: true, check: false });
  expect(await state()).toBe('review free@1.0.1');
});

test('with several locks, an unread rule is named once, and a plan says which locks it leaves', async () => {
  const example = contentsOf(await projectOf(registry, ['current']));
  const project = makeProject({ ...example, 'renovate.json': { extends: ['github>far/away'] } });
  writeFiles(`${project}/example`, example);
  expect((await survey({ cwd: project })).warnings).toHaveLength(1);
  for (const how of [{ clear: true }, { target: 'minor' }]) {
    const { warnings } = await plan({ cwd: project, ...how });
    expect(warnings.map(({ code }) => code)).toEqual(['other-root', 'unread-holds']);
  }
});

test('a lock that is too old to plan is named once, and its groups keep their plain names', async () => {
  const project = makeProject(contentsOf(await projectOf(registry, ['free', 'broken'])));
  writeFiles(project, {
    'pnpm-lock.yaml': `lockfileVersion: '6.0'
dependencies:
  broken: { specifier: 1.0.0, version: 1.0.0 }
  free: { specifier: 1.0.0, version: 1.0.0 }
packages:
  /broken@1.0.0: { resolution: {} }
  /free@1.0.0: { resolution: {} }
`,
  });
  const { stdout } = await apm(project, ['survey']);
  expect(stdout).toMatch(/^2 upgrades: 1 clear, 1 with broken lines\.\n\nfree /);
  expect(stdout.match(/.*lock format.*/g)).toEqual([expect.stringMatching(/^Before a plan can be made: pnpm-lock/)]);
});

test('packages of one scope that pin each other are one group, though they name no repository', async () => {
  const pinning = (version) => has({ dependencies: { '@kit/core': version } });
  const own = await startRegistry({
    '@kit/core': PACKAGES.view,
    '@kit/other': PACKAGES.view,
    '@kit/forms': { '1.0.0': pinning('1.0.0'), '2.0.0': pinning('2.0.0') },
  });
  const project = await projectOf(own, ['@kit/core', '@kit/forms', '@kit/other']);
  const { groups } = await survey({ cwd: project });
  expect(groups.map(moves)).toEqual([['@kit/core@2.0.0', '@kit/forms@2.0.0'], ['@kit/other@2.0.0']]);
});

test('a part that must have the version of its package goes with it as far as both go', async () => {
  const whole = (version) => ({
    ...sibling,
    files: { 'index.js': `exports.version = '${version}';\nexports.used = () => 1;` },
  });
  const part = (version) => ({
    ...sibling,
    files: {
      'index.js': `if (require('kit').version !== '${version}') throw Error('Mismatch');\nexports.used = () => 1;`,
    },
  });
  const own = await startRegistry({
    kit: { '1.0.0': whole('1.0.0'), '1.1.0': whole('1.1.0'), '2.0.0': lacks },
    'kit-compiler': { '1.0.0': part('1.0.0'), '1.1.0': part('1.1.0') },
    'kit-extras': { '1.0.0': has(), '1.1.0': has() },
  });
  const { groups } = await survey({ cwd: await projectOf(own, ['kit', 'kit-compiler', 'kit-extras']) });
  expect(groups.map(({ highestClear }) => highestClear)).toEqual([
    ['kit-compiler@1.1.0', 'kit@1.1.0'].sort(),
    ['kit-extras@1.1.0'],
  ]);
});
