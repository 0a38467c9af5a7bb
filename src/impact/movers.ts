import satisfies from 'semver/functions/satisfies.js';
import { typedPackageOf, typesPackageOf } from '../candidates/flags.ts';
import { sortedBy, sortedUnique } from '../host/collections.ts';
import { reachedBy } from '../inventory/chains.ts';
import {
  type Instance,
  type LockGraph,
  copiesOf,
  dependentsIn,
  importerEdge,
  isPeer,
  labelOf,
  targetOf,
} from '../managers/lock-graph.ts';
import type { Upgrade } from '../plan/upgrade.ts';

/** A package that may differ after the upgrade, and the target that any such difference is blamed on. */
export interface Mover {
  target: string;
  /** `itself`: a target, or what a target's types describe. `below`: it moves with one. `above`: it depends on one. */
  relation: 'itself' | 'below' | 'above';
  /** The target is transitive, so the project can only use it through this package. */
  isOnlyWayIn?: boolean;
  /** The other transitive targets that the project reaches through this package. Its uses are theirs too. */
  sharedWith?: string[];
  /** Only a copy inside the target moves. The one that the project imports stays, with all that it depends on. */
  isPrivate?: boolean;
}

/** By the name under which each is imported. */
export type Movers = Record<string, Mover>;

export function moversOf({ targets, changes, before, after }: Upgrade): Movers {
  const movers = new Map<string, Mover>();
  const add = (name: string, mover: Mover): void => {
    for (const key of [name, typedPackageOf(name)]) if (!movers.has(key)) movers.set(key, mover);
  };
  const answering = (name: string): string => answererOf(name, targets);
  const changed = new Set(changes.map(({ name }) => name));

  for (const { name } of targets) add(name, { target: answering(name), relation: 'itself' });
  for (const { name, packageName, from, to } of targets) {
    const below = [...dependenciesOf(before, packageName, from), ...dependenciesOf(after, packageName, to)];
    for (const instance of below.filter((reached) => changed.has(reached.name))) {
      if (movers.has(instance.name)) continue;
      const isPrivate = staysForProject(instance.name, before, after) || undefined;
      add(instance.name, { target: answering(name), relation: 'below', isPrivate });
    }
  }
  // A package that is the only way to a target has to be followed. Of several such, one that leaves its range is blamed.
  const byRisk = sortedBy(
    targets,
    ({ transitive }) => Number(!transitive),
    ({ transitive, from, to }) => Number(!transitive || satisfies(to, `^${from}`)),
  );
  for (const { name, packageName, to, transitive } of byRisk) {
    const target = answering(name);
    for (const { name: dependent } of dependentsOf(after, packageName, to, !transitive)) {
      const first = movers.get(dependent);
      if (transitive && first?.isOnlyWayIn && first.target !== target)
        first.sharedWith = sortedUnique([...(first.sharedWith ?? []), target]);
      add(dependent, { target, relation: 'above', isOnlyWayIn: transitive });
    }
  }
  return Object.fromEntries(movers);
}

function staysForProject(name: string, before: LockGraph, after: LockGraph): boolean {
  const [old, fresh] = [before, after].map((graph) =>
    [...graph.importers.keys()].sort().flatMap((path) =>
      [name, typesPackageOf(name)].flatMap((one) => {
        const edge = importerEdge(graph, path, one);
        return edge ? `${path} ${sortedUnique([...reachedBy(graph, [edge])].map(labelOf))}` : [];
      }),
    ),
  );
  // A workspace that does not declare it may get any copy.
  const isDeclared = importerEdge(before, '.', name) !== undefined;
  return isDeclared && String(old) === String(fresh);
}

/** The target whose verdict covers this name. If a package and its types both move, the package covers both. */
export function answererOf(name: string, targets: { name: string }[]): string {
  return targets.find((other) => other.name === typedPackageOf(name))?.name ?? name;
}

export function targetsOf(movers: Movers): string[] {
  return [...new Set(Object.values(movers).map(({ target }) => target))];
}

export function moverNamed(movers: Movers, name: string | null | undefined): Mover | undefined {
  return name && Object.hasOwn(movers, name) ? movers[name] : undefined;
}

export function dependenciesOf(graph: LockGraph, name: string, version: string): Instance[] {
  return reachedFrom(graph, name, version, ({ edges }) => edges.flatMap((edge) => targetOf(graph, edge) ?? []));
}

/**
 * The packages that depend on this one, directly or not. Only through a peer does a package expose the project's own
 * copy.
 */
export function dependentsOf(graph: LockGraph, name: string, version: string, peersOnly: boolean): Instance[] {
  return reachedFrom(graph, name, version, ({ id }) =>
    (dependentsIn(graph).get(id) ?? []).flatMap(({ owner, edge }) =>
      typeof owner === 'string' || (peersOnly && !isPeer(edge)) ? [] : owner,
    ),
  );
}

function reachedFrom(
  graph: LockGraph,
  name: string,
  version: string,
  next: (instance: Instance) => Instance[],
): Instance[] {
  const reached = new Set(copiesOf(graph, { name, version }));
  for (const instance of reached) for (const other of next(instance)) reached.add(other);
  return [...reached];
}
