import { posix } from 'node:path';
import type { Job } from './job.ts';

/** The part of a job that is about these files of the project, if there is any. */
export function narrowed(job: Job, paths: string[]): Job[] {
  const isWithin = ({ file }: { file: string }): boolean => paths.includes(file);
  const files = job.files.filter((file) => paths.includes(posix.relative(job.project, file)));
  const tooling = job.tooling.filter(isWithin);
  if (files.length + tooling.length === 0) return [];
  return [{ ...job, files, tooling, uses: job.uses.filter(isWithin), markup: job.markup.filter(isWithin) }];
}
