import { setImmediate } from 'node:timers/promises';
import type { Task } from './task.ts';

const SLICE_MS = 8;

/** A loop that gives keys, timers and sockets their turn every few milliseconds, and stops once the task is aborted. */
export async function forEachInSlices<T>(items: Iterable<T>, { signal }: Task, work: (item: T) => void): Promise<void> {
  signal?.throwIfAborted();
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < sliceEnd) continue;
    await setImmediate();
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
