import { assess } from '../candidates/assessment.ts';
import { dependencyRows } from '../candidates/dependency-rows.ts';
import { overallCurrency, rootStatus, unreadRootStatus } from '../candidates/root-status.ts';
import type { StatusReport } from '../candidates/status.schema.ts';
import { sortedBy } from '../host/collections.ts';
import { type ProjectOptions, openContext } from './context.ts';

/** Install roots, their managers, locked and installed state, and whether anything newer exists. */
export async function status(options: ProjectOptions = {}): Promise<StatusReport> {
  const context = await openContext(options);
  const read = await Promise.all(
    context.roots.map(async (root) => {
      const inventory = await context.inventoryOf(root);
      const registry = await context.registryOf(root);
      const rows = dependencyRows(inventory, context.workspace).map(async (row) => ({
        row,
        assessment: await assess(row, registry),
      }));
      return rootStatus(inventory, await Promise.all(rows), context.workspace);
    }),
  );
  const isWholeProject = context.workspace === null && options.root === undefined;
  const unread = isWholeProject ? context.project.unreadRoots.map(unreadRootStatus) : [];
  const roots = sortedBy([...read, ...unread], ({ path }) => (path === '.' ? '' : path));
  return {
    schemaVersion: 1,
    currency: overallCurrency(roots.map(({ currency }) => currency)),
    roots,
    freshness: context.lookups.freshness(),
  };
}
