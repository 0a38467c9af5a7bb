import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { onExit } from 'signal-exit';
import { MEBIBYTE } from '../../host/limits.ts';
import { killTree } from '../../host/processes.ts';
import { workerFile } from '../../host/workers.ts';
import type { Side, WorkspaceResult } from '../job.ts';
import type { Assignment, WorkerMessage } from './messages.ts';
import { residentMemory } from './resident-memory.ts';

export type Outcome =
  | { kind: 'done'; result: WorkspaceResult }
  | { kind: 'memory'; estimate: number }
  | { kind: 'failed'; message: string };

/** Gives a package's folder in the cache, or null where it can't be had. */
export type Fetcher = (side: Side, id: string) => Promise<string | null>;

const WATCH_INTERVAL_MS = 250;
const TIME_LIMIT_MINUTES = 20;

/** Runs one job in a process of its own, which dies with its compilers on abort, or when it outgrows its memory. */
export function runWorker(assignment: Assignment, fetch: Fetcher, signal?: AbortSignal): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const { memoryLimit } = assignment;
    const mebibytes = Math.ceil(memoryLimit / MEBIBYTE);
    const child = spawn(process.execPath, [`--max-old-space-size=${mebibytes}`, workerFile('impact')], {
      // A worker opens no connection, so it need not load certificates. Each of its two compilers collects harder near its limit.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, GOMEMLIMIT: `${Math.ceil(mebibytes / 2)}MiB` },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    let estimate = 0;
    let stderr = '';
    let settle: (() => void) | undefined;
    const stop = (then: () => void): void => {
      settle ??= then;
      killTree(child);
    };
    const finish = (outcome: Outcome): void => stop(() => resolve(outcome));
    const fail = (error: unknown): void => stop(() => reject(error));
    const abort = (): void => fail(signal?.reason);
    const answer = (value: unknown): boolean => child.stdin.write(`${JSON.stringify(value)}\n`);
    const holdToLimit = (bytes: number): void => {
      estimate = Math.max(estimate, bytes);
      if (bytes > memoryLimit) finish({ kind: 'memory', estimate });
    };

    function handle(message: WorkerMessage): void {
      if (message.kind === 'fetch') fetch(message.side, message.id).then(answer, fail);
      if (message.kind === 'prefetch') for (const id of message.ids) fetch(message.side, id).catch(fail);
      if (message.kind === 'estimate') holdToLimit(message.bytes);
      if (message.kind === 'result') finish({ kind: 'done', result: message.result });
      if (message.kind === 'failure') stop(() => resolve(crashOf(`${message.message}\n${stderr}`, estimate)));
    }

    const watch = setInterval(() => child.pid && void residentMemory(child.pid).then(holdToLimit), WATCH_INTERVAL_MS);
    const timer = setTimeout(
      () => finish({ kind: 'failed', message: `it took more than ${TIME_LIMIT_MINUTES} minutes` }),
      TIME_LIMIT_MINUTES * 60_000,
    );
    const forget = onExit(() => killTree(child));
    signal?.addEventListener('abort', abort);
    child.on('error', fail);
    // A worker that has died can't be written to, and `close` tells why it died.
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(0, 8192)));
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (!settle && line.endsWith('}')) handle(JSON.parse(line) as WorkerMessage);
    });
    child.on('close', (_status, killedBy) => {
      clearInterval(watch);
      clearTimeout(timer);
      forget();
      signal?.removeEventListener('abort', abort);
      if (settle) settle();
      else resolve(crashOf(killedBy === 'SIGKILL' ? killedBy : stderr, estimate));
    });
    answer(assignment);
  });
}

/** A SIGKILL that apm did not send comes from the system's out-of-memory killer. */
function crashOf(output: string, estimate: number): Outcome {
  if (/SIGKILL|out of memory|allocation failed/i.test(output)) return { kind: 'memory', estimate };
  const message = process.env.APM_DEBUG ? output : output.trim().split('\n')[0];
  return { kind: 'failed', message: message || 'the worker ended without a result' };
}
