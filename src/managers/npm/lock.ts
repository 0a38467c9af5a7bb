import { posix } from 'node:path';
import major from 'semver/functions/major.js';
import { sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type TextFile, exists } from '../../host/files.ts';
import {
  type JsonObject,
  isObject,
  malformed,
  objectOf,
  parseJsonObject,
  stringOf,
  stringsOf,
} from '../../host/json.ts';
import { lookupFolders } from '../installed.ts';
import { type Edge, type Instance, type LockGraph, type SourceKind, instanceOf } from '../lock-graph.ts';
import type { Lock, RootFolder } from '../manager.ts';
import { requirementsOf } from '../manifest.ts';
import { parseSpecifier, splitDescriptor } from '../specifier.ts';

export const EXTENSION_FILES = ['.npm-extension.mjs', '.npm-extension.cjs'];

/** Lock entries by their folder, as in the `packages` of lock versions 2 to 4. */
type Entries = Map<string, JsonObject>;

export function readNpmLock(file: TextFile, root: RootFolder): Lock {
  const data = parseJsonObject(file);
  const version = data.lockfileVersion;
  if (version === 2 || version === 3 || version === 4) {
    if (!isObject(data.packages)) throw malformed(file.path, 'it has no "packages" section');
    const entries = new Map(Object.entries(data.packages).map(([key, entry]) => [key || '.', objectOf(entry)]));
    const takenOnTrust = unchangedMembers(entries, root);
    return {
      version: String(version),
      graph: graphOf(entries, root),
      unsupported: ignoredShrinkwrap(root, root.pinnedVersion),
      diagnostics: [],
      takenOnTrust,
    };
  }
  if (version === 1 || (version === undefined && isObject(data.dependencies))) {
    const entries = new Map([['.', root.manifests.get('.')?.data ?? {}], ...flattenVersion1('.', data.dependencies)]);
    const message = `${file.path} is in lock format 1, which apm lists and does not plan. Upgrade it with: npm install --package-lock-only --lockfile-version 3`;
    const graph = { ...graphOf(entries, root), recordsPeers: false };
    return { version: '1', graph, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
  }
  if (version === undefined) throw malformed(file.path, 'it has no "lockfileVersion"');
  const message = `${file.path} is in lock format ${JSON.stringify(version)}, which this release of apm can't read.`;
  return { version: String(version), graph: null, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
}

/** From 12 on, npm neither reads nor writes a shrinkwrap. */
export function ignoredShrinkwrap({ directory, lockfile }: RootFolder, npmVersion: string | null): Diagnostic | null {
  if (lockfile !== 'npm-shrinkwrap.json' || npmVersion === null || major(npmVersion) < 12) return null;
  const step = exists(directory, 'package-lock.json')
    ? 'Remove it, or put it in the place of package-lock.json'
    : 'Rename it to package-lock.json, which has the same format';
  const message = `npm ${npmVersion} does not read ${lockfile}. ${step}, or name npm 11 in "packageManager".`;
  return { code: 'unsupported-lock', message };
}

/** npm looks at a member's dependencies again only once its manifest differs from the lock's copy of it. */
function unchangedMembers(entries: Entries, { manifests }: RootFolder): string[] {
  const asked = (data: JsonObject = {}): string =>
    sortedUnique(requirementsOf(data).map(({ kind, name, range }) => `${kind} ${name} ${range}`)).join();
  return [...manifests].flatMap(([folder, { path, data }]) =>
    folder !== '.' && asked(data) === asked(entries.get(folder)) ? path : [],
  );
}

function graphOf(entries: Entries, { manifests }: RootFolder): LockGraph {
  function resolve(from: string, name: string): string | null {
    const found = lookupFolders(from, name).find((folder) => entries.has(folder));
    if (found === undefined) return null;
    const entry = entries.get(found);
    const id = entry?.link === true ? stringOf(entry.resolved) || '.' : found;
    return entries.has(id) ? id : null;
  }
  const edgesOf = (folder: string, data: JsonObject): Edge[] =>
    requirementsOf(data).map((requirement) => ({ to: resolve(folder, requirement.name), ...requirement }));

  // npm resolves what the manifest says, and treats the lock's copy of it as a hint.
  const importers = new Map([...manifests].map(([path, { data }]) => [path, edgesOf(path, data)]));
  const instances = new Map<string, Instance>();
  for (const [folder, entry] of entries) {
    if (entry.link === true) continue;
    const workspace = manifests.get(folder);
    const isLocal = !/(?:^|\/)node_modules\//.test(folder);
    const resolved = isLocal ? folder : stringOf(entry.resolved);
    const instance = instanceOf({
      id: folder,
      name: workspace?.name ?? stringOf(entry.name) ?? nameInFolder(folder),
      version: workspace?.version ?? stringOf(entry.version) ?? '0.0.0',
      source: workspace ? 'workspace' : isLocal ? 'link' : sourceOf(resolved),
      resolved,
      integrity: stringOf(entry.integrity),
      edges: workspace ? [] : edgesOf(folder, entry).filter(({ kind }) => kind !== 'dev'),
      hasInstallScript: entry.hasInstallScript === true,
      bundled: entry.inBundle === true,
      os: stringsOf(entry.os),
      cpu: stringsOf(entry.cpu),
      commands: Object.keys(objectOf(entry.bin)),
      location: folder,
    });
    instances.set(folder, instance);
  }
  for (const edges of importers.values()) markTarballs(edges, instances);
  for (const { edges } of instances.values()) markTarballs(edges, instances);
  return { importers, instances, recordsPeers: true };
}

export function nameInFolder(folder: string): string {
  return /^(?:.*\/)?node_modules\/(.+)/.exec(folder)?.[1] ?? posix.basename(folder);
}

function sourceOf(resolved: string | null): SourceKind {
  if (resolved === null || /^https?:.*\.tgz$/.test(resolved)) return 'registry';
  const { kind } = parseSpecifier('package', resolved);
  return kind === 'tarball' || kind === 'catalog' ? 'registry' : kind;
}

/** A registry's address and any other look alike in `resolved`. Only the specifier that asked tells them apart. */
function markTarballs(edges: Edge[], instances: Map<string, Instance>): void {
  for (const { name, range, to } of edges) {
    if (to === null || !range?.startsWith('http')) continue;
    const instance = instances.get(to);
    if (instance?.source === 'registry' && parseSpecifier(name, range).kind === 'tarball') instance.source = 'tarball';
  }
}

/** Version 1 nests its entries, and writes an alias or a URL where the version belongs. */
function flattenVersion1(parent: string, dependencies: unknown): [string, JsonObject][] {
  return Object.entries(objectOf(dependencies)).flatMap(([key, value]) => {
    const { version, resolved, integrity, requires, bundled, dependencies: nested } = objectOf(value);
    const written = stringOf(version) ?? '';
    const alias = written.startsWith('npm:') ? splitDescriptor(written.slice('npm:'.length)) : null;
    const folder = posix.join(parent, 'node_modules', key);
    const entry = {
      name: alias?.name,
      version: alias?.rest ?? written,
      resolved: !alias && written.includes(':') ? written : resolved,
      integrity,
      inBundle: bundled,
      dependencies: requires,
    };
    return [[folder, entry] as [string, JsonObject], ...flattenVersion1(folder, nested)];
  });
}
