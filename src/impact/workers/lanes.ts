import { availableParallelism } from 'node:os';
import satisfies from 'semver/functions/satisfies.js';
import { groupBy, remembered, sortedBy, sortedUnique } from '../../host/collections.ts';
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
}

interface Waiting {
  targets: string[];
  /** The project's files that use them. */
  files: string[];
  isProbe: boolean;
  turn: number;
  start(lane: Lane): void;
}

/**
 * The lower goes first. A small upgrade within its majors is most often free, and quickest to judge. Of those that
 * cross a major, the largest take longest, and would otherwise be left to finish on one core.
 */
export function turnOf(targets: { from: string; to: string }[]): number {
  return (targets.every(({ from, to }) => satisfies(to, `^${from}`)) ? -1 : 1) / targets.length;
}

/**
 * Pools that divide the memory between them. Each takes one run at a time, and further runs wait their turn. A warm
 * worker is several times as quick as a cold one. So a run waits for the lane that knows its packages, unless another
 * waits there already, and a lane prefers the runs about files that it knows.
 */
export class Lanes {
  readonly #all: Lane[];
  #waiting: Waiting[] = [];
  /** The lane that first worked on each target and file. Its worker has parsed all that goes with them. */
  readonly #homes = new Map<string, Lane>();

  constructor(supply: PackageSupply, settings: ResourceOptions & Task & { inLanes?: boolean }) {
    const reservation = reservationOf(availableMemory(), settings);
    const width = settings.inLanes ? lanesOf(reservation, settings) : 1;
    const each = width > 1 ? { ...settings, workers: 1 } : settings;
    this.#all = Array.from({ length: width }, () => ({
      pool: new Pool(supply, Math.floor(reservation / width), availableParallelism() / width, each),
      isBusy: false,
    }));
  }

  get width(): number {
    return this.#all.length;
  }

  async run<Result extends { skipped: Skip[] }>(jobs: Job[], setting: Setting, order: Order): Promise<Ran<Result>> {
    const targets = setting.upgrade.targets.map(({ name }) => name);
    const files = sortedUnique(jobs.flatMap(({ uses }) => uses.map(({ file }) => `./${file}`)));
    const lane = await new Promise<Lane>((start) => {
      const run = { targets, files, isProbe: order.work === 'probe', turn: turnOf(setting.upgrade.targets), start };
      this.#waiting = sortedBy(
        [...this.#waiting, run],
        ({ isProbe }) => Number(isProbe),
        ({ turn }) => turn,
      );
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
    const homes = this.#waiting.map(({ targets }) => this.#homeOf(targets));
    const free = this.#all.filter(({ isBusy }) => !isBusy);
    const choices = this.#waiting.flatMap((run, index) => {
      const home = homes[index];
      const mayLeave = !home || homes.indexOf(home) < index;
      const liked = home ?? this.#homeOf(run.files);
      return free.flatMap((lane) => (mayLeave || lane === home ? { run, lane, isAway: (liked ?? lane) !== lane } : []));
    });
    const best = choices.find(({ isAway }) => !isAway) ?? choices[0];
    if (!best) return;
    const { run, lane } = best;
    this.#waiting.splice(this.#waiting.indexOf(run), 1);
    lane.isBusy = true;
    for (const name of [...run.targets, ...run.files]) remembered(this.#homes, name, () => lane);
    run.start(lane);
  }

  /** The lane that knows at least half of these names. */
  #homeOf(names: string[]): Lane | undefined {
    const known = groupBy(
      names.flatMap((name) => this.#homes.get(name) ?? []),
      (lane) => lane,
    );
    return [...known.values()].find(({ length }) => length * 2 >= names.length)?.[0];
  }
}
