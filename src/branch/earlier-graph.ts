import type { Inventory } from '../inventory/inventory.ts';
import { type Edge, type Instance, type LockGraph, importerEdge, targetOf } from '../managers/lock-graph.ts';
import type { InstallRoot, Workspace } from '../project/install-root.ts';

/** An install root of the base. */
export interface EarlierRoot {
  inventory: Inventory;
  graph: LockGraph;
}

/**
 * For each of today's workspaces, the root that it was in at the base, and itself as it was there. A new workspace has
 * no entry.
 */
export type Ancestry = Map<Workspace, { earlier: EarlierRoot; workspace: Workspace }>;

/** A workspace is matched by its folder. If it has moved to another folder, it is matched by its name. */
export function ancestryOf(root: InstallRoot, today: Workspace[], roots: EarlierRoot[]): Ancestry {
  const all = roots.flatMap((earlier) =>
    earlier.inventory.root.workspaces.map((workspace) => ({ earlier, workspace })),
  );
  const paths = new Set(today.map(({ path }) => path));
  return new Map(
    root.workspaces.flatMap((now) => {
      const match =
        all.find(({ workspace }) => workspace.path === now.path) ??
        all.find(({ workspace: { name, path } }) => name !== null && name === now.name && !paths.has(path));
      return match ? [[now, match] as const] : [];
    }),
  );
}

export function isLocal({ source }: Instance): boolean {
  return source === 'workspace' || source === 'link';
}

/**
 * A graph of today's workspaces with the base's packages. Both sides of the analysis read today's source, so each
 * workspace must have today's folder, whichever root and manager it had before.
 */
export function earlierGraph(root: InstallRoot, after: LockGraph, ancestry: Ancestry): LockGraph {
  const roots = [...new Set([...ancestry.values()].map(({ earlier }) => earlier))];
  const locals = [...after.instances.values()].filter(isLocal);
  const carried = (earlier: EarlierRoot, edge: Edge): Edge => {
    const instance = targetOf(earlier.graph, edge);
    if (instance && isLocal(instance))
      return { ...edge, to: locals.find(({ name }) => name === instance.name)?.id ?? null };
    return { ...edge, to: instance ? idIn(earlier, instance) : null };
  };
  // The first root keeps its ids, since a package with one id on both sides is parsed once.
  const idIn = (earlier: EarlierRoot, { id }: Instance): string =>
    earlier === roots[0] ? id : `${earlier.inventory.root.path}:${id}`;

  const packages = roots.flatMap((earlier) =>
    [...earlier.graph.instances.values()]
      .filter((instance) => !isLocal(instance))
      .map((instance) => ({
        ...instance,
        id: idIn(earlier, instance),
        edges: instance.edges.map((edge) => carried(earlier, edge)),
      })),
  );
  const instances = new Map([...locals, ...packages].map((instance) => [instance.id, instance]));
  const declared = roots.flatMap((earlier) =>
    [...earlier.graph.importers.values()].flat().map((edge) => carried(earlier, edge)),
  );
  const kept = new Set([...after.instances.values()].map(({ name, version }) => `${name} ${version}`));

  /**
   * Finds what a new declaration replaces: the same version if the base had it anywhere, or else a version that the
   * branch removed.
   */
  const forerunnerOf = (edge: Edge): Edge[] => {
    const now = targetOf(after, edge);
    if (!now || isLocal(now)) return [edge];
    const others = declared.flatMap(({ name, to }) => (name === edge.name && to ? (instances.get(to) ?? []) : []));
    const earlier =
      [...others, ...packages].find(({ name, version }) => name === now.name && version === now.version) ??
      others.find(({ name, version }) => !kept.has(`${name} ${version}`));
    return earlier ? [{ ...edge, to: earlier.id }] : [];
  };
  const importers = root.workspaces.map((now): [string, Edge[]] => {
    const { earlier, workspace } = ancestry.get(now) ?? {};
    const then = earlier && workspace ? (earlier.graph.importers.get(workspace.pathInRoot) ?? []) : [];
    const edges = then.map((edge) => (earlier ? carried(earlier, edge) : edge)).filter(({ to }) => to !== null);
    const fresh = (after.importers.get(now.pathInRoot) ?? []).filter(
      (edge) =>
        edge === importerEdge(after, now.pathInRoot, edge.name) && !edges.some(({ name }) => name === edge.name),
    );
    return [now.pathInRoot, [...edges, ...fresh.flatMap(forerunnerOf)]];
  });
  return { importers: new Map(importers), instances, recordsPeers: true };
}
