import pLimit from 'p-limit';
import { unappliedFix } from '../apply/edits/summary.ts';
import type { FixSummary } from '../apply/fix/fix.schema.ts';
import { ApmError } from '../host/errors.ts';
import { MINUTE } from '../host/limits.ts';
import type { Task } from '../host/task.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { ProjectOptions } from './context.ts';
import { dryRunFix, planFix } from './fix.ts';
import { LastWorkbench } from './last-workbench.ts';
import type { SelectionOptions } from './selections.ts';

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
  readonly #last = new LastWorkbench();
  readonly #queue = pLimit(1);
  #idle: NodeJS.Timeout | undefined;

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

  close(): Promise<void> {
    clearTimeout(this.#idle);
    return this.#last.close();
  }

  #inTurn(request: RepairRequest, findsEdits: boolean, task: Task): Promise<FixSummary> {
    return this.#queue(async () => {
      task.signal?.throwIfAborted();
      clearTimeout(this.#idle);
      try {
        return await this.#summary(request, findsEdits, task);
      } finally {
        this.#idle = setTimeout(() => void this.close(), IDLE_MS).unref();
      }
    });
  }

  async #summary(
    { selections = [], base, ...request }: RepairRequest,
    findsEdits: boolean,
    task: Task,
  ): Promise<FixSummary> {
    if (selections.length > 0 === (base !== undefined))
      throw new ApmError('invalid-option', 'Name the packages to repair, or the base of a branch, but not both.');
    const options = { ...this.#options, ...request, ...task };
    if (base !== undefined) return (await dryRunFix({ base }, { ...options, findsEdits })).summary;

    const key = JSON.stringify([selections, request.workspace, request.keepOperator, request.withCompanions]);
    const summaryOf = (plan: Plan): Promise<FixSummary> =>
      this.#last.summary(plan, { ...this.#options, ...task }, findsEdits);
    const known = this.#plans.get(key);
    try {
      if (known) return await summaryOf(known);
    } catch (error) {
      if (!(error instanceof ApmError && error.code === 'stale-plan')) throw error;
      this.#plans.delete(key);
    }
    const plan = await planFix(selections, options);
    if (plan.status === 'blocked' || plan.targets.length === 0)
      return unappliedFix(plan, plan.status === 'blocked' ? 'blocked' : 'up-to-date');
    this.#plans.set(key, plan);
    return summaryOf(plan);
  }
}
