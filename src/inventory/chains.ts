import { groupBy } from '../host/collections.ts';
import { type Edge, type Instance, type LockGraph, allEdges, isPeer, targetOf } from '../managers/lock-graph.ts';

/** The instances that a workspace depends on, directly or not. */
export function reachableFrom(graph: LockGraph, workspace: string): Set<Instance> {
  return reachedBy(graph, graph.importers.get(workspace) ?? []);
}

/** The instances that these edges lead to, directly or not. */
export function reachedBy(graph: LockGraph, edges: Edge[]): Set<Instance> {
  const targetsOf = (some: Edge[]): Instance[] => some.flatMap((edge) => targetOf(graph, edge) ?? []);
  const reached = new Set(targetsOf(edges));
  for (const instance of reached) for (const next of targetsOf(instance.edges)) reached.add(next);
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
