import { join, posix } from 'node:path';
import { sortedBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { type Inventory, inventoryWithLock } from '../inventory/inventory.ts';
import type { FileChange } from '../plan-file/repairs.schema.ts';
import type { InstallResult, UndoSummary } from './apply.schema.ts';
import { KeptInstall } from './builds/kept-install.ts';
import { type Stakes, outlookOf, refuseToGuess, withReturning } from './builds/moving.ts';
import { installKeeping, putBack } from './builds/reinstall.ts';
import { buildSiteOf } from './builds/site.ts';
import { readBuildState } from './builds/survey.ts';
import type { Checkout } from './checkout.ts';
import { Installer, NO_INSTALL } from './installer.ts';
import { pathsIn, stateOf } from './journal/file-states.ts';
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
 * Restores the files of the last apply, all or none. `open` reads the root as it is at that moment. Call it under the project's lock.
 */
export async function undoLast(
  directory: string,
  { install = true, runScripts, force = false, discard = false }: UndoChoice,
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
    KeptInstall.drop(join(directory, found.root));
    dropJournal(found);
    return { ...summary, status: 'discarded', install: NO_INSTALL, warnings: [] };
  }

  if (!force) refuseToOverwrite(found);
  const reopen = (): Promise<Checkout> => open(found.root);
  const ahead = install && !found.editsOnly ? await lookAhead(found, reopen) : null;
  refuseToGuess(ahead?.moving ?? [], runScripts);
  // A finished apply leaves no kept install, so one that is there is out of date.
  if (found.state === 'applied') KeptInstall.drop(join(directory, found.root));
  const journal = moveJournal(found, 'undoing');
  const warnings = settleFiles(journal, 'before');
  const result = ahead ? await reinstall(reopen, ahead, runScripts ?? false, warnings) : NO_INSTALL;
  warnings.push(...settleFiles(journal, 'before'));
  KeptInstall.drop(join(directory, journal.root));
  dropJournal(journal);
  return { ...summary, status: 'undone', install: result, warnings };
}

function refuseToOverwrite(journal: StoredJournal): void {
  // An install that was cut short may have tidied a manifest, before apm could put the reviewed bytes back.
  const isManagersDoing = (change: FileChange): boolean =>
    journal.state !== 'applied' && isOnlyTidied(journal.directory, change);
  const edited = pathsIn({ ...journal, changes: journal.changes.filter((each) => !isManagersDoing(each)) }, 'edited');
  if (edited.length === 0) return;
  throw new ApmError('edited-since', `Undo would overwrite edits made after the apply, in ${edited.join(', ')}.`, {
    hint: `Nothing was changed. Take those edits back, or pass --force to have them copied aside. The old text is in ${journalPath(journal.directory, journal.state)}.`,
    exitStatus: 1,
  });
}

interface Ahead extends Stakes {
  /** The root before the undo. Null where it can't be read, as may be when it is half applied. */
  earlier: Inventory | null;
}

/** Works out which of today's builds the install of the old lock would lose. */
async function lookAhead(journal: StoredJournal, open: () => Promise<Checkout>): Promise<Ahead> {
  const returning = journal.lostBuilds ?? [];
  const nothing = { lost: [], moving: [] };
  try {
    const checkout = await open();
    const { root, lockFile } = checkout.inventory;
    const change = journal.changes.find(({ path }) => lockFile && path === posix.join(root.path, lockFile.path));
    const text = change ? change.before : lockFile?.text;
    const installer = await Installer.find(checkout);
    if (!lockFile || !text || installer instanceof ApmError) return { ...nothing, earlier: null };
    const old = await inventoryWithLock(root, { path: lockFile.path, text });
    const outlook = await outlookOf(checkout, installer, old, journal.state !== 'applied');
    const stakes = outlook.today.copies.length > 0 ? withReturning(outlook, returning, outlook.today) : nothing;
    return { ...stakes, earlier: checkout.inventory };
  } catch (error) {
    if (!(error instanceof ApmError)) throw error;
    return { ...withReturning(nothing, returning, null), earlier: null };
  }
}

async function reinstall(
  open: () => Promise<Checkout>,
  { earlier, lost }: Ahead,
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
    const installer = await Installer.open(checkout);
    const site = await buildSiteOf(checkout, installer.major);
    const { directory } = site.inventory.root;
    // The signal is left out here, so that it is the install that reports an abort.
    const { onProgress } = checkout;
    const left = KeptInstall.left(directory);
    // Restore the backup first. A manager that trusts its own record would take a half-installed tree for a whole one.
    await left?.putBack();
    const kept = left ?? (await KeptInstall.take(directory, await readBuildState(site), { onProgress }));
    const result = await installKeeping(
      installer,
      { site, earlier: earlier ?? site.inventory, kept, lost },
      runScripts,
    );
    if (result.status === 'done' || !kept) return result;
    return await putBack({ ...site, inventory: earlier ?? site.inventory }, kept, result);
  } catch (error) {
    if (error instanceof ApmError) return { ...NO_INSTALL, status: 'failed', output: error.message };
    throw error;
  }
}
