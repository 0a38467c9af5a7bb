import type { JsonObject } from '../../host/json.ts';
import { LIMITS } from '../../host/limits.ts';
import { isPeer } from '../lock-graph.ts';
import type { Requirement } from '../manifest.ts';
import {
  type BunEntry,
  ROOT,
  type Tree,
  childKey,
  detailsOf,
  memberPathOf,
  namesIn,
  nearestKey,
  requirementsIn,
  treeOf,
  workspaceDetails,
} from './tree.ts';

/** A package as one lock has it. Its place in that lock's tree says what its own dependencies are. */
export interface GraftedCopy {
  tree: Tree;
  key: string;
  entry: BunEntry;
}

/** The copy that a dependency must resolve to, or null for what its owner's own lock gave it. */
export type Chooser = (owner: GraftedCopy, requirement: Requirement) => GraftedCopy | null;

/** The root has no entry in the lock. This placeholder lets it be treated like any member. */
export function rootCopy(tree: Tree): GraftedCopy {
  return { tree, key: ROOT, entry: ['root@workspace:.'] };
}

export function dependencyOf({ tree, key }: GraftedCopy, name: string): GraftedCopy | null {
  const found = nearestKey(tree, key, name);
  const entry = found === null ? undefined : tree.get(found);
  return found !== null && entry ? { tree, key: found, entry } : null;
}

/**
 * The lock's `packages`, with each dependency resolving to the chosen copy, and without what nothing needs.
 *
 * The tree is walked from the top. Where an owner would find another version, the right one is put directly under it,
 * which can hide nothing from a package that was visited earlier. Bun hoists the result again when it saves the lock.
 */
export function graft(lock: JsonObject, choose: Chooser, fail: (message: string) => never): Record<string, BunEntry> {
  const source = treeOf(lock);
  const copies = new Map([...source].map(([key, entry]): [string, GraftedCopy] => [key, { tree: source, key, entry }]));
  const members = [...copies].filter(([key, { entry }]) => memberPathOf(entry) !== null && namesIn(key).length === 1);
  const reached = new Map<string, GraftedCopy>([[ROOT, rootCopy(source)], ...members]);

  function place(from: string, owner: GraftedCopy, requirement: Requirement): string | null {
    const wanted = choose(owner, requirement) ?? dependencyOf(owner, requirement.name);
    const found = nearestKey(copies, from, requirement.name);
    const isRight = found !== null && copies.get(found)?.entry[0] === wanted?.entry[0];
    if (isRight || !wanted || (requirement.kind === 'optional-peer' && found === null)) return found;
    // A peer resolves to whatever the tree has at that place, unless a version was chosen for it.
    if (isPeer(requirement) && found !== null && choose(owner, requirement) === null) return found;

    const key = childKey(from, requirement.name);
    if (namesIn(key).length > LIMITS.nesting)
      fail(`The versions that ${wanted.entry[0]} needs form a cycle that no node_modules tree can hold.`);
    for (const below of copies.keys()) if (below.startsWith(`${key}/`)) copies.delete(below);
    copies.set(key, wanted);
    return key;
  }

  for (const [from, owner] of reached) {
    for (const requirement of requirementsOf(lock, from, owner)) {
      const key = place(from, owner, requirement);
      const copy = key === null ? undefined : copies.get(key);
      if (key !== null && copy && !reached.has(key)) reached.set(key, copy);
    }
  }
  reached.delete(ROOT);
  return Object.fromEntries([...reached].map(([key, { entry }]) => [key, entry]));
}

/** A member's dependencies are nested only under its own name, and not under each link to it. */
function requirementsOf(lock: JsonObject, key: string, { entry }: GraftedCopy): Requirement[] {
  const path = memberPathOf(entry);
  if (path === null) return requirementsIn(detailsOf(entry));
  const details = workspaceDetails(lock, path);
  return key === ROOT || key === details.name ? requirementsIn(details) : [];
}
