import { expect, test } from 'vitest';
import { apm } from '../support/apm-in-process.ts';
import { makeProject } from '../support/project.ts';

test('a preference is stored, shown, and held to its bounds', async () => {
  const env = { APM_CONFIG_DIR: makeProject() };
  const config = (...args) => apm(makeProject(), ['config', ...args], env);
  expect((await config('concurrency')).stdout).toBe('8\n');
  await config('concurrency', '16');
  expect(await config('concurrency', '0')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('from 1 to 64'),
  });
  expect(await config('colour', 'red')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no preference named "colour"'),
  });
  expect((await config('--json')).json.preferences).toMatchObject({ concurrency: 16, lookupBudget: 4096 });
});

test('a preferences file is read as people save it, and a broken one is named', async () => {
  const run = (text) =>
    apm(makeProject(), ['config', 'rounds'], { APM_CONFIG_DIR: makeProject({ 'config.json': text }) });
  expect((await run('\uFEFF{\r\n\t"rounds": 6\r\n}')).stdout).toBe('6\n');
  expect(await run('{"rounds": ')).toMatchObject({ status: 2, stderr: expect.stringContaining('config.json') });
});
