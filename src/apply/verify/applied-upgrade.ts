import { posix } from 'node:path';
import { type Inventory, inventoryWithLock } from '../../inventory/inventory.ts';
import type { LockGraph } from '../../managers/lock-graph.ts';
import type { DirectMove } from '../../managers/resolver.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../../plan-file/planned-upgrade.ts';
import { estimate } from '../../plan/estimate.ts';
import { withPeers } from '../../plan/peers/published-peers.ts';
import { withMovesWritten } from '../../plan/staging/edits.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import { specifierSiteOf } from '../admission/specifier-edits.ts';
import type { Checkout } from '../checkout.ts';

/** An applied plan as an upgrade to analyse. The old side is the earlier lock, or an estimate if that is lost. */
export async function appliedUpgrade(plan: Plan, checkout: Checkout, lock: string | null): Promise<Upgrade> {
  const { inventory, registry } = checkout;
  const upgrade = await plannedUpgrade(plan, inventory, registry);
  const locked = lock === null ? null : await earlierGraph(plan, inventory, lock);
  const before = locked
    ? await withPeers(locked, registry)
    : await estimate(inventory, { direct: movesBack(plan, inventory), transitive: [] }, registry);
  return { ...upgrade, before: before.graph };
}

/**
 * The manifests as they were before the plan. A check made back then read this same text, so its stored results can be
 * reused.
 */
export async function unmovedManifests(plan: Plan, root: InstallRoot): Promise<Map<string, string>> {
  const { rewrites } = await withMovesUndone(plan, root);
  return new Map(rewrites.map(({ path, text }) => [projectPath(root, path), text]));
}

function withMovesUndone({ targets }: Plan, root: InstallRoot): ReturnType<typeof withMovesWritten> {
  const reversed = targets
    .flatMap(({ edits }) => edits)
    .map((edit) => ({ site: specifierSiteOf(root, edit), before: edit.after, after: edit.before }));
  return withMovesWritten(root, reversed);
}

async function earlierGraph(plan: Plan, { root }: Inventory, text: string): Promise<LockGraph | null> {
  const path = plan.files.find(({ role }) => role === 'lock')?.path ?? '';
  const earlier = await withMovesUndone(plan, root);
  const inventory = await inventoryWithLock(earlier.root, {
    path: posix.relative(root.path, path),
    text,
  });
  return inventory.lock?.graph ?? null;
}

/** Moves that take each target back to its old version, without changing any specifier. */
function movesBack({ targets }: Plan, { root }: Inventory): DirectMove[] {
  return targets.flatMap(({ name, packageName, from, workspaces }) =>
    root.workspaces
      .filter(({ path }) => workspaces.includes(path))
      .flatMap(({ pathInRoot, declarations }) =>
        declarations
          .filter((declaration) => declaration.name === name)
          .map(({ site, range }): DirectMove => {
            const unchanged = { before: range, pinned: range, after: range };
            return {
              name,
              packageName,
              version: from,
              site,
              role: 'declaration',
              workspaces: [pathInRoot],
              ...unchanged,
            };
          }),
      ),
  );
}
