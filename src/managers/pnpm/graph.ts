import { posix } from 'node:path';
import { type JsonObject, objectOf, stringEntriesOf, stringOf, stringsOf } from '../../host/json.ts';
import { type Edge, type EdgeKind, type Instance, type LockGraph, instanceOf } from '../lock-graph.ts';
import { type Manifest, requirementsOf } from '../manifest.ts';
import { splitDescriptor } from '../specifier.ts';

const IMPORTER_FIELDS = {
  dependencies: 'dependency',
  devDependencies: 'dev',
  optionalDependencies: 'optional',
} as const;

/** A dependency of a workspace, as the lock has it. */
export interface ImporterEntry {
  name: string;
  kind: EdgeKind;
  specifier: string;
  reference: string;
}

/** Gives the id of the instance that a reference names. A link's path starts at `folder`. */
type Resolve = (name: string, reference: string | null | undefined, folder: string) => string | null;

export function importerEntries(importer: unknown): ImporterEntry[] {
  return Object.entries(IMPORTER_FIELDS).flatMap(([field, kind]) =>
    Object.entries(objectOf(objectOf(importer)[field])).map(([name, entry]) => {
      const { specifier, version } = objectOf(entry);
      return { name, kind, specifier: stringOf(specifier) ?? '', reference: stringOf(version) ?? '' };
    }),
  );
}

/** Drops the peers and the patch from a key such as `a@1.0.0(patch_hash=…)(b@2.0.0(c@3.0.0))`. */
export function withoutSuffixes(key: string): string {
  let [end, depth] = [key.length, 0];
  for (let index = key.length - 1; index >= 0 && (depth > 0 || key[index] === ')'); index--) {
    if (key[index] === ')') depth++;
    else if (key[index] === '(' && --depth === 0) end = index;
  }
  return key.slice(0, end);
}

/** Each snapshot is an instance, so one version with two sets of peers is two. */
export function graphOf(data: JsonObject, manifests: Map<string, Manifest>): LockGraph {
  const [packages, snapshots] = [objectOf(data.packages), objectOf(data.snapshots)];
  const instances = new Map<string, Instance>();

  const resolve: Resolve = (name, reference, folder) => {
    if (!reference) return null;
    // A reference is the rest of a key, or for an alias a whole one.
    if (!reference.startsWith('link:'))
      return [`${name}@${reference}`, reference].find((key) => Object.hasOwn(snapshots, key)) ?? null;
    const link = linkInstance(name, folder, reference.slice('link:'.length), manifests);
    if (!instances.has(link.id)) instances.set(link.id, link);
    return link.id;
  };

  for (const [id, snapshot] of Object.entries(snapshots)) {
    const entry = objectOf(packages[withoutSuffixes(id)]);
    instances.set(id, { ...packageInstance(id, entry), edges: snapshotEdges(objectOf(snapshot), entry, resolve) });
  }
  const importers = [...manifests].map(([path, manifest]): [string, Edge[]] => [
    path,
    importerEdges(importerEntries(objectOf(data.importers)[path]), manifest, (name, reference) =>
      resolve(name, reference, path),
    ),
  ]);
  return { importers: new Map(importers), instances, recordsPeers: true };
}

/** The manifest gives kinds and ranges: in the lock a peer looks like a dependency, and an override replaces a range. */
function importerEdges(
  entries: ImporterEntry[],
  manifest: Manifest,
  resolve: (name: string, reference: string | undefined) => string | null,
): Edge[] {
  const references = new Map(entries.map(({ name, reference }) => [name, reference]));
  const declared = requirementsOf(manifest.data);
  const names = new Set(declared.map(({ name }) => name));
  const added = entries
    .filter(({ name }) => !names.has(name))
    .map(({ name, kind, specifier }) => ({ name, kind, range: specifier }));
  return [...declared, ...added].map((edge) => ({ to: resolve(edge.name, references.get(edge.name)), ...edge }));
}

/** A snapshot lists the providers of its peers among its dependencies. Only peers have their ranges in the lock. */
function snapshotEdges(snapshot: JsonObject, entry: JsonObject, resolve: Resolve): Edge[] {
  const section = (field: string, kind: EdgeKind): Edge[] =>
    stringEntriesOf(snapshot[field]).map(([name, reference]) => ({
      name,
      kind,
      range: null,
      to: resolve(name, reference, '.'),
    }));
  const edges = [...section('dependencies', 'dependency'), ...section('optionalDependencies', 'optional')];
  if (!entry.peerDependencies) return edges;
  const { peerDependencies, peerDependenciesMeta } = entry;
  const peers = requirementsOf({ peerDependencies, peerDependenciesMeta }).map((peer) => ({
    ...peer,
    to: edges.find(({ name }) => name === peer.name)?.to ?? null,
  }));
  return [...edges.filter(({ name }) => !peers.some((peer) => peer.name === name)), ...peers];
}

function packageInstance(id: string, entry: JsonObject): Instance {
  const { name, rest } = splitDescriptor(withoutSuffixes(id));
  const resolution = objectOf(entry.resolution);
  return instanceOf({
    id,
    name,
    version: stringOf(entry.version) ?? /(?:^|:)(\d+\.\d+\.\d+[^/]*)$/.exec(rest ?? '')?.[1] ?? '0.0.0',
    ...originOf(rest ?? '', resolution),
    integrity: stringOf(resolution.integrity),
    os: stringsOf(entry.os),
    cpu: stringsOf(entry.cpu),
  });
}

function originOf(
  place: string,
  { type, directory, repo, commit, tarball }: JsonObject,
): Pick<Instance, 'source' | 'resolved'> {
  const url = stringOf(tarball);
  if (/^\d+\.\d+\.\d+[^/]*$/.test(place)) return { source: 'registry', resolved: url };
  if (type === 'directory') return { source: 'file', resolved: stringOf(directory) };
  if (type === 'git') return { source: 'git', resolved: `${String(repo)}#${String(commit)}` };
  if (url?.startsWith('file:')) return { source: 'file', resolved: url.slice('file:'.length) };
  if (url === null) return { source: 'unknown', resolved: null };
  // pnpm fetches a commit from the big hosts as an archive.
  return { source: /[/=][\da-f]{40}(?:\.tar\.gz)?$/.test(url) ? 'git' : 'tarball', resolved: url };
}

function linkInstance(name: string, folder: string, target: string, manifests: Map<string, Manifest>): Instance {
  const path = (posix.isAbsolute(target) ? target : posix.join(folder, target)).replace(/(?<=.)\/$/, '');
  const member = manifests.get(path);
  return instanceOf({
    id: `link:${path}`,
    name: member?.name ?? name,
    version: member?.version ?? '0.0.0',
    source: member ? 'workspace' : 'link',
    resolved: path,
    location: path,
  });
}
