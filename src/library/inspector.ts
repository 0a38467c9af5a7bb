import { setImmediate } from 'node:timers/promises';
import { ApmError } from '../host/errors.ts';
import type { Task } from '../host/task.ts';
import { SnapshotView } from '../inspect/costs/view.ts';
import type { RequestOf, ResultOf } from '../inspect/protocol.schema.ts';
import { elementCosts } from '../inspect/queries/element-costs.ts';
import { explain } from '../inspect/queries/explain.ts';
import { listPage, treePage } from '../inspect/queries/pages.ts';
import { preparationOf } from '../inspect/queries/preparation.ts';
import { inspectReportOf } from '../inspect/queries/report.ts';
import { SourceReader } from '../inspect/queries/source.ts';
import { subjectOf } from '../inspect/queries/subjects.ts';
import { withContent } from '../inspect/snapshot/content.ts';
import { sealed } from '../inspect/snapshot/draft.ts';
import { outline } from '../inspect/snapshot/outline.ts';
import type { Snapshot } from '../inspect/snapshot/snapshot.schema.ts';
import { SnapshotStore } from '../inspect/snapshot/store.ts';
import { loadContextOf } from '../inspect/snapshot/load-context.ts';
import { withLinks } from '../inspect/trace/trace.ts';
import { compareViews } from '../inspect/what-if/compare.ts';
import { findProjectDirectory } from '../project/find-root.ts';
import { noManifest } from '../project/project.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';
import type { PreviewOptions } from './preview.ts';
import { download, graphToday, measured, preparable, surroundingsOf, withSizes } from './snapshots.ts';

interface CaptureTask extends Task {
  /**
   * Called with a first report as soon as the locks are read. Its snapshot can be queried while the capture goes on.
   */
  onOutline?: (report: ResultOf<'capture'>) => void;
}

/** Older snapshots are read again from apm's cache. */
const KEPT_IN_MEMORY = 6;

/** The protocol's operations on one project. Its root is fixed here, and no request can name another. */
export class Inspector {
  readonly #options: ProjectOptions;
  readonly #store: SnapshotStore;
  readonly #reader: SourceReader;
  readonly #views = new Map<string, SnapshotView>();
  #latest: Promise<SnapshotView | undefined> = Promise.resolve(undefined);

  static async open(options: ProjectOptions = {}): Promise<Inspector> {
    return new Inspector(options, await findProjectDirectory(options.cwd ?? process.cwd()));
  }

  private constructor(options: ProjectOptions, projectDirectory: string) {
    this.#options = options;
    this.#store = new SnapshotStore(projectDirectory);
    this.#reader = new SourceReader(projectDirectory);
  }

  /** The stored form, for `saveSnapshot`. */
  async snapshot(snapshotId: string): Promise<Snapshot> {
    return (await this.#view(snapshotId)).snapshot;
  }

  async capture(request: RequestOf<'capture'> = {}, task: CaptureTask = {}): Promise<ResultOf<'capture'>> {
    return inspectReportOf(await this.#asLatest(this.#captured(request, task)), task);
  }

  async read(request: RequestOf<'read'> = {}, task: Task = {}): Promise<ResultOf<'read'>> {
    const view = await this.#view(request.snapshotId);
    if (request.element === undefined) return inspectReportOf(view, task);
    const subject = await subjectOf(view, this.#reader, request.element, task);
    if ('entry' in subject)
      return this.#reader.linesOf(view, subject.id, subject, 'exported' in subject ? subject.exported : null, request);
    throw new ApmError('invalid-request', `A ${subject.kind} has no source to read.`, {
      hint: '`tree` lists its files.',
    });
  }

  async tree(request: RequestOf<'tree'> = {}, task: Task = {}): Promise<ResultOf<'tree'>> {
    return treePage(await this.#view(request.snapshotId), this.#reader, request, task);
  }

  async list(request: RequestOf<'list'> = {}, task: Task = {}): Promise<ResultOf<'list'>> {
    return listPage(await this.#view(request.snapshotId), request, task);
  }

  async explain({ snapshotId, element, limit }: RequestOf<'explain'>, task: Task = {}): Promise<ResultOf<'explain'>> {
    const view = await this.#view(snapshotId);
    return explain(view, await subjectOf(view, this.#reader, element, task), limit);
  }

  async costs(
    { snapshotId, element, unit = 'bytes' }: RequestOf<'costs'>,
    task: Task = {},
  ): Promise<ResultOf<'costs'>> {
    const view = await this.#view(snapshotId);
    return elementCosts(
      view,
      await subjectOf(view, this.#reader, element, task),
      unit,
      this.#reader.projectDirectory,
      task,
    );
  }

  /** Without `download` it only asks the registry for sizes. The snapshot that it starts from never changes. */
  async prepare(request: RequestOf<'prepare'> = {}, task: Task = {}): Promise<ResultOf<'prepare'>> {
    const planning = this.#view(request.snapshotId).then(async (retained) => {
      const context = await this.#context(task);
      const view = await preparable(context, retained);
      return { view, context, packages: await withSizes(context, view.installed(view.inScope)) };
    });
    if (!request.download) return { preparation: preparationOf((await planning).packages), report: null, failures: [] };

    const downloading = planning.then(({ context, packages }) => download(context, packages));
    const prepared = await this.#asLatest(
      Promise.all([planning, downloading]).then(async ([{ view, context }]) => {
        const around = surroundingsOf(context);
        return this.#kept(sealed(await withLinks(await withContent(view.snapshot, around), around)));
      }),
    );
    return {
      preparation: preparationOf((await planning).packages),
      report: await inspectReportOf(prepared, task),
      failures: await downloading,
    };
  }

  async preview(
    request: RequestOf<'preview'> & Pick<PreviewOptions, 'plan' | 'prepare'>,
    task: Task = {},
  ): Promise<ResultOf<'preview'>> {
    const { previewWithSnapshots } = await import('./preview.ts');
    const { report, snapshots } = await previewWithSnapshots({ ...this.#options, ...request, ...task });
    for (const snapshot of snapshots) this.#retained(snapshot);
    return report;
  }

  async compare({ before, after }: RequestOf<'compare'>): Promise<ResultOf<'compare'>> {
    return compareViews(await this.#view(before), await this.#view(after));
  }

  async #captured(request: RequestOf<'capture'>, { onOutline, ...task }: CaptureTask): Promise<SnapshotView> {
    const loadContext = loadContextOf(request.context);
    const context = await this.#context(task);
    if (context.roots.length === 0) throw noManifest(context.project.directory);
    const roots = await Promise.all(context.roots.map((root) => graphToday(context, root)));
    const draft = outline(roots, context.workspace, loadContext);
    if (request.outline) return this.#kept(sealed(draft));
    onOutline?.(await inspectReportOf(this.#retained(sealed(draft)), task));
    return this.#kept(sealed(await withLinks(await measured(context, draft), surroundingsOf(context))));
  }

  #context(task: Task): Promise<Context> {
    return openContext({ ...this.#options, ...task });
  }

  /** Requests that name no snapshot wait for this one. Where it fails, the one before stays the latest. */
  #asLatest(view: Promise<SnapshotView>): Promise<SnapshotView> {
    const earlier = this.#latest;
    this.#latest = view.catch(() => earlier);
    return view;
  }

  async #kept(snapshot: Snapshot): Promise<SnapshotView> {
    // Sealing, storing and indexing each take a while, so key presses are handled in between.
    await setImmediate();
    await this.#store.keep(snapshot);
    const view = this.#retained(snapshot);
    await setImmediate();
    return view;
  }

  #retained(snapshot: Snapshot): SnapshotView {
    const view = this.#views.get(snapshot.snapshotId) ?? new SnapshotView(snapshot);
    this.#views.delete(snapshot.snapshotId);
    this.#views.set(snapshot.snapshotId, view);
    for (const id of [...this.#views.keys()].slice(0, -KEPT_IN_MEMORY)) this.#views.delete(id);
    return view;
  }

  async #view(snapshotId: string | undefined): Promise<SnapshotView> {
    const snapshot =
      snapshotId === undefined
        ? (await this.#latest)?.snapshot
        : (this.#views.get(snapshotId)?.snapshot ?? (await this.#store.get(snapshotId)));
    if (snapshot) return this.#retained(snapshot);
    const message =
      snapshotId === undefined ? 'No snapshot has been captured yet.' : `No snapshot "${snapshotId}" is retained.`;
    throw new ApmError('unknown-snapshot', message, { hint: 'Send a `capture` request first.' });
  }
}
