import { type LockGraph, isPeer } from './lock-graph.ts';
import type { DirectMove } from './resolver.ts';

/**
 * The packages that may also move where other packages depend on them. If an override moves, they must. If every
 * workspace moves, keeping them back would only split one shared copy into two.
 */
export function namesToFollow(graph: LockGraph | null, moves: DirectMove[]): Set<string> {
  const staysSomewhere = (name: string): boolean =>
    [...(graph?.importers ?? [])].some(
      ([path, edges]) =>
        edges.some((edge) => edge.name === name && !isPeer(edge)) &&
        !moves.some((move) => move.name === name && move.workspaces.includes(path)),
    );
  return new Set(
    moves.filter(({ name, role }) => role === 'override' || !staysSomewhere(name)).map(({ name }) => name),
  );
}
