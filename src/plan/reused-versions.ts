import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import type { Inventory } from '../inventory/inventory.ts';
import {
  type Dependent,
  type Edge,
  type Instance,
  type LockGraph,
  copiesIn,
  dependentsIn,
  isPeer,
  targetOf,
} from '../managers/lock-graph.ts';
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
  const plain = (name: string, range: string | null): string | null => {
    const specifier = parseSpecifier(name, range ?? '');
    return specifier.kind === 'registry' ? specifier.range : range;
  };
  let survivors: Set<string | null> | undefined;
  return ({ owner: next, name, range }, { id, location }) => {
    const asked = (dependentsIn(graph).get(id) ?? []).filter(({ edge }) => edge.name === name && !isPeer(edge));
    if (locksByRange) return asked.some(({ edge }) => plain(name, edge.range) === plain(name, range));
    if (!(survivors ??= survivorsOf(graph, successors)).has(id)) return false;
    // The new version takes the old one's folder, and so finds what that found.
    const wasFound = asked.some(({ owner }) => typeof owner !== 'string' && owner.name === next);
    return wasFound || location === null || location === `node_modules/${name}`;
  };
}

/** As npm replaces a package, it first drops the dependencies that the new version can't use, unless others need them. */
function survivorsOf(graph: LockGraph, successors: Successors): Set<string | null> {
  const fits = (edge: Edge, { name, range }: Requirement): boolean =>
    name === edge.name &&
    (validRange(range, { loose: true }) === null ||
      satisfies(targetOf(graph, edge)?.version ?? '', range, { loose: true }));
  const reached = new Set([...graph.importers.values()].flat().map(({ to }) => to));
  for (const id of reached) {
    const wanted = successors.get(id);
    for (const edge of graph.instances.get(id ?? '')?.edges ?? [])
      if (!wanted || wanted.some((one) => fits(edge, one))) reached.add(edge.to);
  }
  return reached;
}

/**
 * npm replaces a hoisted copy with a newer version if every package that uses the copy accepts it. `added` has the ids of
 * the versions that the upgrade brings.
 */
export function withHoistedReplaced(graph: LockGraph, added: Set<string>): LockGraph {
  const askersOf = ({ id }: Instance): Dependent[] => dependentsIn(graph).get(id) ?? [];
  const heirs = new Map<string | null, string>();
  for (const copies of copiesIn(graph).values()) {
    if (copies.length === 1) continue;
    const hoisted = copies.find(({ name, location }) => location === `node_modules/${name}`);
    if (hoisted?.source !== 'registry') continue;
    const isAccepted = ({ version }: Instance): boolean =>
      askersOf(hoisted).every(
        // What a workspace declares is pinned while the manager runs.
        ({ owner, edge }) => typeof owner !== 'string' && satisfies(version, edge.range ?? 'none', { loose: true }),
      );
    // A version that only an alias asks for goes into a folder of another name.
    const takesFolder = (copy: Instance): boolean =>
      added.has(copy.id) && askersOf(copy).some(({ edge }) => edge.name === hoisted.name);
    const heir = copies.find((one) => takesFolder(one) && gt(one.version, hoisted.version) && isAccepted(one));
    if (heir) heirs.set(hoisted.id, heir.id);
  }
  if (heirs.size === 0) return graph;
  const instances = [...graph.instances].map(([id, one]): [string, Instance] => [
    id,
    one.edges.some(({ to }) => heirs.has(to))
      ? { ...one, edges: one.edges.map((edge) => ({ ...edge, to: heirs.get(edge.to) ?? edge.to })) }
      : one,
  ]);
  return { ...graph, instances: new Map(instances) };
}
