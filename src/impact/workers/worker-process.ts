import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { onExit } from 'signal-exit';
import { engineFlags, tuneEngine } from '../../host/engine-tuning.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import { killTree } from '../../host/processes.ts';
import { workerFile } from '../../host/workers.ts';
import type { Job, Step } from '../job.ts';
import type { Sighting } from '../mount/watched-disk.ts';
import type { Order, Request, Scene, Supplied, WorkerMessage } from './messages.ts';
import { residentMemory } from './resident-memory.ts';

export type WorkerOutcome =
  | { kind: 'done'; result: unknown; sightings: Sighting[] }
  | { kind: 'memory'; estimate: number }
  | { kind: 'failed'; message: string };

/** Serves a worker's messages about packages, each named by its label. */
export interface Supplier {
  fetch(label: string): Promise<Supplied>;
  prefetch(label: string): Promise<unknown>;
  noteLack(label: string): void;
}

/** Why a process ended. An error stops the whole run. */
type Ending = WorkerOutcome | { kind: 'error'; error: unknown };

const WATCH_INTERVAL_MS = 250;
const TIME_LIMIT_MINUTES = 20;
/** A worker may keep this much between jobs, however little its first one took. */
const ROOM_TO_KEEP = 1536 * MEBIBYTE;

/**
 * A process that runs jobs, one after another, until one does not come out `done`. It dies with its compiler on abort,
 * and when it outgrows its memory.
 */
export class WorkerProcess {
  readonly memoryLimit: number;
  readonly #child: ChildProcess;
  readonly #channel: Duplex;

  readonly #ended: Promise<Ending>;
  #cause: Ending | undefined;
  #scene: Scene | undefined;
  #supplier: Supplier | undefined;
  #onResult: ((outcome: WorkerOutcome) => void) | undefined;
  #onStep: ((step: Step) => void) | undefined;
  #estimate = 0;
  #firstEstimate: number | undefined;
  #stderr = '';

  constructor(memoryLimit: number, cores: number, signal?: AbortSignal) {
    signal?.throwIfAborted();
    const child = (this.#child = spawnWorker(memoryLimit, cores));
    this.#channel = child.stdio[3] as Duplex;
    this.memoryLimit = memoryLimit;
    const abort = (): void => this.#fail(signal?.reason);
    const measure = async (): Promise<void> => this.#holdToLimit(child.pid ? await residentMemory(child.pid) : 0);
    const watch = setInterval(measure, WATCH_INTERVAL_MS);
    const forget = onExit(() => killTree(child));
    signal?.addEventListener('abort', abort);
    child.on('error', this.#fail);
    // A worker that has died can't be written to, and `close` tells why it died.
    this.#channel.on('error', () => undefined);
    child.stderr
      ?.setEncoding('utf8')
      .on('data', (text: string) => (this.#stderr = (this.#stderr + text).slice(0, 8192)));
    const lines = createInterface({ input: this.#channel }).on('error', () => undefined);
    lines.on('line', (line) => {
      if (!this.#cause && line.endsWith('}')) this.#handle(JSON.parse(line) as WorkerMessage);
    });
    this.#ended = new Promise((resolve) => {
      child.on('close', (_status, killedBy) => {
        clearInterval(watch);
        forget();
        signal?.removeEventListener('abort', abort);
        resolve((this.#cause ??= crashOf(killedBy === 'SIGKILL' ? killedBy : this.#stderr, this.#estimate)));
      });
    });
  }

  async run(
    { scene, dropped }: { scene: Scene; dropped?: AbortSignal },
    order: Order,
    job: Job,
    supplier: Supplier,
    onStep?: (step: Step) => void,
  ): Promise<WorkerOutcome> {
    const timeOut = (): void =>
      this.#stop({ kind: 'failed', message: `it took more than ${TIME_LIMIT_MINUTES} minutes` });
    const timer = setTimeout(timeOut, TIME_LIMIT_MINUTES * 60_000);
    const done = new Promise<WorkerOutcome>((resolve) => (this.#onResult = resolve));
    this.#estimate = 0;
    this.#supplier = supplier;
    this.#onStep = (step) => {
      onStep?.(step);
      if (dropped) this.#tell(!dropped.aborted);
    };
    this.#tell({
      baseline: scene.baseline.id === this.#scene?.baseline.id ? undefined : scene.baseline,
      change: scene === this.#scene ? undefined : scene.change,
      order,
      job,
      memoryLimit: this.memoryLimit,
      mayBeDropped: dropped !== undefined,
    } satisfies Request);
    this.#scene = scene;
    const outcome = await Promise.race([done, this.#ended]);
    clearTimeout(timer);
    this.#firstEstimate ??= this.#estimate;
    if (outcome.kind === 'error') throw outcome.error;
    return outcome;
  }

  /** What it has parsed for earlier jobs has piled up, and a new process would do the next one in far less memory. */
  get isBloated(): boolean {
    return this.#estimate > Math.max(2 * (this.#firstEstimate ?? 0), Math.min(ROOM_TO_KEEP, this.memoryLimit * 0.7));
  }

  async close(): Promise<void> {
    this.#stop({ kind: 'failed', message: 'the worker was closed' });
    await this.#ended;
  }

  #handle(message: WorkerMessage): void {
    if (message.kind === 'fetch') this.#supplier?.fetch(message.label).then(this.#tell, this.#fail);
    if (message.kind === 'prefetch')
      for (const label of message.labels) this.#supplier?.prefetch(label).catch(this.#fail);
    if (message.kind === 'lacks') for (const label of message.labels) this.#supplier?.noteLack(label);
    if (message.kind === 'step') this.#onStep?.(message.step);
    if (message.kind === 'estimate') this.#holdToLimit(message.bytes);
    if (message.kind === 'result') this.#onResult?.({ ...message, kind: 'done' });
    if (message.kind === 'failure') this.#stop(crashOf(`${message.message}\n${this.#stderr}`, this.#estimate));
  }

  #holdToLimit(bytes: number): void {
    this.#estimate = Math.max(this.#estimate, bytes);
    if (bytes > this.memoryLimit) this.#stop({ kind: 'memory', estimate: this.#estimate });
  }

  readonly #tell = (value: unknown): void => void this.#channel.write(`${JSON.stringify(value)}\n`);

  readonly #fail = (error: unknown): void => this.#stop({ kind: 'error', error });

  #stop(cause: Ending): void {
    if (this.#cause) return;
    this.#cause = cause;
    killTree(this.#child);
  }
}

function spawnWorker(memoryLimit: number, cores: number): ChildProcess {
  const mebibytes = Math.ceil(memoryLimit / MEBIBYTE);
  // Syntax trees survive many collections, so the young generation is started at the size that it would grow to anyway.
  const flags = [`--max-old-space-size=${mebibytes}`, '--min-semi-space-size=16', ...engineFlags()];
  tuneEngine();
  // Threads beyond its share of the cores only take turns with those of the other workers.
  const compiler = { GOMAXPROCS: String(cores), GOMEMLIMIT: `${Math.ceil(mebibytes / 2)}MiB` };
  return spawn(process.execPath, [...flags, workerFile('impact')], {
    // A worker opens no connection, so it need not load certificates. Its compiler collects harder near the limit.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...compiler },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
}

/** A SIGKILL that apm did not send comes from the system's out-of-memory killer. */
function crashOf(output: string, estimate: number): WorkerOutcome {
  if (/SIGKILL|out of memory|allocation failed/i.test(output)) return { kind: 'memory', estimate };
  // Node prints the place and the source line of an uncaught error before its message.
  const message = process.env.APM_DEBUG ? output : (/^\w*Error\b.*/m.exec(output)?.[0] ?? output.trim().split('\n')[0]);
  return { kind: 'failed', message: message || 'the worker ended without a result' };
}
