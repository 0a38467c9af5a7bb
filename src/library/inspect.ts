import { ApmError } from '../host/errors.ts';
import { SnapshotView } from '../inspect/costs/view.ts';
import { whyReport } from '../inspect/queries/chains.ts';
import type { Comparison, InspectReport, WhyReport } from '../inspect/report.schema.ts';
import { sealed } from '../inspect/snapshot/draft.ts';
import { outline } from '../inspect/snapshot/outline.ts';
import type { Snapshot, LoadContext } from '../inspect/snapshot/snapshot.schema.ts';
import { loadContextOf } from '../inspect/snapshot/load-context.ts';
import { compareViews } from '../inspect/what-if/compare.ts';
import { type ProjectOptions, openContext } from './context.ts';
import { Inspector } from './inspector.ts';
import { graphToday } from './snapshots.ts';

export interface InspectOptions extends ProjectOptions {
  /** By default, this machine under Node. */
  context?: Partial<LoadContext>;
  /** Download what is neither installed nor in apm's cache. */
  prepare?: boolean;
}

/** What each dependency costs, and the snapshot that the figures come from. */
export async function inspect(options: InspectOptions = {}): Promise<{ report: InspectReport; snapshot: Snapshot }> {
  const inspector = await Inspector.open(options);
  const task = { signal: options.signal, onProgress: options.onProgress };
  const captured = await inspector.capture({ context: options.context }, task);
  const prepared = options.prepare ? await inspector.prepare({ download: true }, task) : null;
  const report = prepared?.report ?? captured;
  return {
    report: { ...report, diagnostics: [...report.diagnostics, ...(prepared?.failures ?? [])] },
    snapshot: await inspector.snapshot(report.snapshotId),
  };
}

/** Every chain from a workspace to a package, as `name` or `name@range`. It needs only the lock. */
export async function why(name: string, options: ProjectOptions & { limit?: number } = {}): Promise<WhyReport> {
  const { limit } = options;
  if (limit !== undefined && !(Number.isInteger(limit) && limit > 0))
    throw new ApmError('invalid-option', 'The limit must be a whole number, 1 or more.');
  const context = await openContext(options);
  const roots = await Promise.all(context.roots.map((root) => graphToday(context, root)));
  return whyReport(new SnapshotView(sealed(outline(roots, context.workspace, loadContextOf()))), name, limit);
}

export function compareSnapshots(before: Snapshot, after: Snapshot): Comparison {
  return compareViews(new SnapshotView(before), new SnapshotView(after));
}
