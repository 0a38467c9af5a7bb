import { chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { documents } from '../../src/apply/apply.schema.ts';
import { apply, undo } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';
import { managerThatRuns, onTerminal, ownFiles, plannedShop, saved } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await plannedShop();
  process.env.REAL_PATH = process.env.PATH;
  Object.assign(process.env, managerThatRuns('exit 0'));
});

const realNpm = () => ({ PATH: process.env.REAL_PATH });
const withCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]));

test('shows what it would do, and refuses without a terminal or --yes', async () => {
  const plan = structuredClone(shop.plan);
  const finding = { package: 'lamp', workspaces: ['web'], proof: '', symbol: null, declaration: null, note: null };
  const sites = [{ file: 'web/main.js', line: 1, column: 2 }];
  plan.review.findings = [{ ...finding, id: 'f', level: 'breaking', impacted: true, summary: 'wick is gone', sites }];
  plan.files.forEach((file) => (file.diff &&= 'a harmless change'));
  const project = shop.checkout();
  const result = await apm(project, ['apply', saved(plan)]);
  expect(result).toMatchObject({ status: 2, stdout: '' });
  expect(result.stderr).toContain('Breaking\n  wick is gone\n    web/main.js:1:2\n');
  expect(result.stderr.match(/wick is gone/g)).toHaveLength(1);
  expect(result.stderr).toContain('+    "lamp": "2.0.0"');
  expect(result.stderr).toContain('lamp@2.0.0  (new in this plan)');
  expect(result.stderr).toContain('Pass --yes');
  expect(contentsOf(project)).toEqual(shop.before);
});

test.each(['\r', '\x03'])('takes %j on a terminal for no', async (answer) => {
  const project = shop.checkout();
  const result = await onTerminal(project, ['apply', shop.file], [answer]);
  expect(result).toMatchObject({ status: 1, screen: expect.stringContaining('Nothing was changed.') });
  expect(contentsOf(project)).toEqual(shop.before);
});

test('offers to run the install scripts, and runs them', async () => {
  const project = shop.checkout();
  expect(await onTerminal(project, ['apply', shop.file], ['y\r', 'y\r'], realNpm())).toMatchObject({ status: 0 });
  expect(ownFiles(project)).toEqual({ ...shop.after, lit: '' });
});

test('gives the rebuild command, and does nothing the second time', async () => {
  const project = shop.checkout();
  chmodSync(join(project, 'package.json'), 0o640);
  expect((await apm(project, ['apply', shop.file, '--yes'])).stdout).toContain('To run them: npm rebuild');
  const { ino, mode } = statSync(join(project, 'package.json'));
  const again = await apm(project, ['apply', shop.file, '--json'], managerThatRuns('exit 1'));
  expect([again.status, documents.apply.parse(again.json).status]).toEqual([0, 'already-applied']);
  expect([statSync(join(project, 'package.json')).ino, mode & 0o777]).toEqual([ino, 0o640]);

  const undone = await apm(join(project, 'web'), ['undo', '--no-install', '--json'], managerThatRuns('exit 1'));
  expect([undone.status, documents.undo.parse(undone.json).install.status]).toEqual([0, 'skipped']);
  expect(contentsOf(project)).toEqual(shop.before);
  await expect(undo({ cwd: project })).rejects.toMatchObject({ code: 'nothing-to-undo' });
});

test('keeps the line endings of a checkout that git converted, either way', async () => {
  const project = makeProject(withCrlf(shop.before));
  const crlfPlan = (await apm(project, ['plan', 'lamp@2.0.0', '--json'], realNpm())).json;
  expect(await apply(shop.plan, { cwd: project })).toMatchObject({ warnings: [{ code: 'line-endings' }] });
  expect(contentsOf(project)).toEqual(withCrlf(shop.after));
  expect(await apply(shop.plan, { cwd: project })).toMatchObject({ status: 'already-applied' });
  await undo({ cwd: project });
  expect(contentsOf(project)).toEqual(withCrlf(shop.before));

  const other = shop.checkout();
  await apply(crlfPlan, { cwd: other });
  expect(contentsOf(other)).toEqual(shop.after);
});

test('creates a lock where there was none, and undo removes it', async () => {
  const { 'package-lock.json': _, ...unlocked } = shop.before;
  const project = makeProject({ ...unlocked, 'node_modules/lamp/package.json': { name: 'lamp', version: '1.0.0' } });
  const plan = (await apm(project, ['plan', 'lamp@2.0.0', '--json'], realNpm())).json;
  await apply(plan, { cwd: project });
  expect(existsSync(join(project, 'package-lock.json'))).toBe(true);
  expect(await undo({ cwd: project })).toMatchObject({
    install: { status: 'skipped' },
    warnings: [{ code: 'no-lock' }],
  });
  expect(ownFiles(project)).toEqual(unlocked);
});

test('restores the old bytes and the old install where the install fails', async () => {
  const project = shop.checkout();
  writeFiles(project, { 'node_modules/lamp/package.json': { name: 'lamp', version: '0.0.1' } });
  shop.registry.intercept = ({ url }, response) => url.includes('lamp-2.0.0') && response.writeHead(404).end();
  const result = await apm(project, ['apply', shop.file, '--yes', '--json'], { ...realNpm(), HOME: makeProject() });
  shop.registry.intercept = undefined;
  expect(result.json).toMatchObject({
    status: 'rolled-back',
    failure: { code: 'install-failed' },
    install: { output: expect.stringContaining('404') },
    reinstall: { status: 'done' },
  });
  expect(result.status).toBe(1);
  expect(ownFiles(project)).toEqual(shop.before);
  expect(JSON.parse(read(project, 'node_modules/lamp/package.json')).version).toBe('1.0.0');
});

test('lets scripts call a manager that apm had to fetch', async () => {
  const cli = `
    const [, , command] = process.argv;
    if (command === '--version') console.log('11.0.0');
    else if (command === 'ci') require('node:child_process').execSync('npm rebuild');
    else require('node:fs').writeFileSync('rebuilt', '');`;
  shop.registry.publish({ npm: { '11.0.0': { files: { 'bin/npm-cli.js': cli } } } });
  const project = shop.checkout();
  await apm(
    project,
    ['apply', shop.file, '--yes', '--registry', shop.registry.url],
    managerThatRuns('exit 1', '6.0.0'),
  );
  expect(contentsOf(project)).toEqual({ ...shop.after, rebuilt: '' });
});

test('keeps a copy of what a failing manager wrote over a planned file', async () => {
  const project = shop.checkout();
  const env = managerThatRuns('echo torn > package-lock.json; exit 1');
  const { warnings } = (await apm(project, ['apply', shop.file, '-y', '--json'], env)).json;
  expect(contentsOf(project)).toEqual(shop.before);
  expect(read('/', /kept in (.+)\.$/.exec(warnings[0].message)[1])).toBe('torn\n');
});

test('undo leaves later edits alone, unless it may copy them aside', async () => {
  const project = shop.checkout();
  await apply(shop.plan, { cwd: project });
  const edit = { 'web/package.json': shop.after['web/package.json'].replace('{', '{"private":true,') };
  writeFiles(project, edit);
  await expect(undo({ cwd: project })).rejects.toMatchObject({
    message: expect.stringContaining('in web/package.json.'),
    exitStatus: 1,
  });
  expect(contentsOf(project)).toEqual({ ...shop.after, ...edit });

  const { warnings } = await undo({ cwd: project, force: true });
  expect(contentsOf(project)).toEqual(shop.before);
  expect(read('/', /kept in (.+)\.$/.exec(warnings[0].message)[1])).toBe(edit['web/package.json']);
});
