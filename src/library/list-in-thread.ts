import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { ListReport } from '../candidates/list.schema.ts';
import { ApmError } from '../host/errors.ts';
import { workerFile } from '../host/workers.ts';
import { type ListMessage, changeDecoder } from './list-messages.ts';
import { type ListOptions, firstUpdate } from './list.ts';

type ListListeners = Pick<ListOptions, 'signal' | 'onUpdate' | 'onProgress'>;

/**
 * `list` on a thread of its own, which leaves the caller's free to draw. The first rows are read here, since that takes
 * less than a thread needs to start. From the second update on, an unchanged candidate is the same object each time.
 */
export async function listInThread(options: Omit<ListOptions, 'registrySource'>): Promise<ListReport> {
  const { signal, onUpdate, onProgress, ...workerData } = options;
  const first = await firstUpdate({ ...workerData, signal });
  onUpdate?.(first);
  await setImmediate();
  signal?.throwIfAborted();

  const worker = new Worker(workerFile('list'), { workerData });
  const messages = on(worker, 'message', { close: ['exit'] }) as AsyncIterable<[ListMessage]>;
  const stop = (): void => void worker.terminate();
  signal?.addEventListener('abort', stop);
  return follow(messages, { signal, onUpdate, onProgress }).finally(stop);
}

async function follow(
  messages: AsyncIterable<[ListMessage]>,
  { signal, onUpdate, onProgress }: ListListeners,
): Promise<ListReport> {
  const decode = changeDecoder();
  for await (const [message] of messages) {
    switch (message.type) {
      case 'progress':
        onProgress?.(message.progress);
        break;
      case 'update':
        onUpdate?.({ report: decode(message.change), ...message.counts });
        break;
      case 'whole':
        return decode(message.change);
      case 'refused':
        throw new ApmError(message.code, message.message, { ...message, hint: message.hint ?? undefined });
    }
  }
  signal?.throwIfAborted();
  throw new Error('the thread that makes the list ended early');
}
