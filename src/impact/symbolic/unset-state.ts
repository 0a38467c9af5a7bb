import type { Machine } from './machine.ts';
import { Shape, type Value, isNullish } from './values.ts';

/** As in `const state = current(); if (!state) throw new Error(name ? … : …)`. */
const MOST_DECISIONS_BETWEEN = 3;

/**
 * Notices when a package reads an empty global, environment variable or module variable. A test runner or a framework
 * usually sets these before it calls the project, so a throw that follows proves nothing.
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
    // `NODE_ENV` is exempt: every build sets it, and it is no part of setting up a package.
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
