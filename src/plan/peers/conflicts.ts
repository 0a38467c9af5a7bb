import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { pathsTo } from '../../inventory/chains.ts';
import { type PeerConflict, peerConflicts } from '../../inventory/peers.ts';
import { type Instance, type LockGraph, labelOf } from '../../managers/lock-graph.ts';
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

/** The conflicts that a resolution brings, and warnings for those that the project already had. */
export function conflictsIn(
  { root, graph }: Baseline,
  after: LockGraph,
): { fresh: Conflict[]; inherited: Diagnostic[] } {
  const keyOf = ({ dependent, name }: PeerConflict): string => `${labelOf(dependent)} ${name}`;
  const old = new Set(peerConflicts(graph).map(keyOf));
  const all = sortedBy(peerConflicts(after), keyOf, ({ provider }) => provider.version);
  const routesTo = pathsTo(after);
  const fresh = all
    .filter((conflict) => !old.has(keyOf(conflict)))
    .map((conflict) => ({
      ...conflict,
      routes: routesTo(conflict.dependent).map((route) => ({
        ...route,
        workspace: projectPath(root, route.workspace),
      })),
    }));
  const inherited = uniqueBy(
    all.filter((conflict) => old.has(keyOf(conflict)) && !conflict.secondCopy),
    keyOf,
  ).map(({ dependent, name, range, provider }) => ({
    code: 'existing-peer-conflict',
    message: `${labelOf(dependent)} needs ${name} ${range} and gets ${provider.version}. It was in conflict before this plan too.`,
  }));
  return { fresh, inherited };
}
