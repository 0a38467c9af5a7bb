import { assess, unknownAssessment } from '../candidates/assessment.ts';
import { type AssessedRow, candidatesOf, noticesOf } from '../candidates/candidates.ts';
import { dependencyRows, skippedIn } from '../candidates/dependency-rows.ts';
import type { ListReport } from '../candidates/list.schema.ts';
import { reachFinder } from '../candidates/reach.ts';
import { lookupFailures } from '../candidates/root-status.ts';
import { sortedBy, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { readConfig } from '../project/holds/config.ts';
import { holdsOf } from '../project/holds/holds.ts';
import type { UsageIndex } from '../usage/usage-index.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';

/** The list so far. A row that the registry has not answered is a candidate whose `cause.code` is `pending`. */
export interface ListUpdate {
  report: ListReport;
  lookedUp: number;
  total: number;
  /** Whether the counts of files and call sites are in. */
  scanned: boolean;
}

export interface ListOptions extends ProjectOptions {
  /** Called once the lock is read, before any look-up, and then a few times a second until the list is whole. */
  onUpdate?: (update: ListUpdate) => void;
}

const PENDING = { code: 'pending', message: 'not looked up yet' };
const NOT_SCANNED: UsageIndex = { files: [], imports: [], uses: [], tooling: [], warnings: [] };
const UPDATE_INTERVAL_MS = 150;
const IDLE_PER_UPDATE = 10;

/** The list as the lock alone gives it, before any look-up. */
export async function firstUpdate(options: ProjectOptions): Promise<ListUpdate> {
  const context = await openContext(options);
  const { inventories, rows } = await pendingRows(context);
  const report = reportOf(context, inventories, rows, NOT_SCANNED, reachFinder(context.project, NOT_SCANNED), []);
  return { report, lookedUp: 0, total: rows.length, scanned: false };
}

/** Ranked upgrade candidates. */
export async function list(options: ListOptions = {}): Promise<ListReport> {
  const context = await openContext(options);
  const { project, roots, workspace, preferences } = context;
  const { inventories, rows } = await pendingRows(context);
  let usage = NOT_SCANNED;
  let reachOf = reachFinder(project, usage);
  let lookedUp = 0;
  let onHolds: Diagnostic[] = [];

  const report = (): ListReport => reportOf(context, inventories, rows, usage, reachOf, onHolds);
  const update = (): void =>
    options.onUpdate?.({ report: report(), lookedUp, total: rows.length, scanned: usage !== NOT_SCANNED });
  const lookUp = async (entry: AssessedRow): Promise<void> => {
    entry.assessment = await assess(entry.row, await context.registryOf(entry.row.inventory.root));
    options.onProgress?.({ stage: 'lookup', message: 'Looking up versions', done: ++lookedUp, total: rows.length });
  };
  const scan = async (): Promise<void> => {
    const { scanUsage } = await import('../usage/scan.ts');
    const workspaces =
      workspace === null ? roots.flatMap((root) => root.workspaces.map(({ path }) => path)) : [workspace];
    usage = await scanUsage(project, {
      ...context.task,
      workspaces,
      inventories,
      sourceCache: preferences.sourceCache,
    });
    reachOf = reachFinder(project, usage);
  };

  let timer: NodeJS.Timeout | undefined;
  // A long list is updated less often, so that most of the time is left for keys.
  const keepUpdating = (): void => {
    const started = performance.now();
    update();
    timer = setTimeout(keepUpdating, Math.max(UPDATE_INTERVAL_MS, (performance.now() - started) * IDLE_PER_UPDATE));
  };

  if (options.onUpdate) keepUpdating();
  try {
    // Every root's settings come first, so that the budget always runs out at the same name.
    await Promise.all(roots.map(context.registryOf));
    onHolds = (await Promise.all(roots.map(holdsOf))).flatMap(({ unread }) => unread);
    await Promise.all([...rows.map(lookUp), scan()]);
    const held = candidatesOf(rows, reachOf).flatMap((one) => (one.held ? one.packageName : []));
    if (held.length > 0) {
      const { hiddenCures } = await import('./hidden-cures.ts');
      onHolds.push(...(await hiddenCures(context, (name) => held.includes(name))));
    }
  } finally {
    clearTimeout(timer);
  }
  return report();
}

async function pendingRows(context: Context): Promise<{ inventories: Inventory[]; rows: AssessedRow[] }> {
  const inventories = await Promise.all(context.roots.map(context.inventoryOf));
  const rows = inventories
    .flatMap((inventory) => dependencyRows(inventory, context.workspace))
    .map((row): AssessedRow => ({ row, assessment: unknownAssessment(row, PENDING) }));
  return { inventories, rows };
}

function reportOf(
  context: Context,
  inventories: Inventory[],
  rows: AssessedRow[],
  usage: UsageIndex,
  reachOf: ReturnType<typeof reachFinder>,
  onHolds: Diagnostic[],
): ListReport {
  const { project, roots, workspace, options } = context;
  const isWholeProject = workspace === null && options.root === undefined;
  const unread = isWholeProject ? project.unreadRoots.filter(({ ecosystem }) => ecosystem === 'JavaScript') : [];
  const failures = lookupFailures(rows.filter(({ assessment }) => assessment.cause !== PENDING));
  const isRead = inventories.every(({ root, lock }) => !root.conflict && lock?.graph !== null);
  return {
    schemaVersion: 1,
    project: {
      name: roots[0]?.workspaces[0]?.name ?? null,
      manager: roots[0]?.managerName ?? null,
      roots: project.roots.map(({ path }) => path),
      workspaces: workspace === null ? roots.reduce((sum, root) => sum + root.workspaces.length, 0) : 1,
      dependencies: rows.length,
    },
    settings: { keepOperator: (roots[0] && readConfig(roots[0]).keepOperator) ?? null },
    candidates: candidatesOf(rows, reachOf),
    skipped: skippedIn(inventories, workspace),
    notices: noticesOf(rows),
    warnings: sortedBy(
      [
        ...inventories.flatMap(({ diagnostics }) => diagnostics),
        ...unread.map(({ diagnostic }) => diagnostic),
        ...failures,
        ...uniqueBy(onHolds, ({ message }) => message),
        ...usage.warnings,
      ],
      ({ code }) => code,
      ({ message }) => message,
    ),
    complete:
      isRead &&
      unread.length + usage.warnings.length === 0 &&
      rows.every(({ assessment }) => assessment.cause === null),
    freshness: context.lookups.freshness(),
  };
}
