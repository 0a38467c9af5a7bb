import { readSync, writeFileSync } from 'node:fs';
import type { WorkerMessage } from './messages.ts';

// The compiler asks for files synchronously, so a worker talks to its parent with blocking calls.
const STDIN = 0;
const STDOUT = 1;
const NEWLINE = 10;

export function send(message: WorkerMessage): void {
  writeFileSync(STDOUT, `${JSON.stringify(message)}\n`);
}

/** The parent writes one line and then waits, so a line never runs into the next. */
export function receive(): unknown {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== NEWLINE) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = readSync(STDIN, chunk);
    if (length === 0) process.exit(1);
    chunks.push(chunk.subarray(0, length));
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}
