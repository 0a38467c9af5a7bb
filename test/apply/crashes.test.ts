import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { interruptionNotice } from '../../src/apply/journal/notice.ts';
import { apply, undo } from '../../src/index.ts';
import { apm } from '../support/apm.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { managerThatRuns, plannedShop } from './shop.ts';

let shop;
beforeAll(async () => {
  shop = await plannedShop();
  Object.assign(process.env, managerThatRuns('exit 0'));
});

const PRELOAD = `--require ${JSON.stringify(fileURLToPath(new URL('fault.cjs', import.meta.url)))}`;

/** Runs the command with a fault at its first write, then at its second, until it gets through. Gives the states met. */
async function statesAtEveryStep(fault, args, { prepare, env = {}, first = 1 } = {}) {
  const states = [];
  for (let step = first; ; step++) {
    const project = shop.checkout();
    await prepare?.(project);
    const result = await apm(project, args, { ...env, NODE_OPTIONS: PRELOAD, FAULT: fault, FAULT_AT: step });
    const isFaulted = fault === 'ENOSPC' ? /disk is full/.test(result.stdout + result.stderr) : result.status === null;
    if (!isFaulted) return states;

    const files = contentsOf(project);
    const whole = ['before', 'after'].find((side) => isDeepStrictEqual(files, shop[side]));
    const notice = await interruptionNotice(project);
    expect(whole ?? notice, `step ${step}`).toMatch(/^before$|^after$|was interrupted[^]*apm undo/);
    if (notice || whole === 'after') await undo({ cwd: project, install: false });
    expect(contentsOf(project), `step ${step}`).toEqual(shop.before);
    expect(await interruptionNotice(project)).toBeNull();
    states.push(notice ? 'journal' : whole);
  }
}

const applying = () => ['apply', shop.file, '--yes'];
const applied = (project) => apply(shop.plan, { cwd: project });
const inTurn = (states) => states.filter((state, index) => state !== states[index - 1]);

test('a kill at any step of an apply loses nothing', async () => {
  expect(inTurn(await statesAtEveryStep('KILL', applying()))).toEqual(['before', 'journal', 'after']);
});

test('a kill at any step of a rollback loses nothing', async () => {
  // The steps before it are those of an apply.
  const states = await statesAtEveryStep('KILL', applying(), { env: managerThatRuns('exit 1'), first: 9 });
  expect(inTurn(states)).toEqual(['journal', 'before']);
});

test('a kill at any step of an undo loses nothing', async () => {
  expect(inTurn(await statesAtEveryStep('KILL', ['undo'], { prepare: applied }))).toEqual([
    'after',
    'journal',
    'before',
  ]);
});

test('a disk that fills up at any step loses nothing', async () => {
  const states = await statesAtEveryStep('ENOSPC', applying(), { env: managerThatRuns('exit 1') });
  expect(inTurn(states)).toEqual(['before', 'journal']);
});

test('after a kill during the install, every command says so, and the same apply finishes it', async () => {
  const project = shop.checkout();
  expect(await apm(project, applying(), managerThatRuns('kill -9 $PPID'))).toMatchObject({ status: null });
  const next = await apm(makeProject(), ['usage', '--json', '--cwd', join(project, 'web')]);
  expect(next.stderr).toMatch(/An apply was interrupted.*New content: package.json, web\/package.json, package-lock/);
  expect(next.json.schemaVersion).toBe(1);
  expect(await interruptionNotice(shop.checkout())).toBeNull();

  expect(await applied(project)).toMatchObject({ status: 'applied', install: { status: 'done' } });
  expect(await interruptionNotice(project)).toBeNull();
  await undo({ cwd: project });
  expect(contentsOf(project)).toEqual(shop.before);
});

test('a journal that the user has moved on from blocks an apply until it is discarded', async () => {
  const project = shop.checkout();
  await apm(project, applying(), managerThatRuns('kill -9 $PPID'));
  const edit = { 'package.json': `${shop.after['package.json']}\n` };
  writeFiles(project, edit);
  await expect(applied(project)).rejects.toMatchObject({
    message: expect.stringContaining('Edited since: package.json'),
  });
  expect(await undo({ cwd: project, discard: true })).toMatchObject({ status: 'discarded' });
  expect(contentsOf(project)).toEqual({ ...shop.after, ...edit });
  expect(await interruptionNotice(project)).toBeNull();
});

test('undo needs no force where the killed install had only tidied a manifest', async () => {
  const project = shop.checkout();
  await apm(project, applying(), managerThatRuns('kill -9 $PPID'));
  const tidied = (more) => ({ 'package.json': JSON.stringify({ ...more, ...JSON.parse(shop.after['package.json']) }) });
  writeFiles(project, tidied({ license: 'MIT' }));
  await expect(undo({ cwd: project })).rejects.toMatchObject({ code: 'edited-since' });
  writeFiles(project, tidied({ private: false, scripts: {} }));
  expect(await undo({ cwd: project })).toMatchObject({ status: 'undone', warnings: [{ code: 'displaced-text' }] });
  expect(contentsOf(project)).toEqual(shop.before);
});

test.each(['INT', 'TERM'])('SIG%s during the install restores the old bytes', async (signal) => {
  const project = shop.checkout();
  const result = await apm(project, applying(), managerThatRuns(`kill -${signal} $PPID; sleep 100`));
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('The old files are restored.') });
  expect(contentsOf(project)).toEqual(shop.before);
  expect(await interruptionNotice(project)).toBeNull();
});

test('no apply or undo starts while an apply runs', async () => {
  const [project, flags] = [shop.checkout(), makeProject()];
  const waiting = managerThatRuns(`touch '${flags}/started'; until [ -e '${flags}/go' ]; do sleep 0.05; done`);
  const first = apm(project, applying(), waiting);
  await expect.poll(() => existsSync(join(flags, 'started')), { timeout: 120_000 }).toBe(true);
  expect(await apm(project, applying())).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('already changing'),
  });
  await expect(undo({ cwd: project })).rejects.toMatchObject({ code: 'project-busy' });
  writeFiles(flags, { go: '' });
  expect(await first).toMatchObject({ status: 0 });
  expect(contentsOf(project)).toEqual(shop.after);
});
