import type { Machine } from '../machine.ts';
import { Shape, type Thrown, UNKNOWN, type Value, isNullish } from '../values.ts';
import { attempt, thrownMessageOf } from './attempt.ts';
import { type CallObservation, type Ground, textOf } from './observations.ts';
import { holdsPackageObject } from './origins.ts';

const DEEPEST_MEMBER = 2;

/**
 * Finds what a throw depends on, by repeating the call with some arguments unknown. Undefined if it depends on an empty
 * variable, which code that was not interpreted may set.
 */
export function groundOf(
  m: Machine,
  { node, source }: CallObservation,
  args: Value[],
  thrown: Thrown,
  perform: (args: Value[]) => Value,
): Ground | undefined {
  const throwWith = (given: () => Value[]): Thrown | undefined => {
    let again: Thrown | undefined;
    m.heap.probe(() => (again = attempt(m, () => m.budget.allot('call', () => perform(given()))).thrown));
    return again?.at?.node === thrown.at?.node ? again : undefined;
  };
  const blanks = args.map(
    (arg, index) =>
      isNullish(arg) && !/^(?:undefined|null)$/.test(textOf({ node: node.arguments[index] ?? node, source })),
  );
  if (throwWith(() => args.map(() => UNKNOWN))) return thrown.followsUnsetState ? 'unset-state' : 'any-arguments';
  if (!blanks.includes(true) && !args.some((arg) => holdsPackageObject(arg, DEEPEST_MEMBER))) return 'literals';
  const again = throwWith(() =>
    args.map((arg, index) => (blanks[index] ? UNKNOWN : ownPartOf(m, arg, DEEPEST_MEMBER))),
  );
  if (again && thrownMessageOf(m, again) === thrownMessageOf(m, thrown)) return 'literals';
  return blanks.includes(true) ? undefined : 'package-objects';
}

/** The value with an unknown in the place of each object that a package made. */
function ownPartOf(m: Machine, value: Value, depth: number): Value {
  if (!holdsPackageObject(value, depth)) return value;
  if (!(value instanceof Shape) || value.home?.target !== undefined) return UNKNOWN;
  return m.copyOf(value, (member) => ownPartOf(m, member, depth - 1));
}
