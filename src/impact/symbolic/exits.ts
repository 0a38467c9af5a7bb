import type { Machine } from './machine.ts';
import { type Value, join } from './values.ts';

/** The ways in which a statement can end, where it does more than go on to the next. */
export interface Exits {
  returns: Value[];
  /** Such as `break` or `continue outer`. */
  jumps: string[];
  /** On some path, it still goes on. */
  goesOn: boolean;
}

/** Undefined: it goes on to the next statement. */
export type Ending = Exits | undefined;

export function anyOf(endings: Ending[]): Ending {
  if (endings.length === 1) return endings[0];
  const all: Exits = { returns: [], jumps: [], goesOn: false };
  for (const ending of endings) {
    all.goesOn ||= ending?.goesOn ?? true;
    if (!ending) continue;
    for (const value of ending.returns) all.returns = [all.returns.length > 0 ? join(all.returns[0], value) : value];
    for (const jump of ending.jumps) if (!all.jumps.includes(jump)) all.jumps.push(jump);
  }
  return all.returns.length + all.jumps.length > 0 ? all : undefined;
}

/** Interprets `rest` on the paths where `first` completes normally. */
export function andThen(m: Machine, first: Ending, rest: () => Ending): Ending {
  if (!first) return rest();
  return first.goesOn ? anyOf([{ ...first, goesOn: false }, ...m.heap.maybe(rest)]) : first;
}

/** The ending of a statement that catches these jumps, such as a loop for `break`. */
export function landing(ending: Ending, ...caught: string[]): Ending {
  if (!ending?.jumps.some((jump) => caught.includes(jump))) return ending;
  const jumps = ending.jumps.filter((jump) => !caught.includes(jump));
  return jumps.length + ending.returns.length === 0 ? undefined : { returns: ending.returns, jumps, goesOn: true };
}
