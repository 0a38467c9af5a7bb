import { ApmError } from './errors.ts';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns the first ctrl-c into an abort, so that `work` can put the files right. A second one ends the process. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = (): void => STOP_SIGNALS.forEach((name) => process.off(name, abort));
  function abort(): void {
    controller.abort(new ApmError('interrupted', 'Interrupted.', { exitStatus: 1 }));
    // Stop listening only later. The exit hooks hear this same signal, and end the process if they find no other
    // listener.
    setImmediate(stopListening);
  }
  for (const name of STOP_SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
  }
}
