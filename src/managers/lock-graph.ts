import { groupBy, oncePer, sortedUnique } from '../host/collections.ts';

/** The common form into which every manager's lock is read. Its paths are relative to the install root. It never changes. */
export interface LockGraph {
  /** What each workspace depends on, by the workspace's path. */
  importers: Map<string, Edge[]>;
  instances: Map<string, Instance>;
  /** False where the format holds no peer ranges, so that they must come from the registry. */
  recordsPeers: boolean;
}

export type SourceKind = 'registry' | 'git' | 'tarball' | 'file' | 'link' | 'workspace' | 'unknown';

/** One copy of a package. Copies that the lock tells apart, by place or by peers, are separate instances. */
export interface Instance {
  /** The lock's own key for it. */
  id: string;
  /** The published name, which an alias hides. */
  name: string;
  version: string;
  source: SourceKind;
  /** A URL, or for a local source its path. Null where the lock gives none. */
  resolved: string | null;
  /** Subresource integrity of the published tarball. Null where the lock has none, or hashes something else. */
  integrity: string | null;
  /**
   * For a manager with its own kind of hash, what its `checksumOf` gives for the tarball. Empty if apm can't compute
   * that.
   */
  checksum: string | null;
  /** Empty for a workspace: its edges are in `importers`. */
  edges: Edge[];
  /** Null where the lock doesn't say. */
  hasInstallScript: boolean | null;
  /** It arrives inside its parent's tarball. */
  bundled: boolean;
  /** Platforms it installs on, as its manifest writes them (`!win32` too). Empty means all. */
  os: string[];
  cpu: string[];
  /** The commands that it installs, where the lock lists them. */
  commands: string[];
  /** Its folder, where the lock fixes the layout of node_modules. */
  location: string | null;
}

export type EdgeKind = 'dependency' | 'dev' | 'optional' | 'peer' | 'optional-peer';

export interface Edge {
  /** The name that the dependent imports. */
  name: string;
  kind: EdgeKind;
  /** The specifier as the dependent wrote it. Null where the lock doesn't record it. */
  range: string | null;
  /** The id of the instance that it resolves to, or null where none does. */
  to: string | null;
}

const ORIGIN = ['source', 'resolved', 'integrity', 'checksum', 'bundled'] as const;

/** An instance with neutral values for whatever a lock doesn't record. */
export function instanceOf(known: Pick<Instance, 'id' | 'name' | 'version'> & Partial<Instance>): Instance {
  return {
    source: 'registry',
    edges: [],
    os: [],
    cpu: [],
    commands: [],
    resolved: null,
    integrity: null,
    checksum: null,
    hasInstallScript: null,
    bundled: false,
    location: null,
    ...known,
  };
}

export function isPeer({ kind }: Pick<Edge, 'kind'>): boolean {
  return kind === 'peer' || kind === 'optional-peer';
}

/** Whether a manager downloads it from a registry, by itself. */
export function isFetched({ source, bundled }: Instance): boolean {
  return source === 'registry' && !bundled;
}

export function targetOf(graph: LockGraph, edge: Edge | undefined): Instance | undefined {
  return edge?.to ? graph.instances.get(edge.to) : undefined;
}

/** A workspace's edge for a name. Where it is both a peer and a dependency, the dependency. */
export function importerEdge(graph: LockGraph, workspace: string, name: string): Edge | undefined {
  const edges = graph.importers.get(workspace)?.filter((edge) => edge.name === name) ?? [];
  return edges.find((edge) => !isPeer(edge)) ?? edges[0];
}

/** The copy of a package that a workspace loads: the one that it declares, or else the root's. */
export function copyLoadedBy(graph: LockGraph, workspace: string, name: string): Instance | undefined {
  return targetOf(graph, importerEdge(graph, workspace, name) ?? importerEdge(graph, '.', name));
}

export function labelOf({ name, version }: Pick<Instance, 'name' | 'version'>): string {
  return `${name}@${version}`;
}

/** The owner of an edge: a workspace, by its path, or an instance. */
export interface Dependent {
  owner: string | Instance;
  edge: Edge;
}

export function allEdges({ importers, instances }: LockGraph): Dependent[] {
  const all: Dependent[] = [];
  for (const [owner, edges] of importers) for (const edge of edges) all.push({ owner, edge });
  for (const owner of instances.values()) for (const edge of owner.edges) all.push({ owner, edge });
  return all;
}

/** The edges that lead to each instance, by its id. */
export const dependentsIn: (graph: LockGraph) => Map<string | null, Dependent[]> = oncePer((graph) =>
  groupBy(allEdges(graph), ({ edge }) => edge.to),
);

/** The copies of each package, by its published name. */
export const copiesIn: (graph: LockGraph) => Map<string, Instance[]> = oncePer(({ instances }) =>
  groupBy(instances.values(), ({ name }) => name),
);

/** The copies of one version. */
export function copiesOf(graph: LockGraph, { name, version }: Pick<Instance, 'name' | 'version'>): Instance[] {
  return (
    copiesIn(graph)
      .get(name)
      ?.filter((copy) => copy.version === version) ?? []
  );
}

/** The instances of `after` that `before` lacks, or has from another place or with other contents. */
export function arrivalsIn(before: LockGraph, after: LockGraph): Instance[] {
  const isKnown = (one: Instance): boolean =>
    before.instances.get(one.id) === one ||
    copiesOf(before, one).some((old) => ORIGIN.every((field) => old[field] === one[field]));
  return [...after.instances.values()].filter((one) => !isKnown(one));
}

/** The names of the packages that have a copy in only one of the graphs. */
export function changedNames(before: LockGraph, after: LockGraph): string[] {
  return sortedUnique([...arrivalsIn(before, after), ...arrivalsIn(after, before)].map(({ name }) => name));
}

export const labelsIn: (graph: LockGraph) => ReadonlySet<string> = oncePer(
  ({ instances }) => new Set([...instances.values()].map(labelOf)),
);
