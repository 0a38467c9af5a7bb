import type { Machine } from './machine.ts';
import { fromData } from './models/primitives.ts';
import { attempt } from './observe/attempt.ts';
import { define, elementsOf, findCell, get, ownKeys } from './properties.ts';
import { Shape, type Value, isCallable, isPrimitive } from './values.ts';

/** A made-up argument: plain data, or a callback that declares this many parameters. */
export type StandIn = { data: unknown } | { parameters: number };

/** A value as plain data, with `BLURRED` for each part that is unknown or is not data. Null is the same as undefined. */
export type Picture = unknown;
export const BLURRED = Symbol('blurred');

/** The first call of a callback. */
export interface Cue {
  isCertain: boolean;
  /** The index of the argument that the callback gets as `this`, or -1. */
  receiver: number;
  args: Picture[];
}

export interface Rehearsal {
  result: Picture;
  throws: boolean;
  /** For each argument that is a callback and was called. */
  cues: (Cue | undefined)[];
  /** Whether a callback was passed to code that was not interpreted, such as a timer. */
  mayCallLater: boolean;
}

const DEEPEST_PICTURE = 3;

/** Interprets one call of a package's function with made-up arguments, and then rolls back its writes. */
export function rehearse(m: Machine, callee: Shape, self: Value, standIns: StandIn[]): Rehearsal {
  const rehearsal: Rehearsal = { result: BLURRED, throws: false, cues: [], mayCallLater: true };
  const perform = (): void => {
    const { lostCallbacks } = m;
    const args: Value[] = standIns.map((one, index) =>
      'data' in one
        ? fromData(m, one.data)
        : listener(m, one.parameters, (receiver, given) => {
            const isCertain = !m.budget.isDoubtful;
            rehearsal.cues[index] ??= { isCertain, receiver: receiver ? args.indexOf(receiver) : -1, args: given };
          }),
    );
    const { result, thrown } = attempt(m, () => m.call(callee, self, args));
    const isPromise = result instanceof Shape && findCell(m, result, 'then') !== undefined;
    rehearsal.mayCallLater = isPromise || m.budget.isSpent || m.lostCallbacks > lostCallbacks;
    rehearsal.throws = thrown !== undefined;
    rehearsal.result = m.budget.isSpent ? BLURRED : pictureOf(m, result);
  };
  m.heap.probe(() => m.budget.allot('rehearsal', perform));
  return rehearsal;
}

/** A callback that answers `true`. The first time, it also calls the continuation that it is given. */
function listener(m: Machine, parameters: number, hear: (self: Value, args: Picture[]) => void): Shape {
  let isFirst = true;
  const callback = m.realm.modelled((_, self, args) => {
    const taken = Array.from({ length: parameters }, (_unused, index) => args[index]);
    hear(
      self,
      taken.map((arg) => pictureOf(m, arg)),
    );
    const continuation = isFirst && taken.findLast(isCallable);
    if (!continuation) return true;
    isFirst = false;
    m.call(continuation, undefined, []);
    return true;
  });
  define(m, callback, 'length', parameters, true);
  return callback;
}

export function pictureOf(m: Machine, value: Value, depth: number = 0): Picture {
  if (isPrimitive(value)) return value ?? undefined;
  if (!(value instanceof Shape) || value.open || depth > DEEPEST_PICTURE) return BLURRED;
  if (value.kind === 'array') {
    const { items, more } = elementsOf(m, value);
    return more ? BLURRED : items.map((item) => pictureOf(m, item, depth + 1));
  }
  if (value.kind !== 'object' || (value.proto !== null && value.proto !== m.realm.prototypeOf('object')))
    return BLURRED;
  const members = ownKeys(m, value).items.map((key) => [key, get(m, value, key)] as const);
  // An object with methods, or one that is tagged with a symbol, is a handle whose insides are the package's own.
  if (members.some(([, member]) => isCallable(member) || typeof member === 'symbol')) return BLURRED;
  return Object.fromEntries(members.map(([key, member]) => [key, pictureOf(m, member, depth + 1)]));
}
