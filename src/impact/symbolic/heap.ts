import { ABSENT, Accessor, type Cell, type Content, Deferred, Thrown, UNKNOWN, join } from './values.ts';

type Writes = Map<Cell, Content>;

interface Trial<T> {
  outcome: T | Thrown;
  writes: Writes;
}

/** Follows both sides of an undecided condition: each from the same state, and then their writes are merged. */
export class Heap {
  /** How many undecided conditions the present code depends on. */
  depth = 0;
  /** Counts the paths that were left because they throw. */
  droppedThrows = 0;
  /** Objects made after a branch began belong to that branch alone, and need no undoing. */
  clock = 0;
  #journal: { since: number; before: Writes } | undefined;

  write(cell: Cell, content: Content): void {
    const journal = this.#journal;
    if (journal && cell.born < journal.since && !journal.before.has(cell)) journal.before.set(cell, cell.content);
    cell.content = content;
  }

  /** The results of the branches that don't throw. Where all of them do, so does this. */
  fork<T>(...branches: (() => T)[]): T[] {
    const trials = branches.map((branch) => this.#try(branch));
    const survivors = trials.filter(({ outcome }) => !(outcome instanceof Thrown));
    if (survivors.length === 0) throw trials[0]?.outcome;
    this.droppedThrows += trials.length - survivors.length;
    for (const { writes } of survivors) for (const cell of writes.keys()) this.#mergeWrites(cell, survivors);
    return survivors.map(({ outcome }) => outcome as T);
  }

  /** For code that may or may not be reached. It gives one result, or none where that code throws. */
  maybe<T>(branch: () => T): T[] {
    return this.fork(
      () => [branch()],
      () => [],
    ).flat();
  }

  /** Follows code for what it shows, and keeps none of its writes. */
  probe(branch: () => unknown): void {
    this.#try(branch);
  }

  /** For what happens once whichever branch asks for it, such as loading a module. */
  unconditionally<T>(work: () => T): T {
    const [journal, depth] = [this.#journal, this.depth];
    [this.#journal, this.depth] = [undefined, 0];
    try {
      return work();
    } finally {
      [this.#journal, this.depth] = [journal, depth];
    }
  }

  #mergeWrites(cell: Cell, trials: Trial<unknown>[]): void {
    const contents = trials.map(({ writes }) => (writes.has(cell) ? writes.get(cell) : cell.content));
    for (const { writes } of trials) writes.delete(cell);
    this.write(cell, contents.reduce(merge));
  }

  #try<T>(branch: () => T): Trial<T> {
    const outer = this.#journal;
    // While the branch runs, this holds what it overwrote. Afterwards, what it wrote.
    const writes: Writes = new Map();
    this.#journal = { since: ++this.clock, before: writes };
    this.depth++;
    try {
      return { outcome: branch(), writes };
    } catch (error) {
      if (error instanceof Thrown) return { outcome: error, writes };
      throw error;
    } finally {
      for (const [cell, content] of writes) {
        writes.set(cell, cell.content);
        cell.content = content;
      }
      this.#journal = outer;
      this.depth--;
    }
  }
}

function merge(left: Content, right: Content): Content {
  if (left === right) return left;
  if (left instanceof Accessor || left instanceof Deferred) return right === ABSENT ? left : UNKNOWN;
  if (right instanceof Accessor || right instanceof Deferred) return left === ABSENT ? right : UNKNOWN;
  return join(left === ABSENT ? undefined : left, right === ABSENT ? undefined : right);
}
