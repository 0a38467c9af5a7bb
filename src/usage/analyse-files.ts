import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { codeOf } from '../host/errors.ts';
import type { TextFile } from '../host/files.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import { workerFile } from '../host/workers.ts';
import type { ModuleReferences } from './module-references.ts';

/** Sizes are in characters. A worker pays for its own start and warm-up, so each needs this much to do. */
const WORKER_SHARE = 2_000_000;
/** Parsing a longer file on the main thread would make a key press wait. */
const MAIN_THREAD_FILE = 100_000;
const BATCH = 200_000;
const MOST_WORKERS = 8;

const OUT_OF_MEMORY: ModuleReferences = { references: [], computed: [], failure: 'parsing it ran out of memory' };

type Collect = (file: TextFile, found: ModuleReferences) => void;

/** Each file's module references by its path. The main thread stays free, and Babel is loaded only where it parses. */
export async function analyseFiles(files: TextFile[], task: Task = {}): Promise<Map<string, ModuleReferences>> {
  const results = new Map<string, ModuleReferences>();
  const collect: Collect = ({ path }, found) => {
    results.set(path, found);
    task.onProgress?.({ stage: 'scan', message: 'Reading the source', done: results.size, total: files.length });
  };
  const size = files.reduce((sum, { text }) => sum + text.length, 0);
  if (size > WORKER_SHARE || files.some(({ text }) => text.length > MAIN_THREAD_FILE)) {
    const queue = batchesOf(files);
    const workers = Math.min(Math.ceil(size / WORKER_SHARE), availableParallelism(), MOST_WORKERS);
    await Promise.all(Array.from({ length: workers }, () => drainInWorker(queue, collect, task)));
  } else if (files.length > 0) {
    const { analyseFile } = await import('./analyse-file.ts');
    await forEachInSlices(files, task, (file) => collect(file, analyseFile(file)));
  }
  return results;
}

function batchesOf(files: TextFile[]): TextFile[][] {
  const batches: TextFile[][] = [];
  let room = 0;
  for (const file of files) {
    if (file.text.length >= room) {
      batches.push([]);
      room = BATCH;
    }
    batches.at(-1)?.push(file);
    room -= file.text.length;
  }
  return batches;
}

async function drainInWorker(queue: TextFile[][], collect: Collect, { signal }: Task): Promise<void> {
  const worker = new Worker(workerFile('analyse'));
  let batch = queue.pop();
  try {
    for (; batch; batch = queue.pop()) {
      worker.postMessage(batch);
      const [found] = (await once(worker, 'message', { signal })) as [ModuleReferences[]];
      batch.forEach((file, index) => collect(file, found[index] as ModuleReferences));
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    for (const file of batch ?? []) collect(file, OUT_OF_MEMORY);
    await drainInWorker(queue, collect, { signal });
  } finally {
    await worker.terminate();
  }
}
