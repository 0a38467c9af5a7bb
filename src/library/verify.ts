import { verifyPlan } from '../apply/verify/verification.ts';
import type { VerifyReport } from '../apply/verify/verify.schema.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { findWorkspace } from '../project/project.ts';
import { openCheckout } from './apply.ts';
import { type ProjectOptions, openContext } from './context.ts';

export interface VerifyOptions extends ProjectOptions {
  /** Scripts to run, of the plan's root or else of `workspace`. */
  scripts?: string[];
}

/** Holds the project against a plan that was applied, here or in another checkout. */
export async function verify(plan: Plan, options: VerifyOptions = {}): Promise<VerifyReport> {
  // The whole plan is verified. The workspace says only whose scripts are meant.
  const context = await openContext({ ...options, workspace: undefined });
  const checkout = await openCheckout(context, plan.root);
  return verifyPlan(plan, checkout, {
    scripts: options.scripts ?? [],
    workspace: findWorkspace(context.project, options.workspace ?? plan.root),
    check: async (upgrade) => (await import('./check.ts')).checkUpgrade(context, upgrade, {}),
  });
}
