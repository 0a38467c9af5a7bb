import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError, explained } from '../host/errors.ts';
import type { ApplyPreview, ApplySummary, InstallResult } from './apply.schema.ts';
import { KeptInstall } from './builds/kept-install.ts';
import { refuseToGuess } from './builds/moving.ts';
import { installKeeping, putBack, rebuild } from './builds/reinstall.ts';
import type { Checkout } from './checkout.ts';
import { NO_INSTALL } from './installer.ts';
import { pathsIn } from './journal/file-states.ts';
import type { Journal } from './journal/journal.schema.ts';
import { settleFiles } from './journal/settle-files.ts';
import { type StoredJournal, beginJournal, dropJournal, moveJournal } from './journal/store.ts';
import type { PreparedApply } from './preparation.ts';

/**
 * Writes the journal, then the files, and then installs. Until the journal is marked as applied, any failure or abort
 * restores the old files. If even that fails, or the process is killed, the journal stays for `undo`. Call it under the
 * project's lock.
 */
export async function carryOut(
  { preview, changes, editsOnly, install: prepared }: PreparedApply,
  checkout: Checkout,
  runScripts: boolean | undefined,
): Promise<ApplySummary> {
  if (changes.length === 0) {
    const install = prepared ? await rebuild(prepared.installer, prepared.site) : NO_INSTALL;
    return { ...applySummaryOf(preview, 'already-applied'), install };
  }
  refuseToGuess(preview.installScripts.moving, runScripts);
  const { directory, inventory, signal, onProgress } = checkout;
  const { root, fingerprint } = preview;
  const draft: Journal = {
    schemaVersion: 1,
    directory,
    root,
    fingerprint,
    changes,
    editsOnly,
    lostBuilds: prepared?.lost,
  };
  signal?.throwIfAborted();
  refuseLateEdits(draft);

  const journal = beginJournal(draft);
  let install = NO_INSTALL;
  let kept = prepared?.left ?? null;
  let isInstalling = kept !== null;
  try {
    if (prepared) kept ??= await KeptInstall.take(inventory.root.directory, prepared.today, checkout);
    onProgress?.({ stage: 'write', message: 'Writing the files' });
    settleFiles(journal, 'after');
    if (prepared) {
      const { installer, site, planned, lost } = prepared;
      isInstalling = true;
      const succession = { site: { ...site, inventory: planned }, earlier: inventory, kept, lost };
      install = await installKeeping(installer, succession, runScripts ?? false);
    }
    if (install.status === 'failed') throw new ApmError('install-failed', `${install.command} failed.`);
    if (install.status === 'interrupted') throw new ApmError('interrupted', 'The install was interrupted.');
    // Some managers tidy a manifest or the lock even on a frozen install, so those are written again. Source files are
    // left alone, because only the user can have changed them.
    const sources = new Set(preview.files.filter(({ role }) => role === 'source').map(({ path }) => path));
    const displaced = settleFiles({ ...journal, changes: changes.filter(({ path }) => !sources.has(path)) }, 'after');
    KeptInstall.drop(inventory.root.directory);
    moveJournal(journal, 'applied');
    return { ...applySummaryOf(preview, 'applied', displaced), install };
  } catch (thrown) {
    onProgress?.({ stage: 'restore', message: 'Restoring the old files' });
    const displaced = restore(journal);
    let reinstall: InstallResult | null = null;
    if (prepared && kept && isInstalling) {
      const { installer, site, planned } = prepared;
      if (install.status === 'failed') {
        // Restore the backup first. A manager that trusts its own record would take the half-installed tree for the old
        // one.
        await kept.putBack();
        reinstall = await installKeeping(installer, { site, earlier: planned, kept, lost: [] }, false);
      }
      if (reinstall?.status !== 'done') install = await putBack(site, kept, install);
    }
    displaced.push(...restore(journal));
    KeptInstall.drop(inventory.root.directory);
    dropJournal(journal);
    const isAbort = signal?.aborted && !(thrown instanceof ApmError);
    const error = isAbort ? new ApmError('interrupted', 'The install was interrupted.') : explained(thrown);
    if (error.code === 'internal-error') throw thrown;
    const failure = { code: error.code, message: error.message };
    return { ...applySummaryOf(preview, 'rolled-back', displaced), failure, install, reinstall };
  }
}

/** The summary of an apply in which nothing was installed. */
export function applySummaryOf(
  preview: ApplyPreview,
  status: ApplySummary['status'],
  more: Diagnostic[] = [],
): ApplySummary {
  const warnings = [...preview.warnings, ...more];
  return { ...preview, status, warnings, failure: null, install: NO_INSTALL, reinstall: null };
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
