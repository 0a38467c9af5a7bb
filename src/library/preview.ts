import { groupBy } from '../host/collections.ts';
import { SnapshotView } from '../inspect/costs/view.ts';
import { preparationOf } from '../inspect/queries/preparation.ts';
import type { PreviewReport } from '../inspect/report.schema.ts';
import { withContent } from '../inspect/snapshot/content.ts';
import { type SnapshotDraft, lacksContent, presentPackages, sealed } from '../inspect/snapshot/draft.ts';
import { outline } from '../inspect/snapshot/outline.ts';
import type { Package, Snapshot, LoadContext } from '../inspect/snapshot/snapshot.schema.ts';
import { SnapshotStore } from '../inspect/snapshot/store.ts';
import { loadContextOf } from '../inspect/snapshot/load-context.ts';
import { withLinks } from '../inspect/trace/trace.ts';
import { carriedOver } from '../inspect/what-if/carry-over.ts';
import { compareViews } from '../inspect/what-if/compare.ts';
import { withPlacements } from '../inspect/what-if/placement.ts';
import { remarksOn } from '../inspect/what-if/remarks.ts';
import { labelOf } from '../managers/lock-graph.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { type ChangeOptions, plannedChange, resolveChange } from './changed-root.ts';
import { openContext } from './context.ts';
import { download, measured, surroundingsOf, withSizes } from './snapshots.ts';

export interface PreviewOptions extends ChangeOptions {
  /** Preview this ready plan, in place of selections, additions and removals. */
  plan?: Plan;
  /** By default, this machine under Node. */
  context?: Partial<LoadContext>;
  /** Download the packages that differ into apm's cache, so that their figures are exact. */
  prepare?: boolean;
}

/** What a change would cost, before anything is installed. */
export async function preview(options: PreviewOptions = {}): Promise<PreviewReport> {
  return (await previewWithSnapshots(options)).report;
}

export async function previewWithSnapshots(
  options: PreviewOptions,
  isRepeat: boolean = false,
): Promise<{ report: PreviewReport; snapshots: Snapshot[] }> {
  const loadContext = loadContextOf(options.context);
  const context = await openContext(options);
  const change = options.plan ? await plannedChange(context, options.plan) : await resolveChange(context, options);
  const today = await measured(context, outline([change.before], context.workspace, loadContext));
  const changed = carriedOver(outline([change.after], context.workspace, loadContext), today);

  const placed = new Set(options.place?.map(({ name }) => name));
  const wanted = await withSizes(context, packagesAtIssue(today, changed, placed));
  const failures = options.prepare ? await download(context, wanted) : [];
  // The targets are in the cache now, so the planner can read whether they need further packages.
  const hasLearnt = options.prepare && failures.length === 0 && preparationOf(wanted).downloads.length > 0;
  if (hasLearnt && options.selections?.length && !isRepeat) return previewWithSnapshots(options, true);
  const around = surroundingsOf(context);
  const before = sealed(await withLinks(await withContent(today, around), around));
  const { draft, outcomes } = withPlacements(
    await withContent(changed, around),
    options.place ?? [],
    around.projectDirectory,
  );
  const after = sealed(await withLinks(draft, around));
  const store = new SnapshotStore(around.projectDirectory);
  for (const snapshot of [before, after]) await store.keep(snapshot);

  const views = [new SnapshotView(before), new SnapshotView(after)] as const;
  const missing = packagesAtIssue(before, after, placed);
  const isIncompatible = outcomes.some(({ status }) => status === 'incompatible');
  const report: PreviewReport = {
    ...compareViews(...views),
    status: isIncompatible ? 'incompatible' : missing.length > 0 ? 'needs-preparation' : 'ready',
    placements: outcomes,
    preparation: preparationOf(missing),
    blockers: change.blockers,
    diagnostics: [...remarksOn(...views), ...change.warnings, ...today.diagnostics, ...failures],
  };
  return { report, snapshots: [before, after] };
}

/**
 * The packages that the change adds, removes or places, and whose content is not known yet. A placed package counts
 * with all its dependencies.
 */
function packagesAtIssue(before: SnapshotDraft, after: SnapshotDraft, placed: Set<string>): Package[] {
  const [was, is] = [groupBy(presentPackages(before), labelOf), groupBy(presentPackages(after), labelOf)];
  const differing = [...was, ...is]
    .filter(([label]) => was.get(label)?.length !== is.get(label)?.length)
    .flatMap(([, copies]) => copies);
  const workspaces = after.workspaces.map((each) => ({
    ...each,
    dependencies: each.dependencies.filter(({ name }) => placed.has(name)),
  }));
  return [...differing, ...presentPackages({ ...after, workspaces })].filter(lacksContent);
}
