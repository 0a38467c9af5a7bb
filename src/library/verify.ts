import { appliedUpgrade, unmovedManifests } from '../apply/verify/applied-upgrade.ts';
import { earlierState } from '../apply/verify/earlier-state.ts';
import { newErrors } from '../apply/verify/new-errors.ts';
import { verifyPlan } from '../apply/verify/verification.ts';
import type { VerifyReport } from '../apply/verify/verify.schema.ts';
import { validateResources } from '../impact/workers/memory.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { findWorkspace } from '../project/project.ts';
import { openCheckout } from './apply.ts';
import type { AnalysisOptions } from './check.ts';
import { type ProjectOptions, openContext } from './context.ts';
import { onStillSource } from './still-source.ts';

export interface VerifyOptions extends ProjectOptions, Pick<AnalysisOptions, 'notes' | 'maxMemory' | 'workers'> {
  /** Scripts to run, of the plan's root or else of `workspace`. */
  scripts?: string[];
  /** Pass false if the plan was applied without an install, so that node_modules is not checked. */
  install?: boolean;
}

/** Checks that the project matches a plan that was applied, here or in another checkout. */
export async function verify(plan: Plan, options: VerifyOptions = {}): Promise<VerifyReport> {
  validateResources(options);
  return onStillSource(options, (endReading) => verifyOnce(plan, options, endReading));
}

async function verifyOnce(plan: Plan, options: VerifyOptions, endReading: () => Promise<void>): Promise<VerifyReport> {
  // The whole plan is verified. The workspace says only whose scripts are meant.
  const context = await openContext({ ...options, workspace: undefined });
  const checkout = await openCheckout(context, plan.root);
  return verifyPlan(plan, checkout, {
    scripts: options.scripts ?? [],
    workspace: findWorkspace(context.project, options.workspace ?? plan.root),
    expectsInstall: options.install ?? true,
    async recheck() {
      const { askWithNotes, withAnalysis } = await import('./analysis.ts');
      const { project } = context;
      const earlier = await earlierState(plan, project);
      const unmoved = await unmovedManifests(plan, checkout.inventory.root);
      const upgrade = await appliedUpgrade(plan, checkout, earlier.lock);
      return withAnalysis(context, upgrade.root, options, async (analysis) => {
        const question = { notes: options.notes, overlay: unmoved, edited: [] };
        const { answer } = await askWithNotes(context, upgrade, analysis, question);
        const compiled = await newErrors(analysis, { project, upgrade, earlier, unmoved }, plan.review);
        await endReading();
        return { project, earlier, answer, compiled };
      });
    },
  });
}
