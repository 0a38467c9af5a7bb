import { parentPort } from 'node:worker_threads';
import { type ViewName, viewOfBytes } from './packument.ts';

parentPort?.on('message', ({ view, bytes }: { view: ViewName; bytes: Uint8Array }) => {
  parentPort?.postMessage(viewOfBytes(view, bytes));
});
