import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { LIMITS } from '../host/limits.ts';
import { withoutCredentials } from '../host/plain-text.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import { PUBLIC_REGISTRY, canonicalAddress } from '../managers/public-registry.ts';
import { scopeOf } from '../managers/specifier.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { type Lookup, found } from '../registry/lookup.ts';
import { registryOf } from '../registry/npmrc.ts';
import { type Release, isPrerelease } from '../registry/packument.ts';
import type { Registry } from '../registry/registry.ts';
import { hasLockedBytes, lockedHashes } from './locked-bytes.ts';

export const SOURCE_CHANGED = 'source-changed';

const WITNESSES_ASKED = 3;

/**
 * Why the package of this name in the configured registry may be another than the locked one, or null if nothing
 * suggests that. A mirror serves the very bytes that are locked, which an impostor can't. `maxBytes` limits each
 * download for that comparison.
 */
export async function sourceChange(
  inventory: Inventory,
  registry: Registry,
  locked: Instance,
  maxBytes: number = LIMITS.tarballBytes,
): Promise<Lookup<Diagnostic | null>> {
  const { root } = inventory;
  const recordsNothing = [locked.resolved, locked.integrity, locked.checksum].every((field) => field === null);
  if (locked.source !== 'registry' || locked.bundled || recordsNothing) return found(null);
  const release = await publishedAs(registry, locked);
  if (!release.ok) return release;
  const configured = registryOf(registry.config, locked.name);
  const origin = originOf(locked);
  // Managers fetch a locked address of the public registry from whichever registry is configured.
  const isFromThere = origin !== null && [configured, PUBLIC_REGISTRY].some((url) => isSameRegistry(url, origin));
  const changed = (finding: string): Lookup<Diagnostic> =>
    found({
      code: SOURCE_CHANGED,
      message: describe(root, locked, isFromThere ? null : origin, `${plainAddress(configured)} ${finding}`),
    });

  if (release.value) {
    const isSame = await hasLockedBytes(root, registry, locked, release.value, isFromThere ? 0 : maxBytes);
    if (!isSame.ok) return isSame;
    if (isSame.value === false) return changed('has other content under that version');
    if (origin === null || lockedHashes(locked).length > 0) return found(null);
  }
  // A version that the right registry lacks was withdrawn, and an upgrade is the cure.
  if (isFromThere || (await hasWitness(inventory, registry, locked))) return found(null);
  return changed(release.value ? "can't be compared with it, since the lock has no integrity" : 'lacks that version');
}

/**
 * A name or a scope has only one owner. So the registry is the right one if it has the locked bytes of another version
 * or package of that owner.
 */
async function hasWitness({ root, lock }: Inventory, registry: Registry, locked: Instance): Promise<boolean> {
  const owned = ({ name }: Instance): string => scopeOf(name) ?? name;
  const relatives = [...(lock?.graph?.instances.values() ?? [])].filter(
    (other) =>
      owned(other) === owned(locked) && labelOf(other) !== labelOf(locked) && originOf(other) === originOf(locked),
  );
  for (const relative of uniqueBy(sortedBy(relatives, labelOf), labelOf).slice(0, WITNESSES_ASKED)) {
    const release = await publishedAs(registry, relative);
    if (!release.ok || !release.value) continue;
    const isSame = await hasLockedBytes(root, registry, relative, release.value, LIMITS.tarballBytes);
    if (isSame.ok && isSame.value !== null) return isSame.value;
  }
  return false;
}

async function publishedAs(registry: Registry, { name, version }: Instance): Promise<Lookup<Release | undefined>> {
  // The version may be younger than the cached answer.
  for (const fresh of [false, true]) {
    const index = await registry.releases(name, { prereleases: isPrerelease(version), fresh });
    if (!index.ok) return index.code === 'not-found' ? found(undefined) : index;
    const release = index.value.releases.findLast((each) => each.version === version.replace(/^v|\+.*/g, ''));
    if (release) return found(release);
  }
  return found(undefined);
}

/** The registry in a locked address: what stands before the package's name. */
function originOf({ name, resolved }: Instance): string | null {
  const url = URL.parse(canonicalAddress(resolved ?? ''));
  if (!url?.host) return null;
  const path = url.pathname.replace(/%2f/gi, '/').replaceAll('%40', '@');
  const end = Math.max(path.indexOf(`/${name}/-/`), 0);
  return `${url.protocol}//${url.host}${path.slice(0, end)}/`;
}

function isSameRegistry(configured: string, origin: string): boolean {
  const place = (url: string): string => plainAddress(canonicalAddress(url)).replace(/^https?:/, '');
  return place(configured) === place(origin);
}

function plainAddress(address: string): string {
  const url = URL.parse(address);
  return url ? `${url.protocol}//${url.host}${url.pathname}` : withoutCredentials(address);
}

function describe({ settings }: InstallRoot, locked: Instance, origin: string | null, finding: string): string {
  const scope = scopeOf(locked.name);
  const url = origin ?? 'URL';
  const setting = settings.registrySetting?.(scope, url) ?? `${scope ? `${scope}:` : ''}registry=${url} in .npmrc`;
  return (
    `the lock has ${labelOf(locked)}${origin ? ` from ${origin}` : ''}, and ${finding}, so its ${locked.name} may be ` +
    `someone else's. Name the registry that it comes from: set ${setting}. ` +
    'If it has truly moved or been withdrawn, upgrade it with the package manager itself'
  );
}
