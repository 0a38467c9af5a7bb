import { gzipSync } from 'node:zlib';
import { beforeEach, expect, test, vi } from 'vitest';
import { advisories } from '../../src/library/advisories.ts';
import { audit } from '../../src/library/audit.ts';
import { apm } from '../support/apm-in-process.ts';
import { runManager } from '../support/managers.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject, npmProject, read } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const registry = await startRegistry({
  lamp: { '1.0.0': { dependencies: { wick: '1.0.0' } } },
  wick: { '1.0.0': {}, '2.0.0-rc.1': {} },
  oil: { '1.0.0': {} },
});
const corp = await startRegistry({ '@corp/vault': { '1.0.0': {} } }, { token: 'corp-secret' });
const corpAuth = `${corp.url.slice('http:'.length)}:_authToken`;
const npmrc = `registry=${registry.url}\n@corp:registry=${corp.url}\n${corpAuth}=corp-secret\nfetch-retries=1\n`;
const cwd = await npmProject(
  registry,
  {
    '.npmrc': npmrc,
    'package.json': {
      workspaces: ['member'],
      dependencies: { lamp: '1.0.0', '@corp/vault': '1.0.0', local: 'file:local' },
      devDependencies: { taper: 'npm:wick@2.0.0-rc.1', oil: '1.0.0' },
    },
    'member/package.json': { name: 'member', version: '1.0.0' },
    'local/package.json': { name: 'local', version: '1.0.0' },
  },
  { '@corp:registry': corp.url, [corpAuth]: 'corp-secret' },
);
const copyWith = (files) => makeProject({ ...contentsOf(cwd), ...files });
const posts = ({ requests }) => requests.filter(({ path }) => path.endsWith('/bulk'));
const reply = (status, body, headers = {}) => {
  registry.intercept = ({ method }, response) => method === 'POST' && response.writeHead(status, headers).end(body);
};
const idsIn = (report) => report.advisories.map(({ id, name, version }) => `${id} ${name}@${version}`);

beforeEach(() => {
  vi.stubEnv('APM_CACHE_DIR', makeProject());
  for (const one of [registry, corp])
    Object.assign(one, { requests: [], audited: [], advisories: {}, intercept: null });
});

test('each name goes to its own registry alone, with its credentials', async () => {
  corp.advisories = { '@corp/vault': [advisory(7, '<2')] };
  const { dependencies, availability } = await advisories({ cwd });
  expect([availability, dependencies.map(({ name }) => name)]).toEqual(['known', ['@corp/vault']]);
  expect(registry.audited).toEqual([{ lamp: ['1.0.0'], oil: ['1.0.0'], wick: ['1.0.0', '2.0.0-rc.1'] }]);
  expect(corp.audited).toEqual([{ '@corp/vault': ['1.0.0'] }]);
  expect(posts(registry)[0].headers).not.toHaveProperty('authorization');
  expect(JSON.stringify(contentsOf(process.env.APM_CACHE_DIR))).not.toContain('corp-secret');
});

test('a name that the lock has from a registry which the settings lack is sent nowhere', async () => {
  const report = await audit({ cwd: copyWith({ '.npmrc': `registry=${registry.url}\n` }) });
  expect(report.unknown[0].message).toMatch(/@corp\/vault are unknown: the lock has them from 127/);
  expect(JSON.stringify([registry.audited, registry.requests, corp.requests])).not.toContain('vault');
});

test('a mirror stands in for the host of a whole lock', async () => {
  const lock = read(cwd, 'package-lock.json').replaceAll(registry.url, 'https://former.example/');
  expect(await audit({ cwd: copyWith({ 'package-lock.json': lock }) })).toMatchObject({
    availability: 'known',
    audited: 5,
  });
});

test('it finds what npm audit finds', async () => {
  registry.advisories = {
    wick: [advisory(1, '<2.0.0'), advisory(2, '>=2.0.0-rc.0 <3', 'low'), advisory(3, '>=5')],
    oil: [advisory(4, '*', 'critical')],
  };
  const failure = await runManager('npm11', copyWith({}), ['audit', '--json']).catch(({ message }) => message);
  const theirs = Object.values(
    JSON.parse(failure.slice(failure.indexOf('{'), failure.lastIndexOf('}') + 1)).vulnerabilities,
  )
    .flatMap(({ via }) => via)
    .flatMap(({ source, name }) => (source ? `${source} ${name}` : []));
  const report = await audit({ cwd, check: false });
  expect(idsIn(report)).toEqual(['4 oil@1.0.0', '1 wick@1.0.0', '1 wick@2.0.0-rc.1', '2 wick@2.0.0-rc.1']);
  expect(new Set(report.advisories.map(({ id, name }) => `${id} ${name}`))).toEqual(new Set(theirs));
  expect(report.advisories.map(({ production }) => production)).toEqual([false, true, false, false]);
  expect(report.advisories.map(({ productionChain }) => productionChain)).toEqual([
    null,
    ['.', 'lamp@1.0.0', 'wick@1.0.0'],
    null,
    null,
  ]);
  expect(report.skipped).toEqual([{ root: '.', name: 'local', version: '1.0.0', source: 'link' }]);
});

const ON_OIL = JSON.stringify({ oil: [advisory(4, '<2')] });

test.each([
  ['gzipped without saying so', gzipSync(ON_OIL), {}],
  ['gzipped', gzipSync(ON_OIL), { 'content-encoding': 'gzip' }],
  ['after a byte-order mark', `\uFEFF${ON_OIL}`, {}],
  ['with nothing but an id', '{"oil":[{"id":4}]}', {}],
  [
    'with more than was asked',
    JSON.stringify({ oil: [advisory(4, '<2'), advisory(5, '>2')], rug: [advisory(6, '*')] }),
    {},
  ],
])('a reply is read %s', async (_how, body, headers) => {
  reply(200, body, headers);
  expect(idsIn(await audit({ cwd, check: false }))).toEqual(['4 oil@1.0.0']);
});

test.each([
  [404, '{}', /answered 404, so it has no advisory service/],
  [405, '', /no advisory service/],
  [410, '{}', /no advisory service/],
  [401, '{}', /answered 401/],
  [503, '{}', /answered 503/],
  [204, '', /answered 204/],
  [200, '', /not a list/],
  [200, '<html>Sign in</html>', /not a list/],
  [200, '[]', /not a list/],
  [200, '{"error":"not implemented"}', /not a list/],
  [200, '{"oil":["soon"]}', /not a list/],
  [200, gzipSync(ON_OIL).subarray(0, 30), /not a list/],
])('status %i with an odd body is unknown (case %#)', async (status, body, cause) => {
  reply(status, body);
  const { status: exit, json } = await apm(cwd, ['audit', '--json']);
  expect([exit, json.availability, json.audited]).toEqual([3, 'unknown', 1]);
  expect(json.unknown.map(({ message }) => message)).toEqual([expect.stringMatching(cause)]);
});

test('a redirect takes no name to another host', async () => {
  reply(307, '', { location: `${corp.url}-/npm/v1/security/advisories/bulk` });
  expect((await audit({ cwd })).unknown[0].message).toMatch(/redirects to another host/);
  expect(posts(corp)).toHaveLength(1);
});

test('an empty answer is one, and says what it may be worth', async () => {
  const { status, stdout } = await apm(cwd, ['audit']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^✓ No advisory is listed for any of the 5 locked versions\.[^]*Some mirrors never do/);
});

test('only an audit asks twice, or asks again a registry that has no such service', async () => {
  reply(503, '');
  await advisories({ cwd });
  expect(posts(registry)).toHaveLength(1);
  await audit({ cwd });
  expect(posts(registry)).toHaveLength(3);
  reply(405, '');
  const [first, second] = [await advisories({ cwd }), await advisories({ cwd })];
  expect([second.unknown, posts(registry).length]).toEqual([first.unknown, 4]);
  registry.intercept = null;
  expect((await audit({ cwd })).availability).toBe('known');
});

test('answers work offline with their age, and a withdrawn advisory goes', async () => {
  expect((await audit({ cwd, offline: true })).unknown[0].code).toBe('offline');
  registry.advisories = { oil: [advisory(4, '<2')] };
  const online = await audit({ cwd });
  registry.requests = [];
  vi.setSystemTime(Date.now() + 3 * 3_600_000);
  const offline = await audit({ cwd, offline: true }).finally(vi.useRealTimers);
  expect([offline.advisories, registry.requests]).toEqual([online.advisories, []]);
  expect(offline.freshness.ageSeconds).toBeGreaterThanOrEqual(3 * 3600);
  registry.advisories = {};
  expect(idsIn(await audit({ cwd, refresh: true }))).toEqual([]);
  expect(idsIn(await audit({ cwd, offline: true }))).toEqual([]);
});

test.each([{}, { 'example/package.json': {}, 'example/package-lock.json': lockOf({}) }])(
  'a project with no lock is unknown, beside %j',
  async (more) => {
    const cwd = makeProject({ 'package.json': { dependencies: { oil: '1.0.0' } }, ...more });
    const { status, json } = await apm(cwd, ['audit', '--json']);
    expect([status, json.unknown[0].code]).toEqual([3, 'no-lock']);
  },
);
