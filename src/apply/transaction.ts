import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { ApplyPreview, ApplySummary, InstallResult } from './apply.schema.ts';
import type { Checkout } from './checkout.ts';
import { NO_INSTALL } from './installer.ts';
import { pathsIn } from './journal/file-states.ts';
import type { Journal } from './journal/journal.schema.ts';
import { settleFiles } from './journal/settle-files.ts';
import { type StoredJournal, beginJournal, dropJournal, moveJournal } from './journal/store.ts';
import type { Preparation } from './preparation.ts';

/**
 * Journal, files, install. Until the journal is marked as applied, any failure or abort restores the old bytes, and
 * where even that fails, or the process is killed, the journal stays for `undo`. Call it under the project's lock.
 */
export async function carryOut(
  preparation: Preparation,
  checkout: Checkout,
  runScripts: boolean,
): Promise<ApplySummary> {
  const { preview, changes, installer } = preparation;
  if (changes.length === 0) return summaryOf(preview, 'already-applied');
  const { directory, signal, onProgress } = checkout;
  const wasInstalled = installer !== null && (await isInstalled(checkout));
  const draft: Journal = { schemaVersion: 1, directory, root: preview.root, fingerprint: preview.fingerprint, changes };
  signal?.throwIfAborted();
  refuseLateEdits(draft);

  const journal = beginJournal(draft);
  let install = NO_INSTALL;
  try {
    onProgress?.({ stage: 'write', message: 'Writing the files' });
    settleFiles(journal, 'after');
    install = (await installer?.install(runScripts)) ?? NO_INSTALL;
    if (install.status === 'failed') throw new ApmError('install-failed', `${install.command} failed.`);
    if (install.status === 'interrupted') throw new ApmError('interrupted', 'The install was interrupted.');
    // Some managers tidy a manifest or the lock, even on a frozen install. A changed source file is the user's doing.
    const sources = new Set(preview.files.filter(({ role }) => role === 'source').map(({ path }) => path));
    const displaced = settleFiles({ ...journal, changes: changes.filter(({ path }) => !sources.has(path)) }, 'after');
    moveJournal(journal, 'applied');
    return { ...summaryOf(preview, 'applied', displaced), install };
  } catch (error) {
    onProgress?.({ stage: 'restore', message: 'Restoring the old files' });
    const displaced = restore(journal);
    // A frozen install may empty node_modules before it fails.
    const reinstall: InstallResult | null =
      wasInstalled && install.status === 'failed' ? await installer.install(runScripts) : null;
    displaced.push(...restore(journal));
    dropJournal(journal);
    if (!(error instanceof ApmError)) throw error;
    const failure = { code: error.code, message: error.message };
    return { ...summaryOf(preview, 'rolled-back', displaced), failure, install, reinstall };
  }
}

/** The summary of an apply in which nothing was installed. */
export function summaryOf(
  preview: ApplyPreview,
  status: ApplySummary['status'],
  more: Diagnostic[] = [],
): ApplySummary {
  const warnings = [...preview.warnings, ...more];
  return { ...preview, status, warnings, failure: null, install: NO_INSTALL, reinstall: null };
}

async function isInstalled({ inventory: { root, lock } }: Checkout): Promise<boolean> {
  return lock !== null && (await root.manager.readInstalled(root, lock)).state !== 'absent';
}

/** Looking things up takes time, and an editor may have saved a file meanwhile. */
function refuseLateEdits(journal: Journal): void {
  const edited = pathsIn(journal, 'edited');
  if (edited.length === 0) return;
  throw new ApmError('stale-plan', `${edited.join(', ')} changed after apm read it.`, {
    hint: 'Nothing was changed. Try again.',
    exitStatus: 1,
  });
}

function restore(journal: StoredJournal): Diagnostic[] {
  try {
    return settleFiles(journal, 'before');
  } catch (cause) {
    if (!(cause instanceof ApmError)) throw cause;
    throw new ApmError('restore-failed', `The apply failed, and so did restoring the old files. ${cause.message}`, {
      hint: 'They are safe in the journal. Remove the cause, then run `apm undo`.',
      exitStatus: 1,
      cause,
    });
  }
}
