import { keyName } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import type { MemberObservation } from '../symbolic/observe/observations.ts';
import { type Executions, hasVanished, holderName, siteOf } from './executions.ts';

const BUILT_INS = [Object, Array, String, Number, Function, Promise, Map, Date, RegExp, Error, Buffer].map(
  (type) => type.prototype as object,
);

const CARRIED = /^(?:body|headers|query|params|payload)$/;

/** A shorter key could just as well be the project's own data. */
export const SHORTEST_KEY = 4;

export function isBuiltInName(name: string): boolean {
  return BUILT_INS.some((prototype) => name in prototype);
}

/**
 * Checks a member of a value whose creation was not interpreted, such as a callback's parameter. The value is matched
 * by name with the package's prototypes. Failing that, the package's code is searched for the member's name.
 */
export function untracedChange(runs: Executions, was: MemberObservation, now: MemberObservation): Symptom | undefined {
  const { machines, kinds, ownNames } = runs;
  const { target, name, role, origin } = now;
  if (isBuiltInName(name)) return undefined;
  const had = was.worked || kinds.before.have(was) === true;
  // What a package hands back is often the project's own object.
  const isCommonKey = role !== 'called' && name.length < SHORTEST_KEY;
  if (!had && (isCommonKey || ownNames.has(name) || isInOwnData(runs, now))) return undefined;
  const has = kinds.after.have(now);
  const isGone = hasVanished(runs, target, name);
  if (has === true || !(isGone || (had && has === false && role === 'called'))) return undefined;

  const owner = was.worked
    ? holderName(machines.before, was.owner, name)
    : (kinds.before.namesakesOf(was)[0]?.name ?? null);
  const path = had && origin?.label ? `${origin.label}.${name}` : name;
  // If a subpath is gone, the member may have moved to another one that was not read.
  const isAllRead = [...machines.after.observer.loads.values()].every((load) => load.target !== target || load.worked);
  const isProved = had && role === 'called' && ((isGone && isAllRead) || origin?.isParameter === true);
  return {
    target,
    level: isProved ? 'breaking' : 'possible',
    basis: 'names',
    change: { kind: 'member-removed', name, owner, path },
    proof: isGone
      ? `This value comes from ${target}. Today's code has a member named ${name}, and the new version's code never mentions it.`
      : `Today's ${origin?.label} object of ${target} defines ${name}, and the new version's does not.`,

    sites: [siteOf(runs, now)],
  };
}

/** As in `req.user.name`, where the package knows of no `user`, or in `res.body.name`, which it only carries. */
function isInOwnData({ vocabularies }: Executions, { target, ownerNode }: MemberObservation): boolean {
  const owners: (string | null)[] = [];
  for (let node = ownerNode; node?.type === 'MemberExpression'; node = node.object)
    owners.push(keyName(node.property, node.computed));
  const [nearest = null] = owners;
  if (owners.some((owner) => CARRIED.test(owner ?? ''))) return true;
  return nearest !== null && !vocabularies.before(target).hasProperty(nearest);
}
