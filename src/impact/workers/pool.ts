import { statSync } from 'node:fs';
import { sortedBy } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import type { Job } from '../job.ts';
import { jointJob } from '../joint-jobs.ts';
import { type ResourceOptions, availableMemory, concurrencyOf, estimateMemory, reservationOf } from './memory.ts';
import type { WorkerSetup } from './messages.ts';
import { type Fetcher, type Outcome, WorkerProcess } from './worker-process.ts';

/** Before the import graph is resolved, what the declarations that a workspace reaches are taken to weigh. */
const USUAL_DECLARATION_BYTES = 20_000_000;

export interface PoolSettings extends ResourceOptions, Task {
  setup: Omit<WorkerSetup, 'memoryLimit'>;
  fetch: Fetcher;
}

export interface Attempt {
  job: Job;
  outcome: Outcome;
  /** It had a new process, and the whole reservation. */
  wasAlone: boolean;
}

/**
 * Runs each group of jobs as one, within one reservation of memory. A group that does not come through is run again
 * job by job, and a job that outgrows its share is run again alone.
 */
export async function runJobs(
  groups: [Job, ...Job[]][],
  settings: PoolSettings,
): Promise<{ attempts: Attempt[]; reservation: number }> {
  const reservation = reservationOf(availableMemory(), settings);
  const joint = await runAll(groups.map(jointJob), reservation, settings);
  const mustPart = ({ job, outcome }: Attempt): boolean => job.workspaces.length > 1 && !isComplete(outcome);
  const parted = groups.filter((_, index) => joint[index] && mustPart(joint[index])).flat();
  const shared = [...joint.filter((one) => !mustPart(one)), ...(await runAll(parted, reservation, settings))];

  const attempts: Attempt[] = [];
  for (const attempt of shared) {
    const needsMore = attempt.outcome.kind === 'memory' && !attempt.wasAlone;
    if (needsMore)
      settings.onProgress?.({ stage: 'analyse', message: 'Trying a workspace again, with all the memory' });
    attempts.push(...(needsMore ? await runAll([attempt.job], reservation, settings) : [attempt]));
  }
  return { attempts, reservation };
}

function isComplete(outcome: Outcome): boolean {
  return outcome.kind === 'done' && outcome.result.unread.every(({ reason }) => reason !== 'step-limit');
}

/** The attempts, in the order of the jobs. The largest start first, and each process takes the next when it is free. */
async function runAll(jobs: Job[], reservation: number, settings: PoolSettings): Promise<Attempt[]> {
  const sized = jobs.map((job, index) => ({ job, index, estimate: firstEstimate(job) }));
  if (reservation < estimateMemory(0, 0))
    return sized.map(({ job, estimate }) => ({ job, outcome: { kind: 'memory', estimate }, wasAlone: true }));

  const queue = sortedBy(sized, ({ estimate }) => estimate);
  const concurrency = concurrencyOf(
    reservation,
    sized.map(({ estimate }) => estimate),
    settings,
  );
  const setup = { ...settings.setup, memoryLimit: reservation / concurrency };
  const attempts: Attempt[] = [];
  let done = 0;

  /** Runs jobs in one new process, until it fails or none is left. */
  async function useProcess(): Promise<void> {
    const worker = new WorkerProcess(setup, settings.fetch, settings.signal);
    try {
      for (let next = queue.pop(), isNew = true; next; next = queue.pop(), isNew = false) {
        settings.onProgress?.({ stage: 'analyse', message: 'Comparing both versions', done, total: jobs.length });
        const outcome = await worker.run(next.job);
        attempts[next.index] = { job: next.job, outcome, wasAlone: isNew && concurrency === 1 };
        done++;
        if (outcome.kind !== 'done') break;
      }
    } finally {
      await worker.close();
    }
  }
  async function drain(): Promise<void> {
    while (queue.length > 0) await useProcess();
  }
  await Promise.all(Array.from({ length: concurrency }, drain));
  return attempts;
}

function firstEstimate({ files }: Job): number {
  const bytes = files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  return estimateMemory(bytes, USUAL_DECLARATION_BYTES);
}
