import { unappliedFix } from '../apply/edits/summary.ts';
import type { FixSummary } from '../apply/fix/fix.schema.ts';
import { ApmError } from '../host/errors.ts';
import { MINUTE } from '../host/limits.ts';
import type { Task } from '../host/task.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { ProjectOptions } from './context.ts';
import { dryRunFix, planFix } from './fix.ts';
import type { SelectionOptions } from './selections.ts';
import { Workbench } from './workbench.ts';

export interface RepairRequest extends Pick<
  SelectionOptions,
  'selections' | 'workspace' | 'keepOperator' | 'withCompanions'
> {
  /** In place of selections: what the locks have changed since the merge base with this git revision. */
  base?: string;
}

const IDLE_MS = 10 * MINUTE;

/**
 * A workbench for a caller that keeps no state, such as an MCP client. It remembers the plan of each request, so that
 * later edits are compared with the source as it first was. It also keeps the last request's analysis for a while.
 */
export class KeptWorkbench {
  readonly #options: ProjectOptions;
  readonly #plans = new Map<string, Plan>();
  #open: { plan: Plan; bench: Workbench } | null = null;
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
    const bench = this.#open?.bench;
    this.#open = null;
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

  async #summary({ selections = [], base, ...request }: RepairRequest, findsEdits: boolean): Promise<FixSummary> {
    if (selections.length > 0 === (base !== undefined))
      throw new ApmError('invalid-option', 'Name the packages to repair, or the base of a branch, but not both.');
    const options = { ...this.#options, ...request, ...this.#task };
    if (base !== undefined) return (await dryRunFix({ base }, { ...options, findsEdits })).summary;

    const key = JSON.stringify([selections, request.workspace, request.keepOperator, request.withCompanions]);
    const known = this.#plans.get(key);
    try {
      if (known) return await (await this.#benchOf(known)).summary({ findsEdits });
    } catch (error) {
      if (!(error instanceof ApmError && error.code === 'stale-plan')) throw error;
      this.#plans.delete(key);
    }
    const plan = await planFix(selections, options);
    if (plan.status === 'blocked' || plan.targets.length === 0)
      return unappliedFix(plan, plan.status === 'blocked' ? 'blocked' : 'up-to-date');
    this.#plans.set(key, plan);
    return (await this.#benchOf(plan)).summary({ findsEdits });
  }

  async #benchOf(plan: Plan): Promise<Workbench> {
    if (this.#open?.plan === plan) return this.#open.bench;
    await this.close();
    const onProgress: Task['onProgress'] = (progress) => this.#task.onProgress?.(progress);
    const bench = await Workbench.open(plan, { ...this.#options, onProgress });
    this.#open = { plan, bench };
    this.#task.signal?.throwIfAborted();
    return bench;
  }
}
