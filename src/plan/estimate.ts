import satisfies from 'semver/functions/satisfies.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import { compareVersions } from '../candidates/ranking.ts';
import { newestInRange } from '../candidates/targets.ts';
import { groupBy, remembered, sortedBy } from '../host/collections.ts';
import { stringsOf } from '../host/json.ts';
import { reachedBy } from '../inventory/chains.ts';
import { type DirectDependency, type Inventory, inventoryOf } from '../inventory/inventory.ts';
import { namesToFollow } from '../managers/followers.ts';
import {
  type Edge,
  type EdgeKind,
  type Instance,
  type LockGraph,
  copiesIn,
  importerEdge,
  instanceOf,
  isFetched,
  isPeer,
  labelOf,
} from '../managers/lock-graph.ts';
import { type Requirement, requirementsOf } from '../managers/manifest.ts';
import { withPeerProviders } from '../managers/peer-providers.ts';
import type { Moves } from '../managers/resolver.ts';
import { parseSpecifier } from '../managers/specifier.ts';
import type { Registry } from '../registry/registry.ts';
import type { Baseline } from './baseline.ts';
import { type Request, reuseTest, withHoistedReplaced } from './reused-versions.ts';
import { withMovesWritten } from './staging/edits.ts';
import type { Resolved } from './staging/staging.ts';

const EDGE_KINDS: Record<string, EdgeKind> = { devDependencies: 'dev', optionalDependencies: 'optional' };

/**
 * Works a resolution out from published manifests, for a survey, or where the manager can't be run. It keeps the
 * locked versions that the manager would keep, and takes the newest otherwise. No plan is ever made from it.
 */
export async function estimate(start: Inventory, moves: Moves, registry: Registry): Promise<Resolved> {
  const instances = new Map(start.lock?.graph?.instances);
  // The oldest locks list versions, and not who needs which.
  const hasEdges = start.lock?.graph?.recordsPeers || [...instances.values()].some(({ edges }) => edges.length > 0);
  const lockedAs = (name: string): Instance[] =>
    (start.lock?.graph && copiesIn(start.lock.graph).get(name)?.filter(isFetched)) ?? [];
  const added = new Map<string, Promise<void>>();

  const pathsInRoot = new Map(start.root.workspaces.map(({ path, pathInRoot }) => [path, pathInRoot]));
  const direct = await Promise.all(
    start.direct.map(async (dependency) => {
      const { name, workspace } = dependency.declaration;
      const pathInRoot = pathsInRoot.get(workspace) ?? workspace;
      const move = moves.direct.find((each) => each.name === name && each.workspaces.includes(pathInRoot));
      return { dependency, pathInRoot, version: move?.version ?? (await versionToday(dependency, registry)) };
    }),
  );
  const successors = new Map<string | null, Requirement[]>();
  const sharers = groupBy(direct, ({ dependency }) => dependency.instance);
  await Promise.all(
    [...sharers].map(async ([instance, sharing]) => {
      const versions = sharing.flatMap(({ version }) => (version && version !== instance?.version ? version : []));
      // A copy that some workspace keeps is not replaced.
      if (!instance || versions.length < sharing.length) return;
      const manifests = await Promise.all(versions.map((version) => registry.manifest(instance.name, version)));
      const read = manifests.flatMap((manifest) => (manifest.ok ? manifest.value : []));
      if (read.length === versions.length) successors.set(instance.id, read.flatMap(requirementsOf));
    }),
  );
  const isReused = hasEdges ? reuseTest(start, successors) : () => true;
  const declaredVersions = groupBy(direct, ({ dependency }) => dependency.declaration.name);

  function idOf(name: string, version: string): string {
    const existing = hasEdges ? lockedAs(name).find((instance) => instance.version === version) : undefined;
    const id = existing?.id ?? labelOf({ name, version });
    if (!existing) remembered(added, id, () => add(id, name, version));
    return id;
  }

  async function add(id: string, name: string, version: string): Promise<void> {
    const manifest = await registry.manifest(name, version);
    const data = manifest.ok ? manifest.value : undefined;
    const edges = await Promise.all(
      requirementsOf(data ?? {}).map(async (edge) => ({
        ...edge,
        to: isPeer(edge) ? null : await resolveEdge({ ...edge, owner: name }),
      })),
    );
    const listed = lockedAs(name).find((instance) => instance.version === version);
    const platforms = { os: stringsOf(data?.os), cpu: stringsOf(data?.cpu) };
    instances.set(
      id,
      instanceOf({
        id,
        name,
        version,
        edges,
        resolved: listed?.resolved ?? null,
        integrity: listed?.integrity ?? data?.dist.integrity ?? null,
        hasInstallScript: data ? data.hasInstallScript === true : null,
        ...platforms,
      }),
    );
  }

  async function resolveEdge(request: Request): Promise<string | null> {
    const { name } = request;
    const specifier = parseSpecifier(name, request.range);
    if (specifier.kind !== 'registry') return null;
    const { packageName } = specifier;
    const range = specifier.isTag ? '*' : specifier.range;
    const declared = (packageName === name ? (declaredVersions.get(name) ?? []) : []).flatMap(
      ({ dependency: { instance }, version }) =>
        version === null || (version === instance?.version && !isReused(request, instance)) ? [] : version,
    );
    const arriving = moves.transitive.filter((move) => move.packageName === packageName);
    const kept = [...lockedAs(packageName).filter((copy) => isReused(request, copy)), ...arriving]
      .map(({ version }) => version)
      .sort(compareVersions)
      .reverse();
    const present = [...declared, ...kept].find((version) => satisfies(version, range, { loose: true }));
    if (present) return idOf(packageName, present);
    const index = await registry.releases(packageName, { prereleases: specifier.isTag || /\d-/.test(range) });
    const newest =
      index.ok &&
      (newestInRange(packageName, index.value, specifier, registry.releaseAge) ??
        maxSatisfying(
          index.value.releases.map(({ version }) => version),
          range,
        ));
    return newest ? idOf(packageName, newest) : null;
  }

  function edgeOf({ declaration, instance, source }: DirectDependency, version: string | null): Edge {
    const { name, field, range, specifier } = declaration;
    const edge = { name, kind: EDGE_KINDS[field] ?? 'dependency', range };
    if (instance && (source !== 'registry' || (hasEdges && instance.version === version)))
      return { ...edge, to: instance.id };
    if (source === 'registry')
      return {
        ...edge,
        to: specifier.kind === 'registry' && version !== null ? idOf(specifier.packageName, version) : null,
      };
    const member =
      source === 'workspace' ? start.root.workspaces.find((workspace) => workspace.name === name) : undefined;
    if (!member) return { ...edge, to: null };
    const id = `workspace:${member.pathInRoot}`;
    instances.set(
      id,
      instanceOf({ id, name, version: member.manifest.version ?? '0.0.0', source, resolved: member.pathInRoot }),
    );
    return { ...edge, to: id };
  }

  /** Packages that shared a workspace's copy go on sharing it after it moves, if their range allows that. */
  async function follow(owner: Instance, moved: Map<string | null, { name: string; version: string }>): Promise<void> {
    const published =
      owner.edges.some(({ range }) => range === null) && (await registry.manifest(owner.name, owner.version));
    const written = requirementsOf(published && published.ok ? published.value : {}).filter((edge) => !isPeer(edge));
    const edges = owner.edges.map((edge) => {
      const next = isPeer(edge) ? undefined : moved.get(edge.to);
      const range = edge.range ?? written.find(({ name }) => name === edge.name)?.range;
      const follows = next && range !== undefined && satisfies(next.version, range, { loose: true });
      return follows ? { ...edge, to: idOf(next.name, next.version) } : edge;
    });
    instances.set(owner.id, { ...owner, edges });
  }

  const followed = start.root.settings.locksByRange
    ? new Set()
    : namesToFollow(start.lock?.graph ?? null, moves.direct);
  const moved = new Map<string | null, { name: string; version: string }>(
    direct.flatMap(({ dependency: { declaration, instance }, version }) =>
      instance && version && version !== instance.version && followed.has(declaration.name)
        ? [[instance.id, { name: instance.name, version }] as const]
        : [],
    ),
  );
  const sharing = [...instances.values()].filter(({ edges }) =>
    edges.some((edge) => moved.has(edge.to) && !isPeer(edge)),
  );
  await Promise.all(sharing.map((owner) => follow(owner, moved)));

  const importers = new Map(start.root.workspaces.map(({ pathInRoot }): [string, Edge[]] => [pathInRoot, []]));
  for (const { dependency, pathInRoot, version } of direct)
    importers.get(pathInRoot)?.push(edgeOf(dependency, version));
  for (const { packageName, version, parents } of moves.transitive) {
    for (const { parent, name } of parents) {
      const instance = instances.get(parent.id);
      const relinked = (edge: Edge): Edge => (edge.name === name ? { ...edge, to: idOf(packageName, version) } : edge);
      if (instance) instances.set(instance.id, { ...instance, edges: instance.edges.map(relinked) });
    }
  }
  // The map grows while it is read, until every new package has been looked up.
  for (const adding of added.values()) await adding;

  let linked = reachedPart({ importers, instances, recordsPeers: true });
  linked = { ...linked, instances: new Map(sortedBy(linked.instances, ([id]) => id)) };
  // Once a hoisted copy is replaced, its ranges no longer hold its own dependencies back, so this repeats.
  for (let size = Infinity; start.root.settings.locksByFolder && linked.instances.size < size;) {
    size = linked.instances.size;
    linked = reachedPart(withHoistedReplaced(linked, new Set(added.keys())));
  }
  const graph = reachedPart(withMovedPeers(linked, added, start));
  const { root, rewrites } = await withMovesWritten(start.root, moves.direct);
  const inventory = inventoryOf(root, null, { version: null, graph, unsupported: null, diagnostics: [] });
  return { inventory, graph, rewrites, peerRefusal: null };
}

/** Estimates from a baseline's graph, which may not come from a lock. */
export function estimateFrom({ inventory, graph, registry }: Baseline, moves: Moves): Promise<Resolved> {
  return estimate(
    { ...inventory, lock: { version: null, graph, unsupported: null, diagnostics: [] } },
    moves,
    registry,
  );
}

async function versionToday(
  { declaration: { specifier }, source, version }: DirectDependency,
  registry: Registry,
): Promise<string | null> {
  if (version !== null || source !== 'registry' || specifier.kind !== 'registry') return version;
  const index = await registry.releases(specifier.packageName);
  return index.ok ? newestInRange(specifier.packageName, index.value, specifier, registry.releaseAge) : null;
}

/** A peer that the lock has settled stays as it is, unless a copy of that name is new. */
function withMovedPeers(graph: LockGraph, added: Map<string, unknown>, { lock }: Inventory): LockGraph {
  if (!lock?.graph?.recordsPeers) return withPeerProviders(graph);
  const moved = new Set(
    [...graph.importers].flatMap(([path, edges]) =>
      edges.flatMap(({ name, to }) => (importerEdge(lock.graph as LockGraph, path, name)?.to === to ? [] : name)),
    ),
  );
  for (const id of added.keys()) moved.add(graph.instances.get(id)?.name ?? '');
  const isOpen = (edge: Edge): boolean => isPeer(edge) && moved.has(edge.name);
  const provided = withPeerProviders(graph, ({ id, edges }) => added.has(id) || edges.some(isOpen));
  const instances = new Map(graph.instances);
  for (const [id, instance] of graph.instances) {
    const fresh = provided.instances.get(id) ?? instance;
    if (added.has(id)) instances.set(id, fresh);
    else if (instance.edges.some(isOpen)) {
      const edges = [...instance.edges.filter((edge) => !isOpen(edge)), ...fresh.edges.filter(isOpen)];
      instances.set(id, { ...instance, edges });
    }
  }
  return { ...graph, instances };
}

function reachedPart(graph: LockGraph): LockGraph {
  // A workspace stays, whether or not another depends on it.
  const reached = reachedBy(graph, [...graph.importers.values()].flat());
  const staying = [...graph.instances.values()].filter((one) => reached.has(one) || one.source === 'workspace');
  if (staying.length === graph.instances.size) return graph;
  return { ...graph, instances: new Map(staying.map((one) => [one.id, one])) };
}
