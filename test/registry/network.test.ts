import { readdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { apm as apmProcess } from '../support/apm.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject, read } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const LAMP = { lamp: { '1.0.0': {}, '2.0.0': {} } };
const PACKUMENT = JSON.stringify({ 'dist-tags': { latest: '2.0.0' }, versions: LAMP.lamp });

function project(npmrc, names = ['lamp']) {
  return makeProject({
    '.npmrc': npmrc,
    'package.json': { dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) },
    'package-lock.json': lockOf(Object.fromEntries(names.map((name) => [`node_modules/${name}`, '1.0.0']))),
  });
}
const answers = ({ json }) => json.candidates.map(({ name, latest, cause }) => `${name} ${latest ?? cause.code}`);
const listed = async (cwd, env = {}, ...flags) => answers(await apm(cwd, ['list', '--json', ...flags], env));
const hostAndPath = (url) => url.replace('http:', '');

describe('credentials', () => {
  test('from a variable go to their own registry, and appear nowhere', async () => {
    const open = await startRegistry(LAMP);
    const secret = await startRegistry({ '@acme/bill': LAMP.lamp }, { token: 'very-secret', subPath: 'npm/private/' });
    const npmrc = `\uFEFFregistry=${open.url}\r\n; the team's own\r\n@acme:registry=${secret.url}\r\n${hostAndPath(secret.url)}:_authToken=\${ACME_TOKEN}`;
    const cwd = project(npmrc, ['@acme/bill', 'lamp']);
    const cache = makeProject();

    const run = await apm(cwd, ['list', '--json'], { ACME_TOKEN: 'very-secret', APM_CACHE_DIR: cache });
    expect(answers(run)).toEqual(['@acme/bill 2.0.0', 'lamp 2.0.0']);
    expect(open.requests.map(({ path, headers }) => [path, headers.authorization])).toEqual([['/lamp', undefined]]);
    expect(run.stdout + run.stderr + JSON.stringify(contentsOf(cache))).not.toContain('very-secret');
    expect(await listed(cwd, { ACME_TOKEN: 'wrong' })).toEqual(['lamp 2.0.0', '@acme/bill unauthorized']);
  });

  test('do not follow a redirect to another port', async () => {
    const elsewhere = await startRegistry(LAMP);
    const first = await serve((request, response) =>
      response.writeHead(302, { location: elsewhere.url + request.url.slice(1) }).end(),
    );
    expect(await listed(project(`registry=${first.url}\n${hostAndPath(first.url)}:_authToken=very-secret\n`))).toEqual([
      'lamp 2.0.0',
    ]);
    expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("in a registry's address are sent, and never shown", async () => {
    const seen = [];
    const { url } = await serve(
      (request, response) => seen.push(request.headers.authorization) && response.writeHead(403).end(),
    );
    const run = await apm(project(`registry=${url.replace('//', '//me:very-secret@')}\n`), ['list']);
    expect(seen).toEqual([`Basic ${btoa('me:very-secret')}`]);
    expect(run.stdout + run.stderr).not.toContain('very-secret');
  });
});

test('the environment outranks the project, the project the user, and the user the global settings', async () => {
  const [environment, own, user, global] = await Promise.all(
    [2, 3, 4, 5].map((major) => startRegistry({ lamp: { [`${major}.0.0`]: {} } })),
  );
  const globalOnly = { npm_config_globalconfig: join(makeProject({ npmrc: `registry=${global.url}` }), 'npmrc') };
  const home = { ...globalOnly, HOME: makeProject({ '.npmrc': `registry=${user.url}` }) };
  expect(await listed(project(''), globalOnly)).toEqual(['lamp 5.0.0']);
  expect(await listed(project(''), home)).toEqual(['lamp 4.0.0']);
  expect(await listed(project(`registry=${own.url}`), home)).toEqual(['lamp 3.0.0']);
  expect(await listed(project(`registry=${own.url}`), { ...home, NPM_CONFIG_REGISTRY: environment.url })).toEqual([
    'lamp 2.0.0',
  ]);
});

test('a proxy carries the look-ups, unless noproxy names the host', async () => {
  const registry = await startRegistry(LAMP);
  let carried = 0;
  const proxy = await serve((_request, response) => ++carried && response.end(PACKUMENT));
  proxy.server.on('connect', (_request, socket) => {
    carried++;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => undefined)
      .pipe(connect(new URL(registry.url).port, '127.0.0.1'))
      .pipe(socket);
  });
  const npmrc = `registry=${registry.url}\nproxy=${proxy.url}\n`;
  expect([await listed(project(npmrc), {}, '--refresh'), carried]).toEqual([['lamp 2.0.0'], 1]);
  expect([await listed(project(`${npmrc}noproxy=127.0.0.1\n`), {}, '--refresh'), carried]).toEqual([['lamp 2.0.0'], 1]);
  // The HTTP client reads the variable as it loads.
  const run = await apmProcess(project(`registry=${registry.url}`), ['list', '--json', '--refresh'], {
    HTTP_PROXY: proxy.url,
  });
  expect([answers(run), carried]).toEqual([['lamp 2.0.0'], 2]);
});

describe('a registry in trouble', () => {
  const cutShort = (response) =>
    response.writeHead(200, { 'content-length': 999 }).write('{"versions":', () => response.destroy());
  const FAULTS = {
    'answers 429': [(response) => response.writeHead(429, { 'retry-after': '0' }).end(), 'registry-error'],
    'answers 500': [(response) => response.writeHead(500).end(), 'registry-error'],
    'resets the connection': [(response) => response.destroy(), 'unreachable'],
    'cuts a body short': [cutShort, 'unreachable'],
  };

  test.each(Object.entries(FAULTS))('that %s is tried again, then reported', async (_, [fault, code]) => {
    let faults = 2;
    const { url } = await serve((_request, response) => (faults-- > 0 ? fault(response) : response.end(PACKUMENT)));
    expect(await listed(project(`registry=${url}`))).toEqual(['lamp 2.0.0']);
    faults = Infinity;
    expect(await listed(project(`registry=${url}\nfetch-retries=0`), {}, '--refresh')).toEqual([`lamp ${code}`]);
  });

  test('is not asked again where Retry-After is longer than anyone would wait', async () => {
    let asked = 0;
    const { url } = await serve(
      (_request, response) => ++asked && response.writeHead(429, { 'retry-after': '3600' }).end(),
    );
    expect([await listed(project(`registry=${url}`)), asked]).toEqual([['lamp registry-error'], 1]);
  });

  test.each([
    ['HTML', (response) => response.end('<html>Sign in</html>'), 'bad-response'],
    [
      'damaged gzip',
      (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(PACKUMENT).subarray(0, 30)),
      'bad-response',
    ],
    ['nothing at all', () => undefined, 'unreachable', 'fetch-timeout=300'],
    ['half a body and then nothing', (response) => response.write('{"versions":'), 'unreachable', 'fetch-timeout=300'],
  ])('that answers %s gives an unknown', async (_, answer, code, setting = '') => {
    const { url } = await serve((_request, response) => answer(response));
    expect(await listed(project(`registry=${url}\n${setting}`))).toEqual([`lamp ${code}`]);
  });
});

test('look-ups are bounded, and each name is asked for once', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `lamp${index}`);
  const waiting = [];
  const batches = [];
  const { url } = await serve((_request, response) => {
    // A full window is held open for a moment, in which a fourth request would show.
    if (waiting.push(response) === 3)
      setTimeout(() => batches.push(waiting.splice(0).map((each) => each.end(PACKUMENT)).length), 50);
  });
  expect(await listed(project(`registry=${url}`, names), {}, '--concurrency', '3')).toHaveLength(12);
  expect(batches).toEqual([3, 3, 3, 3]);
});

test('the cache revalidates by ETag, and a damaged record is a miss', async () => {
  const statuses = [];
  const { url } = await serve((request, response) => {
    statuses.push(request.headers['if-none-match'] === '"a"' ? 304 : 200);
    response.writeHead(statuses.at(-1), { etag: '"a"' }).end(statuses.at(-1) === 200 ? PACKUMENT : undefined);
  });
  const [cwd, env] = [project(`registry=${url}`), { APM_CACHE_DIR: makeProject() }];
  const results = [await listed(cwd, env), await listed(cwd, env), await listed(cwd, env, '--refresh')];
  for (const file of readdirSync(env.APM_CACHE_DIR, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )) {
    writeFileSync(join(file.parentPath, file.name), read(file.parentPath, file.name).replace('2.0.0', '7.0.0'));
  }
  expect([...results, await listed(cwd, env)].flat()).toEqual(Array(4).fill('lamp 2.0.0'));
  expect(statuses).toEqual([200, 304, 200]);
});

test('a huge packument gives the same answer as a small one', async () => {
  const huge = gzipSync(JSON.stringify({ ...JSON.parse(PACKUMENT), readme: 'x'.repeat(7 << 20) }));
  const { url } = await serve((_request, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(huge),
  );
  expect(await listed(project(`registry=${url}`))).toEqual(['lamp 2.0.0']);
});
