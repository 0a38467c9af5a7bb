import { sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { digestOf } from '../../host/digest.ts';
import { ApmError } from '../../host/errors.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import type { Plan, PlannedFile } from '../../plan-file/plan.schema.ts';
import { plannedInventory } from '../../plan-file/planned-upgrade.ts';
import type { Checkout } from '../checkout.ts';
import { auditLock } from './lock-contents.ts';
import { type FileOnDisk, onDisk } from './on-disk.ts';
import { refuseUnsafePath, writableFiles } from './paths.ts';
import { stalePlan, unsafePlan } from './refusals.ts';
import { refuseOtherEdits } from './specifier-edits.ts';
import { changesSincePlanning } from './staleness.ts';

export interface Admission {
  /** What is left to write, in step order: nothing where the plan is applied already. */
  files: FileOnDisk[];
  /** The root once they are written. */
  planned: Inventory;
  warnings: Diagnostic[];
}

/** Holds a plan, which may come from anyone, against the checkout. It reads only, and throws at the first fault. */
export async function admit(plan: Plan, checkout: Checkout): Promise<Admission> {
  const { inventory } = checkout;
  const files = await plannedFilesOnDisk(plan, checkout);
  const nothingToWrite = { files: [], planned: inventory, warnings: [] };
  if (files.length > 0 && files.every(({ state }) => state === 'after')) return nothingToWrite;

  const changes = changesSincePlanning(plan, inventory, files);
  if (changes.length > 0) throw stalePlan(plan, changes);
  await refuseOtherEdits(inventory.root, plan.targets, files);
  if (files.length === 0) return nothingToWrite;

  const planned = await plannedInventory(plan, inventory);
  const warnings = auditLock(plan, checkout, planned);
  const converted = files.filter(({ content, replacement }) => content !== replacement).map(({ path }) => path);
  if (converted.length > 0) {
    const message = `This checkout has other line endings than the planned one, and keeps them in ${converted.join(', ')}.`;
    warnings.push({ code: 'line-endings', message });
  }
  return { files, planned, warnings };
}

/** The files of a ready plan in step order, once it is sure that each is one that a plan may write. */
export async function plannedFilesOnDisk(plan: Plan, { directory, inventory }: Checkout): Promise<FileOnDisk[]> {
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
    // An honest plan names such a file too, once its workspace is gone or the project has changed its manager.
    const changes = plan.inputs.some((input) => input.path === path) ? changesSincePlanning(plan, inventory, []) : [];
    throw changes.length > 0 ? stalePlan(plan, changes) : unsafePlan(`${path} is not a ${role} file of this project`);
  }
  return inStepOrder(plan).map((file) => onDisk(directory, file));
}

/** The steps give the order and nothing else. What to run comes from the project's manager. */
function inStepOrder({ files, steps }: Plan): PlannedFile[] {
  const order = steps.filter(({ kind }) => kind === 'write').map(({ path }) => path);
  const paths = sortedUnique(files.map(({ path }) => path));
  if (paths.length !== files.length || order.length !== files.length || !paths.every((path) => order.includes(path)))
    throw unsafePlan('its steps do not write each of its files once');
  return sortedBy(files, ({ path }) => order.indexOf(path));
}
