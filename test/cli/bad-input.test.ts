import { expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { lockOf } from '../support/npm-lock.ts';
import { makeProject } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const registry = await startRegistry({
  lamp: { '1.0.0': {}, '2.0.0': { deprecated: '\u001B]0;title\u0007\u001B[2Jgone\u009B31m' } },
});
const GOOD = {
  '.npmrc': `registry=${registry.url}\n`,
  'package.json': { dependencies: { lamp: '^1.0.0' } },
  'package-lock.json': lockOf({ 'node_modules/lamp': '1.0.0' }),
};

test.each([
  ['no manifest', {}, ['list'], 'no-manifest', /no package\.json in/],
  [
    'a broken manifest',
    { ...GOOD, 'package.json': '{\n  "name": "a",\n}' },
    ['list'],
    'malformed-file',
    /package\.json.*line 3/,
  ],
  ['an empty manifest', { ...GOOD, 'package.json': '' }, ['status'], 'malformed-file', /package\.json: it is empty/],
  [
    'a specifier that is no string',
    { ...GOOD, 'package.json': { dependencies: { lamp: 1 } } },
    ['list'],
    'malformed-file',
    /"lamp" in "dependencies"/,
  ],
  [
    'a manifest in UTF-16',
    { ...GOOD, 'package.json': Buffer.from('\uFEFF{}', 'utf16le') },
    ['list'],
    'unreadable-file',
    /package\.json: it is not UTF-8/,
  ],
  [
    'a manifest nested too deep',
    { ...GOOD, 'package.json': `{"a":${'['.repeat(9999)}` },
    ['list'],
    'malformed-file',
    /nests deeper than the limit/,
  ],
  [
    'a manifest that is too large',
    { ...GOOD, 'package.json': ' '.repeat(9 << 20) },
    ['list'],
    'unreadable-file',
    /exceed the limit of 8/,
  ],
  [
    'a broken member',
    { ...GOOD, 'package.json': { workspaces: ['a'] }, 'a/package.json': '[' },
    ['list'],
    'malformed-file',
    /a\/package\.json/,
  ],
  [
    'a lock that is cut short',
    { ...GOOD, 'package-lock.json': '{"lockfileVersion": 3' },
    ['plan'],
    'malformed-file',
    /package-lock\.json/,
  ],
  [
    'a lock in mid-merge',
    { ...GOOD, 'package-lock.json': '{\n<<<<<<< HEAD\n' },
    ['list'],
    'merge-conflict',
    /package-lock\.json.*markers at line 2/,
  ],
  [
    'an unknown name',
    GOOD,
    ['plan', 'lmap@2.0.0'],
    'unknown-package',
    /no dependency named lmap\.\nDid you mean lamp\?/,
  ],
  ['a selection that is none', GOOD, ['plan', 'lamp@'], 'invalid-selection', /"lamp@" is not a selection/],
  ['an unknown workspace', GOOD, ['list', '--workspace', 'web'], 'unknown-workspace', /no workspace "web"/],
  ['an unknown flag', GOOD, ['list', '--ofline'], 'wrong-call', /--ofline.*--offline/],
  ['too many look-ups at once', GOOD, ['list', '--concurrency', '65'], 'invalid-preference', /from 1 to 64/],
  ['a folder that is not there', GOOD, ['list', '--cwd', 'nowhere'], 'no-such-folder', /nowhere is not a folder/],
  [
    'a plan saved over data whose name has that word in it',
    { ...GOOD, 'planets.json': ['Mars'] },
    ['plan', '--out', 'planets.json'],
    'would-overwrite',
    /planets\.json exists and is not a plan/,
  ],
  [
    'a plan saved over a manifest',
    GOOD,
    ['plan', '--out', 'package.json'],
    'would-overwrite',
    /package\.json exists and is not a plan/,
  ],
])('%s gets one message and exits 2', async (_, files, args, code, message) => {
  const cwd = makeProject(files);
  const [text, json] = await Promise.all([apm(cwd, args), apm(cwd, [...args, '--json'])]);
  expect(text).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(text.stderr.trimEnd().split('\n').length).toBeLessThanOrEqual(2);
  expect([json.status, json.json.error.code]).toEqual([2, code]);
});

test.each([['list'], ['status'], ['plan'], ['plan', 'lamp@2.0.0']])(
  'an unreachable registry makes %s exit 3, with the cause and the next step',
  async (...args) => {
    const closed = await serve(() => undefined);
    closed.close();
    const { status, stdout, stderr } = await apm(makeProject(GOOD), [...args, '--registry', closed.url]);
    expect(status).toBe(3);
    expect(stdout + stderr).toMatch(/can't be reached \(ECONNREFUSED\)\.\sCheck the network/);
  },
);

test("a package's text can't steer the terminal", async () => {
  const { stdout } = await apm(makeProject(GOOD), ['list']);
  expect(stdout).toContain('2.0.0 is deprecated: gone');
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});
