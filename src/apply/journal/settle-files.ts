import { copyFileSync, existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { refuseLinks } from '../admission/paths.ts';
import { removeDraft, replaceFiles, unwritable } from '../replace-files.ts';
import { pathsIn, stateOf } from './file-states.ts';
import type { Journal } from './journal.schema.ts';
import { displacedFolder } from './location.ts';
import { makePrivateFolder } from './store.ts';

/**
 * Writes the old or the new text of every file in the journal. If a file holds neither, such as a lock that the manager
 * rewrote, it is first copied aside, and the result says where.
 */
export function settleFiles(journal: Journal, side: 'before' | 'after'): Diagnostic[] {
  const { directory, changes } = journal;
  for (const { path } of changes) refuseLinks(directory, path);
  const displaced = pathsIn(journal, 'edited')
    .filter((path) => existsSync(join(directory, path)))
    .map((path) => keepCopy(directory, path));
  const pending = changes.filter((change) => stateOf(directory, change) !== side);
  for (const { path } of changes) removeDraft(join(directory, path));
  replaceFiles(
    (side === 'after' ? pending : pending.toReversed()).map((change) => ({
      path: join(directory, change.path),
      text: change[side],
    })),
  );
  return displaced;
}

function keepCopy(directory: string, path: string): Diagnostic {
  const folder = displacedFolder(directory);
  makePrivateFolder(folder);
  try {
    const copy = join(mkdtempSync(join(folder, 'copy-')), path);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(join(directory, path), copy);
    return {
      code: 'displaced-text',
      message: `Something other than apm changed ${path}. That text is kept in ${copy}.`,
    };
  } catch (cause) {
    throw unwritable(folder, cause);
  }
}
