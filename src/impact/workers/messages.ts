import type { Job, Side, Step } from '../job.ts';
import type { Layout, LayoutChange } from '../mount/layout.ts';
import type { Sighting } from '../mount/watched-disk.ts';

/** Today's install and source, which many questions share. */
export interface Baseline {
  layout: Layout;
  /** By absolute path. Null hides a file. */
  overlay: Record<string, string | null>;
  /** It rises whenever a file on disk may have changed. */
  generation: number;
  /** Baselines with the same one are equal, and no file on disk has changed between them. */
  id: string;
}

/** What a run of jobs is about. */
export interface Scene {
  baseline: Baseline;
  change: LayoutChange;
}

/** `probe` is `detect`, up to the first thing that keeps the upgrade from being clear. */
export type Order = { work: 'detect' | 'probe' } | { work: 'compile'; side: Side };

/** One line of JSON to a worker. For a part of the scene that it lacks, the last one holds. A `fetch` is answered with `Supplied`. */
export interface Request extends Partial<Scene> {
  order: Order;
  job: Job;
  memoryLimit: number;
  /** Each `step` is then answered with whether the job is still wanted. If it is not, its result is null. */
  mayBeDropped: boolean;
}

/** Where a package's files are: in a pack in the cache, or installed in the project. Null where it can't be had. */
export type Supplied = { form: 'pack' | 'installed'; folder: string } | null;

/** One line of JSON from a worker. A label is a package's name and version. */
export type WorkerMessage =
  | { kind: 'fetch'; label: string }
  /** Packages that it is about to ask for. There is no answer. */
  | { kind: 'prefetch'; labels: string[] }
  | { kind: 'step'; step: Step }
  | { kind: 'estimate'; bytes: number }
  /** Packages that could not be had, and that the result depends on. */
  | { kind: 'lacks'; labels: string[] }
  | { kind: 'result'; result: unknown; sightings: Sighting[] }
  | { kind: 'failure'; message: string };
