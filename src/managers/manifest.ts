import { posix } from 'node:path';
import { type TextFile, readTextFile } from '../host/files.ts';
import {
  type JsonObject,
  isObject,
  malformed,
  objectOf,
  parseJsonObject,
  stringEntriesOf,
  stringOf,
} from '../host/json.ts';
import type { EdgeKind } from './lock-graph.ts';

export const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
] as const;
export type DependencyField = (typeof DEPENDENCY_FIELDS)[number];

/** A package.json of the project. */
export interface Manifest extends TextFile {
  name: string | null;
  version: string | null;
  data: JsonObject;
}

/** Used for a root that has no package.json. */
export const NO_MANIFEST: Manifest = { path: 'package.json', text: '', name: null, version: null, data: {} };

export function readManifest(directory: string, path: string): Manifest | null {
  const file = readTextFile(directory, path);
  if (!file) return null;
  const data = parseJsonObject(file);
  for (const field of DEPENDENCY_FIELDS) {
    const section = data[field] ?? {};
    if (Array.isArray(section) && section.length === 0) continue;
    if (!isObject(section)) throw malformed(path, `"${field}" must be an object`);
    const name = Object.keys(section).find((key) => typeof section[key] !== 'string');
    if (name !== undefined) throw malformed(path, `the specifier of "${name}" in "${field}" must be a string`);
  }
  return { name: stringOf(data.name), version: stringOf(data.version), data, ...file };
}

export interface Requirement {
  name: string;
  kind: EdgeKind;
  range: string;
}

/** What a manifest asks for. Lock entries that copy a manifest's fields work too. */
export function requirementsOf(data: JsonObject): Requirement[] {
  const section = (field: DependencyField, kind: EdgeKind): Requirement[] =>
    data[field] ? stringEntriesOf(data[field]).map(([name, range]) => ({ name, kind, range })) : [];
  const optional = objectOf(data.optionalDependencies);
  const isOptionalPeer = (name: string): boolean =>
    objectOf(objectOf(data.peerDependenciesMeta)[name]).optional === true;
  return [
    ...section('dependencies', 'dependency').filter(({ name }) => !Object.hasOwn(optional, name)),
    ...section('devDependencies', 'dev'),
    ...section('optionalDependencies', 'optional'),
    ...section('peerDependencies', 'peer').map((peer): Requirement => {
      return isOptionalPeer(peer.name) ? { ...peer, kind: 'optional-peer' } : peer;
    }),
  ];
}

/** The `owner/name` of the repository that a manifest names, on whichever host. */
export function homeOf({ repository }: Record<string, unknown>): string | undefined {
  return (stringOf(repository) ?? stringOf(objectOf(repository).url))
    ?.toLowerCase()
    .replace(/(?:\/tree\/.*|\.git|\/)$/, '')
    .split(/[/:]/)
    .slice(-2)
    .join('/');
}

/** The commands that a `bin` field declares. A lone path is named after the package, without its scope. */
export function commandsIn(bin: unknown, packageName: string): string[] {
  return typeof bin === 'string' ? [posix.basename(packageName)] : Object.keys(objectOf(bin));
}
