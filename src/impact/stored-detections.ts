import { readFileSync } from 'node:fs';
import { RecordCache } from '../host/cache.ts';
import { sha256Hex } from '../host/digest.ts';
import { workerFile } from '../host/workers.ts';
import type { Sighting } from './mount/watched-disk.ts';

/** What the workers found, with all that they saw of the disk. */
interface StoredDetections {
  /** Their type depends on the kind of work in the key. */
  results: unknown[];
  sightings: Sighting[];
}

/** The key is a digest of the work, the installs, the jobs, and the source files that lead to a moving package. */
export const storedDetections = new RecordCache<StoredDetections>('detections-1');

let identity: string | undefined;

/** Another build of the detectors, or another Node, may find other things. */
export function detectorsIdentity(): string {
  return (identity ??= `${process.version} ${process.platform} ${sha256Hex(readFileSync(workerFile('impact')))}`);
}
