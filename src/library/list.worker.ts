import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { ApmError } from '../host/errors.ts';
import { type ListMessage, changeEncoder } from './list-messages.ts';
import { type ListOptions, list } from './list.ts';

/** Each report of progress costs a frame. */
const PROGRESS_INTERVAL_MS = 250;

const post = (message: ListMessage): void => parentPort?.postMessage(message);
const encode = changeEncoder();
let nextProgressAt = 0;

const options: ListOptions = {
  ...(workerData as ListOptions),
  onUpdate({ report, ...counts }) {
    post({ type: 'update', change: encode(report), counts });
    giveWayToKeys();
  },
  onProgress(progress) {
    if (performance.now() < nextProgressAt) return;
    nextProgressAt = performance.now() + PROGRESS_INTERVAL_MS;
    post({ type: 'progress', progress });
  },
};

list(options).then(
  (report) => post({ type: 'whole', change: encode(report) }),
  (error: unknown) => {
    if (!(error instanceof ApmError)) throw error;
    const { code, message, hint, exitStatus } = error;
    post({ type: 'refused', code, message, hint, exitStatus });
  },
);

/** Only Linux sets a priority for one thread, and for those that it starts. Elsewhere this would slow the screen too. */
function giveWayToKeys(): void {
  const { PRIORITY_BELOW_NORMAL } = constants.priority;
  if (process.platform === 'linux' && getPriority() < PRIORITY_BELOW_NORMAL) setPriority(PRIORITY_BELOW_NORMAL);
}
