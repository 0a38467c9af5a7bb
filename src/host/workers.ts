import { createRequire } from 'node:module';

/** The built file of `src/**\/NAME.worker.ts`, for a worker thread or a child process. */
export function workerFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#workers/${name}`);
}
