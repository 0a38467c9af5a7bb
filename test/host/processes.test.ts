import { chmodSync } from 'node:fs';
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
