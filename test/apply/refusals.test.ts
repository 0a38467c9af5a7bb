import { createHash } from 'node:crypto';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { apply } from '../../src/index.ts';
import { fingerprintOf } from '../../src/plan-file/fingerprint.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { managerThatRuns, plannedShop, saved } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await plannedShop();
  Object.assign(process.env, managerThatRuns('exit 0'));
});

const digest = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
const fileOf = (plan, path) => plan.files.find((file) => file.path === path);

function rewrite(plan, path, change) {
  const file = fileOf(plan, path);
  file.content = change(file.content);
  file.after = digest(file.content);
}

function rewriteLock(plan, change) {
  rewrite(plan, 'package-lock.json', (text) => {
    const lock = JSON.parse(text);
    change(lock.packages);
    return JSON.stringify(lock, null, 2);
  });
}

function addFile(plan, path, role = 'manifest') {
  plan.files.push({ path, role, before: null, after: digest('{}'), content: '{}', diff: null });
  plan.steps.unshift({ id: `write:${path}`, kind: 'write', path, description: '', prerequisites: [] });
}

function setSpecifier(plan, after) {
  plan.targets[0].edits.find(({ file }) => file === 'package.json').after = after;
  rewrite(plan, 'package.json', (text) => text.replace('"2.0.0"', JSON.stringify(after)));
}

async function refusal(plan, project) {
  const untouched = contentsOf(project);
  const error = await apply(plan, { cwd: project }).catch((thrown) => thrown);
  expect(contentsOf(project)).toEqual(untouched);
  return error;
}

test.each([
  ['a path outside the project', (plan) => addFile(plan, '../package.json'), /not a plain path inside/],
  ['an absolute path', (plan) => addFile(plan, join(makeProject(), 'package.json')), /not a plain path inside/],
  ['a path that climbs and returns', (plan) => addFile(plan, 'web/../package.json'), /not a plain path inside/],
  ['a source file', (plan) => addFile(plan, 'web/main.js'), /web\/main.js is not a manifest file/],
  ['a manifest of no workspace', (plan) => addFile(plan, 'node_modules/a/package.json'), /is not a manifest file/],
  ['an npmrc as a catalog', (plan) => addFile(plan, '.npmrc', 'catalog'), /.npmrc is not a catalog file/],
  ['a manifest as a lock', (plan) => (fileOf(plan, 'package.json').role = 'lock'), /is not a lock file/],
  ['one file twice', (plan) => addFile(plan, 'package.json'), /each of its files once/],
  ['content without its digest', (plan) => (plan.files[0].content += ' '), /does not match its digest/],
  [
    'an added script',
    (plan) => rewrite(plan, 'package.json', (text) => text.replace('{', '{"scripts":{"prepare":"true"},')),
    /changes package.json beyond its listed targets/,
  ],
  [
    'an edit of another key',
    (plan) => plan.targets[0].edits.push({ file: 'package.json', keys: ['name'], before: 'shop', after: '2.0.0' }),
    /its edit of name in package.json/,
  ],
  ['an alias of another package', (plan) => setSpecifier(plan, 'npm:thief@2.0.0'), /not a move of lamp to 2.0.0/],
  ['a tarball as the specifier', (plan) => setSpecifier(plan, `${shop.registry.url}t.tgz`), /not a move of lamp/],
  ['a range without the target', (plan) => setSpecifier(plan, '^3.0.0'), /not a move of lamp/],
  [
    'a lock entry from another host',
    (plan) => rewriteLock(plan, (all) => (all['node_modules/rope'].resolved = 'https://registry.example/rope.tgz')),
    /rope@1.0.0 would be new in the lock, and comes from https:\/\/registry.example/,
  ],
  [
    "a lock entry with another package's tarball",
    (plan) =>
      rewriteLock(plan, (all) => (all['node_modules/lamp'].resolved = `${shop.registry.url}thief/-/thief-2.0.0.tgz`)),
    /takes lamp@2.0.0 from another package's tarball/,
  ],
  [
    'a foreign lock entry that claims to be bundled',
    (plan) =>
      rewriteLock(plan, (all) =>
        Object.assign(all['node_modules/lamp'], {
          inBundle: true,
          resolved: 'https://registry.example/lamp/-/lamp-2.0.0.tgz',
        }),
      ),
    /comes from https:\/\/registry.example/,
  ],
  [
    'an alias as the address of a lock entry',
    (plan) => rewriteLock(plan, (all) => (all['node_modules/lamp'].resolved = 'npm:not-lamp@2.0.0')),
    /takes lamp@2.0.0 from another package's tarball/,
  ],
  [
    'a changed integrity',
    (plan) => rewriteLock(plan, (all) => (all['node_modules/rope'].integrity = all['node_modules/lamp'].integrity)),
    /changes the integrity of rope@1.0.0/,
  ],
  [
    'another package under a declared name',
    (plan) => rewriteLock(plan, (all) => (all['node_modules/rope'] = { name: 'thief', version: '1.0.0' })),
    /installs thief as rope/,
  ],
  [
    'a package that it does not list',
    (plan) => rewriteLock(plan, (all) => (all['node_modules/thief'] = { version: '2.0.0' })),
    /changes thief in a way that it does not list/,
  ],
])('refuses a plan with %s', async (_, alter, cause) => {
  const plan = structuredClone(shop.plan);
  alter(plan);
  plan.fingerprint = fingerprintOf(plan);
  expect(await refusal(plan, shop.checkout())).toMatchObject({ message: expect.stringMatching(cause), exitStatus: 2 });
});

test.each(['package-lock.json', 'web/package.json'])('never writes through a link at %s', async (path) => {
  const [project, outside] = [shop.checkout(), makeProject()];
  renameSync(join(project, path), join(outside, 'real'));
  symlinkSync(join(outside, 'real'), join(project, path));
  expect(await refusal(shop.plan, project)).toMatchObject({ code: 'symbolic-link' });
  expect(contentsOf(outside)).toEqual({ real: shop.before[path] });
});

test.each([
  ['package.json has changed', () => ({ 'package.json': shop.before['package.json'].replace('{', '{"author":"",') })],
  ['package-lock.json has changed', () => ({ 'package-lock.json': `${shop.before['package-lock.json']}\n` })],
  ['.npmrc has changed', () => ({ '.npmrc': `${shop.before['.npmrc']}legacy-peer-deps=true\n` })],
  ['web/package.json has changed', () => ({ 'web/package.json': shop.after['web/package.json'] })],
])('is stale where %s', async (cause, change) => {
  expect(await refusal(shop.plan, shop.checkout(change()))).toMatchObject({
    code: 'stale-plan',
    message: `The plan is stale: ${cause}.`,
    hint: expect.stringMatching(/: apm plan lamp@2.0.0 --no-keep-operator$/),
    exitStatus: 1,
  });
});

test('is stale where a workspace is gone', async () => {
  const project = shop.checkout();
  rmSync(join(project, 'web'), { recursive: true });
  expect((await refusal(shop.plan, project)).message).toBe('The plan is stale: web/package.json is gone.');
});

test('is stale under another major of the manager, and suggests no flag from the file', async () => {
  const plan = { ...shop.plan, request: { selections: ['--json', 'a b'], keepOperator: true, trustProject: true } };
  const result = await apm(shop.checkout(), ['apply', saved(plan), '--yes'], managerThatRuns('exit 0', '10.9.0'));
  expect(result.stderr).toMatch(
    /made with npm 11, and this machine has npm 10.\n.*: apm plan 'a b' --keep-operator\n$/,
  );
  expect(result.status).toBe(1);
});

test('refuses a blocked plan', async () => {
  const plan = { ...shop.plan, status: 'blocked', files: [] };
  expect(await refusal(plan, shop.checkout())).toMatchObject({ code: 'blocked-plan', exitStatus: 1 });
});

test('is not stale after an edit of the source, a new token or a new release, and asks the registry nothing', async () => {
  const edits = { 'web/main.js': '', '.npmrc': `${shop.before['.npmrc']}//registry.example/:_authToken=abcd\n` };
  const project = writeFiles(shop.checkout(), edits);
  shop.registry.publish({ lamp: { '2.0.1': {} } });
  shop.registry.requests.length = 0;
  expect(await apply(shop.plan, { cwd: project, refresh: true })).toMatchObject({ status: 'applied' });
  expect(contentsOf(project)).toEqual({ ...shop.after, ...edits });
  expect(shop.registry.requests).toEqual([]);
});
