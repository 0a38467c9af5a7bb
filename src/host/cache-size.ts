import {
  appendFileSync,
  existsSync,
  lstatSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { sortedBy } from './collections.ts';
import { attempt } from './errors.ts';
import { cacheDirectory } from './directories.ts';
import { uniqueName } from './digest.ts';
import { MEBIBYTE, MINUTE } from './limits.ts';

// Walking the cache to measure it is slow, so each run adds to a tally instead. The tally is a file that gains one byte
// for each block that is stored. Appends are safe between processes, and one stat reads the total.
const TALLY = 'tally';
const BLOCK = 4096;

/** Another run may still be reading an entry that was used this recently, so it is never dropped. */
const IN_USE_MS = 10 * MINUTE;
const SHARE_KEPT = 0.75;

/** The unit in which the cache is dropped: a record, a tarball, an unpacked package or a manager's store. */
export interface CacheEntry {
  folder: string;
  path: string;
  bytes: number;
  usedAt: number;
}

export function noteCacheGrowth(bytes: number): void {
  attempt(() => appendFileSync(cacheDirectory(TALLY), Buffer.alloc(Math.ceil(bytes / BLOCK))));
}

/** Whether the entry is there. If so, it now counts as just used. */
export function markUsed(path: string): boolean {
  if (!existsSync(path)) return false;
  attempt(() => utimesSync(path, new Date(), new Date()));
  return true;
}

/** Once the cache has outgrown the limit, drops what was used longest ago. */
export function boundCache(megabytes: number): void {
  const limit = megabytes * MEBIBYTE;
  if ((attempt(() => statSync(cacheDirectory(TALLY)).size) ?? 0) * BLOCK <= limit) return;
  const entries = sortedBy(cacheEntries(), ({ usedAt }) => usedAt);
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { path, bytes, usedAt } of entries) {
    if (total <= limit * SHARE_KEPT || Date.now() - usedAt < IN_USE_MS) break;
    // Measuring a large cache takes long enough for another run to take an entry up.
    if (usedAtOf(path) !== usedAt) continue;
    attempt(() => discard(path));
    total -= bytes;
  }
  attempt(() => writeFileSync(cacheDirectory(TALLY), Buffer.alloc(Math.ceil(total / BLOCK))));
}

export function cacheEntries(): CacheEntry[] {
  return namesIn(cacheDirectory()).flatMap((folder) =>
    namesIn(cacheDirectory(folder)).map((name) => {
      const path = cacheDirectory(folder, name);
      return { folder, path, bytes: bytesOf(path), usedAt: usedAtOf(path) };
    }),
  );
}

export function clearCache(): void {
  for (const name of namesIn(cacheDirectory())) discard(cacheDirectory(name));
}

/** Renames first, so that no run finds half a package under its real name. */
function discard(path: string): void {
  const aside = `${path}.${uniqueName()}`;
  renameSync(path, aside);
  rmSync(aside, { recursive: true, force: true });
}

function usedAtOf(path: string): number {
  return attempt(() => lstatSync(path).mtimeMs) ?? 0;
}

function bytesOf(path: string): number {
  const stats = attempt(() => lstatSync(path));
  return stats?.isDirectory()
    ? namesIn(path).reduce((sum, name) => sum + bytesOf(join(path, name)), 0)
    : (stats?.size ?? 0);
}

function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}
