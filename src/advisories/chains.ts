import { sortedBy, uniqueBy } from '../host/collections.ts';
import { pathsTo, reachedBy } from '../inventory/chains.ts';
import {
  type Edge,
  type Instance,
  type LockGraph,
  copiesOf,
  importerEdge,
  labelOf,
  targetOf,
} from '../managers/lock-graph.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import type { Vulnerability } from './advisories.schema.ts';
import { flawOf } from './advisory.ts';
import type { PackageVersion } from './service.ts';

/** One way in which a version comes into the project. */
export interface DependencyRoute {
  workspace: string;
  /** The direct dependency's key in the manifest. */
  name: string;
  /** From that dependency to the version itself. */
  path: Instance[];
  /** False where that dependency is for development. */
  isShipped: boolean;
}

/** For a version, a shortest route from each direct dependency that leads to any copy of it. */
export function routeFinder(root: InstallRoot, graph: LockGraph): (version: PackageVersion) => DependencyRoute[] {
  const pathsOf = pathsTo(graph);
  return (version) => {
    const routes = copiesOf(graph, version)
      .flatMap(pathsOf)
      .map((route) => ({
        ...route,
        workspace: projectPath(root, route.workspace),
        isShipped: shippedEdges(graph, route.workspace).some(({ name }) => name === route.name),
      }));
    const keyOf = ({ workspace, name }: DependencyRoute): string => `${workspace}:${name}`;
    return uniqueBy(
      sortedBy(routes, ({ path }) => path.length, keyOf),
      keyOf,
    );
  };
}

/** For a version, the direct dependencies that lead to any copy of it, each with its workspace. */
export function carrierFinder(graph: LockGraph): (version: PackageVersion) => string[] {
  return (version) =>
    copiesOf(graph, version)
      .flatMap(pathsTo(graph))
      .map(({ workspace, name }) => `${workspace}:${name}`);
}

/**
 * For a vulnerability in the new lock, finds the old ones that it continues. Those have the same flaw, below the same
 * direct dependency.
 */
export function forerunnerFinder(
  before: LockGraph,
  after: LockGraph,
  old: Vulnerability[],
): (heir: Vulnerability) => Vulnerability[] {
  const [carriersBefore, carriersAfter] = [carrierFinder(before), carrierFinder(after)];
  return (heir) =>
    old.filter(
      (one) =>
        flawOf(one) === flawOf(heir) && carriersBefore(one).some((carrier) => carriersAfter(heir).includes(carrier)),
    );
}

/** The versions that only development dependencies lead to, as `name@version`. */
export function developmentOnly(graph: LockGraph): Set<string> {
  const shipped = [...graph.importers.keys()].flatMap((workspace) => shippedEdges(graph, workspace));
  const labelsBelow = (edges: Edge[]): string[] => [...reachedBy(graph, edges)].map(labelOf);
  const inProduction = new Set(labelsBelow(shipped));
  return new Set(labelsBelow([...graph.importers.values()].flat()).filter((label) => !inProduction.has(label)));
}

/** The edges that reach production. A peer that is also a development dependency does not. */
function shippedEdges(graph: LockGraph, workspace: string): Edge[] {
  return (graph.importers.get(workspace) ?? []).filter(
    ({ kind, name }) =>
      kind !== 'dev' && !(kind.endsWith('peer') && importerEdge(graph, workspace, name)?.kind === 'dev'),
  );
}

/** The part of a graph that one workspace uses, the workspaces that it depends on included. Null means all. */
export function usedBy(root: InstallRoot, graph: LockGraph, workspace: string | null): LockGraph {
  const own = root.workspaces.find(({ path }) => path === workspace)?.pathInRoot;
  if (own === undefined) return graph;
  const importers = new Map([[own, graph.importers.get(own) ?? []]]);
  for (const edges of importers.values()) {
    for (const { source, resolved: path } of edges.flatMap((edge) => targetOf(graph, edge) ?? [])) {
      if (source !== 'workspace' || path === null || importers.has(path)) continue;
      importers.set(path, graph.importers.get(path)?.filter(({ kind }) => kind !== 'dev') ?? []);
    }
  }
  const reached = reachedBy(graph, [...importers.values()].flat());
  return { ...graph, importers, instances: new Map([...reached].map((instance) => [instance.id, instance])) };
}
