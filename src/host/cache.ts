import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { noteCacheGrowth } from './cache-size.ts';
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
    const stored = textOrNothing(this.#pathOf(key));
    const lineEnd = stored.indexOf('\n');
    const json = stored.slice(lineEnd + 1);
    return stored.slice(0, lineEnd) === sha256Hex(json) ? (JSON.parse(json) as T) : null;
  }

  async set(key: string, value: T): Promise<void> {
    const path = this.#pathOf(key);
    const draft = `${path}.${uniqueName()}`;
    const json = JSON.stringify(value);
    try {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(draft, `${sha256Hex(json)}\n${json}`);
      renameSync(draft, path);
      noteCacheGrowth(json.length);
    } catch {
      await rm(draft, { force: true }).catch(() => undefined);
    }
  }

  #pathOf(key: string): string {
    return cacheDirectory(this.#folder, sha256Hex(key));
  }
}

/** Misses come by the thousand, and throwing is slow. */
function textOrNothing(path: string): string {
  try {
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
