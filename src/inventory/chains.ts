import { groupBy } from '../host/collections.ts';
import { type Instance, type LockGraph, allEdges, isPeer, targetOf } from '../managers/lock-graph.ts';

/** The instances that a workspace depends on, directly or not. */
export function reachableFrom(graph: LockGraph, workspace: string): Set<Instance> {
  const reached = new Set<Instance>();
  const edges = [...(graph.importers.get(workspace) ?? [])];
  for (const edge of edges) {
    const instance = targetOf(graph, edge);
    if (!instance || reached.has(instance)) continue;
    reached.add(instance);
    edges.push(...instance.edges);
  }
  return reached;
}

/** Each direct dependency that leads to an instance, with one shortest path from it to that instance. */
export function pathsTo(
  graph: LockGraph,
): (instance: Instance) => { workspace: string; name: string; path: Instance[] }[] {
  const dependents = groupBy(allEdges(graph), ({ edge }) => edge.to);
  return (instance) => {
    const found = [];
    const paths = new Map([[instance, [instance]]]);
    for (const [reached, path] of paths) {
      const all = dependents.get(reached.id) ?? [];
      // A peer edge counts only for a package that nothing else brings in.
      const owning = all.filter(({ edge }) => !isPeer(edge));
      for (const { owner, edge } of owning.length > 0 ? owning : all) {
        if (typeof owner === 'string') found.push({ workspace: owner, name: edge.name, path });
        else if (!paths.has(owner)) paths.set(owner, [owner, ...path]);
      }
    }
    return found;
  };
}
