import satisfies from 'semver/functions/satisfies.js';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { counted, withoutCredentials } from '../../host/plain-text.ts';
import { reachableFrom } from '../../inventory/chains.ts';
import { installsOn } from '../../managers/installed.ts';
import { type Edge, type Instance, type LockGraph, importerEdge, isPeer, targetOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { type InstallRoot, type Workspace, projectPath } from '../../project/install-root.ts';
import { type SnapshotDraft, withStage } from './draft.ts';
import { packageId } from './element-ids.ts';
import type { Package, SnapshotEdge, SnapshotWorkspace, LoadContext } from './snapshot.schema.ts';

/** One install root, as it is or as it would be. */
export interface RootGraph {
  root: InstallRoot;
  graph: LockGraph;
  estimated: boolean;
  diagnostics: Diagnostic[];
}

/** The first stage: what the locks alone say. */
export function outline(roots: RootGraph[], scope: string | null, context: LoadContext): SnapshotDraft {
  const workspaces = roots.flatMap((each) => each.root.workspaces.map((workspace) => workspaceOf(each, workspace)));
  const packages = roots.flatMap((each) => {
    const reached = new Set(each.root.workspaces.flatMap((from) => [...reachableFrom(each.graph, from.pathInRoot)]));
    return [...reached].map((instance) => packageOf(each, instance, context));
  });
  const draft: SnapshotDraft = {
    schemaVersion: 1,
    context,
    scope,
    estimatedRoots: sortedUnique(roots.filter(({ estimated }) => estimated).map(({ root }) => root.path)),
    workspaces: sortedBy(workspaces, ({ path }) => (path === '.' ? '' : path)),
    packages: sortedBy(
      packages,
      ({ name }) => name,
      ({ version }) => version,
      ({ id }) => id,
    ),
    contents: {},
    imports: [],
    links: [],
    gaps: [],
    stages: [],
    diagnostics: roots.flatMap(({ diagnostics }) => diagnostics),
  };
  const message = `${counted(packages.length, 'package instance')} in ${counted(workspaces.length, 'workspace')}`;
  return withStage(draft, 'graph', message);
}

function workspaceOf(owner: RootGraph, { path, pathInRoot, name, manifest }: Workspace): SnapshotWorkspace {
  const required = requirementsOf(manifest.data);
  const dependencies = sortedUnique(required.map((each) => each.name)).flatMap((key) => {
    const own = required.filter((each) => each.name === key);
    const kind = own.find((each) => !isPeer(each))?.kind ?? 'peer';
    const edge = edgeOf(owner, { name: key, kind, to: importerEdge(owner.graph, pathInRoot, key)?.to ?? null });
    // A peer that the manager does not install costs nothing.
    return isPeer(edge) && edge.to === null ? [] : [edge];
  });
  return { path, name, root: owner.root.path, dependencies };
}

function packageOf(owner: RootGraph, instance: Instance, context: LoadContext): Package {
  const { root } = owner;
  const { name, version, source, resolved, integrity, os, cpu, bundled } = instance;
  return {
    id: packageId(root.path, instance.id),
    root: root.path,
    name,
    version: withoutCredentials(version),
    source,
    integrity,
    url: source === 'tarball' ? publicAddress(resolved) : null,
    workspace: source === 'workspace' && resolved !== null ? projectPath(root, resolved) : null,
    os,
    cpu,
    bundled,
    patched: root.settings.patches.some((patch) => patch.name === name && satisfies(version, patch.range ?? version)),
    edges: sortedBy(instance.edges, (edge) => edge.name).map((edge) => edgeOf(owner, edge)),
    skipped: !installsOn(context, instance),
    copies: [],
    home: null,
    content: null,
    unpackedSize: null,
  };
}

function edgeOf({ root, graph }: RootGraph, { name, kind, to }: Omit<Edge, 'range'>): SnapshotEdge {
  const instance = targetOf(graph, { name, kind, to, range: null });
  return { name, kind, to: instance ? packageId(root.path, instance.id) : null };
}

/** An address that may hold a secret is not kept. */
function publicAddress(address: string | null): string | null {
  const url = URL.parse(address ?? '');
  return url && url.username + url.password + url.search === '' ? address : null;
}
