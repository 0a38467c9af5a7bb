import type { Command } from 'commander';
import { interruptionNotice } from '../apply/journal/notice.ts';
import { ApmError } from '../host/errors.ts';
import { plainText } from '../host/plain-text.ts';
import type { CommonFlags } from './options.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns the first ctrl-c into an abort, so that `work` can put the files right. A second one ends the process. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stopListening = (): void => SIGNALS.forEach((name) => process.off(name, abort));
  function abort(): void {
    controller.abort(new ApmError('interrupted', 'Interrupted.', { exitStatus: 1 }));
    // Not at once: the exit hooks that hear this same signal end the process when they find no other listener.
    setImmediate(stopListening);
  }
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    stopListening();
  }
}

/** Before any command, says on stderr that an apply or an undo did not finish. */
export async function reportInterruption(program: Command): Promise<void> {
  const notice = await interruptionNotice(program.opts<CommonFlags>().cwd ?? '.');
  if (notice) process.stderr.write(plainText(`apm: ${notice}\n\n`));
}
