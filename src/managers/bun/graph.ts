import { posix } from 'node:path';
import { type JsonObject, stringOf, stringsOf } from '../../host/json.ts';
import { type Edge, type Instance, type LockGraph, instanceOf, isPeer } from '../lock-graph.ts';
import { type Manifest, type Requirement, commandsIn, requirementsOf } from '../manifest.ts';
import { withPeerProviders } from '../peer-providers.ts';
import { parseSpecifier, splitDescriptor } from '../specifier.ts';
import {
  type BunEntry,
  ROOT,
  type Tree,
  detailsOf,
  memberPathOf,
  namesIn,
  nearestKey,
  requirementsIn,
  treeOf,
  workspaceKey,
} from './tree.ts';

export function graphOf(lock: JsonObject, manifests: Map<string, Manifest>, isHoisted: boolean): LockGraph {
  const tree = treeOf(lock);
  const edgesFrom = (key: string | null, requirements: Requirement[]): Edge[] =>
    requirements.map((requirement) => ({
      ...requirement,
      to: key === null ? null : nearestKey(tree, key, requirement.name),
    }));

  const importers = [...manifests].map(([path, { data }]): [string, Edge[]] => [
    path,
    edgesFrom(workspaceKey(lock, path), requirementsOf(data)),
  ]);
  const instances = [...tree].map(([key, entry]): [string, Instance] => {
    const instance = instanceAt(key, entry, manifests);
    const requirements = instance.source === 'workspace' ? [] : requirementsIn(detailsOf(entry));
    const edges = edgesFrom(
      key,
      requirements.filter(({ kind }) => kind !== 'dev'),
    );
    return [key, { ...instance, edges, location: isHoisted ? folderOf(tree, key) : null }];
  });
  const graph = { importers: new Map(importers), instances: new Map(instances), recordsPeers: true };
  return isHoisted ? graph : withIsolatedPeers(graph);
}

function instanceAt(id: string, entry: BunEntry, manifests: Map<string, Manifest>): Instance {
  const { name, rest } = splitDescriptor(entry[0]);
  const { os, cpu, bundled, bin } = detailsOf(entry);
  const origin = originOf(rest ?? '', entry);
  const member = origin.source === 'workspace' ? manifests.get(origin.resolved ?? '') : undefined;
  return instanceOf({
    id,
    name,
    version: (origin.source === 'registry' ? rest : member?.version) ?? '0.0.0',
    ...origin,
    integrity: stringsOf(entry.slice(2)).find((value) => /^sha\d+-/.test(value)) ?? null,
    bundled: bundled === true,
    os: stringsOf(os),
    cpu: stringsOf(cpu),
    commands: commandsIn(bin, name),
  });
}

function originOf(resolution: string, [, address]: BunEntry): Pick<Instance, 'source' | 'resolved'> {
  // Only a registry package has an address here. It is empty for the default registry.
  if (typeof address === 'string') return { source: 'registry', resolved: stringOf(address) || null };
  if (resolution === 'root:') return { source: 'workspace', resolved: '.' };
  const { kind } = parseSpecifier('package', resolution);
  if (kind === 'registry' || kind === 'catalog') return { source: 'unknown', resolved: null };
  const isLocal = kind === 'workspace' || kind === 'file' || kind === 'link';
  return {
    source: kind,
    resolved: isLocal ? posix.normalize(resolution.replace(/^(?:workspace|file|link):/, '')) : resolution,
  };
}

/** A package that is nested under a member is installed in that member's node_modules. */
function folderOf(tree: Tree, key: string): string {
  const [first = ROOT, ...rest] = namesIn(key);
  const top = tree.get(first);
  const start = (top && memberPathOf(top)) ?? posix.join('node_modules', first);
  return posix.join(start, ...rest.flatMap((name) => ['node_modules', name]));
}

/** The isolated linker takes a peer from whoever depends on the package, and from the tree only where none has it. */
function withIsolatedPeers(graph: LockGraph): LockGraph {
  const instances = [...withPeerProviders(graph).instances].map(([id, instance]): [string, Instance] => {
    const inTree = (edge: Edge): Edge =>
      graph.instances.get(id)?.edges.find((own) => isPeer(own) && own.name === edge.name) ?? edge;
    return [
      id,
      { ...instance, edges: instance.edges.map((edge) => (isPeer(edge) && edge.to === null ? inTree(edge) : edge)) },
    ];
  });
  return { ...graph, instances: new Map(instances) };
}
