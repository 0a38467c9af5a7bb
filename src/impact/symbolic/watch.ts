import type { Place } from './observe/observations.ts';
import { type Value, present } from './values.ts';

/** A value that the project gives to a package, as an argument or in an object of options, and what is done with it. */
export interface Loan extends Place {
  value: Value;
  /** The methods that are called on it. */
  demands: Demand[];
  /** Of a callback: the arguments of each call. */
  cues: { entry: string; args: Value[] }[];
  /** Whether the package tests the value's type, and so may handle several. */
  isInspected: boolean;
}

export interface Demand {
  /** The method's name, or `ITSELF`. */
  name: string;
  /** The package's method that leads to it, or `ITSELF` for the call and for a function that it gives. */
  entry: string;
  at: Place;
}

export const ITSELF = '()';

/** Records what packages do with the values that the project passes to them. */
export class Watch {
  readonly loans = new Map<Value, Loan>();
  entry = ITSELF;

  called(value: Value, name: unknown, at: Place): void {
    if (typeof name === 'string') this.loans.get(present(value))?.demands.push({ name, entry: this.entry, at });
  }

  inspected(value: Value): void {
    const loan = this.loans.get(present(value));
    if (loan) loan.isInspected = true;
  }
}
