import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { groupBy } from '../host/collections.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type Instance, type LockGraph, allEdges, isPeer, targetOf } from '../managers/lock-graph.ts';
import type { Requirement } from '../managers/manifest.ts';
import { parseSpecifier } from '../managers/specifier.ts';

/** What a new version of `owner` asks for. */
export interface Request {
  owner: string;
  name: string;
  range: string;
}

/** What the new version of each moved package requires, by the id of the copy that it replaces. */
type Successors = Map<string | null, Requirement[]>;

/** Tells whether the manager would answer a request with a locked copy that fits, and not with the newest release. */
export function reuseTest(
  { root, lock }: Inventory,
  successors: Successors,
): (request: Request, copy: Instance) => boolean {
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
  const survivors = locksByFolder ? survivorsOf(graph, successors) : null;
  return ({ owner: next, name, range }, { id, location }) => {
    const asked = (askers.get(id) ?? []).filter(({ edge }) => edge.name === name);
    if (locksByRange) return asked.some(({ edge }) => plain(name, edge.range) === plain(name, range));
    if (!survivors?.has(id)) return false;
    // The new version takes the old one's folder, and so finds what that found.
    const wasFound = asked.some(({ owner }) => typeof owner !== 'string' && owner.name === next);
    return wasFound || location === null || location === `node_modules/${name}`;
  };
}

/** As npm replaces a package, it first drops the dependencies that the new version can't use, unless others need them. */
function survivorsOf(graph: LockGraph, successors: Successors): Set<string | null> {
  const reached = new Set([...graph.importers.values()].flat().map(({ to }) => to));
  for (const id of reached) {
    for (const edge of graph.instances.get(id ?? '')?.edges ?? []) {
      const version = targetOf(graph, edge)?.version ?? '';
      const fits = ({ name, range }: Requirement): boolean =>
        name === edge.name &&
        (validRange(range, { loose: true }) === null || satisfies(version, range, { loose: true }));
      if (successors.get(id)?.some(fits) ?? true) reached.add(edge.to);
    }
  }
  return reached;
}

/**
 * npm replaces a hoisted copy with a newer version if every package that uses the copy accepts it. `added` has the ids of
 * the versions that the upgrade brings.
 */
export function withHoistedReplaced(graph: LockGraph, added: Set<string>): LockGraph {
  const askers = groupBy(allEdges(graph), ({ edge }) => edge.to);
  const heirs = new Map<string | null, string>();
  for (const copies of groupBy(graph.instances.values(), ({ name }) => name).values()) {
    const hoisted = copies.find(({ name, location }) => location === `node_modules/${name}`);
    if (hoisted?.source !== 'registry') continue;
    const isAccepted = ({ version }: Instance): boolean =>
      (askers.get(hoisted.id) ?? []).every(
        // What a workspace declares is pinned while the manager runs.
        ({ owner, edge }) => typeof owner !== 'string' && satisfies(version, edge.range ?? 'none', { loose: true }),
      );
    // A version that only an alias asks for goes into a folder of another name.
    const takesFolder = ({ id }: Instance): boolean =>
      added.has(id) && (askers.get(id) ?? []).some(({ edge }) => edge.name === hoisted.name);
    const heir = copies.find((one) => takesFolder(one) && gt(one.version, hoisted.version) && isAccepted(one));
    if (heir) heirs.set(hoisted.id, heir.id);
  }
  if (heirs.size === 0) return graph;
  const instances = [...graph.instances].map(([id, one]): [string, Instance] => [
    id,
    { ...one, edges: one.edges.map((edge) => ({ ...edge, to: heirs.get(edge.to) ?? edge.to })) },
  ]);
  return { ...graph, instances: new Map(instances) };
}
