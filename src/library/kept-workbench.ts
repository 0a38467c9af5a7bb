import { unappliedFix } from '../apply/edits/summary.ts';
import type { FixSummary } from '../apply/fix/fix.schema.ts';
import { ApmError } from '../host/errors.ts';
import { MINUTE } from '../host/limits.ts';
import type { Task } from '../host/task.ts';
import type { ProjectOptions } from './context.ts';
import { planFix } from './fix.ts';
import type { SelectionOptions } from './selections.ts';
import { Workbench } from './workbench.ts';

export interface RepairRequest extends Pick<SelectionOptions, 'workspace' | 'keepOperator' | 'withCompanions'> {
  selections: string[];
}

const IDLE_MS = 10 * MINUTE;

/** Answers a caller that keeps no state. The last request's plan and analysis stay for a while, in case it comes again. */
export class KeptWorkbench {
  readonly #options: ProjectOptions;
  #kept: { key: string; bench: Workbench } | null = null;
  #task: Task = {};
  #idle: NodeJS.Timeout | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: ProjectOptions) {
    this.#options = options;
  }

  /** The work list, with a preview of the edits. */
  preview(request: RepairRequest, task: Task = {}): Promise<FixSummary> {
    return this.#inTurn(request, true, task);
  }

  /** The work list of the source as it is now, with no edit made or looked for. */
  recheck(request: RepairRequest, task: Task = {}): Promise<FixSummary> {
    return this.#inTurn(request, false, task);
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle);
    const bench = this.#kept?.bench;
    this.#kept = null;
    await bench?.close();
  }

  #inTurn(request: RepairRequest, findsEdits: boolean, task: Task): Promise<FixSummary> {
    const stop = (): void => void this.close();
    const result = this.#queue.then(async () => {
      task.signal?.throwIfAborted();
      clearTimeout(this.#idle);
      this.#task = task;
      task.signal?.addEventListener('abort', stop);
      try {
        return await this.#summary(request, findsEdits);
      } finally {
        task.signal?.removeEventListener('abort', stop);
        this.#idle = setTimeout(stop, IDLE_MS).unref();
      }
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #summary({ selections, ...request }: RepairRequest, findsEdits: boolean): Promise<FixSummary> {
    const key = JSON.stringify([selections, request.workspace, request.keepOperator, request.withCompanions]);
    try {
      if (this.#kept?.key === key) return await this.#kept.bench.summary({ findsEdits });
    } catch (error) {
      if (!(error instanceof ApmError && error.code === 'stale-plan')) throw error;
    }
    await this.close();
    const plan = await planFix(selections, { ...this.#options, ...request, ...this.#task });
    if (plan.status === 'blocked' || plan.targets.length === 0)
      return unappliedFix(plan, plan.status === 'blocked' ? 'blocked' : 'up-to-date');
    const onProgress: Task['onProgress'] = (progress) => this.#task.onProgress?.(progress);
    this.#kept = { key, bench: await Workbench.open(plan, { ...this.#options, onProgress }) };
    this.#task.signal?.throwIfAborted();
    return this.#kept.bench.summary({ findsEdits });
  }
}
