import type { Node } from '@babel/types';
import type { Machine } from './machine.ts';
import { holdsPackageObject, targetOf } from './observe/origins.ts';
import type { Value } from './values.ts';

/** How many fruitless calls in a row end the visits to a function, by whether it is handed something of a target's. */
const PATIENCE = { plain: 2, withTarget: 12 };

/**
 * Keeps the work in proportion to the project's size. Each of its functions is followed on its own anyway, so following
 * it again from every caller only pays while that shows something new, or gives the caller something of a target's.
 */
export class Repeats {
  readonly #m: Machine;
  readonly #fruitless = new Map<Node, number>();

  constructor(machine: Machine) {
    this.#m = machine;
  }

  isStale(node: Node, args: Value[]): boolean {
    const count = this.#fruitless.get(node) ?? 0;
    // What runs as a module loads builds the project's own classes, and is needed every time.
    if (count < PATIENCE.plain || this.#m.modules.isLoading) return false;
    return count >= PATIENCE.withTarget || !args.some(targetOf);
  }

  refresh(node: Node): void {
    this.#fruitless.delete(node);
  }

  follow(node: Node, work: () => Value): Value {
    const { observer } = this.#m;
    const { discoveries } = observer;
    const result = work();
    if (observer.discoveries > discoveries || targetOf(result) || holdsPackageObject(result, 1)) this.refresh(node);
    else this.#fruitless.set(node, (this.#fruitless.get(node) ?? 0) + 1);
    return result;
  }
}
