import { existsSync, readdirSync } from 'node:fs';
import { configDirectory } from '../../host/directories.ts';

/**
 * What to tell the user where an apply or an undo did not finish in the project around `cwd`. Every command asks, so
 * nothing more is loaded or read unless some project has such a journal.
 */
export async function interruptionNotice(cwd: string): Promise<string | null> {
  const unfinished = configDirectory('journals', 'unfinished');
  try {
    if (!existsSync(unfinished) || readdirSync(unfinished).length === 0) return null;
    return await (await import('./unfinished.ts')).describeUnfinished(cwd);
  } catch {
    // The command itself reports a folder or a project that can't be read.
    return null;
  }
}
