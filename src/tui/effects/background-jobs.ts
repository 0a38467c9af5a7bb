import { sortedUnique } from '../../host/collections.ts';
import type { ProjectOptions } from '../../library/context.ts';
import type { LastWorkbench } from '../../library/last-workbench.ts';
import type { Workbench } from '../../library/workbench.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { SurveyReport } from '../../survey/survey.schema.ts';
import type { Result } from '../state/results.ts';
import type { Job } from '../state/state.ts';

/** The jobs that block a thread for long. Jobs in the same lane share a process. */
export const JOB_LANES = {
  survey: 'survey',
  'known-verdicts': 'survey',
  advisories: 'survey',
  'held-cures': 'survey',
  plan: 'plan',
  'check-plan': 'review',
  'check-branch': 'review',
  recheck: 'review',
  offers: 'review',
  'take-edits': 'review',
  verify: 'review',
  try: 'trial',
  watch: 'review',
} as const;

export type BackgroundJob = Extract<Job, { name: keyof typeof JOB_LANES }>;

export function isBackgroundJob(job: Job): job is BackgroundJob {
  return Object.hasOwn(JOB_LANES, job.name);
}

export async function runBackgroundJob(
  job: BackgroundJob,
  options: ProjectOptions,
  report: (result: Result) => void,
): Promise<void> {
  switch (job.name) {
    case 'survey': {
      const { survey } = await import('../../library/survey.ts');
      const onUpdate = (partial: SurveyReport): void => report({ type: 'surveyed', report: partial, isWhole: false });
      // The list has just asked the registry.
      return report({
        type: 'surveyed',
        report: await survey({ ...options, refresh: false, onUpdate }),
        isWhole: true,
      });
    }
    case 'known-verdicts': {
      const { survey } = await import('../../library/survey.ts');
      // Nobody asked for these, so a failure only means that there are none. A survey will tell its cause.
      const known = await survey({ ...options, refresh: false, knownOnly: true }).catch(() => null);
      return report({ type: 'surveyed', report: known, isWhole: false });
    }
    case 'advisories': {
      const { advisories } = await import('../../library/advisories.ts');
      return report({ type: 'advisories', advisories: await advisories(options) });
    }
    case 'held-cures': {
      const { audit } = await import('../../library/audit.ts');
      const { advisories } = await audit({ ...options, check: false });
      return report({ type: 'held-cures', heldCures: advisories.filter(({ cure }) => cure?.held) });
    }
    case 'plan': {
      const [{ plan }, { selectionsFor }] = await Promise.all([
        import('../../library/plan.ts'),
        import('../../candidates/candidates.ts'),
      ]);
      const { picks, surveyed, checksAtOnce: _, ...flags } = job.request;
      const selections = picks.flatMap(({ row, version }) => selectionsFor(row, version));
      const wanted = surveyed ? { clear: true, surveyed } : { selections };
      return report({ type: 'planned', plan: await plan({ ...options, ...flags, ...wanted }) });
    }
    case 'check-plan':
      return report({ type: 'plan-checked', plan: await (await workbench()).check(job.plan, options) });
    case 'check-branch':
      return report({ type: 'plan-checked', plan: await branchAsPlan(job.base, options) });
    case 'recheck': {
      if (job.base !== null)
        return report({ type: 'plan-rechecked', plan: await branchAsPlan(job.base, options), dropped: [] });
      const { plan, dropped } = await (await benchOf(job.plan, options)).recheck(job.plan);
      return report({ type: 'plan-rechecked', plan, dropped: sortedUnique(dropped.flatMap(({ files }) => files)) });
    }
    case 'offers':
      return report({
        type: 'offers',
        offers:
          job.base === null
            ? await (await workbench()).offers(job.plan, options)
            : await (await import('../../library/branch-review.ts')).branchOffers(job.base, options),
      });
    case 'take-edits':
      return report({
        type: 'edits-taken',
        plan: await (await benchOf(job.plan, options)).withEdits(job.plan, job.ids),
      });
    case 'verify': {
      const { verifyFix } = await import('../../library/fix.ts');
      return report({ type: 'apply-outcome', outcome: await verifyFix(job, job.outcome, options) });
    }
    case 'try': {
      const { tryPlan } = await import('../../library/try.ts');
      const { plan, scripts, runScripts } = job;
      return report({ type: 'tried', trial: await tryPlan(plan, { ...options, scripts, runScripts }) });
    }
    case 'watch': {
      const { changedFiles } = await import('../../library/watch-files.ts');
      for await (const paths of changedFiles(options)) report({ type: 'files-changed', paths });
    }
  }
}

let last: Promise<LastWorkbench> | undefined;

/** It ends with the process. */
function workbench(): Promise<LastWorkbench> {
  return (last ??= import('../../library/last-workbench.ts').then((module) => new module.LastWorkbench()));
}

async function benchOf(plan: Plan, options: ProjectOptions): Promise<Workbench> {
  return (await workbench()).of(plan, options);
}

async function branchAsPlan(base: string, options: ProjectOptions): Promise<Plan> {
  return (await import('../../library/branch-review.ts')).branchAsPlan(base, options);
}
