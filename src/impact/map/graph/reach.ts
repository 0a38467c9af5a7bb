import { remembered, sortedUnique } from '../../../host/collections.ts';

export type Edges = Map<string, Set<string>>;

export function addEdge(edges: Edges, from: string, to: string): void {
  remembered(edges, from, () => new Set<string>()).add(to);
}

/** Everything that the starts lead to, themselves included, each with the nearest start. Ties go by name. */
export function reach(edges: Edges, starts: Iterable<string>): Map<string, string> {
  const nearest = new Map(sortedUnique(starts).map((start) => [start, start]));
  for (const [node, start] of nearest)
    for (const next of edges.get(node) ?? []) if (!nearest.has(next)) nearest.set(next, start);
  return nearest;
}
