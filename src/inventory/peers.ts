import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { type Instance, type LockGraph, isPeer, targetOf } from '../managers/lock-graph.ts';

/** A package whose peer is there at a version outside the range that it asks for. */
export interface PeerConflict {
  dependent: Instance;
  name: string;
  range: string;
  provider: Instance;
}

export function peerConflicts(graph: LockGraph): PeerConflict[] {
  return [...graph.instances.values()].flatMap((dependent) =>
    dependent.edges.filter(isPeer).flatMap((edge) => {
      const provider = targetOf(graph, edge);
      if (!provider || edge.range === null || acceptsPeer(edge.range, provider.version)) return [];
      return [{ dependent, name: edge.name, range: edge.range, provider }];
    }),
  );
}

/** A peer range that is not semver, such as `workspace:*`, rules out no version. */
export function acceptsPeer(range: string, version: string): boolean {
  const parsed = validRange(range, { loose: true });
  return parsed === null || parsed === '*' || satisfies(version, range, { loose: true });
}
