import type { ApplyPreview, ApplySummary } from '../apply/apply.schema.ts';
import type { Checkout } from '../apply/checkout.ts';
import { keepAppliedPlan } from '../apply/journal/applied-plan.ts';
import { refuseBusyProject, withProjectLock } from '../apply/journal/lock.ts';
import { type InstallChoice, prepare } from '../apply/preparation.ts';
import { carryOut } from '../apply/transaction.ts';
import { ApmError } from '../host/errors.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { hasSourceCopy, keepSourceCopy } from '../plan-file/source-copy.ts';
import { findProjectDirectory } from '../project/find-root.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';

export interface ApplyOptions extends ProjectOptions, InstallChoice {}

/** What `apply` would do. It writes nothing, and rejects a stale or unsafe plan just as `apply` does. */
export async function previewApply(plan: Plan, options: ApplyOptions = {}): Promise<ApplyPreview> {
  const checkout = await openCheckout(await openContext(options), plan.root);
  refuseBusyProject(checkout.directory);
  return (await prepare(plan, checkout, options)).preview;
}

/**
 * Writes the plan's files and installs them frozen, without asking. A failure or an abort after the first write does
 * not reject: the old bytes are restored, and the summary is `rolled-back`.
 */
export async function apply(plan: Plan, options: ApplyOptions = {}): Promise<ApplySummary> {
  return withProjectLock(await findProjectDirectory(options.cwd ?? '.'), async () => {
    const context = await openContext(options);
    const checkout = await openCheckout(context, plan.root);
    const prepared = await prepare(plan, checkout, options);
    // A plan that was made elsewhere has no copy of the source here, and verify will need one to compare with.
    if (prepared.preview.status !== 'already-applied' && !hasSourceCopy(plan, context.project))
      await keepSourceCopy(plan, context.project);
    const summary = await carryOut(prepared, checkout, options.runScripts);
    if (summary.status === 'applied' && !prepared.editsOnly)
      keepAppliedPlan(checkout.directory, plan, prepared.changes);
    return summary;
  });
}

export async function openCheckout(context: Context, rootPath: string): Promise<Checkout> {
  const { project, task, options } = context;
  const root = project.roots.find(({ path }) => path === rootPath);
  if (!root) {
    throw new ApmError('unknown-root', `The plan is for the install root ${rootPath}, which this project lacks.`, {
      hint: 'Run apm in the folder where the plan was made. `apm status` lists the roots.',
      exitStatus: 1,
    });
  }
  return {
    ...task,
    directory: project.directory,
    inventory: await context.inventoryOf(root),
    registry: await context.registryOf(root),
    registryUrl: options.registry ?? null,
  };
}
