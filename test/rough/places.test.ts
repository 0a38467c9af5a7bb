import { chmodSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { BIN, apmUnprivileged } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';
import { shop } from './shop.ts';

const { files, planFile } = await shop();
const PLAN = ['plan', 'lamp@2.0.0'];

function oddFolder() {
  const folder = join(makeProject(), "Zoë's cafe\u0301 (1) [a] #%20 & $b");
  mkdirSync(folder);
  return folder;
}

function readOnly(folder) {
  chmodSync(folder, 0o555);
  onTestFinished(() => chmodSync(folder, 0o755));
  return folder;
}

test('spaces, accents and the signs of shells, globs and URLs in every path change nothing', async () => {
  const cwd = writeFiles(oddFolder(), files);
  const env = Object.fromEntries(['TMPDIR', 'APM_CACHE_DIR', 'APM_CONFIG_DIR'].map((name) => [name, oddFolder()]));
  const { json } = await apm(cwd, [...PLAN, '--with-check', '--out', 'my plan.json', '--json'], env);
  expect(json.review.findings).toMatchObject([{ level: 'breaking', sites: [{ file: 'café menu.js' }] }]);
  expect((await apm(cwd, ['apply', 'my plan.json', '--yes', '--json'], env)).json.install.status).toBe('done');
  expect((await apm(cwd, ['inspect', '--json'], env)).json.totals.bytes.quality).toBe('exact');
  await apm(cwd, ['undo'], env);
  expect(contentsOf(cwd)).toMatchObject(files);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

test('a read-only project is planned, and an apply changes nothing in it', async () => {
  const cwd = readOnly(makeProject(files));
  expect((await apmUnprivileged(cwd, [...PLAN, '--json'])).json.status).toBe('ready');
  expect(await apmUnprivileged(cwd, ['apply', planFile, '--yes'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Not applied: Can't write .*package\.json/),
  });
  expect(contentsOf(cwd)).toEqual(files);
});

test.each([
  ['APM_CACHE_DIR', /^apm: Can't write to apm's cache.*\n.*APM_CACHE_DIR.*\n$/],
  ['TMPDIR', /^apm: Can't use .*: permission is denied\.\n.*\n$/],
])('a read-only %s gets one message', async (name, message) => {
  expect(await apmUnprivileged(makeProject(files), PLAN, { [name]: readOnly(makeProject()) })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

test('a temporary folder that is not there yet is made', async () => {
  const env = { TMPDIR: join(makeProject(), 'later'), HOME: makeProject({ '.npmrc': files['.npmrc'] }) };
  expect((await apm(makeProject(files), [...PLAN, '--json'], env)).json.blockers).toEqual([]);
});

const inShell = (cwd, script, ...args) =>
  execute('bash', ['-o', 'pipefail', '-c', script, 'bash', process.execPath, BIN, ...args], { cwd });

test('an apply whose reader has gone is finished all the same', async () => {
  const cwd = makeProject(files);
  expect(await inShell(cwd, '"$@" 2>&1 | true', 'apply', planFile, '--yes')).toMatchObject({ status: 0, stderr: '' });
  expect(JSON.parse(read(cwd, 'node_modules/lamp/package.json')).version).toBe('2.0.0');
});

test.each([
  ['"$@" > /dev/full', /^apm: Can't write: the disk is full\.\n.*\n$/],
  ['mkdir gone; cd gone; rmdir ../gone; "$@"', /^apm: The current folder no longer exists\.\n.*\n$/],
])('%s gets one message', async (script, message) => {
  const { status, stderr } = await inShell(makeProject(files), script, 'list');
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('a fault that reaches no caller gets one document, and no stack', async () => {
  const fault =
    "process.on('newListener', (name) => name === 'uncaughtException' && Promise.reject(new Error('boom')));";
  const cwd = makeProject({ ...files, 'fault.cjs': fault });
  const { status, stdout, stderr } = await execute(process.execPath, ['-r', './fault.cjs', BIN, 'list', '--json'], {
    cwd,
  });
  expect([status, JSON.parse(stdout).error.code, stderr]).toEqual([2, 'internal-error', '']);
});
