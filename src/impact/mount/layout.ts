import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { compareText, groupBy, remembered, sortedBy, sortedUnique } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import { type Edge, type Instance, type LockGraph, isPeer, labelOf } from '../../managers/lock-graph.ts';
import { withSlashes } from '../../modules/file-tree.ts';
import { type Upgrade, isEstimated } from '../../plan/upgrade.ts';

/** The packages that one folder can import: an index into `Layout.packages` for each name. */
export type Links = Record<string, number>;

export interface MountedPackage {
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
  /** The `@types` in the root's node_modules that the upgrade changes. The compiler loads them, declared or not. */
  changedTypes?: string[];
  /** No manager gave it, so it lacks the peers that one would add. */
  isEstimated?: boolean;
}

export { withSlashes };

/** What an upgrade makes of today's layout. It has only the packages that differ, by their index. */
export interface LayoutChange extends Pick<Layout, 'importers' | 'changedTypes' | 'isEstimated'> {
  packages: Record<number, MountedPackage>;
}

/** A layout, with the instance behind each of its packages. */
interface Laid {
  layout: Layout;
  slots: Instance[];
  /** By an instance's id. */
  indexes: Map<string | null, number>;
}

const baselines = new WeakMap<LockGraph, Laid & { digest: string }>();

/** Today's layout. Many questions share it, so it comes with a digest. */
export function baselineOf({ before, root }: Upgrade): Laid & { digest: string } {
  return remembered(baselines, before, () => {
    const slots = [...before.instances.values()].filter(({ bundled }) => !bundled);
    const laid = layOut(before, slots, root.directory);
    return { ...laid, digest: sha256Hex(JSON.stringify(laid.layout)) };
  });
}

/**
 * A package that stays has the same path on both sides, so the compiler parses it once, and no path names two packages.
 * The new layout does not depend on the ids or the order in its lock. A graph that apm worked out and the manager's
 * graph therefore give equal layouts if they link the same versions, and can share a stored result.
 */
export function layoutChangeOf(upgrade: Upgrade): LayoutChange {
  const { after, root } = upgrade;
  const today = baselineOf(upgrade);
  const { layout } = layOut(after, slotsFor(after, today.slots), root.directory, today);
  const hoists = root.settings.hoists ?? today.slots.some(({ location }) => location !== null);
  const differing = [...layout.packages.entries()].filter(
    ([index, one]) => one !== today.layout.packages[index] && !isDeepStrictEqual(one, today.layout.packages[index]),
  );
  return {
    importers: layout.importers,
    packages: Object.fromEntries(differing),
    changedTypes: hoists ? changedTypesOf([today.layout, layout]) : [],
    isEstimated: isEstimated(upgrade),
  };
}

export function layoutsOf(today: Layout, change: LayoutChange): Record<'before' | 'after', Layout> {
  return {
    before: { ...today, changedTypes: change.changedTypes },
    after: { ...today, ...change, packages: Object.assign([...today.packages], change.packages) },
  };
}

/** One changes with its version, and with that of any other kind of package below it. */
function changedTypesOf(sides: Layout[]): string[] {
  const isTypes = (name: string): boolean => name.startsWith('@types/');
  const names = sortedUnique(
    sides.flatMap(({ importers, root }) => Object.keys(importers[root] ?? {}).filter(isTypes)),
  );
  const reachedBy = (name: string, { importers, root, packages }: Layout): string => {
    const reached = new Set([importers[root]?.[name]]);
    for (const one of reached)
      for (const [other, index] of Object.entries(packages[one ?? -1]?.links ?? {}))
        if (!isTypes(other)) reached.add(index);
    return [...reached].join();
  };
  const isCompiled = sides.some(({ importers, root }) => importers[root]?.typescript !== undefined);
  return isCompiled ? names.filter((name) => new Set(sides.map((side) => reachedBy(name, side))).size > 1) : [];
}

/**
 * Orders the packages of a new graph. One that exists today keeps its index, and the others follow at the end. A
 * package that the upgrade removes keeps its index too, but nothing links to it.
 */
function slotsFor({ instances }: LockGraph, today: Instance[]): Instance[] {
  const keyOf = (one: Instance): string => `${labelOf(one)} ${one.integrity} ${one.source === 'registry' || one.id}`;
  const left = new Set([...instances.values()].filter(({ bundled }) => !bundled));
  const taken = (one: Instance | undefined, old: Instance): Instance | undefined =>
    one && (one === old || keyOf(one) === keyOf(old)) && left.delete(one) ? one : undefined;
  const sameId = today.map((old) => taken(instances.get(old.id), old));
  const alike = groupBy(left, keyOf);
  const slots = today.map((old, index) => sameId[index] ?? taken(alike.get(keyOf(old))?.shift(), old) ?? old);
  return [...slots, ...sortedBy(left, labelOf)];
}

/**
 * Today's layout in which only the named packages have their new version. Each of them gets its new dependencies, and
 * today's peers.
 */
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
    changedTypes: before.changedTypes,
    importers: Object.fromEntries(
      Object.entries(before.importers).map(([folder, links]) => [folder, importerOf(folder, links)]),
    ),
    packages: [
      ...before.packages.map((one) => seeingPeers(one, toNew, 0)),
      ...after.packages.map((one) => seeingPeers(one, toOld, offset)),
    ],
  };
}

/** `slots` gives each package its index. A bundled package has none: it lies inside its parent's folder, and is found there. */
function layOut(graph: LockGraph, slots: Instance[], rootDirectory: string, today?: Laid): Laid {
  const isLinked = (instance: Instance): boolean => graph.instances.get(instance.id) === instance;
  const indexes = new Map<string | null, number>(
    slots.flatMap((instance, index) => (isLinked(instance) ? [[instance.id, index]] : [])),
  );
  const absolute = (path: string): string => withSlashes(resolve(rootDirectory, path));
  const linksOf = (edges: Pick<Edge, 'name' | 'to'>[]): Links =>
    Object.fromEntries(
      edges
        .filter(({ to }) => indexes.has(to))
        .sort((left, right) => compareText(left.name, right.name))
        .map(({ name, to }) => [name, indexes.get(to) as number]),
    );

  const isAsToday = (instance: Instance, index: number): boolean =>
    today?.slots[index] === instance &&
    isLinked(instance) &&
    instance.edges.every(({ to }) => indexes.get(to) === today.indexes.get(to));
  const packages = slots.map((instance, index): MountedPackage => {
    const known = today?.layout.packages[index];
    if (known && isAsToday(instance, index)) return known;
    const { id, name, version, integrity, resolved } = instance;
    const edges = isLinked(instance) ? instance.edges : [];
    const folder = isFolder(instance) && isLinked(instance) ? absolute(resolved ?? id) : null;
    const peers = sortedUnique(edges.flatMap((edge) => (isPeer(edge) && edge.to !== null ? edge.name : [])));
    return { name, version, integrity, folder, links: linksOf(peersFirst(edges)), peers };
  });
  const importers = Object.fromEntries([
    ...packages.flatMap(({ folder, links }) => (folder === null ? [] : [[folder, links] as const])),
    ...[...graph.importers].map(([path, edges]) => [absolute(path), linksOf(peersFirst(edges))] as const),
  ]);
  const root = absolute('.');
  importers[root] = { ...linksOf(hoistedEdges(graph)), ...importers[root] };
  return { layout: { root, importers, packages }, slots, indexes };
}

function isFolder({ source, resolved }: Instance): boolean {
  return source === 'workspace' || source === 'link' || (source === 'file' && !/\.(tgz|tar|gz)$/.test(resolved ?? ''));
}

/** Where a name is both a peer and a dependency, the later edge wins. */
function peersFirst(edges: Edge[]): Edge[] {
  return [...edges.filter(isPeer), ...edges.filter((edge) => !isPeer(edge))];
}

/**
 * The packages that code can import without declaring them. For each name that is the copy that the lock hoists, or
 * else the one nearest to a workspace.
 */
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
