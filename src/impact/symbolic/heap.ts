import { ABSENT, Accessor, type Cell, type Content, Deferred, Thrown, UNKNOWN, join } from './values.ts';

type Writes = Map<Cell, Content>;

interface Trial<T> {
  since: number;
  outcome: T | Thrown;
  /** While the branch runs, what it overwrote. Afterwards, what it wrote. Most branches write nothing. */
  writes: Writes | undefined;
}

/** Follows both sides of an undecided condition: each from the same state, and then their writes are merged. */
export class Heap {
  /** How many undecided conditions the present code depends on. */
  depth = 0;
  /** Counts the paths that were left because they throw. */
  droppedThrows = 0;
  /** Objects made after a branch began belong to that branch alone, and need no undoing. */
  clock = 0;
  /** Whether the current code is only being explored. It may never run with these values. */
  isProbing = false;
  #trial: Trial<unknown> | undefined;

  write(cell: Cell, content: Content): void {
    const trial = this.#trial;
    if (trial && cell.born < trial.since && !trial.writes?.has(cell))
      (trial.writes ??= new Map()).set(cell, cell.content);
    cell.content = content;
  }

  /** The results of the branches that don't throw. Where all of them do, so does this. */
  fork<T>(...branches: (() => T)[]): T[] {
    const trials = branches.map((branch) => this.#try(branch));
    const survivors = trials.filter(({ outcome }) => !(outcome instanceof Thrown));
    if (survivors.length === 0) throw trials[0]?.outcome;
    this.droppedThrows += trials.length - survivors.length;
    for (const { writes } of survivors) writes?.forEach((_, cell) => this.#mergeWrites(cell, survivors));
    return survivors.map(({ outcome }) => outcome as T);
  }

  /** For code that may or may not be reached. It gives one result, or none where that code throws. */
  maybe<T>(branch: () => T): T[] {
    const { outcome, writes } = this.#try(branch);
    if (outcome instanceof Thrown) {
      this.droppedThrows++;
      return [];
    }
    writes?.forEach((content, cell) => this.write(cell, merge(content, cell.content)));
    return [outcome];
  }

  /** Interprets code to record observations, and then rolls back its writes. */
  probe(branch: () => unknown): void {
    const { isProbing } = this;
    this.isProbing = true;
    try {
      this.#try(branch);
    } finally {
      this.isProbing = isProbing;
    }
  }

  /** For what happens once whichever branch asks for it, such as loading a module. */
  unconditionally<T>(work: () => T): T {
    const [trial, depth] = [this.#trial, this.depth];
    [this.#trial, this.depth] = [undefined, 0];
    try {
      return work();
    } finally {
      [this.#trial, this.depth] = [trial, depth];
    }
  }

  #mergeWrites(cell: Cell, trials: Trial<unknown>[]): void {
    const contents = trials.map(({ writes }) => (writes?.has(cell) ? writes.get(cell) : cell.content));
    for (const { writes } of trials) writes?.delete(cell);
    this.write(cell, contents.reduce(merge));
  }

  #try<T>(branch: () => T): Trial<T> {
    const outer = this.#trial;
    const trial: Trial<T> = { since: ++this.clock, outcome: undefined as T, writes: undefined };
    this.#trial = trial;
    this.depth++;
    try {
      trial.outcome = branch();
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      trial.outcome = error;
    } finally {
      trial.writes?.forEach(swapContent);
      this.#trial = outer;
      this.depth--;
    }
    return trial;
  }
}

function swapContent(content: Content, cell: Cell, writes: Writes): void {
  writes.set(cell, cell.content);
  cell.content = content;
}

function merge(left: Content, right: Content): Content {
  if (left === right) return left;
  if (left instanceof Accessor || left instanceof Deferred) return right === ABSENT ? left : UNKNOWN;
  if (right instanceof Accessor || right instanceof Deferred) return left === ABSENT ? right : UNKNOWN;
  return join(left === ABSENT ? undefined : left, right === ABSENT ? undefined : right);
}
