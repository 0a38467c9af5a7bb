import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { uniqueBy } from '../host/collections.ts';
import { type Edge, type Instance, type LockGraph, isPeer, targetOf } from '../managers/lock-graph.ts';

/** A package whose peer is there at a version outside the range that it asks for. */
export interface PeerConflict {
  dependent: Instance;
  name: string;
  range: string;
  provider: Instance;
}

export function peerConflicts(graph: LockGraph): PeerConflict[] {
  const conflictsOf = (dependent: Instance, providerOf: (edge: Edge) => Instance | undefined): PeerConflict[] =>
    dependent.edges.filter(isPeer).flatMap((edge) => {
      const provider = providerOf(edge);
      if (!provider || edge.range === null || acceptsPeer(edge.range, provider.version)) return [];
      return [{ dependent, name: edge.name, range: edge.range, provider }];
    });
  const asLocked = [...graph.instances.values()].flatMap((dependent) =>
    conflictsOf(dependent, (edge) => targetOf(graph, edge)),
  );
  // Hoisting can hand a package a second copy of a peer. The one that counts is the one that its workspace declares.
  const asDeclared = [...graph.importers.values()].flatMap((edges) => {
    const declared = new Map(edges.filter((edge) => !isPeer(edge)).map((edge) => [edge.name, targetOf(graph, edge)]));
    return [...declared.values()].flatMap((dependent) =>
      dependent ? conflictsOf(dependent, ({ name }) => declared.get(name)) : [],
    );
  });
  return uniqueBy([...asLocked, ...asDeclared], ({ dependent, provider }) => `${dependent.id} ${provider.id}`);
}

/** A peer range that is not semver, such as `workspace:*`, rules out no version. */
export function acceptsPeer(range: string, version: string): boolean {
  const parsed = validRange(range, { loose: true });
  return parsed === null || parsed === '*' || satisfies(version, range, { loose: true });
}
