import { availableParallelism } from 'node:os';
import { sortedBy } from '../../host/collections.ts';
import type { Task } from '../../host/task.ts';
import type { Skip } from '../detection.ts';
import type { Job } from '../job.ts';
import type { PackageSupply } from '../package-supply.ts';
import { type ResourceOptions, availableMemory, lanesOf, reservationOf } from './memory.ts';
import type { Order } from './messages.ts';
import { Pool, type Ran, type Setting } from './pool.ts';

interface Lane {
  pool: Pool;
  isBusy: boolean;
  /** The targets that it has analysed. Its worker still has their files parsed. */
  knows: Set<string>;
}

interface Waiting {
  targets: string[];
  start(lane: Lane): void;
}

/**
 * Pools that divide the memory between them. Each takes one run at a time, and further runs wait their turn. A run goes
 * to the lane that knows its packages where it can, but no lane stays idle for that.
 */
export class Lanes {
  readonly #all: Lane[];
  readonly #waiting: Waiting[] = [];

  constructor(supply: PackageSupply, settings: ResourceOptions & Task & { inLanes?: boolean }) {
    const reservation = reservationOf(availableMemory(), settings);
    const width = settings.inLanes ? lanesOf(reservation, settings) : 1;
    const each = width > 1 ? { ...settings, workers: 1 } : settings;
    this.#all = Array.from({ length: width }, () => ({
      pool: new Pool(supply, Math.floor(reservation / width), availableParallelism() / width, each),
      isBusy: false,
      knows: new Set(),
    }));
  }

  get width(): number {
    return this.#all.length;
  }

  async run<Result extends { skipped: Skip[] }>(jobs: Job[], setting: Setting, order: Order): Promise<Ran<Result>> {
    const targets = setting.upgrade.targets.map(({ name }) => name);
    const lane = await new Promise<Lane>((start) => {
      this.#waiting.push({ targets, start });
      this.#startWaiting();
    });
    try {
      return await lane.pool.run<Result>(jobs, setting, order);
    } finally {
      lane.isBusy = false;
      this.#startWaiting();
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map(({ pool }) => pool.close()));
  }

  /** Each call follows one new run or one freed lane, so it starts at most one. */
  #startWaiting(): void {
    const knows = (lane: Lane, { targets }: Waiting): boolean => targets.some((name) => lane.knows.has(name));
    const free = this.#all.filter(({ isBusy }) => !isBusy);
    const [best] = sortedBy(
      this.#waiting.flatMap((run) => free.map((lane) => ({ run, lane }))),
      ({ run, lane }) => Number(!knows(lane, run) && this.#all.some((other) => knows(other, run))),
    );
    if (!best) return;
    const { run, lane } = best;
    this.#waiting.splice(this.#waiting.indexOf(run), 1);
    lane.isBusy = true;
    for (const name of run.targets) lane.knows.add(name);
    run.start(lane);
  }
}
