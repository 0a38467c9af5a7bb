import { describedFailure, explained } from '../host/errors.ts';
import type { ErrorDocument } from '../host/diagnostic.schema.ts';
import { plainText, withoutCredentials } from '../host/plain-text.ts';
import { wrapped } from './wrapping.ts';

export function printText(text: string): void {
  process.stdout.write(`${plainText(text).trimEnd()}\n`);
}

/** Text for people, with its long lines wrapped where the stream is a terminal. */
export function fitted(text: string, { isTTY, columns }: NodeJS.WriteStream = process.stdout): string {
  return isTTY && columns > 0 ? wrapped(plainText(text), columns) : plainText(text);
}

export function printJson(document: object, { oneLine = false }: { oneLine?: boolean } = {}): void {
  // JSON escapes the first block of control characters and not the second, which terminals also obey.
  const json = JSON.stringify(document, null, oneLine ? 0 : 2).replace(
    /[\u007F-\u009F]/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${json}\n`);
}

/** Prints one message with the cause and the next step, and sets the exit status. */
export function printFailure(failure: unknown, json: boolean): void {
  const error = describedFailure(failure);
  process.exitCode = explained(failure).exitStatus;
  if (json) printJson({ schemaVersion: 1, error } satisfies ErrorDocument);
  else process.stderr.write(fitted(`apm: ${error.message}\n${error.hint ? `${error.hint}\n` : ''}`, process.stderr));
  if (process.env.APM_DEBUG && failure instanceof Error)
    process.stderr.write(`${plainText(withoutCredentials(failure.stack ?? ''))}\n`);
}
