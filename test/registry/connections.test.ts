import { once } from 'node:events';
import { createServer } from 'node:https';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { list, releaseNotes } from '../../src/index.ts';
import { openContext } from '../../src/library/context.ts';
import { Routes } from '../../src/registry/route.ts';
import { execute } from '../support/execute.ts';
import { lockedFiles } from '../support/locked-project.ts';
import { changesIn, planWith } from '../support/managed-project.ts';
import { makeProject, read } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const keys = makeProject();
for (const line of [
  '-keyout ca.key -out ca.pem -subj /CN=authority',
  '-keyout key.pem -out cert.pem -subj /CN=host -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE',
])
  await execute('openssl', `req -x509 -newkey rsa:2048 -nodes -days 1 ${line}`.split(' '), { cwd: keys });
const CA = join(keys, 'ca.pem');
const inOneLine = (file) => read(keys, file).replaceAll('\n', '\\n');

/** An address for the same server, under the test's own authority. */
async function secured(url, options = {}) {
  const server = createServer(
    { key: read(keys, 'key.pem'), cert: read(keys, 'cert.pem'), ...options },
    (request, response) =>
      forward(new URL(request.url, url), { headers: request.headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ).end(),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `https://127.0.0.1:${server.address().port}/`;
}

const registry = await startRegistry({}, { subPath: 'npm/' });
const plainUrl = registry.url;
registry.url = `${await secured(plainUrl)}npm/`;
registry.publish({ lamp: { '1.0.0': {}, '2.0.0': { repository: 'acme/lamp' } } });
const { host } = new URL(registry.url);
const MANIFEST = { 'package.json': { dependencies: { lamp: '^1.0.0' } } };

async function latest(settings, url = registry.url) {
  const cwd = makeProject({ ...MANIFEST, '.npmrc': `registry=${url}\n${settings}` });
  const [candidate] = (await list({ cwd })).candidates;
  return candidate.latest ?? candidate.cause.code;
}

beforeEach(() => vi.stubEnv('APM_CACHE_DIR', makeProject()));

describe("a registry's own authority", () => {
  test.each([
    ['nothing', '', 'unreachable'],
    ['cafile', `cafile=${CA}`, '2.0.0'],
    ["its path's cafile", `//${host}/npm/:cafile=${CA}`, '2.0.0'],
    ["its host's cafile, over the general one", `cafile=${join(keys, 'ca.key')}\n//${host}/:cafile=${CA}`, '2.0.0'],
    ['a cafile for its host on any port', `//127.0.0.1/:cafile=${CA}`, '2.0.0'],
    ["its host's ca", `//${host}/:ca=${inOneLine('ca.pem')}`, '2.0.0'],
    ["another path's cafile", `//${host}/other/:cafile=${CA}`, 'unreachable'],
    ["another port's cafile", `//127.0.0.1:1/:cafile=${CA}`, 'unreachable'],
    ['strict-ssl=false', 'strict-ssl=false', '2.0.0'],
  ])('with %s', async (_what, settings, answer) => {
    expect(await latest(settings)).toBe(answer);
  });

  test.each(['pnpm10', 'pnpm12'])('is found by a path from the project, in a plan with %s', async (manager) => {
    const settings = (path) => ({ '.npmrc': `registry=${registry.url}\r\n//${host}/:cafile=${path}\r\n` });
    const locked = await lockedFiles(manager, { ...MANIFEST, ...settings(CA) });
    const cwd = makeProject({ ...locked, ...settings('certs/ca.pem'), 'certs/ca.pem': read(keys, 'ca.pem') });
    expect(changesIn(await planWith(manager, cwd, ['lamp@2.0.0']))).toEqual(['lamp 1.0.0 > 2.0.0']);
  });
});

test('a client certificate that is set for one host goes to that host and port alone', async () => {
  const url = await secured(plainUrl, { requestCert: true, ca: read(keys, 'ca.pem') });
  const forHost = (name) =>
    `cafile=${CA}\nfetch-retries=0\n//${name}/:cert=${inOneLine('cert.pem')}\n//${name}/:key=${inOneLine('key.pem')}`;
  expect(await latest(forHost('127.0.0.1'), `${url}npm/`)).toBe('unreachable');
  expect(await latest(forHost(new URL(url).host), `${url}npm/`)).toBe('2.0.0');
});

test('the notes are fetched with the same certificate settings', async () => {
  const github = await serve((request, response) =>
    request.url.includes('/releases?')
      ? response.end('[{"tag_name":"v2.0.0","body":"New"}]')
      : response.writeHead(404).end(),
  );
  const api = await secured(github.url);
  vi.stubEnv('APM_REMOTE_NOTES', '1');
  vi.stubEnv('GITHUB_API_URL', api);
  const failuresWith = async (settings) => {
    vi.stubEnv('APM_CACHE_DIR', makeProject());
    const cwd = makeProject({
      ...MANIFEST,
      '.npmrc': `registry=${registry.url}\n//${host}/:cafile=${CA}\n${settings}`,
    });
    return (await releaseNotes({ cwd, name: 'lamp', from: '1.0.0', to: '2.0.0' })).gaps.map(({ failure }) => failure);
  };
  expect(await failuresWith('')).toEqual(['unreachable']);
  for (const settings of ['strict-ssl=false', `cafile=${CA}`, `//${new URL(api).host}/:cafile=${CA}`])
    expect(await failuresWith(settings)).toEqual([]);
});

const under = (manager, files) => ({ 'package.json': { packageManager: manager }, ...files });

test.each([
  [{}, 7],
  [{ '.npmrc': 'fetch-timeout=120000' }, 120_000],
  // That is npm's default, and it counts once it is written down.
  [{ '.npmrc': 'fetch-timeout=300000' }, 300_000],
  [{ '.npmrc': 'fetch-timeout=0' }, 2 ** 31 - 1],
  [under('pnpm@12.0.0', { 'pnpm-workspace.yaml': 'fetchTimeout: 90000' }), 90_000],
  [under('yarn@1.22.22', { '.yarnrc': 'network-timeout 600000' }), 600_000],
  [under('yarn@4.9.0', { '.yarnrc.yml': 'httpTimeout: 100000' }), 100_000],
])('with %j, a request waits %i ms for a byte', async (files, timeout) => {
  const context = await openContext({ cwd: makeProject({ ...MANIFEST, ...files }) });
  const { config } = await context.registryOf(context.roots[0]);
  const route = new Routes(config, 7).to(new URL(registry.url));
  expect(route.timeout).toBe(timeout);
  expect(route.deadlineMs).toBeGreaterThanOrEqual(timeout);
});
