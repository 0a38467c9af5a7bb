import { groupBy, sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { pathsTo } from '../../inventory/chains.ts';
import { type PeerConflict, peerConflicts } from '../../inventory/peers.ts';
import { type Edge, type Instance, type LockGraph, labelOf } from '../../managers/lock-graph.ts';
import { projectPath } from '../../project/install-root.ts';
import type { Baseline } from '../baseline.ts';

/** How a workspace comes to have a package: the direct dependency `name`, then the path from it down to the package. */
export interface Route {
  workspace: string;
  name: string;
  path: Instance[];
}

export interface Conflict extends PeerConflict {
  routes: Route[];
}

const CONFLICTS_NAMED = 3;

/** The conflicts that a resolution brings, and warnings for those that the project already had. */
export function conflictsIn(
  { root, graph }: Baseline,
  after: LockGraph,
): { fresh: Conflict[]; inherited: Diagnostic[] } {
  const keyOf = ({ dependent, name }: PeerConflict): string => `${labelOf(dependent)} ${name}`;
  // A package that moves and has the very same mismatch brings nothing new either.
  const mismatchOf = ({ dependent, range, provider }: PeerConflict): string =>
    `${dependent.name} ${range} ${labelOf(provider)}`;
  const old = new Set(peerConflicts(graph).flatMap((conflict) => [keyOf(conflict), mismatchOf(conflict)]));
  const isOld = (conflict: PeerConflict): boolean => old.has(keyOf(conflict)) || old.has(mismatchOf(conflict));
  const all = sortedBy(peerConflicts(after), keyOf, ({ provider }) => provider.version);
  const routesTo = pathsTo(after);
  const fresh = all
    .filter((conflict) => !isOld(conflict))
    .map((conflict) => ({
      ...conflict,
      routes: routesTo(conflict.dependent).map((route) => ({
        ...route,
        workspace: projectPath(root, route.workspace),
      })),
    }));
  const kept = uniqueBy(
    all.filter((conflict) => isOld(conflict) && !conflict.secondCopy),
    keyOf,
  );
  return { fresh, inherited: inheritedWarnings(kept, new Set([...graph.instances.values()].map(labelOf))) };
}

/** One warning for each conflict whose peer moves, and one for all the rest. */
function inheritedWarnings(conflicts: PeerConflict[], lockedBefore: Set<string>): Diagnostic[] {
  const describe = ({ dependent, name, range, provider }: PeerConflict): string =>
    `${labelOf(dependent)} needs ${name} ${range} and gets ${provider.version}`;
  const byMoved = groupBy(conflicts, ({ provider }) => !lockedBefore.has(labelOf(provider)));
  const untouched = byMoved.get(false) ?? [];
  const more = untouched.length > CONFLICTS_NAMED ? `; and ${untouched.length - CONFLICTS_NAMED} more` : '';
  const messages = [
    ...(byMoved.get(true) ?? []).map((conflict) => `${describe(conflict)}. It was in conflict before this plan too.`),
    ...(untouched.length > 0
      ? [
          `Peer conflicts that were already there: ${untouched.slice(0, CONFLICTS_NAMED).map(describe).join('; ')}${more}.`,
        ]
      : []),
  ];
  return messages.map((message) => ({ code: 'existing-peer-conflict', message }));
}

/** Required peers that nothing provides, and that were not missing before. Yarn installs no peer by itself. */
export function missingPeers({ graph }: Baseline, after: LockGraph): Diagnostic[] {
  const missingIn = ({ instances }: LockGraph): { dependent: Instance; edge: Edge }[] =>
    [...instances.values()].flatMap((dependent) =>
      dependent.edges
        .filter(
          ({ kind, name }) =>
            kind === 'peer' && dependent.edges.every((edge) => edge.name !== name || edge.to === null),
        )
        .map((edge) => ({ dependent, edge })),
    );
  const old = new Set(missingIn(graph).map(({ dependent, edge }) => `${dependent.name} ${edge.name}`));
  return missingIn(after)
    .filter(({ dependent, edge }) => !old.has(`${dependent.name} ${edge.name}`))
    .map(({ dependent, edge }) => ({
      code: 'missing-peer',
      message: `${labelOf(dependent)} needs ${edge.name} ${edge.range} as a peer, and nothing provides it. Add it to the project.`,
    }));
}
