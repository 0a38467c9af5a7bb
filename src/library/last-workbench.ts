import type { Task } from '../host/task.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { ProjectOptions } from './context.ts';
import { checkPlan } from './plan.ts';
import { Workbench } from './workbench.ts';

/** Keeps the workbench of the upgrades that were asked about last, so that its analysis stays warm. */
export class LastWorkbench {
  #kept: { key: string; lock?: string; bench: Promise<Workbench>; stop: AbortController } | undefined;
  /** The call that asked last, and that waits for whatever the workbench is doing. */
  #asker: Task = {};

  of(plan: Plan, options: ProjectOptions): Promise<Workbench> {
    const key = JSON.stringify([plan.root, plan.inputs, plan.targets]);
    this.#asker = options;
    if (this.#kept?.key === key) return this.#kept.bench;
    void this.close();
    const stop = new AbortController();
    const onProgress: Task['onProgress'] = (step) => this.#asker.onProgress?.(step);
    const bench = Workbench.open(plan, { ...options, signal: stop.signal, onProgress });
    // A failure is not kept, so that the next call tries again.
    bench.catch(() => (this.#kept?.bench === bench ? this.close() : undefined));
    this.#kept = { key, lock: lockOf(plan), bench, stop };
    return bench;
  }

  /** A plan that can't be applied any more has no workbench, and can still be checked. */
  check(plan: Plan, options: ProjectOptions): Promise<Plan> {
    const alone = (): Promise<Plan> => checkPlan(plan, options);
    if (plan.status !== 'ready' || plan.targets.length === 0) return alone();
    this.#closeUnlessOf(plan);
    return this.#cancellable(options, () => this.of(plan, options).then((bench) => bench.check(plan), alone));
  }

  offers(plan: Plan, options: ProjectOptions): ReturnType<Workbench['offers']> {
    return this.#cancellable(options, async () => (await this.of(plan, options)).offers());
  }

  summary(plan: Plan, options: ProjectOptions, findsEdits: boolean): ReturnType<Workbench['summary']> {
    this.#closeUnlessOf(plan);
    return this.#cancellable(options, async () => (await this.of(plan, options)).summary({ findsEdits }));
  }

  /** Planning the same targets again can give another lock. */
  #closeUnlessOf(plan: Plan): void {
    if (this.#kept?.lock !== lockOf(plan)) void this.close();
  }

  /** A workbench does one thing at a time, so cancelling long work drops it. Otherwise the next call would have to wait. */
  async #cancellable<T>({ signal }: Task, work: () => Promise<T>): Promise<T> {
    signal?.addEventListener('abort', this.close);
    try {
      return await work();
    } finally {
      signal?.removeEventListener('abort', this.close);
    }
  }

  readonly close = async (): Promise<void> => {
    const kept = this.#kept;
    this.#kept = undefined;
    kept?.stop.abort();
    await kept?.bench.then((old) => old.close()).catch(() => undefined);
  };
}

function lockOf({ files }: Plan): string | undefined {
  return files.find(({ role }) => role === 'lock')?.after;
}
