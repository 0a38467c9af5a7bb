import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withProjectCopy } from '../../src/project/copy/project-copy.ts';
import { readInstallRoot } from '../../src/project/install-root.ts';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.test', ...args], { cwd, encoding: 'utf8' });

async function inCopy(directory, work, options = {}) {
  return withProjectCopy(directory, await readInstallRoot(directory, '.'), options, async (copy) => work(copy));
}

test("the copy has the user's files and other roots' installs, and no install or cache of its own root", async () => {
  const kept = {
    '.env': 'A=1',
    '.gitignore': '.env\ndist\n',
    'dist/a.js': '',
    'docs/node_modules/x/index.js': '',
    'package.json': '{ "workspaces": ["web"] }',
    'web/package.json': '{}',
  };
  const left = ['node_modules/x/a.js', 'web/node_modules/y/a.js', '.turbo/a', 'a.tsbuildinfo', 'target/CACHEDIR.TAG'];
  const directory = makeProject({ ...kept, ...Object.fromEntries(left.map((path) => [path, ''])) });
  expect(await inCopy(directory, (copy) => contentsOf(copy.directory))).toEqual(kept);
});

test('no link, local dependency, setting or variable leads out of the copy', async () => {
  const outer = makeProject({ 'lib/package.json': {}, 'far/package.json': {}, 'shared/a': 'old', 'app/src/a': 'old' });
  const directory = join(outer, 'app');
  const dependencies = { lib: 'file:../lib', far: `link:${outer}/far`, own: `file:${directory}/src` };
  writeFiles(directory, { 'package.json': { dependencies }, '.npmrc': `cache=${directory}/store\n` });
  const links = { absolute: `${directory}/src`, outside: '../shared', round: '../app/src', up: '..' };
  for (const [name, end] of Object.entries(links)) symlinkSync(end, join(directory, name));
  symlinkSync(`${outer}/missing`, join(directory, 'dangling'));

  await inCopy(directory, (copy) => {
    const specifiers = Object.values(JSON.parse(read(copy.directory, 'package.json')).dependencies);
    const cache = read(copy.directory, '.npmrc').trim().replace('cache=', '');
    const { HERE, GIT_DIR } = copy.environment({ HERE: directory, GIT_DIR: '/a' });
    expect([cache, HERE, GIT_DIR]).toEqual([join(copy.directory, 'store'), copy.directory, undefined]);
    expect(read(copy.directory, 'outside/a')).toBe('old');
    for (const place of [...Object.keys(links), ...specifiers.map((text) => text.replace(/^\w+:/, ''))]) {
      const end = realpathSync(place.startsWith('/') ? place : join(copy.directory, place));
      expect(end.startsWith(copy.top), place).toBe(true);
    }
    writeFileSync(join(copy.directory, 'dangling'), '');
    expect(copy.withoutPaths(`at file://${copy.directory}/src/a:1 in ${copy.directory}`)).toBe('at src/a:1 in .');
  });
  expect(existsSync(join(outer, 'missing'))).toBe(false);
});

test('git answers in the copy as in the project, and its writes stay there', async () => {
  const outer = makeProject({ 'tsconfig.base.json': '{}', 'app/package.json': '{}', 'app/a.js': '' });
  for (const args of ['init -q', 'add .', 'commit -qm first']) git(outer, ...args.split(' '));
  writeFiles(outer, { 'app/a.js': 'edited' });
  const state = (cwd) => git(cwd, '--no-optional-locks', 'status', '--short') + git(cwd, 'log', '--format=%H');
  const [before, files] = [state(join(outer, 'app')), contentsOf(outer)];

  await inCopy(join(outer, 'app'), (copy) => {
    expect(state(copy.directory)).toBe(before);
    git(copy.directory, 'commit', '-qam', 'second');
  });
  expect(contentsOf(outer)).toEqual(files);
});

test('the copy is gone after a failure and after a cancel', async () => {
  const directory = makeProject({ 'package.json': {} });
  await expect(inCopy(directory, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  await expect(inCopy(directory, () => {}, { signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow('stop');
  expect(readdirSync(tmpdir()).filter((name) => name.startsWith('apm-'))).toEqual([]);
});
