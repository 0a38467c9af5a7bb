import { sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { digestOf } from '../../host/digest.ts';
import { ApmError } from '../../host/errors.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import type { Plan, PlannedFile } from '../../plan-file/plan.schema.ts';
import { plannedInventory } from '../../plan-file/planned-upgrade.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import { hasRepairs, inSuccession } from '../../plan-file/repairs.ts';
import type { Checkout } from '../checkout.ts';
import { auditLock } from './lock-contents.ts';
import { type FileOnDisk, heldAgainst, onDisk } from './on-disk.ts';
import { refuseUnsafePath, writableFiles } from './paths.ts';
import { stalePlan, unsafePlan } from './refusals.ts';
import { changedInstallFields, refuseUnsafeEdits } from './source-edits.ts';
import { refuseOtherEdits, withPlannedMoves } from './specifier-edits.ts';
import { changesSincePlanning, describeChangedFiles } from './staleness.ts';

export interface Admission {
  /** The files that are still to be written, in order. Empty if the plan is already applied. */
  changes: FileChange[];
  /** False if the manifests and the lock are already written, so that only source edits can be left. */
  movesPackages: boolean;
  /** The install root as it will be after the changes. */
  planned: Inventory;
  warnings: Diagnostic[];
}

/**
 * Validates a plan against the checkout, because a plan may come from anyone. It writes nothing, and throws at the
 * first fault.
 */
export async function admit(plan: Plan, checkout: Checkout): Promise<Admission> {
  const { inventory } = checkout;
  const { files, sources } = await plannedFilesOnDisk(plan, checkout);
  const isInPlace = files.length > 0 && files.every(({ state }) => state === 'after');
  const pending = sources.filter(({ state }) => state !== 'after');
  // The plan counts as applied even if its source files were edited further, which is normal.
  if (isInPlace && pending.every(({ state }) => state === 'changed'))
    return { changes: [], movesPackages: false, planned: inventory, warnings: [] };

  const stale = isInPlace
    ? describeChangedFiles(pending)
    : changesSincePlanning(plan, inventory, [...files, ...pending]);
  if (stale.length > 0) throw stalePlan(plan, stale);
  if (!isInPlace) await refuseOtherEdits(inventory.root, plan, files);

  const moving = isInPlace ? [] : files;
  const changes = inSuccession(moving.map(changeOf), pending.map(changeOf));
  const contentOf = ({ path, content }: PlannedFile): string =>
    sources.find((one) => one.path === path)?.content ?? content;
  const whole = { ...plan, files: plan.files.map((file) => ({ ...file, content: contentOf(file) })) };
  const planned = moving.length > 0 ? await plannedInventory(whole, inventory) : inventory;
  const warnings = moving.length > 0 ? auditLock(plan, checkout, planned) : [];
  const converted = [...moving, ...pending].filter(({ content, replacement }) => content !== replacement);
  if (converted.length > 0) {
    const paths = sortedUnique(converted.map(({ path }) => path)).join(', ');
    const message = `This checkout has other line endings than the planned one, and keeps them in ${paths}.`;
    warnings.push({ code: 'line-endings', message });
  }
  return { changes, movesPackages: moving.length > 0, planned, warnings };
}

function changeOf({ path, text, replacement }: FileOnDisk): FileChange {
  return { path, before: text, after: replacement };
}

/**
 * The files of a ready plan in the order of its steps, and then its source edits. It throws if the plan names a file
 * that it may not write. A manifest can be in both lists.
 */
export async function plannedFilesOnDisk(
  plan: Plan,
  { directory, inventory }: Checkout,
): Promise<{ files: FileOnDisk[]; sources: FileOnDisk[] }> {
  if (plan.status !== 'ready' || plan.blockers.length > 0) {
    const causes = plan.blockers.map(({ message }) => ` ${message}`).join('');
    throw new ApmError('blocked-plan', `The plan is blocked, so it changes nothing.${causes}`, {
      hint: 'Lift its blockers, and plan again.',
      exitStatus: 1,
    });
  }
  const writable = await writableFiles(inventory.root);
  for (const { path, role, content, after } of plan.files) {
    refuseUnsafePath(directory, path);
    if (digestOf(content) !== after) throw unsafePlan(`the content of ${path} does not match its digest`);
    if (writable.get(path) === role) continue;
    // This can also happen to an honest plan, if a workspace was removed or the project changed its manager.
    const changes = plan.inputs.some((input) => input.path === path) ? changesSincePlanning(plan, inventory, []) : [];
    throw changes.length > 0 ? stalePlan(plan, changes) : unsafePlan(`${path} is not a ${role} file of this project`);
  }
  refuseUnsafeEdits(plan, directory, inventory.root);
  const files = inStepOrder(plan)
    .map((file) => onDisk(directory, file))
    .map((file): FileOnDisk => (isRepairedSince(plan, file) ? { ...file, state: 'after' } : file));
  return {
    files,
    sources: await Promise.all(plan.repairs.files.map((one) => editOnDisk(plan, one, files, directory))),
  };
}

/**
 * Someone may have repaired a script or a setting in the manifest. It still counts as applied if its dependencies are
 * the plan's.
 */
function isRepairedSince(plan: Plan, { path, role, state, text, content }: FileOnDisk): boolean {
  if (role !== 'manifest' || state !== 'changed' || !text || !content) return false;
  const isBroken = plan.review.findings.some(({ sites }) => sites.some(({ file }) => file === path));
  return (isBroken || hasRepairs(plan)) && changedInstallFields(path, content, text).length === 0;
}

/**
 * If the plan both edits a manifest and moves its versions, the edit is compared with the manifest after those moves.
 */
async function editOnDisk(plan: Plan, change: FileChange, files: FileOnDisk[], directory: string): Promise<FileOnDisk> {
  const { path } = change;
  const moved = files.find((file) => file.path === path);
  const [before = null, content = null] = await Promise.all(
    [change.before, change.after].map((text) => (moved && text ? withPlannedMoves(plan, { path, text }) : text)),
  );
  const edit = { path, role: 'source', before: before === null ? null : digestOf(before), content } as const;
  return moved?.state === 'before' ? heldAgainst(edit, moved.replacement) : onDisk(directory, edit);
}

/** Only the order is taken from the plan's steps. The commands to run always come from the project's manager. */
function inStepOrder({ files, steps }: Plan): PlannedFile[] {
  const order = steps.filter(({ kind }) => kind === 'write').map(({ path }) => path);
  const paths = sortedUnique(files.map(({ path }) => path));
  if (paths.length !== files.length || order.length !== files.length || !paths.every((path) => order.includes(path)))
    throw unsafePlan('its steps do not write each of its files once');
  return sortedBy(files, ({ path }) => order.indexOf(path));
}
