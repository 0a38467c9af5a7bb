import { type Edge, type Instance, type LockGraph, dependentsIn, isPeer, targetOf } from '../managers/lock-graph.ts';

/** The instances that a workspace depends on, directly or not. */
export function reachableFrom(graph: LockGraph, workspace: string): Set<Instance> {
  return reachedBy(graph, graph.importers.get(workspace) ?? []);
}

/** The instances that these edges lead to, directly or not. */
export function reachedBy(graph: LockGraph, edges: Edge[]): Set<Instance> {
  const reached = new Set<Instance>();
  const follow = (edge: Edge): void => {
    const next = targetOf(graph, edge);
    if (next) reached.add(next);
  };
  edges.forEach(follow);
  for (const instance of reached) instance.edges.forEach(follow);
  return reached;
}

/** Each direct dependency that leads to an instance, with one shortest path from it to that instance. */
export function pathsTo(
  graph: LockGraph,
): (instance: Instance) => { workspace: string; name: string; path: Instance[] }[] {
  return (instance) => {
    const found = [];
    const paths = new Map([[instance, [instance]]]);
    for (const [reached, path] of paths) {
      const all = dependentsIn(graph).get(reached.id) ?? [];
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
