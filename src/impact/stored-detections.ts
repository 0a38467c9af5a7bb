import { RecordCache } from '../host/cache.ts';
import type { Sighting } from './mount/watched-disk.ts';

/** What the workers found, with all that they saw of the disk. */
interface StoredDetections {
  /** Their type depends on the kind of work in the key. */
  results: unknown[];
  sightings: Sighting[];
}

/** The key is a digest of the work, the installs, the jobs, and the source files that lead to a moving package. */
export const storedDetections = new RecordCache<StoredDetections>('detections-1');
