import { uniqueBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { hunksOf } from '../plan-file/hunks.ts';
import { markOf, unreviewed } from '../plan-file/marks.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { FileChange } from '../plan-file/repairs.schema.ts';
import { unansweredFindings } from '../plan-file/repairs.ts';
import { admit } from './admission/admit.ts';
import { stalePlan } from './admission/refusals.ts';
import type { ApplyPreview, WrittenFile } from './apply.schema.ts';
import { type Outlook, outlookOf } from './builds/moving.ts';
import { buildSiteOf } from './builds/site.ts';
import { broughtBy, missingBuilds, readBuildState } from './builds/survey.ts';
import type { Checkout } from './checkout.ts';
import { NO_INSTALL_SCRIPTS, installScriptsOf } from './install-scripts.ts';
import { Installer } from './installer.ts';
import { pathsIn } from './journal/file-states.ts';
import { interruptionOf } from './journal/interruption.ts';
import { unfinishedState } from './journal/location.ts';
import { type StoredJournal, latestJournal } from './journal/store.ts';

export interface InstallChoice {
  /** False writes the files and leaves node_modules alone. */
  install?: boolean;
  /**
   * Whether packages and the project run their install scripts. Left out, they don't, and the call is refused where a
   * package that is built today would move.
   */
  runScripts?: boolean;
}

/** An apply that has passed every check, and has not begun. */
export interface PreparedApply {
  preview: ApplyPreview;
  /** Empty where there is nothing to do. */
  changes: FileChange[];
  /** True if the changes only edit source, and move no package. */
  editsOnly: boolean;
  /** Null where nothing is to be installed or built. */
  install: PreparedInstall | null;
}

export interface PreparedInstall extends Outlook {
  installer: Installer;
  /** With the plan's lock. */
  planned: Inventory;
}

/** Validates a plan and works out what applying it would do. It writes nothing. */
export async function prepare(
  plan: Plan,
  checkout: Checkout,
  { install = true, runScripts = false }: InstallChoice,
): Promise<PreparedApply> {
  checkout.onProgress?.({ stage: 'validate', message: 'Checking the plan against the project' });
  const resumed = resumableJournal(plan, checkout.directory);
  const { planned, warnings, ...admitted } = await admit(plan, checkout);
  const changes = resumed?.changes ?? admitted.changes;
  const editsOnly = resumed ? resumed.editsOnly === true : changes.length > 0 && !admitted.movesPackages;
  const executor = changes.length > 0 && !editsOnly ? await executorOf(plan, checkout, install) : null;
  const installer = install && !editsOnly ? (executor ?? (runScripts ? await builderOf(plan, checkout) : null)) : null;
  const prepared = installer && {
    installer,
    planned,
    ...(await outlookOf(checkout, installer, planned, resumed !== null)),
  };
  const command =
    prepared && !executor
      ? await prepared.installer.rebuildLine(prepared.site.rules)
      : installer?.commandLine(runScripts);

  const roles = new Map(plan.files.map(({ path, role }) => [path, role]));
  const preview: ApplyPreview = {
    schemaVersion: 1,
    status: changes.length > 0 ? 'ready' : 'already-applied',
    fingerprint: plan.fingerprint,
    root: plan.root,
    targets: plan.targets,
    files: changes.map((change) => writtenFile(change, roles.get(change.path) ?? 'source')),
    editedSources: plan.repairs.files
      .map(({ path }) => path)
      .filter((path) => changes.some((one) => one.path === path)),
    changes: plan.changes,
    installCommand: command ?? null,
    installScripts: prepared
      ? { ...(await installScriptsOf(planned, checkout, prepared.today)), moving: prepared.moving }
      : NO_INSTALL_SCRIPTS,
    ...reviewOf(plan),
    warnings: uniqueBy([...warnings, ...plan.warnings], ({ message }) => message),
  };
  return { preview, changes, editsOnly, install: prepared };
}

/**
 * Finds the journal of an apply of this plan that was killed after its last write, so that it can go on. A journal that
 * changed no file is ignored, and any other is an error.
 */
function resumableJournal(plan: Plan, directory: string): StoredJournal | null {
  const journal = unfinishedState(directory) && latestJournal(directory);
  if (!journal) return null;
  const isWholly = (state: 'before' | 'after'): boolean => pathsIn(journal, state).length === journal.changes.length;
  if (journal.state === 'applying' && isWholly('before')) return null;
  if (journal.state === 'applying' && isWholly('after') && journal.fingerprint === plan.fingerprint) return journal;
  throw interruptionOf(journal);
}

/**
 * The manager to apply with. It must have the plan's major version, because another may read the lock differently.
 * Without `isNeeded` it may be missing, since files can be written without it.
 */
async function executorOf(plan: Plan, checkout: Checkout, isNeeded: boolean): Promise<Installer | null> {
  const installer = await (isNeeded ? Installer.open(checkout) : Installer.find(checkout));
  if (installer instanceof ApmError) return null;
  const { name, major } = installer;
  if (major === plan.executor.major) return installer;
  throw stalePlan(plan, [`it was made with ${name} ${plan.executor.major}, and this machine has ${name} ${major}`]);
}

/** For a plan that is already applied, finds the manager if something is still to be built. */
async function builderOf(plan: Plan, checkout: Checkout): Promise<Installer | null> {
  const site = await buildSiteOf(checkout, plan.executor.major ?? 0);
  const missing = await missingBuilds(site, await readBuildState(site), broughtBy(plan));
  return missing.length > 0 ? executorOf(plan, checkout, true) : null;
}

/** The diff is made from the real text, because the one in the plan can't be trusted. */
function writtenFile({ path, before, after }: FileChange, role: WrittenFile['role']): WrittenFile {
  const diff = role === 'lock' ? null : hunksOf(before ?? '', after ?? '');
  return { path, role, isNew: before === null, isRemoved: after === null, diff };
}

function reviewOf(plan: Plan): Pick<ApplyPreview, 'notChecked' | 'breaking' | 'unreviewed' | 'needsWork'> {
  const { findings, checklist, notChecked } = plan.review;
  const items = [...findings.map((finding) => ({ ...finding, text: finding.summary })), ...checklist].map((item) => ({
    id: item.id,
    package: item.package,
    text: item.text,
  }));
  const left = unansweredFindings(plan);
  const unmarked = new Set(unreviewed({ ...plan, review: { ...plan.review, findings: left } }));
  return {
    notChecked,
    breaking: left.filter(({ level }) => level === 'breaking'),
    unreviewed: items.filter(({ id }) => unmarked.has(id)),
    needsWork: items.filter(({ id }) => markOf(plan, id).state === 'needs-work'),
  };
}
