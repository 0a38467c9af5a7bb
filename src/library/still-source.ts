import { posix } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { type Stamps, changedBetween, stampsOf } from '../host/stamps.ts';
import { watchedFiles } from '../project/project-files.ts';
import { openProject } from '../project/project.ts';
import { isSourceFile } from '../usage/analyzers.ts';
import type { ProjectOptions } from './context.ts';

const MOST_TRIES = 3;

class SavedMeanwhile extends Error {}

/**
 * Starts some work again if source is saved while it reads. The work calls `endReading` before it runs any script,
 * since a script may write files of its own.
 */
export async function onStillSource<T>(
  { cwd = process.cwd() }: ProjectOptions,
  work: (endReading: () => Promise<void>) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const before = await sourceStamps(cwd);
    const endReading = async (): Promise<void> => {
      const [saved] = changedBetween(before, await sourceStamps(cwd));
      if (saved === undefined) return;
      throw tries < MOST_TRIES
        ? new SavedMeanwhile()
        : new ApmError('source-changed', `The source kept changing while it was checked, last in ${saved}.`);
    };
    try {
      return await work(endReading);
    } catch (error) {
      if (!(error instanceof SavedMeanwhile)) throw error;
    }
  }
}

async function sourceStamps(cwd: string): Promise<Stamps> {
  const project = await openProject(cwd);
  const isRead = (path: string): boolean =>
    isSourceFile(path) || /^(?:package|tsconfig.*)\.json$/.test(posix.basename(path));
  return stampsOf(project.directory, watchedFiles(project).filter(isRead));
}
