import { codeOf } from '../host/errors.ts';
import { printFailure } from './output.ts';

/** Prints one message, without a stack, for errors that nothing catches. */
export function reportStrayFaults(json: boolean): void {
  process.stderr.on('error', () => undefined);
  // The run goes on, since it may have files to put right. A reader such as `head` may stop early, and that is no fault.
  process.stdout.on('error', (error) => codeOf(error) !== 'EPIPE' && printFailure(error, false));
  process.on('uncaughtException', (error) => {
    // The session listens too, and gives the terminal back first.
    if (process.listenerCount('uncaughtException') > 1) return;
    printFailure(error, json);
    exitOncePrinted();
  });
}

export function exitOncePrinted(): void {
  process.stdout.write('', () => process.exit());
}
