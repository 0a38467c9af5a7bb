import { posix } from 'node:path';
import { groupBy, uniqueBy } from '../../host/collections.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { placeOf } from '../detection.ts';
import type { Job } from '../job.ts';

/**
 * TypeScript workspaces under one tsconfig are built as one program, so they are analysed together. JavaScript
 * workspaces stay apart, because they depend on the interpreter, which has a step limit for each job.
 */
export function jobGroupsOf(jobs: Job[], projectFiles: string[]): [Job, ...Job[]][] {
  const configured = new Set(
    projectFiles.filter((file) => posix.basename(file) === 'tsconfig.json').map((file) => posix.dirname(file)),
  );
  const configFolderOf = (folder: string): string | null =>
    configured.has(folder) ? folder : folder === '.' ? null : configFolderOf(posix.dirname(folder));
  const groups = groupBy(jobs, (job) => {
    const isTyped = job.files.filter(isTypeScriptFile).length * 2 > job.files.length;
    const folder = isTyped ? configFolderOf(job.workspaces[0]) : null;
    return folder === null ? job : JSON.stringify([folder, job.node]);
  });
  return [...groups.values()];
}

export function jointJob(jobs: [Job, ...Job[]]): Job {
  const [first, ...others] = jobs;
  return {
    ...first,
    workspaces: [...first.workspaces, ...others.flatMap(({ workspaces }) => workspaces)],
    files: jobs.flatMap(({ files }) => files),
    uses: jobs.flatMap(({ uses }) => uses),
    markup: jobs.flatMap(({ markup }) => markup),
    tooling: jobs.flatMap(({ tooling }) => tooling),
    compilerCommands: uniqueBy(
      jobs.flatMap(({ compilerCommands }) => compilerCommands),
      placeOf,
    ),
    hosts: jobs.flatMap(({ hosts }) => hosts),
  };
}
