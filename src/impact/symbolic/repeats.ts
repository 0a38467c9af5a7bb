import type { Node } from '@babel/types';
import type { Machine } from './machine.ts';
import { holdsPackageObject, targetPackageOf } from './observe/origins.ts';
import type { Value } from './values.ts';

/**
 * After this many calls in a row that show nothing new, a function is skipped. The limit is higher if it gets a value
 * from a target.
 */
const PATIENCE = { plain: 2, withTarget: 12 };

/**
 * Keeps the work proportional to the project's size. Every function is interpreted once on its own. Interpreting it
 * again for each caller only continues while that shows something new, or returns a value from a target.
 */
export class Repeats {
  readonly #m: Machine;
  readonly #fruitless = new Map<Node, number>();

  constructor(machine: Machine) {
    this.#m = machine;
  }

  isStale(node: Node, args: Value[]): boolean {
    const count = this.#fruitless.get(node) ?? 0;
    // Code that runs while a module loads is never skipped, because it builds the project's classes.
    if (count < PATIENCE.plain || this.#m.modules.isLoading) return false;
    return count >= PATIENCE.withTarget || !args.some(targetPackageOf);
  }

  refresh(node: Node): void {
    this.#fruitless.delete(node);
  }

  follow(node: Node, work: () => Value): Value {
    const { observer } = this.#m;
    const { discoveries } = observer;
    const result = work();
    if (observer.discoveries > discoveries || targetPackageOf(result) || holdsPackageObject(result, 1))
      this.refresh(node);
    else this.#fruitless.set(node, (this.#fruitless.get(node) ?? 0) + 1);
    return result;
  }
}
