import { groupBy } from '../host/collections.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type Instance, allEdges, isPeer, targetOf } from '../managers/lock-graph.ts';
import { parseSpecifier } from '../managers/specifier.ts';

/** What a new version of `owner` asks for. */
export interface Request {
  owner: string;
  name: string;
  range: string;
}

/** Tells whether the manager would answer a request with a locked copy that fits, and not with the newest release. */
export function reuseTest({ root, lock }: Inventory): (request: Request, copy: Instance) => boolean {
  const graph = lock?.graph;
  const { locksByRange, locksByFolder } = root.settings;
  if (!graph || !(locksByRange || locksByFolder)) return () => true;
  const askers = groupBy(
    [...allEdges(graph)].filter(({ edge }) => !isPeer(edge)),
    ({ edge }) => targetOf(graph, edge)?.id,
  );
  const plain = (name: string, range: string | null): string | null => {
    const specifier = parseSpecifier(name, range ?? '');
    return specifier.kind === 'registry' ? specifier.range : range;
  };
  return ({ owner: next, name, range }, { id, location }) => {
    const asked = (askers.get(id) ?? []).filter(({ edge }) => edge.name === name);
    if (locksByRange) return asked.some(({ edge }) => plain(name, edge.range) === plain(name, range));
    // The new version takes the old one's folder, and so finds what that found.
    const wasFound = asked.some(({ owner }) => typeof owner !== 'string' && owner.name === next);
    return wasFound || location === null || location === `node_modules/${name}`;
  };
}
