import { availableParallelism } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Task } from '../../host/task.ts';
import type { Skip } from '../detection.ts';
import type { Job } from '../job.ts';
import type { PackageSupply } from '../package-supply.ts';
import { type ResourceOptions, availableMemory, lanesOf, reservationOf } from './memory.ts';
import type { Order } from './messages.ts';
import { Pool, type Ran, type Setting } from './pool.ts';

/** Pools that divide the memory between them. Each takes one run at a time, and further runs wait their turn. */
export class Lanes {
  readonly width: number;
  readonly #all: Pool[];
  readonly #free: Pool[];
  readonly #inTurn: LimitFunction;

  constructor(supply: PackageSupply, settings: ResourceOptions & Task & { inLanes?: boolean }) {
    const reservation = reservationOf(availableMemory(), settings);
    const width = (this.width = settings.inLanes ? lanesOf(reservation, settings) : 1);
    const each = width > 1 ? { ...settings, workers: 1 } : settings;
    this.#all = Array.from(
      { length: width },
      () => new Pool(supply, Math.floor(reservation / width), availableParallelism() / width, each),
    );
    this.#free = [...this.#all];
    this.#inTurn = pLimit(width);
  }

  run<Result extends { skipped: Skip[] }>(jobs: Job[], setting: Setting, order: Order): Promise<Ran<Result>> {
    return this.#inTurn(() => {
      const pool = this.#free.pop() as Pool;
      return pool.run<Result>(jobs, setting, order).finally(() => this.#free.push(pool));
    });
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((pool) => pool.close()));
  }
}
