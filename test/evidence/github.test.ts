import { rmSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { cacheDirectory } from '../../src/host/directories.ts';
import { releaseNotes } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, pnpmProject } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const versions = (repository, files = {}) =>
  Object.fromEntries(['1.0.0', '1.1.0', '2.0.0'].map((version) => [version, { repository, files }]));
const registry = await startRegistry({
  kit: versions('git+https://github.com/acme/kit.git'),
  '@acme/part': versions({ url: 'git@github.com:acme/mono.git', directory: 'packages/part' }),
  complete: versions('acme/complete', { 'CHANGELOG.md': '## 1.1.0\n- A fix' }),
  elsewhere: versions('https://git.example/acme/elsewhere.git'),
  enterprise: versions('https://127.0.0.1/acme/kit.git'),
  nameless: versions(undefined),
});
const cwd = makeProject({ '.npmrc': `registry=${registry.url}\n`, 'package.json': {} });

/** A route's answer is a body, or a function of the response. The rest is not found. */
async function startHost() {
  const host = { routes: {}, requests: [] };
  const { url } = await serve((request, response) => {
    host.requests.push({ path: request.url, ...request.headers });
    const route = host.routes[request.url];
    if (typeof route === 'function') return route(response, request);
    if (route === undefined) return response.writeHead(404).end('{"message":"Not Found"}');
    response.end(typeof route === 'string' ? route : JSON.stringify(route));
  });
  return Object.assign(host, { url });
}
const github = await startHost();
const other = await startHost();

const RELEASES = '/repos/acme/kit/releases?per_page=100';
const release = (tag, body = `Notes of ${tag}`) => ({ tag_name: tag, body, draft: false });
const ALL = [release('v2.0.0'), release('v1.1.0'), release('v1.0.0')];
const paged = (releases, next) => (response) =>
  response.writeHead(200, { link: `<${next}>; rel="next", <${next}>; rel="last"` }).end(JSON.stringify(releases));
const notesOf = (name, options = {}) => releaseNotes({ cwd, name, from: '1.0.0', to: '2.0.0', ...options });
const sourcesOf = ({ records }) => records.map(({ version, source }) => `${version} ${source}`);

beforeEach(() => {
  for (const host of [github, other]) Object.assign(host, { routes: {}, requests: [] });
  Object.assign(process.env, {
    APM_REMOTE_NOTES: '1',
    APM_CACHE_DIR: makeProject(),
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: 'made-up-token',
  });
});

test('releases are read page by page until those crossed are behind, without drafts', async () => {
  github.routes = {
    [RELEASES]: paged([{ ...release('v1.5.0'), draft: true }, release('v3.0.0'), release('v0.9.9')], `${github.url}2`),
    '/2': paged(
      [release('v2.0.0', '## Breaking\r\n- No `open`'), release('1.1.0'), release('v1.0.0')],
      `${github.url}3`,
    ),
  };
  const notes = await notesOf('kit');
  expect(sourcesOf(notes)).toEqual(['2.0.0 GitHub release v2.0.0', '1.1.0 GitHub release 1.1.0']);
  expect(notes).toMatchObject({ breakingNotes: [{ version: '2.0.0', text: 'No `open`' }], gaps: [] });
  expect(github.requests.map(({ path }) => path)).not.toContain('/3');
});

test('a major beyond the last page is asked for by its tag', async () => {
  github.routes = {
    [RELEASES]: paged([release('kit@9.0.0')], github.url + RELEASES.slice(1)),
    '/repos/acme/kit/releases/tags/kit%402.0.0': release('kit@2.0.0'),
  };
  expect(sourcesOf(await notesOf('kit'))).toEqual(['2.0.0 GitHub release kit@2.0.0']);
});

test("in a monorepo, only the package's own tags and folder count", async () => {
  const at = (path) => `/repos/acme/mono/contents/packages/part${path}?ref=%40acme%2Fpart%402.0.0`;
  github.routes = {
    '/repos/acme/mono/releases?per_page=100': [
      'v7.0.0',
      'v6.0.0',
      'v1.1.0',
      '@acme/else@1.1.0',
      '@acme/part@2.0.0',
    ].map((tag) => release(tag)),
    [at('')]: [{ name: 'History.md' }, { name: 'docs' }, { name: 'migrate.js' }],
    [at('/docs')]: [{ name: 'upgrading-to-v2.md' }, { name: 'upgrading-to-v1.md' }],
    [at('/History.md')]: '## 2.0.0\n- BREAKING: no `open`',
    [at('/docs/upgrading-to-v2.md')]: 'Replace `open` with `connect`.',
  };
  const notes = await notesOf('@acme/part');
  expect(sourcesOf(notes)).toEqual([
    '2.0.0 packages/part/History.md in acme/mono on GitHub',
    '2.0.0 GitHub release @acme/part@2.0.0',
    '2.0.0 packages/part/docs/upgrading-to-v2.md in acme/mono on GitHub',
  ]);
  expect(notes.gaps).toMatchObject([{ versions: ['1.1.0'], cause: expect.stringContaining('not in acme/mono') }]);
  expect(github.requests.find(({ path }) => path === at('/History.md')).accept).toBe('application/vnd.github.raw+json');
});

test('a monorepo that releases its packages together shares its tags and guides with them', async () => {
  const at = (path) => `/repos/acme/mono/contents${path}?ref=v2.0.0`;
  github.routes = {
    '/repos/acme/mono/releases?per_page=100': ALL,
    [at('')]: [{ name: 'docs' }],
    [at('/docs')]: [{ name: 'upgrading' }],
    [at('/docs/upgrading')]: [{ name: 'v2.md' }, { name: 'v3.md' }],
    [at('/docs/upgrading/v2.md')]: 'Replace `open` with `connect`.',
  };
  expect(sourcesOf(await notesOf('@acme/part'))).toEqual([
    '2.0.0 GitHub release v2.0.0',
    '2.0.0 docs/upgrading/v2.md in acme/mono on GitHub',
    '1.1.0 GitHub release v1.1.0',
  ]);
});

test("the default branch's changelog serves where the tag has none, and repeats count once", async () => {
  github.routes = {
    [RELEASES]: [release('v2.0.0', '- BREAKING: no `open` by @someone in https://git.example/1')],
    '/repos/acme/kit/contents/CHANGELOG.md':
      '## 3.0.0\n- BREAKING: later\n## 2.0.0\n- BREAKING: no `open`\n## 1.1.0\n- A fix',
  };
  expect(await notesOf('kit')).toMatchObject({ breakingNotes: [{ text: 'BREAKING: no `open`' }], gaps: [] });
});

test('the token follows a redirect on its own host only, and is not stored', async () => {
  const moved = (location) => (response) => response.writeHead(301, { location }).end();
  github.routes = { [RELEASES]: moved('/repositories/7'), '/repositories/7': moved(`${other.url}list`) };
  other.routes = { '/list': ALL };
  expect((await notesOf('kit')).gaps).toEqual([]);
  expect(new Set(github.requests.map(({ authorization }) => authorization))).toEqual(new Set(['Bearer made-up-token']));
  expect(other.requests.map(({ authorization }) => authorization)).toEqual([undefined]);
  expect(JSON.stringify([contentsOf(process.env.APM_CACHE_DIR), registry.requests])).not.toContain('made-up-token');
});

test('answers are cached, serve offline, and are revalidated on a refresh', async () => {
  github.routes[RELEASES] = (response, { headers }) =>
    headers['if-none-match'] === '"1"'
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag: '"1"' }).end(JSON.stringify(ALL));
  const notes = await notesOf('kit');
  github.requests = [];
  expect([await notesOf('kit'), await notesOf('kit', { offline: true })]).toEqual([notes, notes]);
  expect(github.requests).toEqual([]);
  expect(await notesOf('kit', { refresh: true })).toEqual(notes);
  expect(github.requests[0]['if-none-match']).toBe('"1"');
});

test('an answer that was stored for a higher version serves a lower one, and not the other way round', async () => {
  const listings = () => github.requests.filter(({ path }) => path === RELEASES).length;
  github.routes[RELEASES] = ALL.slice(1);
  await notesOf('kit', { to: '1.1.0' });
  github.routes[RELEASES] = ALL;
  expect([(await notesOf('kit')).records.length, listings()]).toEqual([2, 2]);
  expect([(await notesOf('kit', { to: '1.1.0' })).records.length, listings()]).toEqual([1, 2]);
});

test.each([
  ['rate limit is reached', (response) => response.writeHead(403, { 'x-ratelimit-remaining': '0' }).end('{}'), true],
  ['rate limit is reached', (response) => response.writeHead(429, { 'retry-after': '60' }).end('{}'), true],
  ["can't be reached", (response) => response.destroy(), true],
  ['answered 401 (check GITHUB_TOKEN)', (response) => response.writeHead(401).end('{}'), true],
  ['sent more than 32.0 MiB', (response) => response.end(Buffer.alloc(33 * 2 ** 20)), false],
  ['answered 500', (response) => response.writeHead(500).end(), false],
  ["an answer that apm can't read", '<html>', false],
  ['redirects without end', (response) => response.writeHead(302, { location: RELEASES }).end(), false],
  ['no such repository', undefined, false],
])('a failure is a gap: %s', async (cause, route, stops) => {
  github.routes[RELEASES] = route;
  const { gaps } = await notesOf('kit');
  expect(gaps).toMatchObject([{ package: 'kit', versions: ['1.1.0', '2.0.0'], cause: expect.stringContaining(cause) }]);
  expect(gaps[0].failure === null).toBe(route === undefined);
  expect(github.requests.length === 1).toBe(stops);
});

describe('where every release has some notes, and a later request fails', () => {
  const at = (path) => `/repos/acme/kit/contents${path}?ref=v2.0.0`;
  const limited = (response) => response.writeHead(403, { 'x-ratelimit-remaining': '0' }).end('{}');
  const healthy = () => ({
    [RELEASES]: paged([release('v2.0.0', '- BREAKING: no `open`'), release('v1.1.0')], `${github.url}2`),
    '/2': [release('v1.0.0')],
    [at('/CHANGELOG.md')]: '## 2.0.0\n- BREAKING: no `shut`',
    [at('')]: [{ name: 'docs' }],
    [at('/docs')]: [{ name: 'MIGRATING.md' }],
    [at('/docs/MIGRATING.md')]: 'Replace `lock` with `bolt`.',
  });
  const faults = {
    'a rate limit': limited,
    'a server error': (response) => response.writeHead(502).end(),
    'a refusal': (response) => response.writeHead(403).end('{}'),
    'a lost connection': (response) => response.destroy(),
    'half a body': (response) => response.write('## 2.0', () => response.destroy()),
    'less than was announced': (response) =>
      response.writeHead(200, { 'content-length': 99, connection: 'close' }).end('## 2.0'),
    'a web page': (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Sign in'),
  };
  const steps = Object.keys(healthy()).slice(1);

  test.each(steps.flatMap((step) => Object.keys(faults).map((fault) => [fault, step])))(
    '%s at %s is a gap, loses nothing that was read, and is not remembered',
    async (fault, step) => {
      github.routes = { ...healthy(), [step]: faults[fault] };
      const partial = await notesOf('kit');
      expect(partial.gaps).toMatchObject([{ versions: ['1.1.0', '2.0.0'], failure: expect.any(String) }]);
      const read = partial.breakingNotes.map(({ text }) => text);
      expect(read).toEqual(
        expect.arrayContaining(['BREAKING: no `open`', ...(steps.indexOf(step) > 1 ? ['BREAKING: no `shut`'] : [])]),
      );
      expect((await notesOf('kit', { offline: true })).gaps).toMatchObject([{ failure: 'offline' }]);

      github.routes = healthy();
      const whole = await notesOf('kit');
      expect([whole.gaps, whole.breakingNotes.length]).toEqual([[], 3]);
    },
  );

  test('a release that is asked for by its tag counts too', async () => {
    github.routes = {
      [RELEASES]: paged([release('v9.0.0')], github.url + RELEASES.slice(1)),
      '/repos/acme/kit/releases/tags/v2.0.0': faults['a server error'],
      [at('/CHANGELOG.md')]: '## 2.0.0\n- New\n## 1.1.0\n- A fix',
    };
    expect((await notesOf('kit')).gaps).toMatchObject([{ cause: expect.stringContaining('answered 502') }]);
  });

  test('so do guides that are too many to read', async () => {
    github.routes = { ...healthy(), [at('/docs')]: [...'abcde'].map((part) => ({ name: `${part}-migration.md` })) };
    expect((await notesOf('kit')).gaps).toMatchObject([{ cause: 'only 4 of the 5 guides in acme/kit were read' }]);
  });

  test.each(['/kit', '/kit/-/kit-1.0.0.tgz'])("so does the registry's failure at %s", async (path) => {
    github.routes = healthy();
    // Its manifests stay in the cache.
    if (path === '/kit') await notesOf('kit');
    registry.intercept = (request, response) => request.url === path && response.writeHead(403).end();
    if (path === '/kit') rmSync(cacheDirectory('metadata-3'), { recursive: true });
    const { gaps, breakingNotes } = await notesOf('kit').finally(() => (registry.intercept = undefined));
    expect([gaps, breakingNotes.length]).toMatchObject([[{ failure: 'unauthorized' }], 3]);
  });

  test('a check names the gap, in its report and its checklist', async () => {
    github.routes = { ...healthy(), [at('/CHANGELOG.md')]: limited };
    const project = await pnpmProject(registry, { 'package.json': { dependencies: { kit: '^1.0.0' } } });
    const { coverage, checklist } = (await apm(project, ['check', 'kit', '--json'])).json;
    expect(coverage.missingNotes).toMatchObject([{ failure: 'over-budget' }]);
    expect(checklist.map(({ text }) => text)).toEqual([
      expect.stringContaining('no `open`'),
      expect.stringContaining("Not all release notes could be read for kit 1.1.0, 2.0.0: GitHub's rate limit"),
    ]);
  });
});

test('GitHub hears of no package that is not its own, and of none when it is turned off or not needed', async () => {
  const causeOf = async (name, options = {}) => (await notesOf(name, options)).gaps[0]?.cause;
  expect(await causeOf('elsewhere')).toContain('its repository is not on GitHub');
  expect(await causeOf('nameless')).toContain('it names no repository');
  expect(await causeOf('complete', { to: '1.1.0' })).toBeUndefined();
  process.env.APM_REMOTE_NOTES = '0';
  expect(await causeOf('kit')).toContain('APM_REMOTE_NOTES=0');
  process.env.APM_REMOTE_NOTES = '1';
  expect(await causeOf('kit', { offline: true })).toContain('offline');
  expect(github.requests).toEqual([]);
});

test("a repository on the API's own host is read there", async () => {
  github.routes[RELEASES] = ALL;
  expect((await notesOf('enterprise')).gaps).toEqual([]);
});
