import type { JsonObject } from '../../host/json.ts';
import { isPeer } from '../lock-graph.ts';
import type { Requirement } from '../manifest.ts';
import type { Moves, TransitiveMove } from '../resolver.ts';
import { type Chooser, type GraftedCopy, dependencyOf, rootCopy } from './graft.ts';
import { memberPathOf, treeOf, workspaceKey } from './tree.ts';

/**
 * A temporary alias for a transitive target. The root depends on it for one run, so that Bun locks it and its
 * dependencies.
 */
export function scaffoldName({ packageName, version }: TransitiveMove): string {
  return `apm-${packageName}-${version}`.toLowerCase().replace(/[^a-z\d.-]/g, '-');
}

/**
 * Chooses the version of each dependency. A moved one gets its target. Any other keeps its old version, because Bun
 * also moves whatever shared a hoisted copy with a moved one. Peers, followers and new packages are left to Bun.
 */
export function chooserFor(
  { direct, transitive }: Moves,
  followers: Set<string>,
  before: JsonObject,
  after: JsonObject,
): Chooser {
  const [oldTree, newRoot] = [treeOf(before), rootCopy(treeOf(after))];
  const oldCopies = new Map([...oldTree].toReversed().map(([key, entry]) => [entry[0], { tree: oldTree, key, entry }]));

  function targetFor(owner: GraftedCopy, { name }: Requirement): GraftedCopy | null {
    const move = transitive.find(({ parents }) =>
      parents.some((edge) => edge.name === name && oldTree.get(edge.parent.id)?.[0] === owner.entry[0]),
    );
    return move ? dependencyOf(newRoot, scaffoldName(move)) : null;
  }

  function formerOwner(owner: GraftedCopy, name: string): GraftedCopy | undefined {
    const path = memberPathOf(owner.entry);
    if (path === null)
      return oldTree.get(owner.key)?.[0] === owner.entry[0]
        ? { ...owner, tree: oldTree }
        : oldCopies.get(owner.entry[0]);
    const key = workspaceKey(before, path);
    const isMoved = direct.some((move) => move.name === name && move.workspaces.includes(path));
    return isMoved || key === null ? undefined : { ...owner, tree: oldTree, key };
  }

  return (owner, requirement) => {
    const { name } = requirement;
    const former = isPeer(requirement) || followers.has(name) ? undefined : formerOwner(owner, name);
    return targetFor(owner, requirement) ?? (former ? dependencyOf(former, name) : null);
  };
}
