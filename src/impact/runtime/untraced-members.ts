import type { Machine } from '../symbolic/machine.ts';
import type { MemberObservation } from '../symbolic/observations.ts';
import { findCell } from '../symbolic/properties.ts';
import { Accessor, type Shape, isCallable } from '../symbolic/values.ts';
import { type Comparison, type RuntimeSymptom, hasVanished, siteOf } from './comparison.ts';

const SHORTEST_NAME = 2;
const FEWEST_METHODS = 3;
const BUILT_INS = [Object, Array, String, Number, Function, Promise, Map, Date, RegExp, Error, Buffer].map(
  (type) => type.prototype as object,
);

export function isBuiltInName(name: string): boolean {
  return BUILT_INS.some((prototype) => name in prototype);
}

/** Whether the kinds of object that go by a name have a member. Undefined where the package has none of that name. */
export function kindHas(m: Machine, { target, name, origin }: MemberObservation): boolean | undefined {
  const kinds = m.named.filter(
    (shape) => shape.home?.target === target && goesBy(shape, origin?.label ?? '') && hasMethods(shape),
  );
  return kinds.length === 0 ? undefined : kinds.some((shape) => findCell(m, shape, name));
}

/**
 * A member of a value that a target hands over at a time that is not followed, such as a callback's parameter. The
 * value is recognised by its name among the package's prototypes; failing that, the member's name is looked for.
 */
export function untracedChange(
  comparison: Comparison,
  was: MemberObservation,
  now: MemberObservation,
): RuntimeSymptom | undefined {
  const { machines, workspace } = comparison;
  const { target, name, role, origin } = now;
  if (isBuiltInName(name)) return undefined;
  const had = was.worked || kindHas(machines.before, was) === true;
  const has = kindHas(machines.after, now);
  const isGone = hasVanished(comparison, target, name);
  if (has === true || !(isGone || (had && has === false && role === 'called'))) return undefined;

  const path = origin?.label ? `${origin.label}.${name}` : name;
  const isProved = had && role === 'called' && (isGone || origin?.isParameter === true);
  return {
    target,
    level: isProved ? 'breaking' : 'possible',
    isByName: true,
    cause: `member ${name}`,
    symbol: name,
    summary: `${workspace.labelOf(target)} no longer has ${had ? path : name}`,
    proof: isGone
      ? `This value comes from ${target}. Today's code has a member named ${name}, and the new version's code never mentions it.`
      : `Today's ${origin?.label} object of ${target} defines ${name}, and the new version's does not.`,
    declaration: null,
    sites: [siteOf(comparison, now)],
  };
}

/** `req` and `request` name the same kind of thing. */
function goesBy({ name = '', kind }: Shape, label: string): boolean {
  const [short = '', long = ''] = [name.toLowerCase(), label.toLowerCase()].sort((a, b) => a.length - b.length);
  return (
    kind === 'object' &&
    short.length >= SHORTEST_NAME &&
    (short === long || (short.length === 3 && long.startsWith(short)))
  );
}

function hasMethods({ cells }: Shape): boolean {
  return (
    [...cells.values()].filter(({ content }) => isCallable(content) || content instanceof Accessor).length >=
    FEWEST_METHODS
  );
}
