import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { groupBy } from '../../../host/collections.ts';
import type { TextFile } from '../../../host/files.ts';
import { type JsonObject, isObject, malformed, stringOf } from '../../../host/json.ts';
import { type Edge, type Instance, type LockGraph, instanceOf, isPeer } from '../../lock-graph.ts';
import type { Lock, RootFolder } from '../../manager.ts';
import { requirementsOf } from '../../manifest.ts';
import { type Mismatch, outOfStep } from '../../out-of-step.ts';
import { parseSpecifier, splitDescriptor } from '../../specifier.ts';
import { wrongGeneration } from '../generation.ts';
import { parseClassic } from './syntax.ts';

export function readClassicLock(file: TextFile, root: RootFolder): Lock {
  const version = /^# yarn lockfile v(\d+)$/m.exec(file.text)?.[1] ?? '1';
  if (version !== '1') {
    const message = `${file.path} is in lock format v${version}, which this release of apm can't read.`;
    return { version, graph: null, unsupported: { code: 'unsupported-lock', message }, diagnostics: [] };
  }
  const graph = graphOf(entriesOf(file.path, parseClassic(file)), root);
  const mismatches = [...wrongGeneration('classic', root.pinnedVersion), ...missingEntries(graph)];
  return { version, graph, unsupported: null, diagnostics: outOfStep('yarn', file.path, mismatches) };
}

/** A package in the lock, and the `name@range` patterns that lead to it. */
interface Entry {
  patterns: string[];
  fields: JsonObject;
}

export function entriesOf(path: string, lock: JsonObject): Entry[] {
  return [...groupBy(Object.entries(lock), ([, fields]) => fields)].map(([fields, group]) => {
    if (!isObject(fields) || fields.version === undefined) throw malformed(path, `"${group[0][0]}" has no version`);
    return { patterns: group.map(([pattern]) => pattern), fields };
  });
}

function graphOf(entries: Entry[], { manifests }: RootFolder): LockGraph {
  const members = [...manifests].flatMap(([path, { name, version }]) =>
    path !== '.' && name && version ? instanceOf({ id: path, name, version, source: 'workspace', resolved: path }) : [],
  );
  const memberByName = new Map(members.map((member) => [member.name, member]));
  const packages = entries.map((entry) => ({ instance: packageOf(entry), ...entry }));
  const idByPattern = new Map(packages.flatMap(({ patterns, instance }) => patterns.map((key) => [key, instance.id])));

  function resolve(folder: string, name: string, range: string): string | null {
    const member = memberByName.get(name);
    if (member && satisfies(member.version, range, { loose: true })) return member.id;
    const patterns = [`${name}@${fromLockFolder(folder, range)}`, `${name}@${range}`, name];
    return patterns.map((pattern) => idByPattern.get(pattern)).find(Boolean) ?? null;
  }
  function edgesOf(folder: string, fields: JsonObject): Edge[] {
    const edges = requirementsOf(fields).map((edge) => ({ to: resolve(folder, edge.name, edge.range), ...edge }));
    const provider = (name: string): Edge | undefined => edges.find((edge) => edge.name === name && !isPeer(edge));
    return edges.map((edge) => (isPeer(edge) ? { ...edge, to: provider(edge.name)?.to ?? null } : edge));
  }

  const instances = [
    ...members,
    ...packages.map(({ instance, fields }) => ({ ...instance, edges: edgesOf('.', fields) })),
  ];
  return {
    importers: new Map([...manifests].map(([path, { data }]) => [path, edgesOf(path, data)])),
    instances: new Map(instances.map((instance) => [instance.id, instance])),
    recordsPeers: false,
  };
}

/** An alias or a resolution can share an entry with plain ranges. Its pattern then identifies the package. */
export function packageOf({ patterns, fields }: Entry): Instance {
  const requests = patterns.map((pattern) => {
    const { name, rest } = splitDescriptor(pattern);
    return { name, range: rest ?? '', specifier: parseSpecifier(name, rest ?? '') };
  });
  const request =
    requests.find(({ specifier }) => specifier.kind !== 'registry' || specifier.prefix !== '') ?? requests[0];
  const { name: key = '', range = '', specifier } = request ?? {};
  const source = !specifier || specifier.kind === 'catalog' ? 'unknown' : specifier.kind;
  const name = specifier?.kind === 'registry' ? specifier.packageName : key;
  const version = String(fields.version);
  const isLocal = source === 'file' || source === 'link';
  const resolved = isLocal ? posix.normalize(range.replace(/^(?:file|link):/, '')) : stringOf(fields.resolved);
  return instanceOf({
    id: `${name}@${source === 'registry' ? version : (resolved ?? range)}`,
    name,
    version,
    source,
    resolved: source === 'git' ? resolved : resolved && withoutChecksum(resolved),
    // Yarn writes every hash that it knows, the strongest last.
    integrity: stringOf(fields.integrity)?.split(' ').at(-1) ?? (source === 'registry' ? integrityIn(resolved) : null),
  });
}

/** Older locks have only the SHA-1 that ends the address. */
function integrityIn(url: string | null): string | null {
  const hex = /#([\da-f]{40})$/.exec(url ?? '')?.[1];
  return hex ? `sha1-${Buffer.from(hex, 'hex').toString('base64')}` : null;
}

export function withoutChecksum(url: string): string {
  return url.replace(/#.*/, '');
}

/** Yarn rewrites a local path so that it starts from the lock's folder, and keeps a leading `./`. */
function fromLockFolder(folder: string, range: string): string {
  const [, protocol, path] = /^(file:|link:)(.*)/.exec(range) ?? [];
  if (path === undefined) return range;
  const target = posix.join(folder, path).replace(/\/$/, '');
  return protocol + (/^\.(?:\/|$)/.test(path) && !/^\.{1,2}(?:\/|$)/.test(target) ? `./${target}` : target);
}

/** The inventory reports a missing dependency from the registry. These are the others that a frozen install needs. */
function missingEntries({ importers }: LockGraph): Mismatch[] {
  return (importers.get('.') ?? [])
    .filter((edge) => edge.to === null && !isPeer(edge))
    .filter(({ name, kind, range }) => kind === 'optional' || parseSpecifier(name, range ?? '').kind !== 'registry')
    .map(({ name }) => ({ file: 'package.json', cause: `it lacks ${name}` }));
}
