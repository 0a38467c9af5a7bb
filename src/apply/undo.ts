import { join } from 'node:path';
import { sortedBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { InstallResult, UndoSummary } from './apply.schema.ts';
import type { Checkout } from './checkout.ts';
import { Installer, NO_INSTALL } from './installer.ts';
import { pathsIn, stateOf } from './journal/file-states.ts';
import type { Change } from './journal/journal.schema.ts';
import { journalPath } from './journal/location.ts';
import { settleFiles } from './journal/settle-files.ts';
import { type StoredJournal, dropJournal, latestJournal, moveJournal } from './journal/store.ts';
import { isOnlyTidied } from './journal/tidied-manifest.ts';
import type { InstallChoice } from './preparation.ts';
import { removeDraft } from './replace-files.ts';

export interface UndoChoice extends InstallChoice {
  /** Restore files that were edited since, after copying each aside. */
  force?: boolean;
  /** Forget the journal, and leave the files as they are. */
  discard?: boolean;
}

/**
 * Restores the files of the last apply, all or none. `open` reads the root, and is called only once they are back,
 * since a half-applied project may not be readable. Call it under the project's lock.
 */
export async function undoLast(
  directory: string,
  { install = true, runScripts = false, force = false, discard = false }: UndoChoice,
  open: (root: string) => Promise<Checkout>,
): Promise<UndoSummary> {
  const found = latestJournal(directory);
  if (!found) {
    throw new ApmError('nothing-to-undo', 'There is nothing to undo: this project has no journal of an apply.', {
      exitStatus: 1,
    });
  }
  const files = sortedBy(found.changes, ({ path }) => path).map((change): UndoSummary['files'][number] => {
    const isKept = discard || stateOf(directory, change) === 'before';
    return { path: change.path, action: isKept ? 'unchanged' : change.before === null ? 'removed' : 'restored' };
  });
  const summary = { schemaVersion: 1, fingerprint: found.fingerprint, files } as const;
  if (discard) {
    for (const { path } of files) removeDraft(join(directory, path));
    dropJournal(found);
    return { ...summary, status: 'discarded', install: NO_INSTALL, warnings: [] };
  }

  if (!force) refuseToOverwrite(found);
  const journal = moveJournal(found, 'undoing');
  const warnings = settleFiles(journal, 'before');
  const result = install ? await reinstall(() => open(journal.root), runScripts, warnings) : NO_INSTALL;
  warnings.push(...settleFiles(journal, 'before'));
  dropJournal(journal);
  return { ...summary, status: 'undone', install: result, warnings };
}

function refuseToOverwrite(journal: StoredJournal): void {
  // An install that was cut short may have tidied a manifest, before apm could put the reviewed bytes back.
  const isManagersDoing = (change: Change): boolean =>
    journal.state !== 'applied' && isOnlyTidied(journal.directory, change);
  const edited = pathsIn({ ...journal, changes: journal.changes.filter((each) => !isManagersDoing(each)) }, 'edited');
  if (edited.length === 0) return;
  throw new ApmError('edited-since', `Undo would overwrite edits made after the apply, in ${edited.join(', ')}.`, {
    hint: `Nothing was changed. Take those edits back, or pass --force to have them copied aside. The old text is in ${journalPath(journal.directory, journal.state)}.`,
    exitStatus: 1,
  });
}

async function reinstall(
  open: () => Promise<Checkout>,
  runScripts: boolean,
  warnings: Diagnostic[],
): Promise<InstallResult> {
  try {
    const checkout = await open();
    if (!checkout.inventory.lock) {
      const message =
        'The project had no lock before the apply, so there is none to install. node_modules stays as it is.';
      warnings.push({ code: 'no-lock', message });
      return NO_INSTALL;
    }
    const installer = await Installer.find(checkout);
    if (installer instanceof ApmError) throw installer;
    return await installer.install(runScripts);
  } catch (error) {
    if (error instanceof ApmError) return { ...NO_INSTALL, status: 'failed', output: error.message };
    throw error;
  }
}
