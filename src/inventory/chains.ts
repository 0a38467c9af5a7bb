import { type Instance, type LockGraph, isPeer, labelOf } from '../managers/lock-graph.ts';

/** For each instance that a workspace reaches, one shortest way there: the workspace's path, then `name@version`s. */
export function shortestChains(graph: LockGraph): (instance: Instance) => string[] | null {
  const reachedFrom = new Map<string, string | Instance>();
  // Peer edges come second, so that a chain shows who really brings a package in.
  for (const followPeers of [false, true]) {
    const queue: (string | Instance)[] = [...graph.importers.keys()].sort();
    const queued = new Set<string>();
    for (const owner of queue) {
      for (const edge of typeof owner === 'string' ? (graph.importers.get(owner) ?? []) : owner.edges) {
        const instance = edge.to === null ? undefined : graph.instances.get(edge.to);
        if (!instance || queued.has(instance.id) || (isPeer(edge) && !followPeers)) continue;
        queued.add(instance.id);
        queue.push(instance);
        if (!reachedFrom.has(instance.id)) reachedFrom.set(instance.id, owner);
      }
    }
  }
  const chainTo = (instance: Instance): string[] | null => {
    const owner = reachedFrom.get(instance.id);
    if (owner === undefined) return null;
    return [...(typeof owner === 'string' ? [owner] : (chainTo(owner) ?? [])), labelOf(instance)];
  };
  return chainTo;
}
