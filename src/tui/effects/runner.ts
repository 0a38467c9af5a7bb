import { remembered } from '../../host/collections.ts';
import { describedFailure } from '../../host/errors.ts';
import type { Site } from '../../impact/findings.schema.ts';
import type { ProjectOptions } from '../../library/context.ts';
import { ongoing } from '../../library/ongoing-progress.ts';
import type { Inspector } from '../../library/inspector.ts';
import type { Result } from '../state/results.ts';
import type { Effect, Job, JobName, SavedPlan, State } from '../state/state.ts';
import { JOB_LANES, isBackgroundJob } from './background-jobs.ts';
import type { Background } from './background.ts';
import { runJob } from './jobs.ts';

/** What effects need of the session around them. */
export interface Host {
  report(result: Result): void;
  feedMenu(sequence: string): void;
  lendTerminal(work: () => Promise<void>): Promise<void>;
  /** Ends the session, with the error that stops it where there is one. */
  end(error?: unknown): void;
}

/** Does what the reducer asks for, and reports what came of it. */
export class EffectRunner {
  readonly #options: ProjectOptions;
  readonly #host: Host;
  readonly #running = new Map<JobName, AbortController>();
  /** One for each install root, since it retains the snapshots. */
  readonly #inspectors = new Map<string | undefined, Promise<Inspector>>();
  readonly #lanes = new Map<string, Promise<Background>>();
  /** Writes happen in the order asked. */
  #writes: Promise<void> = Promise.resolve();
  #newest: SavedPlan | null = null;
  #siteInView: Site | null = null;

  constructor(options: ProjectOptions, host: Host) {
    this.#options = options;
    this.#host = host;
  }

  run(effect: Effect, state: State): void {
    switch (effect.type) {
      case 'start':
        // These count as writes, so that no end of the session cuts them, or a rollback, short.
        if (effect.job.name === 'apply' || effect.job.name === 'hold')
          return this.#join(this.#start(effect.job, state));
        return void this.#start(effect.job, state);
      case 'cancel':
        return this.#running.get(effect.name)?.abort();
      case 'export':
        return this.#write('failed', () => this.#export(effect));
      case 'autosave':
        this.#newest = effect.saved;
        return this.#write('autosave-failed', () => this.#autosave(effect.saved));
      case 'store-keep-operator':
        return this.#write('failed', async () =>
          (await import('../../library/preferences.ts')).setPreference('keepOperator', effect.value),
        );
      case 'read-source':
        return void this.#readSource(effect.site);
      case 'edit':
        return void this.#edit(effect.site).catch((error) =>
          this.#host.report({ type: 'failed', message: sentenceOf(error) }),
        );
      case 'menu-key':
        return this.#host.feedMenu(effect.sequence);
      case 'quit':
        return this.#host.end();
    }
  }

  /** Cancels the jobs, and waits for the writes. */
  async stop(): Promise<void> {
    for (const controller of this.#running.values()) controller.abort();
    for (let last; last !== this.#writes; await last) last = this.#writes;
  }

  async #start(job: Job, { list, inspector }: State): Promise<void> {
    const { name } = job;
    const controller = new AbortController();
    const { signal } = controller;
    this.#running.get(name)?.abort();
    this.#running.set(name, controller);
    let hasRows = list.report !== null || inspector.report !== null;
    const isFirstRead = name === 'list' || name === 'check-branch' || (name === 'capture' && inspector.standalone);
    const report = (result: Result): void => {
      hasRows ||= result.type === 'listed' || result.type === 'snapshot';
      // A cancelled apply still has to say what became of the files.
      if (!signal.aborted || name === 'apply') this.#host.report(result);
    };
    try {
      const onProgress = ongoing((progress) => report({ type: 'progress', name, progress }));
      const options = { ...this.#options, root: list.root, signal, onProgress };
      if (isBackgroundJob(job)) await (await this.#lane(JOB_LANES[job.name])).run(job, options, report);
      else await runJob(job, options, report, () => this.#inspectorOf(list.root));
      report({ type: 'job-ended', name });
    } catch (error) {
      // A project that can't be opened at all gets the same message and exit status as from any command.
      if (isFirstRead && !hasRows && !signal.aborted) this.#host.end(error);
      report({ type: 'job-failed', name, ...describedFailure(error) });
      controller.abort();
    }
  }

  #lane(name: string): Promise<Background> {
    return remembered(this.#lanes, name, async () => new (await import('./background.ts')).Background());
  }

  #inspectorOf(root: string | undefined): Promise<Inspector> {
    return remembered(this.#inspectors, root, async () =>
      (await import('../../library/inspector.ts')).Inspector.open({ ...this.#options, root }),
    );
  }

  #join(write: Promise<void>): void {
    this.#writes = this.#writes.then(() => write);
  }

  #write(failure: 'failed' | 'autosave-failed', work: () => Promise<void>): void {
    this.#writes = this.#writes
      .then(work)
      .catch((error) => this.#host.report({ type: failure, message: sentenceOf(error) }));
  }

  async #export({ plan, name, path: known }: Extract<Effect, { type: 'export' }>): Promise<void> {
    const { pathInProject } = await import('../../library/project-files.ts');
    const { savePlan } = await import('../../plan-file/documents.ts');
    const path = known ?? (await pathInProject(name, this.#options));
    const result = await savePlan(plan, path).then(
      (): Result => ({ type: 'exported', saved: { name, path, plan } }),
      // The status line has no room for an absolute path.
      (error): Result => ({ type: 'failed', message: sentenceOf(error).replaceAll(path, () => name) }),
    );
    this.#host.report(result);
  }

  /** Of a burst of marks, only the last state is written. */
  async #autosave(saved: SavedPlan): Promise<void> {
    const { savePlan } = await import('../../plan-file/documents.ts');
    if (saved !== this.#newest) return;
    await savePlan(saved.plan, saved.path);
    this.#host.report({ type: 'autosaved', saved });
  }

  async #readSource(site: Site): Promise<void> {
    this.#siteInView = site;
    const { sourceAround } = await import('../../library/project-files.ts');
    const source = await sourceAround(site, this.#options).then(
      (excerpt) => ({ site, excerpt, problem: null }),
      (error) => ({ site, excerpt: null, problem: sentenceOf(error) }),
    );
    if (this.#siteInView === site) this.#host.report({ type: 'source', source });
  }

  async #edit(site: Site): Promise<void> {
    const [{ sourceAround }, editor] = await Promise.all([
      import('../../library/project-files.ts'),
      import('../terminal/editor.ts'),
    ]);
    const { path } = await sourceAround(site, this.#options);
    const command = editor.editorCommand(process.env.EDITOR || process.env.VISUAL, { ...site, path });
    await this.#host.lendTerminal(() => editor.runEditor(command));
    await this.#readSource(site);
  }
}

function sentenceOf(error: unknown): string {
  const { message, hint } = describedFailure(error);
  return hint ? `${message} ${hint}` : message;
}
