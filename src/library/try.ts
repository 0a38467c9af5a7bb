import { outlookOf, refuseToGuess } from '../apply/builds/moving.ts';
import type { Checkout } from '../apply/checkout.ts';
import { Installer } from '../apply/installer.ts';
import { refuseBusyProject } from '../apply/journal/lock.ts';
import { type InstallChoice, type PreparedInstall, prepare } from '../apply/preparation.ts';
import { refuseUnknownScripts } from '../apply/verify/scripts.ts';
import { ApmError } from '../host/errors.ts';
import { DAY } from '../host/limits.ts';
import { counted } from '../host/plain-text.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { hasRepairs } from '../plan-file/repairs.ts';
import { keepSourceCopy } from '../plan-file/source-copy.ts';
import { findWorkspace } from '../project/project.ts';
import { PlanParts } from '../trial/plan-parts.ts';
import { tryReportOf } from '../trial/report.ts';
import { INSTALL } from '../trial/runs.ts';
import { findCulprits } from '../trial/search.ts';
import { withTestbed } from '../trial/testbed.ts';
import type { TryReport } from '../trial/try.schema.ts';
import { openCheckout } from './apply.ts';
import { type ProjectOptions, openContext } from './context.ts';
import { openStaging, searchSettings } from './selections.ts';

export interface TryOptions extends ProjectOptions, Pick<InstallChoice, 'runScripts'> {
  /** The scripts to run, in order: those of the plan's root, or else of `workspace`. */
  scripts: string[];
  /** The seconds that one run of a script may take. By default, ten times what it took without the plan. */
  timeout?: number;
}

export interface Trial {
  report: TryReport;
  /** The plan of `report.kept`: the whole plan where all passes, and otherwise one without the culprits. */
  plan: Plan | null;
}

/** Runs the project's scripts on the plan, in a copy, and finds the groups that make them fail. It runs code. */
export async function tryPlan(plan: Plan, options: TryOptions): Promise<Trial> {
  const { runScripts, timeout, onProgress } = options;
  const scripts = [...new Set(options.scripts)];
  validate(scripts, timeout);
  let runs = 0;
  // An install's own progress would replace the line that says which run this is.
  const untilFirstRun: typeof onProgress = (progress) => void (runs === 0 && onProgress?.(progress));
  // The whole plan is tried. The workspace says only whose scripts are meant.
  const context = await openContext({ ...options, workspace: undefined, onProgress: untilFirstRun });
  const checkout = await openCheckout(context, plan.root);
  const workspace = findWorkspace(context.project, options.workspace ?? plan.root);
  refuseUnknownScripts(workspace, scripts);
  refuseBusyProject(checkout.directory);
  const { preview, changes, install: prepared } = await prepare(plan, checkout, {});
  const install = prepared && changes.length > 0 ? prepared : await idleInstall(plan, checkout);
  refuseToGuess(install.moving, runScripts);

  // Each subset is planned without progress of its own.
  const quiet = { ...context, task: { signal: options.signal } };
  const parts = await PlanParts.open(plan, checkout, {
    ...searchSettings(quiet, {}),
    project: context.project,
    staging: openStaging(quiet, checkout.registry, plan.request.trustProject),
    withEdits: async (part) =>
      hasRepairs(plan)
        ? (await import('./workbench.ts')).withEditsFrom(part, plan, { ...options, onProgress: undefined })
        : part,
  });
  const all = await parts.groups();
  const setup = { ...install, checkout, scripts, workspace: workspace.path, runScripts: runScripts ?? false, timeout };
  const outcome = await withTestbed(setup, (run) =>
    findCulprits(all, scripts, {
      async canPlan(groups) {
        onProgress?.({ stage: 'resolve', message: `Planning ${groups.length} of ${counted(all.length, 'group')}` });
        return (await parts.planOf(groups.flat())) !== null;
      },
      async run(groups, asked) {
        const size =
          groups.length === 0 ? 'without the plan' : `with ${groups.length} of ${counted(all.length, 'group')}`;
        const heading = `Run ${++runs}, ${size}`;
        const tell = (step: string): void => onProgress?.({ stage: 'try', message: `${heading}: ${step}` });
        return run(await parts.variantOf(groups.flat()), asked, tell);
      },
    }),
  );

  const kept = outcome.kept && (await parts.planOf(outcome.kept.flat()));
  if (kept && kept !== plan && kept.files.length > 0) await keepSourceCopy(kept, context.project);
  return { report: tryReportOf(outcome, preview, setup), plan: kept };
}

function validate(scripts: string[], timeout: number | undefined): void {
  if (scripts.length === 0)
    throw new ApmError('invalid-option', 'Name a script to run.', { hint: 'For example, pass --script test.' });
  if (scripts.includes(INSTALL))
    throw new ApmError('invalid-option', 'The script install is a part of the install.', {
      hint: 'Pass --run-scripts.',
    });
  if (timeout !== undefined && !(timeout > 0 && timeout * 1000 <= DAY))
    throw new ApmError('invalid-option', 'The time limit must be a number of seconds, above 0 and at most a day.');
}

/**
 * The install for a plan that moves no package, which can still be tried. It throws for a plan that is already applied,
 * since there is nothing to compare with.
 */
async function idleInstall(plan: Plan, checkout: Checkout): Promise<PreparedInstall> {
  if (plan.files.length > 0) {
    throw new ApmError('already-applied', 'The plan is already applied, so the project without it is gone.', {
      hint: 'Run the scripts with `apm verify FILE --script NAME`, or run `apm undo` first.',
      exitStatus: 1,
    });
  }
  const installer = await Installer.open(checkout);
  const { inventory: planned } = checkout;
  return { installer, planned, ...(await outlookOf(checkout, installer, planned, false)) };
}
