import type { Heap } from './heap.ts';

type Work = 'module' | 'project' | 'call' | 'repeated-call';

/** Steps on the path that is surely taken, and steps under conditions that could not be decided. */
interface Steps {
  certain: number;
  doubtful: number;
}

const TOTAL_STEPS = 8_000_000;
const FEWEST_STEPS = 1500;
const STEPS: Record<Work, Steps> = {
  module: { certain: 1_000_000, doubtful: 30_000 },
  project: { certain: 50_000, doubtful: 20_000 },
  call: { certain: 40_000, doubtful: 3000 },
  'repeated-call': { certain: 8000, doubtful: 500 },
};

/** Bounds the work. Where steps run out, calls are no longer followed and their results are unknown. */
export class Budget {
  /** Counts the times that something was assumed or passed over. A throw after one of them proves nothing. */
  guesses = 0;
  readonly #heap: Heap;
  #total = TOTAL_STEPS;
  #left: Steps = { ...STEPS.project };
  #depth = 0;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Whether the present code hangs on a condition that could not be decided. */
  get isDoubtful(): boolean {
    return this.#heap.depth > this.#depth;
  }

  get isSpent(): boolean {
    return (this.isDoubtful ? this.#left.doubtful : this.#left.certain) <= 0;
  }

  spend(steps: number): void {
    if (this.isDoubtful) this.#left.doubtful -= steps;
    else this.#left.certain -= steps;
    this.#total -= steps;
  }

  /** Gives a piece of work steps of its own. All but a module's share shrink as the total is used up. */
  allot<T>(kind: Work, work: () => T): T {
    const [left, depth] = [this.#left, this.#depth];
    const scale = kind === 'module' ? 1 : Math.max(0, this.#total / TOTAL_STEPS) ** 2;
    const share = (steps: number): number => Math.max(Math.min(steps, FEWEST_STEPS), steps * scale);
    this.#left = { certain: share(STEPS[kind].certain), doubtful: share(STEPS[kind].doubtful) };
    this.#depth = this.#heap.depth;
    try {
      return work();
    } finally {
      [this.#left, this.#depth] = [left, depth];
    }
  }
}
