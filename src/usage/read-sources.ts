import { ApmError } from '../host/errors.ts';
import { type TextFile, readTextFile } from '../host/files.ts';
import { LIMITS } from '../host/limits.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import type { UsageWarning } from './usage-index.ts';

/** Hands each file's text to `take`, and gives a warning for each file that can't be read. */
export async function readSources(
  directory: string,
  paths: string[],
  task: Task,
  take: (file: TextFile) => void,
): Promise<UsageWarning[]> {
  const warnings: UsageWarning[] = [];
  await forEachInSlices(paths, task, (path) => {
    try {
      const file = readTextFile(directory, path, LIMITS.sourceBytes);
      if (file) take(file);
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      warnings.push({ code: error.code, message: error.message, file: path });
    }
  });
  return warnings;
}
