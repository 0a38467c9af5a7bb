import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject } from '../support/project.ts';
import { tarballOf } from '../support/registry.ts';
import { shop } from './shop.ts';

const { registry, files, planFile } = await shop();
afterEach(() => void (registry.intercept = undefined));

const withSettings = (settings) => ({ ...files, '.npmrc': `${files['.npmrc']}${settings}\nfetch-retries=0\n` });
const coldRun = (cwd, args, env = {}) => apm(cwd, args, { APM_CACHE_DIR: makeProject(), HOME: makeProject(), ...env });

function drip(response) {
  const timer = setInterval(() => response.write(' '), 20);
  response.on('close', () => clearInterval(timer));
}

test.each([
  ['drips', drip, 'timed out', 'fetch-timeout=300'],
  ['drips an error page', (response) => drip(response.writeHead(500)), 'timed out', 'fetch-timeout=300'],
  [
    'announces too much',
    (response) => response.writeHead(200, { 'content-length': 2 ** 33 }).write('{'),
    'exceeds the limit of 256.0 MiB',
    '',
  ],
])('an answer that %s is an unknown, and its connection is closed', async (_, answer, cause, setting) => {
  let closed;
  registry.intercept = (_request, response) => (closed = [once(response, 'close'), answer(response)]);
  const { status, json } = await coldRun(makeProject(withSettings(setting)), ['list', '--json']);
  expect([status, json.candidates[0].cause.message]).toEqual([3, expect.stringContaining(cause)]);
  await closed?.[0];
});

test('a registry that falls silent after its first answer is not waited for once for each package', async () => {
  const names = Array.from({ length: 60 }, (_, index) => `lamp${index}`);
  const cwd = makeProject({
    '.npmrc': withSettings('fetch-timeout=300')['.npmrc'],
    'package.json': { dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) },
    'package-lock.json': lockOf(Object.fromEntries(names.map((name) => [`node_modules/${name}`, '1.0.0']))),
  });
  let asked = 0;
  registry.intercept = () => ++asked > 1;
  const { json } = await coldRun(cwd, ['list', '--json']);
  expect(json.candidates.filter(({ availability }) => availability === 'unknown')).toHaveLength(60);
  expect(asked).toBeLessThan(20);
});

test('a cafile that is not there has no effect, as in npm', async () => {
  expect(await coldRun(makeProject(withSettings('cafile=/no/such.pem')), ['list'])).toMatchObject({ status: 0 });
});

test.each([
  ['check', ['lamp'], 3, 'does not match its integrity'],
  ['plan', ['lamp@2.0.0'], 3, 'does not match its integrity'],
  ['inspect', ['--prepare'], 3, 'does not match its integrity'],
  ['apply', [planFile, '--yes'], 1, 'The old files are restored.'],
])(
  'with other bytes than were published, %s says so and leaves nothing behind',
  async (command, args, status, words) => {
    const other = tarballOf({ 'package/package.json': '{}' });
    registry.intercept = ({ url }, response) => url.endsWith('.tgz') && response.end(other);
    const [cwd, TMPDIR] = [makeProject(files), makeProject()];
    const env = { TMPDIR, npm_config_fetch_retries: '0', pnpm_config_fetch_retries: '0' };
    const run = await coldRun(cwd, [command, ...args], env);
    expect(run).toMatchObject({ status, stdout: expect.stringContaining(words) });
    expect(run.stdout).not.toMatch(/^Ready/);
    expect(contentsOf(cwd)).toMatchObject(files);
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
