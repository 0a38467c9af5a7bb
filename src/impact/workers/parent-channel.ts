import { readSync, writeFileSync } from 'node:fs';
import type { WorkerMessage } from './messages.ts';

// The compiler asks for files synchronously, so a worker talks to its parent with blocking calls. That needs a pipe of its
// own: Node makes stdin and stdout non-blocking as soon as any code touches them, as importing `node:process` does.
const CHANNEL = 3;
const NEWLINE = 10;

export function send(message: WorkerMessage): void {
  writeFileSync(CHANNEL, `${JSON.stringify(message)}\n`);
}

/** What has been read beyond the last line. */
let ahead = Buffer.alloc(0);

export function receive(): unknown {
  const chunks = [ahead];
  while (!chunks.at(-1)?.includes(NEWLINE)) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = readSync(CHANNEL, chunk);
    if (length === 0) process.exit(1);
    chunks.push(chunk.subarray(0, length));
  }
  const bytes = Buffer.concat(chunks);
  const end = bytes.indexOf(NEWLINE);
  ahead = bytes.subarray(end + 1);
  return JSON.parse(bytes.toString('utf8', 0, end));
}
