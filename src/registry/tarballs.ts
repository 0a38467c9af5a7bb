import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import ssri from 'ssri';
import { markUsed, noteCacheGrowth } from '../host/cache-size.ts';
import { cacheDirectory } from '../host/directories.ts';
import { ApmError, codeOf, messageOf } from '../host/errors.ts';
import { LIMITS } from '../host/limits.ts';
import { withScratchFolder } from '../host/scratch.ts';
import type { SourceKind } from '../managers/lock-graph.ts';
import { type Lookup, failed, found } from './lookup.ts';
import { registryOf } from './npmrc.ts';
import { keyOfIntegrity } from './package-folder.ts';
import type { Registry } from './registry.ts';

/** A published package. A lock's instance will do. */
export interface PackageRef {
  name: string;
  version: string;
  /** Where it is missing, the registry's is used. */
  integrity?: string | null;
  source?: SourceKind;
  resolved?: string | null;
}

/** The name under which the cache keeps a package's content: a digest of its integrity. */
export async function contentKey(
  registry: Registry,
  ref: PackageRef,
): Promise<Lookup<{ key: string; integrity: string }>> {
  let integrity = ref.integrity;
  if (!integrity && (ref.source ?? 'registry') === 'registry') {
    const manifest = await registry.manifest(ref.name, ref.version);
    if (!manifest.ok) return manifest;
    integrity = manifest.value.dist.integrity;
  }
  if (!integrity) return failed('integrity', `no integrity is known for ${ref.name}@${ref.version}`);
  return found({ key: keyOfIntegrity(integrity), integrity });
}

/** The path of the package's tarball in the cache, checked against its integrity. One that is missing or damaged is downloaded. */
export async function fetchTarball(
  registry: Registry,
  ref: PackageRef,
  maxBytes: number = LIMITS.tarballBytes,
): Promise<Lookup<string>> {
  const content = await contentKey(registry, ref);
  if (!content.ok) return content;
  const { key, integrity } = content.value;
  return registry.lookups.shared(`tarball ${key} ${maxBytes}`, async () => {
    const path = tarballPath(integrity);
    if (await hasTarball(integrity)) return found(path);
    const bytes = await download(registry, ref, maxBytes);
    if (!bytes.ok) return bytes;
    if (!ssri.checkData(Buffer.from(bytes.value), integrity)) {
      return failed('integrity', `the tarball of ${ref.name}@${ref.version} does not match its integrity`);
    }
    await withDraft('tarballs', async (draft) => {
      await writeFile(draft, bytes.value);
      await rename(draft, path).catch(async (error: unknown) => {
        // Windows can't replace a file that another run has just put there, and is reading.
        if (!(await hasTarball(integrity))) throw error;
      });
    });
    noteCacheGrowth(bytes.value.length);
    return found(path);
  });
}

/** Whether the cache has the tarball undamaged. */
export async function hasTarball(integrity: string): Promise<boolean> {
  const path = tarballPath(integrity);
  const bytes = markUsed(path) ? await readFile(path).catch(() => null) : null;
  return bytes !== null && Boolean(ssri.checkData(bytes, integrity));
}

function tarballPath(integrity: string): string {
  return cacheDirectory('tarballs', `${keyOfIntegrity(integrity)}.tgz`);
}

/**
 * Gives `work` a temporary path in the cache. It builds something there and renames it, so that other runs never see it
 * half done.
 */
export async function withDraft(folder: string, work: (draft: string) => Promise<void>): Promise<void> {
  try {
    await withScratchFolder((scratch) => work(join(scratch, 'draft')), cacheDirectory(folder));
  } catch (cause) {
    if (!['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'ENOTDIR', 'EISDIR', 'EEXIST'].includes(codeOf(cause) ?? ''))
      throw cause;
    throw new ApmError('unwritable-cache', `Can't write to apm's cache: ${messageOf(cause)}.`, {
      hint: 'Free some room, or set APM_CACHE_DIR to a writable folder.',
    });
  }
}

async function download(
  registry: Registry,
  { name, version, source = 'registry', resolved }: PackageRef,
  maxBytes: number,
): Promise<Lookup<Uint8Array>> {
  const { source: custom, signal } = registry.lookups.settings;
  if (custom?.tarball) {
    const bytes = await custom.tarball(name, version, signal);
    return bytes ? found(bytes) : failed('not-found', `the registry source has no tarball of ${name}@${version}`);
  }
  const get = async (url: string): Promise<Lookup<Uint8Array>> => {
    const response = await registry.fetch(name, { url, headers: {}, maxBytes });
    return response.ok ? found(response.value.body) : response;
  };
  if (source === 'tarball' && resolved) return get(resolved);
  if (source !== 'registry') return failed('not-found', `${name} comes from a ${source} source, not from a registry`);

  // The usual address saves a look-up, and keeps to the configured mirror whatever host the lock names.
  const usual = await get(`${registryOf(registry.config, name)}${name}/-/${name.replace(/^@.*\//, '')}-${version}.tgz`);
  if (usual.ok || usual.code === 'offline' || usual.code === 'unreachable') return usual;
  if (usual.code === 'bad-response' && maxBytes < LIMITS.tarballBytes) return usual;
  const manifest = await registry.manifest(name, version);
  return manifest.ok && manifest.value.dist.tarball ? get(manifest.value.dist.tarball) : usual;
}
