import { once } from 'node:events';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import { gunzip } from 'node:zlib';
import pLimit from 'p-limit';
import { LIMITS } from '../host/limits.ts';
import { workerFile } from '../host/workers.ts';
import type { HttpResponse } from './http.ts';
import { type ViewName, type Views, viewOfBytes } from './packument.ts';

/** Parsing more than this would make a key press wait. */
const MAIN_THREAD_BYTES = 6 * 1024 * 1024;

const oneAtATime = pLimit(1);
let worker: Worker | undefined;

/** Null where the body is not a whole packument. */
export async function parsePackument<V extends ViewName>(view: V, response: HttpResponse): Promise<Views[V] | null> {
  const bytes = await unzipped(response.body);
  if (bytes === null) return null;
  // Every version's manifest is ten times the work of a list of releases.
  const work = view.endsWith('releases') ? bytes.length : bytes.length * 10;
  return work <= MAIN_THREAD_BYTES ? viewOfBytes(view, bytes) : oneAtATime(() => parseInWorker(view, bytes));
}

/** Null where it is damaged or too large. Its first bytes say whether it is gzipped, since the header can be missing. */
export async function unzipped(body: Buffer): Promise<Buffer | null> {
  if (body[0] !== 0x1f || body[1] !== 0x8b) return body;
  // Each chunk is a trip to the thread pool, and is allocated whole.
  const chunkSize = Math.min(body.length * 10 + 1024, 1 << 20);
  return promisify(gunzip)(body, { maxOutputLength: LIMITS.packumentBytes, chunkSize }).catch(() => null);
}

async function parseInWorker<V extends ViewName>(view: V, bytes: Uint8Array): Promise<Views[V] | null> {
  const running = (worker ??= new Worker(workerFile('packument')));
  running.ref();
  running.postMessage({ view, bytes });
  try {
    return ((await once(running, 'message')) as [Views[V] | null])[0];
  } catch {
    // It ran out of memory on this document. The next one gets a new worker.
    worker = undefined;
    return null;
  } finally {
    running.unref();
  }
}
