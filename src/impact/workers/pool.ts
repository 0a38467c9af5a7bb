import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import type { Task } from '../../host/task.ts';
import type { Job } from '../job.ts';
import { type ResourceOptions, availableMemory, concurrencyOf, estimateMemory, reservationOf } from './memory.ts';
import { type Fetcher, type Outcome, runWorker } from './worker-process.ts';

/** Before the import graph is resolved, what the declarations that a workspace reaches are taken to weigh. */
const USUAL_DECLARATION_BYTES = 20_000_000;

/** Runs the jobs within one reservation of memory. One that outgrows its share is run again, alone, with all of it. */
export async function runJobs(
  jobs: Job[],
  fetch: Fetcher,
  options: ResourceOptions & Task,
): Promise<{ outcomes: Outcome[]; reservation: number }> {
  const { signal, onProgress } = options;
  const reservation = reservationOf(availableMemory(), options);
  const concurrency = jobs.length > 1 ? concurrencyOf(reservation, jobs.map(firstEstimate), options) : 1;
  const attempt = (job: Job, memoryLimit: number): Promise<Outcome> => {
    const least = estimateMemory(0, 0);
    if (least > memoryLimit) return Promise.resolve({ kind: 'memory', estimate: firstEstimate(job) });
    return runWorker({ job, memoryLimit }, fetch, signal);
  };

  let done = 0;
  const outcomes = await pLimit(concurrency).map(jobs, async (job) => {
    onProgress?.({ stage: 'analyse', message: 'Comparing both versions', done, total: jobs.length });
    const outcome = await attempt(job, reservation / concurrency);
    done++;
    return outcome;
  });
  for (const [index, job] of jobs.entries()) {
    if (concurrency === 1 || outcomes[index]?.kind !== 'memory') continue;
    onProgress?.({ stage: 'analyse', message: 'Trying a workspace again, with all the memory' });
    outcomes[index] = await attempt(job, reservation);
  }
  return { outcomes, reservation };
}

function firstEstimate({ files }: Job): number {
  const bytes = files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  return estimateMemory(bytes, USUAL_DECLARATION_BYTES);
}
