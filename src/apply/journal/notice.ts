import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { configDirectory } from '../../host/directories.ts';

/**
 * The message for an apply or an undo that did not finish in the project around `cwd`, or null. Every command asks for
 * it, so each step loads more code only if the step before found something.
 */
export async function interruptionNotice(cwd: string): Promise<string | null> {
  const unfinished = configDirectory('journals', 'unfinished');
  try {
    if (!existsSync(unfinished) || readdirSync(unfinished).length === 0) return null;
    const { unfinishedState } = await import('./location.ts');
    const isAffected = (folder: string): boolean =>
      unfinishedState(folder) !== undefined || (dirname(folder) !== folder && isAffected(dirname(folder)));
    return isAffected(realpathSync(cwd)) ? await (await import('./unfinished.ts')).describeUnfinished(cwd) : null;
  } catch {
    // The command itself reports a folder or a project that can't be read.
    return null;
  }
}
