import type { ProjectOptions } from '../../library/context.ts';
import type { Result } from '../state/results.ts';
import type { Job } from '../state/state.ts';

/** The jobs that hold a thread for long, or for good. Those of one lane share a process. */
export const LANES = { 'check-plan': 'review', recheck: 'review', watch: 'review' } as const;

export type BackgroundJob = Extract<Job, { name: keyof typeof LANES }>;

export function isBackgroundJob(job: Job): job is BackgroundJob {
  return Object.hasOwn(LANES, job.name);
}

export async function runBackgroundJob(
  job: BackgroundJob,
  options: ProjectOptions,
  report: (result: Result) => void,
): Promise<void> {
  switch (job.name) {
    case 'check-plan':
    case 'recheck': {
      const { checkPlan } = await import('../../library/plan.ts');
      const plan = await checkPlan(job.plan, options);
      return report({ type: job.name === 'recheck' ? 'plan-rechecked' : 'plan-checked', plan });
    }
    case 'watch': {
      const { changedFiles } = await import('../../library/watch-files.ts');
      for await (const paths of changedFiles(options)) report({ type: 'files-changed', paths });
    }
  }
}
