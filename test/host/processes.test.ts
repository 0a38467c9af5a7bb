import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram, run } from '../../src/host/processes.ts';
import { makeProject } from '../support/project.ts';

const shell = { file: 'sh', args: ['-c'] };

test('a program that hangs is ended when its time is up', async () => {
  const result = await run(shell, ['sleep 600 & wait'], { cwd: '.', timeoutMs: 50 });
  expect(result).toMatchObject({ status: null, timedOut: true });
});

test('a daemon that keeps the pipes open does not hold up the run', async () => {
  const { status, stdout } = await run(shell, ['sleep 600 & echo $!'], { cwd: '.' });
  expect([status, process.kill(Number(stdout))]).toEqual([0, true]);
});

test('a program is found in the first folder where it can be run', async () => {
  const folders = [makeProject(), makeProject({ tool: '' }), makeProject({ tool: '' }), makeProject({ tool: '' })];
  for (const folder of folders.slice(2)) chmodSync(join(folder, 'tool'), 0o755);
  expect(await findProgram('tool', folders)).toBe(join(folders[2], 'tool'));
  expect(await findProgram('sh', folders)).toBeNull();
});

function isRunning(pid) {
  try {
    // In a container, nothing may collect an orphan that has ended.
    return (
      process.kill(Number(pid), 0) && !(existsSync('/proc') && /\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    );
  } catch {
    return false;
  }
}

test('a stop ends a descendant that has a process group of its own', async () => {
  const script = `console.log(child_process.spawn('sleep', ['600'], { detached: true }).pid)`;
  const controller = new AbortController();
  let pid = '';
  const onOutput = (text) => ((pid = text.trim()), controller.abort());
  const running = run({ file: process.execPath, args: ['-e'] }, [script], {
    cwd: '.',
    signal: controller.signal,
    onOutput,
  });
  await expect(running).rejects.toThrow('aborted');
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test('what a program leaves in the background can be ended with it', async () => {
  const { status, stdout } = await run(shell, ['sleep 600 & echo $!'], { cwd: '.', endsLeftovers: true });
  expect([status, isRunning(String(process.pid))]).toEqual([0, true]);
  await expect.poll(() => isRunning(stdout.trim())).toBe(false);
});
