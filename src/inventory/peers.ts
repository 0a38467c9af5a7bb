import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { oncePer, remembered, uniqueBy } from '../host/collections.ts';
import { type Instance, type LockGraph, isPeer } from '../managers/lock-graph.ts';
import { providerFinder, withPeerProviders } from '../managers/peer-providers.ts';

/** A package whose peer is there at a version outside the range that it asks for. */
export interface PeerConflict {
  dependent: Instance;
  name: string;
  range: string;
  provider: Instance;
  /**
   * The manager avoided the conflict by giving the package its own copy of the peer, so the program would load the peer
   * twice.
   */
  secondCopy: boolean;
  /** The peer is optional, and no dependent provides a version that it refuses. The package only happens to find another package's copy. */
  incidental: boolean;
}

export function peerConflicts(graph: LockGraph): PeerConflict[] {
  return peerMismatches(graph).filter(({ incidental }) => !incidental);
}

/**
 * Looks both at the peers that the lock gives each package, and at those that its dependents provide, because npm hides
 * a conflict by nesting.
 */
export const peerMismatches: (graph: LockGraph) => PeerConflict[] = oncePer((graph) => {
  const all = [...conflictsAlongEdges(graph, false), ...conflictsAlongEdges(withPeerProviders(graph), true)];
  const providersOf = providerFinder(graph);
  return uniqueBy(all, ({ dependent, provider }) => `${dependent.id} ${provider.id}`).map((conflict) => {
    const { dependent, name, range } = conflict;
    const isOptional = dependent.edges.every((edge) => edge.name !== name || edge.kind === 'optional-peer');
    const provided = providersOf(dependent, name);
    return {
      ...conflict,
      incidental: isOptional && provided.every((id) => acceptsPeer(range, graph.instances.get(id)?.version ?? '')),
    };
  });
});

function conflictsAlongEdges(graph: LockGraph, secondCopy: boolean): Omit<PeerConflict, 'incidental'>[] {
  return [...graph.instances.values()].flatMap((dependent) =>
    dependent.edges.filter(isPeer).flatMap(({ name, range, to }) => {
      const provider = graph.instances.get(to ?? '');
      if (!provider || range === null || acceptsPeer(range, provider.version)) return [];
      const bringsItsOwn = dependent.edges.some((edge) => edge.name === name && !isPeer(edge));
      return secondCopy && bringsItsOwn ? [] : [{ dependent, name, range, provider, secondCopy }];
    }),
  );
}

const accepted = new Map<string, boolean>();

/** A peer range that is not semver, such as `workspace:*`, rules out no version. */
export function acceptsPeer(range: string, version: string): boolean {
  // A survey asks about the same peers for every group.
  return remembered(accepted, `${version} ${range}`, () => {
    const parsed = validRange(range, { loose: true });
    return parsed === null || parsed === '*' || satisfies(version, range, { loose: true });
  });
}
