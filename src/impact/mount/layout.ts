import { resolve } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { type Edge, type Instance, type LockGraph, isPeer } from '../../managers/lock-graph.ts';
import { withSlashes } from '../../modules/file-tree.ts';
import { type Upgrade, isEstimated } from '../../plan/upgrade.ts';

/** The packages that one folder can import: an index into `Layout.packages` for each name. */
export type Links = Record<string, number>;

export interface MountedPackage {
  /** The id of its instance in the lock. */
  id: string;
  name: string;
  version: string;
  integrity: string | null;
  /** The folder of a workspace or a linked package. Null for one that comes from the cache. */
  folder: string | null;
  links: Links;
  /** Those of its links that it shares with whoever depends on it. */
  peers: string[];
}

/** What an install of one lock would let each folder import, as plain data. Its paths are absolute, with `/`. */
export interface Layout {
  root: string;
  importers: Record<string, Links>;
  packages: MountedPackage[];
  /** No manager gave it, so it lacks the peers that one would add. */
  isEstimated?: boolean;
}

export { withSlashes };

const baselines = new WeakMap<LockGraph, Layout>();

/** A package that stays has the same path on both sides, so the compiler parses it once. No path names two packages. */
export function layoutsOf({ before, after, root, resolution }: Upgrade): Record<'before' | 'after', Layout> {
  const keyOf = ({ id, name, version, integrity, bundled }: Instance): string =>
    [id, name, version, integrity, bundled].join(' ');
  const inOrder = new Map([...before.instances.values(), ...after.instances.values()].map((one) => [keyOf(one), one]));
  return {
    before: remembered(baselines, before, () => layoutOf(before, before.instances.values(), root.directory)),
    after: { ...layoutOf(after, inOrder.values(), root.directory), isEstimated: isEstimated({ resolution }) },
  };
}

/** Today's layout with the new version of some packages alone, each with its new dependencies and today's peers. */
export function layoutWith({ before, after }: Record<'before' | 'after', Layout>, names: string[]): Layout {
  const offset = before.packages.length;
  const toNew = new Map<number, number>();
  const toOld = new Map<number, number>();
  for (const [folder, links] of Object.entries(before.importers)) {
    for (const [name, old] of Object.entries(links)) {
      const fresh = after.importers[folder]?.[name];
      if (fresh === undefined) continue;
      if (names.includes(name)) toNew.set(old, fresh + offset);
      else toOld.set(fresh, old);
    }
  }
  const relinked = (links: Links, to: (index: number, name: string) => number): Links =>
    Object.fromEntries(Object.entries(links).map(([name, index]) => [name, to(index, name)]));
  const importerOf = (folder: string, links: Links): Links => {
    const fresh = Object.entries(after.importers[folder] ?? {}).filter(([name]) => names.includes(name));
    const kept = Object.entries(links).filter(([name]) => !names.includes(name));
    return Object.fromEntries([...kept, ...fresh.map(([name, index]) => [name, index + offset])]);
  };
  const seeingPeers = (mounted: MountedPackage, peers: Map<number, number>, shift: number): MountedPackage => ({
    ...mounted,
    links: relinked(
      mounted.links,
      (index, name) => (mounted.peers.includes(name) ? peers.get(index) : undefined) ?? index + shift,
    ),
  });
  return {
    root: before.root,
    importers: Object.fromEntries(
      Object.entries(before.importers).map(([folder, links]) => [folder, importerOf(folder, links)]),
    ),
    packages: [
      ...before.packages.map((one) => seeingPeers(one, toNew, 0)),
      ...after.packages.map((one) => seeingPeers(one, toOld, offset)),
    ],
  };
}

/** `all` may hold more than the graph. Nothing links to those. */
function layoutOf(graph: LockGraph, all: Iterable<Instance>, rootDirectory: string): Layout {
  // A bundled package lies inside its parent's folder, and is found there.
  const instances = [...all].filter(({ bundled }) => !bundled);
  const indexes = new Map(instances.map(({ id }, index) => [id, index]));
  const absolute = (path: string): string => withSlashes(resolve(rootDirectory, path));
  const linksOf = (edges: Pick<Edge, 'name' | 'to'>[]): Links =>
    Object.fromEntries(
      edges.flatMap(({ name, to }) => {
        const index = to === null ? undefined : indexes.get(to);
        return index === undefined ? [] : [[name, index]];
      }),
    );

  const packages = instances.map((instance): MountedPackage => {
    const { id, name, version, integrity, resolved, edges } = instance;
    const folder = isFolder(instance) && graph.instances.get(id) === instance ? absolute(resolved ?? id) : null;
    const peers = edges.filter(isPeer).map((edge) => edge.name);
    return { id, name, version, integrity, folder, links: linksOf(peersFirst(edges)), peers };
  });
  const importers = Object.fromEntries([
    ...packages.flatMap(({ folder, links }) => (folder === null ? [] : [[folder, links] as const])),
    ...[...graph.importers].map(([path, edges]) => [absolute(path), linksOf(peersFirst(edges))] as const),
  ]);
  const root = absolute('.');
  importers[root] = { ...linksOf(hoistedEdges(graph)), ...importers[root] };
  return { root, importers, packages };
}

function isFolder({ source, resolved }: Instance): boolean {
  return source === 'workspace' || source === 'link' || (source === 'file' && !/\.(tgz|tar|gz)$/.test(resolved ?? ''));
}

/** Where a name is both a peer and a dependency, the later edge wins. */
function peersFirst(edges: Edge[]): Edge[] {
  return [...edges.filter(isPeer), ...edges.filter((edge) => !isPeer(edge))];
}

/** What code reaches without declaring it: the copy that the lock hoists, or else the one nearest to a workspace. */
function hoistedEdges(graph: LockGraph): Pick<Edge, 'name' | 'to'>[] {
  const located = [...graph.instances.values()].filter(({ location }) => location?.startsWith('node_modules/'));
  const nearest = new Map<string, string>();
  const reached = new Set([...graph.importers.values()].flat());
  for (const { name, to } of reached) {
    if (to === null) continue;
    if (!nearest.has(name)) nearest.set(name, to);
    for (const edge of graph.instances.get(to)?.edges ?? []) reached.add(edge);
  }
  for (const { id, name, source } of graph.instances.values()) {
    if (source === 'workspace' && !nearest.has(name)) nearest.set(name, id);
  }
  for (const { id, name, location } of located) if (location === `node_modules/${name}`) nearest.set(name, id);
  return [...nearest].map(([name, to]) => ({ name, to }));
}
