import parse from 'semver/functions/parse.js';
import { type JsonObject, isObject, objectOf, stringEntriesOf, stringOf } from '../host/json.ts';
import { type Picker, parseParts } from './json-parts.ts';

export interface Release {
  version: string;
  /** The registry's deprecation message. */
  deprecated?: string;
  /** Its `engines.node`. */
  node?: string;
  /** When it was published. Only in an index that was asked for with times, and only where the registry says. */
  time?: string;
  /** Every hash that the registry gives of its tarball, as subresource integrity. */
  integrity?: string;
}

/** What choosing a version needs. */
export interface ReleaseIndex {
  tags: Record<string, string>;
  /** Oldest version first. Versions that aren't semver are left out. */
  releases: Release[];
}

/** The fields of a published manifest that installing needs. */
export interface PublishedManifest extends JsonObject {
  dist: { tarball: string | null; integrity: string | null; unpackedSize: number | null };
}

/** What only the full packument says of a version. */
export interface Publication {
  /** Those fields of its manifest that say what it asks of its users. */
  manifest: JsonObject;
  time: string | null;
  /** Whether npm's own client published it, which writes an install script into the entry for a `binding.gyp`. */
  isFromNpm: boolean;
  /** Mirrors strip these two, so false is no proof. */
  hasProvenance: boolean;
  hasTrustedPublisher: boolean;
  /** Its `exports` have the condition `module-sync`. */
  hasSyncEntry: boolean;
}

/** The slim forms that apm keeps of a packument. The stable ones leave out prereleases, often nine versions in ten. */
export interface Views {
  releases: ReleaseIndex;
  'stable-releases': ReleaseIndex;
  'dated-releases': ReleaseIndex;
  'dated-stable-releases': ReleaseIndex;
  manifests: Record<string, PublishedManifest>;
  'dated-publications': Record<string, Publication>;
}

export type ViewName = keyof Views;

export function isDated(view: ViewName): boolean {
  return view.startsWith('dated-');
}

export function isPrerelease(version: string): boolean {
  return /^[^+]*-/.test(version);
}

const INSTALL_FIELDS = [
  'dependencies',
  'optionalDependencies',
  'peerDependencies',
  'peerDependenciesMeta',
  'engines',
  'os',
  'cpu',
];

const TERMS = ['license', 'licenses', 'engines', 'gypfile', 'hasInstallScript'];

/** The fields that a view reads of each version, where those are not a release's. */
const PICKED: Partial<Record<ViewName, string[]>> = {
  manifests: [...INSTALL_FIELDS, 'hasInstallScript', 'scripts', 'dist'],
  'dated-publications': [...TERMS, 'scripts', 'exports', '_npmUser', '_npmVersion'],
};

export const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall'];

/** Null where the document is not a packument. */
export function viewOf<V extends ViewName>(view: V, packument: unknown): Views[V] | null {
  if (!isObject(packument) || !isObject(packument.versions)) return null;
  const versions = Object.entries(packument.versions).flatMap(([version, data]) => {
    const order = takesVersion(view, version) ? parse(version) : null;
    return order?.version === version ? [{ version, order, data: objectOf(data) }] : [];
  });
  if (view === 'manifests') {
    return Object.fromEntries(versions.map(({ version, data }) => [version, slimManifest(data)])) as Views[V];
  }
  const times = isDated(view) ? objectOf(packument.time) : {};
  if (view === 'dated-publications') {
    const publications = versions.map(({ version, data }) => [version, publicationOf(data, times[version])]);
    return Object.fromEntries(publications) as Views[V];
  }
  const releases = versions
    .sort((a, b) => a.order.compare(b.order))
    .map(({ version, data }) => releaseOf(version, data, times[version]));
  return { tags: Object.fromEntries(stringEntriesOf(packument['dist-tags'])), releases } as Views[V];
}

export function viewOfBytes<V extends ViewName>(view: V, bytes: Uint8Array): Views[V] | null {
  const fields = new Set(PICKED[view] ?? ['deprecated', 'engines']);
  const inDist = view === 'dated-publications' ? ['attestations'] : ['integrity', 'shasum'];
  const ofDist: Picker = (field) => inDist.includes(field);
  const ofVersion: Picker = (field) => fields.has(field) || (field === 'dist' && ofDist);
  const ofVersions: Picker = (version) => takesVersion(view, version) && ofVersion;
  const picker: Picker = (key) =>
    key === 'versions' ? ofVersions : key === 'dist-tags' || (key === 'time' && isDated(view));
  try {
    return viewOf(view, parseParts(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), picker));
  } catch {
    return null;
  }
}

function takesVersion(view: ViewName, version: string): boolean {
  return !view.includes('stable') || !isPrerelease(version);
}

function releaseOf(version: string, data: JsonObject, time: unknown): Release {
  const release: Release = { version };
  const node = stringOf(objectOf(data.engines).node);
  if (data.deprecated) release.deprecated = stringOf(data.deprecated) ?? 'deprecated';
  if (node) release.node = node;
  if (isTime(time)) release.time = time;
  const { integrity, shasum } = objectOf(data.dist);
  const hashes = [stringOf(integrity), integrityOfShasum(shasum)].filter(Boolean).join(' ');
  if (hashes) release.integrity = hashes;
  return release;
}

function isTime(time: unknown): time is string {
  return typeof time === 'string' && !Number.isNaN(Date.parse(time));
}

function publicationOf(data: JsonObject, time: unknown): Publication {
  const terms = Object.fromEntries(TERMS.filter((field) => field in data).map((field) => [field, data[field]]));
  return {
    manifest: INSTALL_SCRIPTS.some((name) => objectOf(data.scripts)[name])
      ? { ...terms, hasInstallScript: true }
      : terms,
    time: isTime(time) ? time : null,
    isFromNpm: '_npmVersion' in data,
    hasProvenance: Boolean(objectOf(data.dist).attestations),
    hasTrustedPublisher: Boolean(objectOf(data['_npmUser']).trustedPublisher),
    hasSyncEntry: JSON.stringify(data.exports ?? null).includes('"module-sync":'),
  };
}

function integrityOfShasum(shasum: unknown): string | null {
  return typeof shasum === 'string' ? `sha1-${Buffer.from(shasum, 'hex').toString('base64')}` : null;
}

function slimManifest(data: JsonObject): PublishedManifest {
  const { tarball, integrity, shasum, unpackedSize } = objectOf(data.dist);
  return {
    ...Object.fromEntries(INSTALL_FIELDS.filter((field) => field in data).map((field) => [field, data[field]])),
    // Only an abbreviated packument has the flag.
    hasInstallScript:
      data.hasInstallScript === true || INSTALL_SCRIPTS.some((script) => script in objectOf(data.scripts)),
    dist: {
      tarball: stringOf(tarball),
      integrity: stringOf(integrity) || integrityOfShasum(shasum),
      unpackedSize: typeof unpackedSize === 'number' ? unpackedSize : null,
    },
  };
}
