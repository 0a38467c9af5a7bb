import { sortedUnique } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import type { ProjectOptions } from '../../library/context.ts';
import type { Workbench } from '../../library/workbench.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { SurveyReport } from '../../survey/survey.schema.ts';
import type { Result } from '../state/results.ts';
import type { Job, Offers } from '../state/state.ts';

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
      return report({ type: 'plan-checked', plan: await checked(job.plan, options) });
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
        offers: await (job.base === null ? offersOf(job.plan, options) : branchOffers(job.base, options)),
      });
    case 'take-edits':
      return report({
        type: 'edits-taken',
        plan: await (await benchOf(job.plan, options)).withEdits(job.plan, job.ids),
      });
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

let kept: { key: string; lock?: string; bench: Promise<Workbench>; stop: AbortController } | undefined;
/** The job that asked last, and that waits for whatever the workbench is doing. */
let asker: Task = {};

/** One workbench serves every job on the same upgrades, so that its analysis stays warm. It ends with the process. */
function benchOf(plan: Plan, options: ProjectOptions): Promise<Workbench> {
  const key = JSON.stringify([plan.root, plan.inputs, plan.targets]);
  asker = options;
  if (kept?.key === key) return kept.bench;
  dropBench();
  const stop = new AbortController();
  const lasting: ProjectOptions = { ...options, signal: stop.signal, onProgress: (step) => asker.onProgress?.(step) };
  const bench = import('../../library/workbench.ts').then((module) => module.Workbench.open(plan, lasting));
  // A failure is not kept, so that the next job tries again.
  bench.catch(() => kept?.bench === bench && dropBench());
  kept = { key, lock: lockOf(plan), bench, stop };
  return bench;
}

function lockOf({ files }: Plan): string | undefined {
  return files.find(({ role }) => role === 'lock')?.after;
}

function dropBench(): void {
  kept?.stop.abort();
  void kept?.bench.then((old) => old.close()).catch(() => undefined);
  kept = undefined;
}

/** A workbench does one thing at a time, so cancelling long work drops it. Otherwise the next check would have to wait. */
async function cancellable<T>({ signal }: ProjectOptions, work: () => Promise<T>): Promise<T> {
  signal?.addEventListener('abort', dropBench);
  try {
    return await work();
  } finally {
    signal?.removeEventListener('abort', dropBench);
  }
}

function offersOf(plan: Plan, options: ProjectOptions): Promise<Offers> {
  return cancellable(options, async () => (await benchOf(plan, options)).offers());
}

/** A plan that can't be applied any more has no workbench, and can still be checked. */
function checked(plan: Plan, options: ProjectOptions): Promise<Plan> {
  const alone = async (): Promise<Plan> => (await import('../../library/plan.ts')).checkPlan(plan, options);
  if (plan.status !== 'ready' || plan.targets.length === 0) return alone();
  // Planning the same targets again can give another lock.
  if (kept?.lock !== lockOf(plan)) dropBench();
  return cancellable(options, () => benchOf(plan, options).then((bench) => bench.check(plan), alone));
}

async function branchOffers(base: string, options: ProjectOptions): Promise<Offers> {
  const { previewFix } = await import('../../library/fix.ts');
  const { offers = [], remaining = [] } = await previewFix({ base }, { ...options, onlyTaken: true });
  return { edits: offers, work: remaining };
}

async function branchAsPlan(base: string, options: ProjectOptions): Promise<Plan> {
  const [{ check }, { planOfReport }] = await Promise.all([
    import('../../library/check.ts'),
    import('./branch-plan.ts'),
  ]);
  return planOfReport(await check({ ...options, base }));
}
