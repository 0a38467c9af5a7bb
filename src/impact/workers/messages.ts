import type { Side, Sides, WorkspaceResult } from '../job.ts';
import type { Layout } from '../mount/layout.ts';

/** The first line on a worker's stdin. Each later line is a job, or answers a `fetch` with a folder or null. */
export interface WorkerSetup {
  layouts: Sides<Layout>;
  overlay: Record<string, string>;
  memoryLimit: number;
}

/** One line of JSON on a worker's stdout. */
export type WorkerMessage =
  | { kind: 'fetch'; side: Side; id: string }
  /** Packages that it is about to ask for. There is no answer. */
  | { kind: 'prefetch'; side: Side; ids: string[] }
  | { kind: 'estimate'; bytes: number }
  | { kind: 'result'; result: WorkspaceResult }
  | { kind: 'failure'; message: string };
