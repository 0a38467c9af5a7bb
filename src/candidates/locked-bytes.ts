import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { RecordCache } from '../host/cache.ts';
import { messageOf } from '../host/errors.ts';
import { LIMITS } from '../host/limits.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { type Lookup, failed, found } from '../registry/lookup.ts';
import type { Release } from '../registry/packument.ts';
import type { Registry } from '../registry/registry.ts';

const SUBRESOURCE_HASH = /\b(?:sha1-[\w+/]{27}=|sha256-[\w+/]{43}=|sha384-[\w+/]{64}|sha512-[\w+/]{86}==)/g;

// The same bytes always give the same hash, so a record never expires.
const computed = new RecordCache<{ hash: string } | { largerThan: number }>('tarball-hashes-1');

export function lockedHashes({ integrity, checksum }: Instance): string[] {
  return [...(integrity?.match(SUBRESOURCE_HASH) ?? []), ...(checksum ? [checksum] : [])];
}

/**
 * Whether a release is exactly the tarball that is locked, or null if that is unknown. If the lock and the registry use
 * different kinds of hash, it downloads up to `maxBytes` to compare.
 */
export async function hasLockedBytes(
  root: InstallRoot,
  registry: Registry,
  locked: Instance,
  release: Release,
  maxBytes: number,
): Promise<Lookup<boolean | null>> {
  const ours = lockedHashes(locked);
  const theirs: string[] = release.integrity?.match(SUBRESOURCE_HASH) ?? [];
  const comparable = ours.filter((hash) => theirs.some((other) => kindOf(other) === kindOf(hash)));
  if (comparable.length > 0) return found(comparable.some((hash) => theirs.includes(hash)));
  const [hash] = ours;
  if (hash === undefined || maxBytes === 0) return found(null);

  const key = `${kindOf(hash)} ${labelOf(locked)} ${release.integrity}`;
  const stored = await computed.get(key);
  if (stored && 'hash' in stored) return found(stored.hash === hash);
  if (stored && stored.largerThan >= maxBytes) return found(null);

  const { fetchTarball } = await import('../registry/tarballs.ts');
  const file = await fetchTarball(registry, { name: locked.name, ...release }, maxBytes);
  if (!file.ok) {
    if (file.code !== 'bad-response' || maxBytes === LIMITS.tarballBytes) return file;
    await computed.set(key, { largerThan: maxBytes });
    return found(null);
  }
  try {
    const published = await hashLike(hash, file.value, locked, root);
    await computed.set(key, { hash: published });
    return found(published === hash);
  } catch (error) {
    return failed('bad-response', `its tarball can't be read: ${messageOf(error)}`);
  }
}

async function hashLike(hash: string, tarball: string, locked: Instance, { settings }: InstallRoot): Promise<string> {
  if (hash === locked.checksum && settings.checksumOf) return settings.checksumOf(tarball, locked.name, hash);
  return `${kindOf(hash)}-${createHash(kindOf(hash)).update(readFileSync(tarball)).digest('base64')}`;
}

function kindOf(hash: string): string {
  return hash.replace(/[-/].*/, '');
}
