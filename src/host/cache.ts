import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { markUsed, noteCacheGrowth } from './cache-size.ts';
import { sha256Hex, uniqueName } from './digest.ts';
import { cacheDirectory } from './directories.ts';

/**
 * JSON records in one folder of the cache. A record that is missing or damaged is a miss, and a write that fails is
 * dropped: the cache never stops a run. When a record's shape changes, change the folder's name.
 * Records are small, and a trip through the thread pool would cost more than the work.
 */
export class RecordCache<T> {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async get(key: string): Promise<T | null> {
    const path = this.#pathOf(key);
    const stored = readCacheFile(path);
    if (stored) markUsed(path);
    const lineEnd = stored.indexOf('\n');
    const json = stored.slice(lineEnd + 1);
    return stored.slice(0, lineEnd) === sha256Hex(json) ? (JSON.parse(json) as T) : null;
  }

  async set(key: string, value: T): Promise<void> {
    const json = JSON.stringify(value);
    const [path, text] = [this.#pathOf(key), `${sha256Hex(json)}\n${json}`];
    if (!overwritten(path, text)) writeCacheFile(path, text);
  }

  #pathOf(key: string): string {
    return cacheDirectory(this.#folder, sha256Hex(key));
  }
}

/**
 * A record that only got a new date has the same size, and writing over it is far quicker than replacing the file.
 * Whoever reads it meanwhile sees a wrong digest, which is a miss.
 */
function overwritten(path: string, text: string): boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.nlink > 1 || stats.size !== Buffer.byteLength(text)) return false;
    writeFileSync(path, text, { flag: 'r+' });
    return true;
  } catch {
    return false;
  }
}

/** No reader finds a part of the file. A failure is ignored. */
export function writeCacheFile(path: string, text: string): void {
  const draft = `${path}.${uniqueName()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text);
    // Renaming over a file makes ext4 write it to the disk first, which takes many times as long.
    rmSync(path, { force: true });
    renameSync(draft, path);
    noteCacheGrowth(text.length);
  } catch {
    if (existsSync(draft)) rmSync(draft, { force: true });
  }
}

/** Empty if the file is missing. Misses come by the thousand, so it checks first to avoid slow exceptions. */
export function readCacheFile(path: string): string {
  try {
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
