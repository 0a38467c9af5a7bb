import { type ChildProcess, fork } from 'node:child_process';
import { ApmError } from '../../host/errors.ts';
import type { Progress } from '../../host/task.ts';
import { workerFile } from '../../host/workers.ts';
import type { ProjectOptions } from '../../library/context.ts';
import type { Result } from '../state/results.ts';
import type { BackgroundJob } from './background-jobs.ts';

/** Without a job, it cancels the one with that id. */
export type JobRequest = { id: number; job?: BackgroundJob; options?: ProjectOptions };

export type Reply = { id: number } & (
  | { type: 'result'; result: Result }
  | { type: 'progress'; progress: Progress }
  | { type: 'ended'; failure: { code: string; message: string; hint: string | null } | null }
);

/**
 * Runs jobs in a separate process, so that they never delay a key press. A worker thread would not do, because its
 * child processes and folders would outlive the session. The process exits when it has no job.
 */
export class Background {
  readonly #listeners = new Map<number, (reply: Reply) => void>();
  #child: ChildProcess | undefined;
  #lastId = 0;

  async run(
    job: BackgroundJob,
    { signal, onProgress, ...options }: ProjectOptions,
    report: (result: Result) => void,
  ): Promise<void> {
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const child = (this.#child ??= this.#start());
    const send = (request: JobRequest): void => void child.send(request, () => undefined);
    try {
      await new Promise<void>((resolve, reject) => {
        this.#listeners.set(id, (reply) => {
          if (reply.type === 'result') return report(reply.result);
          if (reply.type === 'progress') return onProgress?.(reply.progress);
          if (!reply.failure) return resolve();
          reject(new ApmError(reply.failure.code, reply.failure.message, { hint: reply.failure.hint ?? undefined }));
        });
        signal?.addEventListener('abort', () => {
          send({ id });
          reject(signal.reason);
        });
        send({ id, job, options });
      });
    } finally {
      this.#listeners.delete(id);
      if (this.#listeners.size === 0 && child === this.#child) {
        this.#child = undefined;
        if (child.connected) child.disconnect();
      }
    }
  }

  #start(): ChildProcess {
    // In a group of its own, it does not get the ctrl-c that is meant for the user's editor.
    const child = fork(workerFile('background'), {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      detached: process.platform !== 'win32',
    });
    const lose = (): void => {
      if (child !== this.#child) return;
      this.#child = undefined;
      const failure = {
        code: 'worker-ended',
        message: 'The work ended early, perhaps for lack of memory.',
        hint: null,
      };
      for (const [id, listen] of this.#listeners) listen({ id, type: 'ended', failure });
    };
    return child
      .on('message', (reply: Reply) => this.#listeners.get(reply.id)?.(reply))
      .on('error', lose)
      .on('exit', lose);
  }
}
