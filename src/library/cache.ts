import { cacheEntries, clearCache } from '../host/cache-size.ts';
import type { CacheReport } from '../host/cache.schema.ts';
import { groupBy, sortedBy } from '../host/collections.ts';
import { cacheDirectory } from '../host/directories.ts';
import { ApmError, messageOf } from '../host/errors.ts';
import { MEBIBYTE } from '../host/limits.ts';
import { readPreferences } from '../host/preferences.ts';

/** What the cache holds, after emptying it where `clear` is set. Journals and preferences are not in it. */
export async function cache({ clear = false }: { clear?: boolean } = {}): Promise<CacheReport> {
  try {
    if (clear) clearCache();
  } catch (cause) {
    throw new ApmError('unwritable-cache', `Can't clear apm's cache: ${messageOf(cause)}.`, {
      hint: 'Check its permissions.',
    });
  }
  const sum = (parts: { bytes: number }[]): number => parts.reduce((total, { bytes }) => total + bytes, 0);
  const folders = [...groupBy(cacheEntries(), ({ folder }) => folder)].map(([name, entries]) => ({
    name,
    entries: entries.length,
    bytes: sum(entries),
  }));
  const limitBytes = (await readPreferences()).cacheMegabytes * MEBIBYTE;
  return {
    schemaVersion: 1,
    directory: cacheDirectory(),
    bytes: sum(folders),
    limitBytes,
    folders: sortedBy(folders, ({ name }) => name),
  };
}
