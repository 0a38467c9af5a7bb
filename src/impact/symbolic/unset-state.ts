import type { Machine } from './machine.ts';
import { Shape, type Value, isNullish } from './values.ts';

/** As in `const state = current(); if (!state) throw new Error(name ? … : …)`. */
const MOST_DECISIONS_BETWEEN = 3;

/**
 * Notices where a package finds nothing in the state that outlasts its calls: a global, the environment, or a variable
 * or an object of one of its modules. A test runner or a framework fills these before it calls the project.
 */
export class UnsetState {
  readonly #m: Machine;
  #decisionsSince = Infinity;

  constructor(machine: Machine) {
    this.#m = machine;
  }

  get wasJustRead(): boolean {
    return this.#decisionsSince <= MOST_DECISIONS_BETWEEN;
  }

  read(value: Value): void {
    if (isNullish(value) || value === false) this.#decisionsSince = 0;
  }

  readMember(owner: Value, key: unknown, value: Value): void {
    // Every build sets `NODE_ENV`, and none to switch a package on.
    if (!isNullish(value) || !(owner instanceof Shape) || key === 'NODE_ENV') return;
    const { global, environment } = this.#m.realm;
    if (owner === global || owner === environment || owner.madeFor !== undefined) this.read(value);
  }

  decided(): void {
    this.#decisionsSince++;
  }

  forget(): void {
    this.#decisionsSince = Infinity;
  }
}
