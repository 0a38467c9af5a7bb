import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ListReport } from '../candidates/list.schema.ts';
import { ApmError } from '../host/errors.ts';
import { workerFile } from '../host/workers.ts';
import { type ListMessage, changeDecoder } from './list-messages.ts';
import type { ListOptions } from './list.ts';

export type ListListeners = Pick<ListOptions, 'signal' | 'onUpdate' | 'onProgress'>;

/** Hears a list that is under way from its start, and gives the whole. An unchanged candidate is the same object each time. */
export type RunningList = (listeners: ListListeners) => Promise<ListReport>;

/** Starts `list` on a thread of its own, which leaves the caller's free to draw. */
export function startList(options: Omit<ListOptions, keyof ListListeners | 'registrySource'>): RunningList {
  const worker = new Worker(workerFile('list'), { workerData: options });
  const messages = on(worker, 'message', { close: ['exit'] }) as AsyncIterable<[ListMessage]>;
  const stop = (): void => void worker.terminate();
  return (listeners) => {
    listeners.signal?.addEventListener('abort', stop);
    return follow(messages, listeners).finally(stop);
  };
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
