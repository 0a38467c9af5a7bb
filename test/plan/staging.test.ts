import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { BIN } from '../support/apm.ts';
import { installPlan, loadedVersion, lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { MANAGERS } from '../support/managers.ts';
import { contentsOf, makeProject, npmProject, read, writeFiles } from '../support/project.ts';
import { serve, startRegistry, tarballOf } from '../support/registry.ts';

const stranger = await serve((_request, response) =>
  response.end(tarballOf({ 'package/package.json': '{"name":"extra","version":"1.0.0"}' })),
);
const registry = await startRegistry({
  lamp: {
    '1.0.0': {},
    '2.0.0': { scripts: { install: 'touch "$MARKER"' } },
    '3.0.0': { dependencies: { extra: `${stranger.url}extra.tgz` } },
    '4.0.0': { dependencies: { missing: '^1.0.0' } },
    '5.0.0': { dependencies: { wick: '^1.0.0' } },
  },
  wick: { '1.0.0': {}, '1.1.0': { ageDays: 1 } },
});

let files;
beforeAll(async () => {
  files = contentsOf(
    await npmProject(registry, { 'package.json': { name: 'shop', dependencies: { lamp: '^1.0.0' } } }),
  );
});
const planned = async (cwd, env, ...args) => (await apm(cwd, ['plan', ...args, '--json'], env)).json;

/** A PATH whose npm says that it is 11, and otherwise runs this shell script. */
function withFakeNpm(script, folder = makeProject()) {
  writeFiles(folder, { npm: `#!/bin/sh\n[ "$1" = --version ] && echo 11.0.0 && exit\n${script}\n` });
  chmodSync(join(folder, 'npm'), 0o755);
  return { PATH: folder + delimiter + process.env.PATH };
}

test("no script, setting or program of the project's runs or writes", async () => {
  const outside = makeProject();
  const cwd = makeProject({
    ...files,
    '.npmrc': `${files['.npmrc']}ignore-scripts=false\ncache=${outside}/cache\nlogs-dir=${outside}/logs\nprefix=${outside}\nglobal=true\n`,
    'package.json': {
      ...JSON.parse(files['package.json']),
      scripts: { preinstall: 'touch "$MARKER"', prepare: 'touch "$MARKER"' },
    },
  });
  const env = { ...withFakeNpm('touch "$MARKER"', join(cwd, 'node_modules/.bin')), MARKER: join(outside, 'ran') };
  const before = contentsOf(cwd);
  expect(await planned(cwd, env, 'lamp@2.0.0')).toMatchObject({ status: 'ready' });
  expect([readdirSync(outside), contentsOf(cwd)]).toEqual([[], before]);
});

test('the age limit also holds for what the resolver chooses', async () => {
  const { changes } = await planned(makeProject(files), {}, 'lamp@5.0.0', '--min-age', '7');
  expect(changes).toContainEqual({ name: 'wick', from: [], to: ['1.0.0'] });
});

test('what a manager with no age limit brings in too young is named', async () => {
  const cwd = makeProject(
    await lockedFiles('yarn1', { ...registryFiles('yarn1', registry), 'package.json': files['package.json'] }),
  );
  const { warnings } = await planned(cwd, using('yarn1'), 'lamp@5.0.0', '--min-age', '7');
  expect(warnings).toEqual([{ code: 'too-young', message: expect.stringContaining('wick@1.1.0') }]);
});

test('a pnpm workspace with no root manifest is planned from a member', async () => {
  const workspace = { 'pnpm-workspace.yaml': 'packages: [app]\n', 'app/package.json': files['package.json'] };
  const locked = await lockedFiles('pnpm12', { ...registryFiles('pnpm12', registry), ...workspace });
  const result = await planned(join(makeProject(locked), 'app'), using('pnpm12'), 'lamp@5.0.0');
  expect(loadedVersion(await installPlan('pnpm12', locked, result), 'app', 'lamp')).toBe('5.0.0');
});

test('a new artifact from outside the registry blocks', async () => {
  expect(await planned(makeProject(files), {}, 'lamp@3.0.0')).toMatchObject({
    files: [],
    blockers: [{ code: 'unknown-source', message: expect.stringContaining('extra@1.0.0') }],
  });
});

test("a resolver's failure is a blocker, in its own words and without credentials", async () => {
  expect((await planned(makeProject(files), {}, 'lamp@4.0.0')).blockers).toMatchObject([
    { code: 'resolver-failed', message: expect.stringMatching(/404.*missing/) },
  ]);
  const cwd = makeProject({ ...files, '.npmrc': `${files['.npmrc']}//registry.example/:_authToken=very-secret\n` });
  const { blockers } = await planned(cwd, withFakeNpm('cat .npmrc; exit 1'), 'lamp@2.0.0');
  expect(blockers).toMatchObject([{ code: 'resolver-failed', message: expect.stringContaining('_authToken=***') }]);
});

test('a resolver that exits 0 with a wrong lock is caught', async () => {
  const { blockers } = await planned(makeProject(files), withFakeNpm('exit 0'), 'lamp@2.0.0');
  expect(blockers).toMatchObject([
    { code: 'resolver-failed', message: expect.stringContaining('locked lamp at 1.0.0') },
  ]);
});

test.each(['SIGINT', 'SIGTERM'])('%s during a hanging resolver leaves no folder and no process', async (signal) => {
  const [temporary, notes] = [makeProject(), makeProject()];
  const env = {
    ...process.env,
    TMPDIR: temporary,
    ...withFakeNpm(`sleep 600 &\necho $! > ${notes}/draft\nmv ${notes}/draft ${notes}/pid\nwait`),
  };
  const child = spawn(process.execPath, [BIN, 'plan', 'lamp@2.0.0'], { cwd: makeProject(files), env });
  await vi.waitUntil(() => existsSync(join(notes, 'pid')), { timeout: 60_000 });
  child.kill(signal);
  await once(child, 'exit');
  expect(readdirSync(temporary)).toEqual([]);
  await vi.waitFor(() => expect(() => process.kill(Number(read(notes, 'pid')), 0)).toThrow('ESRCH'), {
    timeout: 60_000,
  });
});

test("a manager that PATH lacks comes from the user's registry, and never from the project's", async () => {
  const realNpm = `process.argv[1] = ${JSON.stringify(MANAGERS.npm11.program)}; require(process.argv[1]);`;
  const published = { npm: { '9.1.0': { files: { 'bin/npm-cli.js': realNpm } } } };
  const users = await startRegistry();
  const env = { HOME: makeProject({ '.npmrc': `registry=${users.url}` }), APM_CACHE_DIR: makeProject() };
  const cwd = makeProject({
    ...files,
    'package.json': { ...JSON.parse(files['package.json']), packageManager: 'npm@9.1.0' },
  });
  registry.publish(published);

  expect((await planned(cwd, env, 'lamp@2.0.0')).blockers).toMatchObject([
    { code: 'manager-missing', message: expect.stringContaining('Install npm 9.1.0') },
  ]);
  users.publish(published);
  expect(await planned(cwd, env, 'lamp@2.0.0')).toMatchObject({
    status: 'ready',
    executor: { manager: 'npm', major: 9 },
  });
  expect(registry.requests.filter(({ path }) => path.startsWith('/npm'))).toEqual([]);
});

test.each([
  [
    'unsupported-lock',
    { 'package-lock.json': { lockfileVersion: 1, dependencies: { lamp: { version: '1.0.0' } } } },
    '--lockfile-version 3',
  ],
  ['unsupported-lock', { 'package.json': { dependencies: { lamp: '^2.0.0' } } }, 'out of step'],
  ['conflicting-locks', { 'yarn.lock': '' }, 'package-lock.json and yarn.lock'],
])('%s blocks before any resolver runs', async (code, change, cause) => {
  const { status, json } = await apm(makeProject({ ...files, ...change }), ['plan', 'lamp@2.0.0', '--json']);
  expect([status, json.blockers]).toMatchObject([1, [{ code, message: expect.stringContaining(cause) }]]);
});
