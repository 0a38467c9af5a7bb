import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { RecordCache } from '../../host/cache.ts';
import { sortedBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import { cacheDirectory } from '../../host/directories.ts';
import type { Snapshot } from './snapshot.schema.ts';

const KEPT_PER_PROJECT = 16;

/** One project's latest snapshots in apm's cache, so that an id outlives the process that gave it. */
export class SnapshotStore {
  readonly #folder: string;
  readonly #records: RecordCache<Snapshot>;

  constructor(projectDirectory: string) {
    this.#folder = join('snapshots-1', stableId(projectDirectory));
    this.#records = new RecordCache(this.#folder);
  }

  get(snapshotId: string): Promise<Snapshot | null> {
    return this.#records.get(snapshotId);
  }

  async keep(snapshot: Snapshot): Promise<void> {
    await this.#records.set(snapshot.snapshotId, snapshot);
    // Another run may be pruning too, and the cache never stops a run.
    await this.#prune().catch(() => undefined);
  }

  async #prune(): Promise<void> {
    const paths = (await readdir(cacheDirectory(this.#folder))).map((name) => cacheDirectory(this.#folder, name));
    const dated = await Promise.all(paths.map(async (path) => ({ path, time: (await stat(path)).mtimeMs })));
    for (const { path } of sortedBy(dated, ({ time }) => -time).slice(KEPT_PER_PROJECT)) await rm(path);
  }
}
