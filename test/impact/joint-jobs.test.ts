import { expect, test } from 'vitest';
import { jointJob } from '../../src/impact/workers/joint-jobs.ts';

test('workspaces that are analysed as one keep the uses of each, in markup too', () => {
  const jobOf = (name) => ({
    workspaces: [name],
    files: [name],
    uses: [name],
    markup: [name],
    hosts: [name],
    compilerCommands: [{ file: 'package.json', line: 1, column: 1 }],
    tooling: [name],
  });
  const both = ['a', 'b'];
  expect(jointJob(both.map(jobOf))).toEqual({
    workspaces: both,
    compilerCommands: [{ file: 'package.json', line: 1, column: 1 }],
    files: both,
    uses: both,
    markup: both,
    hosts: both,
    tooling: both,
  });
});
