import { oncePer, remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { type JsonObject, objectOf, parseJsonObject, stringOf } from '../../host/json.ts';
import { type Instance, labelOf } from '../../managers/lock-graph.ts';
import { type Lookup, failed, found } from '../../registry/lookup.ts';
import { readPackageFiles } from '../../registry/package-store.ts';
import { INSTALL_SCRIPTS, type Publication } from '../../registry/packument.ts';
import type { Registry } from '../../registry/registry.ts';

/** What one version of a package asks of those who install it, and how it was published. */
export interface Traits extends Pick<Publication, 'time' | 'hasProvenance' | 'hasTrustedPublisher' | 'hasSyncEntry'> {
  hasInstallScript: boolean;
  /** Its `engines.node`. */
  node: string | null;
  licence: string | null;
}

const manifestsRead = oncePer((_registry: Registry) => new Map<string, Promise<Lookup<JsonObject>>>());

const UNLISTED: Publication = {
  manifest: {},
  time: null,
  isFromNpm: false,
  hasProvenance: false,
  hasTrustedPublisher: false,
  hasSyncEntry: false,
};

/**
 * Reads a version's traits. The registry's entry can miss a `binding.gyp`, which only the tarball shows. With
 * `if-in-doubt`, the tarball is opened unless the entry is enough, or the package is a prebuilt binary for one
 * platform.
 */
export async function readTraits(
  registry: Registry,
  instance: Instance,
  opens: 'always' | 'if-in-doubt' | 'never',
  { mayBeWithdrawn = false } = {},
): Promise<Lookup<Traits>> {
  const isListed = instance.source === 'registry' && !instance.bundled;
  const entry = isListed ? await registry.publication(instance.name, instance.version) : found(UNLISTED);
  if (!entry.ok && !(mayBeWithdrawn && entry.code === 'not-found')) return entry;
  const publication = entry.ok ? entry.value : UNLISTED;
  const listed = traitsOf(instance, publication, publication.manifest);
  const isSettled = publication.isFromNpm || listed.hasInstallScript || instance.cpu.length > 0;
  if (!isListed || opens === 'never' || (opens === 'if-in-doubt' && entry.ok && isSettled)) return found(listed);
  const packed = await manifestInTarball(registry, instance);
  return packed.ok ? found(traitsOf(instance, publication, { ...publication.manifest, ...packed.value })) : packed;
}

/** With `gypfile` set as npm sets it when it installs. */
export function manifestInTarball(registry: Registry, instance: Instance): Promise<Lookup<JsonObject>> {
  const key = `${labelOf(instance)} ${instance.integrity} ${instance.resolved}`;
  return remembered(manifestsRead(registry), key, () => readManifest(registry, instance));
}

async function readManifest(registry: Registry, instance: Instance): Promise<Lookup<JsonObject>> {
  const files = await readPackageFiles(registry, instance, ['package.json', 'binding.gyp']);
  if (!files.ok) return files;
  try {
    const manifest = parseJsonObject({ path: 'its package.json', text: files.value['package.json'] ?? '' });
    return found({ ...manifest, gypfile: 'binding.gyp' in files.value && manifest.gypfile !== false });
  } catch (error) {
    if (!(error instanceof ApmError)) throw error;
    return failed('bad-response', error.message);
  }
}

function traitsOf({ hasInstallScript }: Instance, publication: Publication, manifest: JsonObject): Traits {
  const { time, hasProvenance, hasTrustedPublisher, hasSyncEntry } = publication;
  const scripts = objectOf(manifest.scripts);
  return {
    hasInstallScript: Boolean(
      hasInstallScript ||
      manifest.hasInstallScript ||
      manifest.gypfile ||
      INSTALL_SCRIPTS.some((name) => scripts[name]),
    ),
    node: stringOf(objectOf(manifest.engines).node),
    licence: licenceIn(manifest),
    time,
    hasProvenance,
    hasTrustedPublisher,
    hasSyncEntry,
  };
}

export function licenceIn(manifest: JsonObject): string | null {
  const licences = [manifest.license ?? manifest.licenses].flat().map((one) => stringOf(objectOf(one).type ?? one));
  return licences.filter(Boolean).join(' OR ') || null;
}
