import { keyName } from '../../usage/syntax/tree.ts';
import type { MemberObservation } from '../symbolic/observe/observations.ts';
import { type Comparison, type RuntimeSymptom, hasVanished, siteOf } from './comparison.ts';

const BUILT_INS = [Object, Array, String, Number, Function, Promise, Map, Date, RegExp, Error, Buffer].map(
  (type) => type.prototype as object,
);

export function isBuiltInName(name: string): boolean {
  return BUILT_INS.some((prototype) => name in prototype);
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
  const { machines, kinds, ownNames, workspace } = comparison;
  const { target, name, role, origin } = now;
  if (isBuiltInName(name)) return undefined;
  const had = was.worked || kinds.before.have(was) === true;
  // What a package hands back is often the project's own object.
  if (!had && (ownNames.has(name) || isInOwnData(comparison, now))) return undefined;
  const has = kinds.after.have(now);
  const isGone = hasVanished(comparison, target, name);
  if (has === true || !(isGone || (had && has === false && role === 'called'))) return undefined;

  const path = origin?.label ? `${origin.label}.${name}` : name;
  // Where a subpath is gone, the member may live on under another, which was not read.
  const isAllRead = [...machines.after.observer.loads.values()].every((load) => load.target !== target || load.worked);
  const isProved = had && role === 'called' && ((isGone && isAllRead) || origin?.isParameter === true);
  return {
    target,
    level: isProved ? 'breaking' : 'possible',
    isByName: true,
    cause: `member ${name}`,
    symbol: name,
    summary: `${workspace.labelOf(target)} no longer has \`${had ? path : name}\``,
    proof: isGone
      ? `This value comes from ${target}. Today's code has a member named ${name}, and the new version's code never mentions it.`
      : `Today's ${origin?.label} object of ${target} defines ${name}, and the new version's does not.`,
    declaration: null,
    sites: [siteOf(comparison, now)],
  };
}

/** As in `req.user.name`, where the package knows of no `user`. */
function isInOwnData({ vocabularies }: Comparison, { target, ownerNode }: MemberObservation): boolean {
  const owner = ownerNode?.type === 'MemberExpression' ? keyName(ownerNode.property, ownerNode.computed) : null;
  return owner !== null && !vocabularies.before(target).hasProperty(owner);
}
