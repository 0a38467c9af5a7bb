import { statSync } from 'node:fs';
import { sortedBy } from '../../host/collections.ts';
import { formatBytes } from '../../host/limits.ts';
import { workspaceInWords } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import type { Project } from '../../project/project.ts';
import type { Skip } from '../detection.ts';
import { type Job, STEPS, type Step } from '../job.ts';
import type { Sighting } from '../mount/watched-disk.ts';
import { targetsOf } from '../movers.ts';
import type { PackageSupply } from '../package-supply.ts';
import { jobGroupsOf, jointJob } from './joint-jobs.ts';
import { type ResourceOptions, concurrencyOf, estimateMemory } from './memory.ts';
import type { Order, Scene } from './messages.ts';
import { type WorkerOutcome, WorkerProcess } from './worker-process.ts';

/** The assumed size of the declarations that a workspace loads, until its imports are resolved. */
const USUAL_DECLARATION_BYTES = 20_000_000;

interface Attempt {
  job: Job;
  outcome: WorkerOutcome;
  /** It had a new process, and the whole reservation. */
  wasAlone: boolean;
}

interface Work {
  /** What the user is told meanwhile. */
  doing: string;
  dropped: AbortSignal | undefined;
  on(worker: WorkerProcess, job: Job, onStep?: (step: Step) => void): Promise<WorkerOutcome>;
}

/** What a run of jobs is about. */
export interface Setting {
  project: Project;
  upgrade: Upgrade;
  scene: Scene;
  /** Ends the run at its next step. The workers stay, with all that they have parsed. */
  dropped?: AbortSignal;
}

export interface Ran<Result> {
  results: Result[];
  skipped: Skip[];
  sightings: Sighting[];
}

const COMPARING: Record<Step, string> = {
  code: 'Comparing the code of both versions',
  types: 'Comparing the types of both versions',
  tools: 'Comparing scripts, configs and styles',
};
const DOING = { detect: 'Comparing both versions', probe: 'Trying a version', compile: 'Compiling the project' };

/** Worker processes within one reservation of memory. They stay between runs, with what they have parsed. */
export class Pool {
  readonly #supply: PackageSupply;
  readonly #settings: ResourceOptions & Task;
  readonly #reservation: number;
  readonly #cores: number;
  readonly #idle: WorkerProcess[] = [];
  readonly #closing = new AbortController();

  constructor(supply: PackageSupply, reservation: number, cores: number, settings: ResourceOptions & Task) {
    this.#cores = cores;
    this.#supply = supply;
    this.#settings = settings;
    this.#reservation = reservation;
  }

  /**
   * Runs jobs, and those that are built together as one. If such a group fails, its jobs are run again one by one. A
   * job that outgrows its share of the memory is run again alone. Whatever still fails is reported as skipped.
   */
  async run<Result extends { skipped: Skip[] }>(jobs: Job[], setting: Setting, order: Order): Promise<Ran<Result>> {
    const { project, upgrade, dropped } = setting;
    const work: Work = {
      doing: DOING[order.work],
      dropped,
      on: (worker, job, onStep) => worker.run(setting, order, job, this.#supply.supplierFor(upgrade), onStep),
    };
    const resultOf = ({ outcome }: Attempt): Result[] => (outcome.kind === 'done' ? [outcome.result as Result] : []);
    const mustPart = (attempt: Attempt): boolean =>
      attempt.job.workspaces.length > 1 &&
      (resultOf(attempt)[0]?.skipped.some(({ reason }) => reason === 'step-limit') ?? true);

    const groups = jobGroupsOf(jobs, project.files);
    const joint = await this.#runAll(groups.map(jointJob), work);
    const parted = groups.filter((_, index) => joint[index] && mustPart(joint[index])).flat();
    const attempts: Attempt[] = [];
    for (const attempt of [...joint.filter((one) => !mustPart(one)), ...(await this.#runAll(parted, work))]) {
      const needsMore = attempt.outcome.kind === 'memory' && !attempt.wasAlone;
      if (needsMore) {
        this.#settings.onProgress?.({ stage: 'analyse', message: 'Trying a workspace again, with all the memory' });
        await this.#closeIdle();
      }
      attempts.push(...(needsMore ? await this.#runAll([attempt.job], work) : [attempt]));
    }
    return {
      results: attempts.flatMap(resultOf),
      sightings: attempts.flatMap(({ outcome }) => (outcome.kind === 'done' ? outcome.sightings : [])),
      skipped: attempts.flatMap((one) => skipsOf(one, this.#reservation)),
    };
  }

  /** It stops the workers that are busy too. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#closeIdle();
  }

  async #closeIdle(): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((worker) => worker.close()));
  }

  /** The attempts, in the order of the jobs. The largest start first, and each process takes the next when it is free. */
  async #runAll(jobs: Job[], work: Work): Promise<Attempt[]> {
    const { signal, onProgress } = this.#settings;
    const sized = jobs.map((job, index) => ({ job, index, estimate: firstEstimate(job) }));
    if (jobs.length === 0 || this.#reservation < estimateMemory(0, 0))
      return sized.map(({ job, estimate }) => ({ job, outcome: { kind: 'memory', estimate }, wasAlone: true }));
    const queue = sortedBy(sized, ({ estimate }) => estimate);
    const concurrency = concurrencyOf(
      this.#reservation,
      sized.map(({ estimate }) => estimate),
      this.#settings,
    );
    const share = this.#reservation / concurrency;
    const cores = Math.ceil(this.#cores / concurrency);
    if (this.#idle.some(({ memoryLimit }) => memoryLimit !== share)) await this.#closeIdle();
    const attempts: Attempt[] = [];
    let done = 0;
    const onStep = (step: Step): void =>
      onProgress?.({ stage: 'analyse', message: COMPARING[step], done: STEPS.indexOf(step), total: STEPS.length });

    const drain = async (): Promise<void> => {
      for (let next = queue.pop(); next && !work.dropped?.aborted; next = queue.pop()) {
        onProgress?.({ stage: 'analyse', message: work.doing, done, total: jobs.length });
        const used = this.#idle.pop();
        const worker =
          used ?? new WorkerProcess(share, cores, AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]));
        const outcome = await work.on(worker, next.job, jobs.length === 1 ? onStep : undefined);
        attempts[next.index] = { job: next.job, outcome, wasAlone: !used && concurrency === 1 };
        done++;
        if (outcome.kind === 'done' && !worker.isBloated) this.#idle.push(worker);
        else await worker.close();
      }
    };
    await Promise.all(Array.from({ length: concurrency }, drain));
    work.dropped?.throwIfAborted();
    return attempts;
  }
}

function skipsOf({ job, outcome }: Attempt, reservation: number): Skip[] {
  if (outcome.kind === 'done') return [];
  const targets = targetsOf(job.movers);
  return job.workspaces.map((name): Skip => {
    const label = workspaceInWords(name);
    if (outcome.kind === 'failed')
      return {
        kind: 'workspace',
        name,
        reason: 'analysis-failed',
        message: `Can't analyse ${label}: ${outcome.message}.`,
        targets,
      };
    const estimate = formatBytes(Math.max(outcome.estimate, reservation));
    const message = `Analysing ${label} needs an estimated ${estimate} or more, and ${formatBytes(reservation)} of memory is available to it.`;
    return { kind: 'workspace', name, reason: 'memory', message, targets };
  });
}

function firstEstimate({ files }: Job): number {
  const bytes = files.reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  return estimateMemory(bytes, USUAL_DECLARATION_BYTES);
}
