import type { Inventory } from '../inventory/inventory.ts';
import { labelOf } from '../managers/lock-graph.ts';
import type { Target } from '../plan/resolution.schema.ts';

/** One clause for each place where the lock does not hold a target at its version. */
export function targetsNotLocked({ lock, direct }: Inventory, targets: Target[]): string[] {
  const locked = new Set([...(lock?.graph?.instances.values() ?? [])].map(labelOf));
  return targets.flatMap(({ name, packageName, to, workspaces, transitive }) => {
    const wanted = labelOf({ name: packageName, version: to });
    if (transitive) return locked.has(wanted) ? [] : [`the lock has no ${wanted}`];
    return workspaces.flatMap((workspace) => {
      const declared = direct.find(
        ({ declaration }) => declaration.name === name && declaration.workspace === workspace,
      );
      const found = declared?.instance ? labelOf(declared.instance) : `no ${name}`;
      return found === wanted
        ? []
        : [`the lock has ${found}${workspace === '.' ? '' : ` in ${workspace}`}, and not ${wanted}`];
    });
  });
}
