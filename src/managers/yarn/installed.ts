import { type Instance, type LockGraph, isPeer, targetOf } from '../lock-graph.ts';
import type { InstalledState } from '../manager.ts';

/** The packages that every full install has: an optional one may be missing, and with it all that only it needs. */
export function requiredPackages(graph: LockGraph): Instance[] {
  const required = new Set<Instance>();
  const edges = [...graph.importers.values()].flat();
  for (const edge of edges) {
    const instance = targetOf(graph, edge);
    if (!instance || edge.kind === 'optional' || isPeer(edge) || required.has(instance)) continue;
    required.add(instance);
    edges.push(...instance.edges);
  }
  return [...required].filter(({ source }) => source !== 'workspace' && source !== 'link');
}

export function unknownState(cause: string): InstalledState {
  return {
    state: 'unknown',
    diagnostics: [{ code: 'installed-unknown', message: `What is installed is unknown: ${cause}.` }],
  };
}
