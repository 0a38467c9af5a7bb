import { ApmError } from '../host/errors.ts';
import { didYouMean } from '../host/suggestion.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { usageReportOf } from '../usage/report.ts';
import { declaredNames, scanUsage } from '../usage/scan.ts';
import type { UsageReport } from '../usage/usage.schema.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';

export interface UsageOptions extends ProjectOptions {
  /** Only these dependencies, by their keys in the manifest. */
  names?: string[];
}

/** Where the project's source, scripts and config use each dependency. It needs no registry and no install. */
export async function usage(options: UsageOptions = {}): Promise<UsageReport> {
  const context = await openContext(options);
  const { project, roots, workspace, task, preferences } = context;
  const known = declaredNames(project);
  const names = options.names?.length ? options.names : undefined;
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new ApmError('unknown-package', `No workspace of this project declares "${unknown}".`, {
      hint: didYouMean(unknown, known) ?? '`apm usage` without a name covers every dependency.',
    });
  }

  const members = roots.flatMap((root) => root.workspaces).filter(({ path }) => path === (workspace ?? path));
  const workspaces = members.map(({ path }) => path);
  const inventories = await readableInventories(context);
  const index = await scanUsage(project, {
    ...task,
    names,
    workspaces,
    inventories,
    sourceCache: preferences.sourceCache,
  });
  const declared = members
    .flatMap(({ declarations }) => declarations)
    .filter(({ name }) => names?.includes(name) ?? true);
  return usageReportOf(index, roots, declared);
}

/** A lock only helps to label tools here, so a broken one does not stop the report. */
async function readableInventories({ roots, inventoryOf }: Context): Promise<Inventory[]> {
  const settled = await Promise.allSettled(roots.map(inventoryOf));
  return settled.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}
