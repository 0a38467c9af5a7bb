import type { Heap } from './heap.ts';
import type { Source } from './scope.ts';

type Work = 'module' | 'project' | 'typed-project' | 'call' | 'repeated-call' | 'rehearsal' | 'loan' | 'audition';

/** Steps on the path that is surely taken, and steps under conditions that could not be decided. */
interface Steps {
  certain: number;
  doubtful: number;
}

const CERTAIN = Symbol('certain');
const TOTAL_STEPS = 4_000_000;
/**
 * Work that seldom shows anything new gets a small part of the total: the compiler already follows values through the
 * project's TypeScript, and a repeated call has worked before.
 */
const RATIONS: Partial<Record<Work, number>> = {
  'typed-project': 150_000,
  'repeated-call': 150_000,
  rehearsal: 400_000,
  loan: 400_000,
  audition: 400_000,
};
/** Once the total is spent, each function still gets its minimum, up to this hard limit. */
const MOST_STEPS = 2 * TOTAL_STEPS;
/** A function of the project always needs a few, or its own body would be passed over. */
const FEWEST_STEPS: Record<Work, number> = {
  module: 0,
  project: 1500,
  'typed-project': 50,
  call: 1500,
  'repeated-call': 0,
  rehearsal: 0,
  loan: 0,
  audition: 200,
};
const STEPS: Record<Work, Steps> = {
  module: { certain: 1_000_000, doubtful: 30_000 },
  project: { certain: 50_000, doubtful: 20_000 },
  'typed-project': { certain: 20_000, doubtful: 10_000 },
  call: { certain: 40_000, doubtful: 3000 },
  'repeated-call': { certain: 8000, doubtful: 500 },
  rehearsal: { certain: 8000, doubtful: 3000 },
  loan: { certain: 5000, doubtful: 1500 },
  audition: { certain: 2000, doubtful: 500 },
};

/** Bounds the work. Where steps run out, calls are no longer followed and their results are unknown. */
export class Budget {
  /** Counts the times that something was assumed or passed over. */
  guesses = 0;
  /** The count at the last guess on a certain path, and at the last one in each package. */
  readonly #lastGuess = new Map<string | typeof CERTAIN | undefined, number>();
  readonly #askedForBrowser = new Set<Source>();
  readonly #heap: Heap;
  readonly #spentOn: Partial<Record<Work, number>> = {};
  #spent = 0;
  #booked = 0;
  #left: Steps = { ...STEPS.project };
  #depth = 0;
  #kind: Work = 'project';

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Whether the current code depends on a condition that could not be decided. */
  get isDoubtful(): boolean {
    return this.#heap.depth > this.#depth;
  }

  get isSpent(): boolean {
    return (this.isDoubtful ? this.#left.doubtful : this.#left.certain) <= 0;
  }

  /** No further function is to be started. */
  get isExhausted(): boolean {
    return this.#spent >= MOST_STEPS;
  }

  guess(source: Source | undefined): void {
    this.#lastGuess.set(this.isDoubtful || this.#kind === 'module' ? source?.packageName : CERTAIN, ++this.guesses);
  }

  /** Records that a file checked for a browser. It is interpreted as in Node, which may be wrong for this project. */
  assumeNode(source: Source): void {
    this.#askedForBrowser.add(source);
    this.guess(source);
  }

  hasAssumedNode(source: Source): boolean {
    return this.#askedForBrowser.has(source);
  }

  /**
   * A guess in an undecided branch only affects its own package's state. A guess on the certain path can affect any
   * package.
   */
  isReliable(source: Source, since: number): boolean {
    return ([CERTAIN, source.packageName] as const).every((key) => (this.#lastGuess.get(key) ?? 0) <= since);
  }

  spend(steps: number): void {
    if (this.isDoubtful) this.#left.doubtful -= steps;
    else this.#left.certain -= steps;
    this.#spent += steps;
  }

  /** Runs some work with its own allowance of steps. Except for modules, allowances shrink as the total is spent. */
  allot<T>(kind: Work, work: () => T): T {
    const left = this.#left;
    const depth = this.#depth;
    const outer = this.#switchTo(kind);
    this.#left = this.#shareFor(kind);
    this.#depth = this.#heap.depth;
    try {
      return work();
    } finally {
      this.#left = left;
      this.#depth = depth;
      this.#switchTo(outer);
    }
  }

  /** Charges the steps since the last switch to the kind of work that ends, and returns that kind. */
  #switchTo(kind: Work): Work {
    const ended = this.#kind;
    this.#spentOn[ended] = (this.#spentOn[ended] ?? 0) + this.#spent - this.#booked;
    this.#booked = this.#spent;
    this.#kind = kind;
    return ended;
  }

  #shareFor(kind: Work): Steps {
    const ration = RATIONS[kind];
    const used = ration ? (this.#spentOn[kind] ?? 0) / ration : this.#spent / TOTAL_STEPS;
    const scale = kind === 'module' ? 1 : Math.max(0, 1 - used) ** 2;
    const fewest = FEWEST_STEPS[kind];
    const share = (steps: number): number => Math.max(Math.min(steps, fewest), steps * scale);
    return { certain: share(STEPS[kind].certain), doubtful: share(STEPS[kind].doubtful) };
  }
}
