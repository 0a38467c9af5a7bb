import { posix } from 'node:path';
import { type Inventory, inventoryWithLock } from '../inventory/inventory.ts';
import { withPeers } from '../plan/peers/published-peers.ts';
import { estimatedBaseline } from '../plan/start.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { editedRoot } from '../project/edited-root.ts';
import type { Registry } from '../registry/registry.ts';
import type { Plan } from './plan.schema.ts';

/** The inventory that a root has once a ready plan's files are written. */
export async function plannedInventory({ files, targets }: Plan, inventory: Inventory): Promise<Inventory> {
  const { root } = inventory;
  const inRoot = (path: string): string => posix.relative(root.path, path);
  const edits = targets
    .flatMap((target) => target.edits)
    .map(({ file, keys, after }) => ({ site: { file: inRoot(file), keys }, after }));
  const edited = editedRoot(root, new Map(files.map(({ path, content }) => [inRoot(path), content])), edits);
  const lock = files.find(({ role }) => role === 'lock');
  const lockFile = lock ? { path: inRoot(lock.path), text: lock.content } : inventory.lockFile;
  return lockFile ? inventoryWithLock(edited, lockFile) : inventory;
}

/**
 * A ready plan as an upgrade to analyse. The old side is the project as it is, and the new side is the plan's own
 * files.
 */
export async function plannedUpgrade(plan: Plan, inventory: Inventory, registry: Registry): Promise<Upgrade> {
  const locked = inventory.lock?.graph;
  const before = locked
    ? (await withPeers(locked, registry)).graph
    : (await estimatedBaseline(inventory, registry)).graph;
  const planned = (await plannedInventory(plan, inventory)).lock?.graph;
  return {
    root: inventory.root,
    targets: plan.targets,
    before,
    after: planned ? (await withPeers(planned, registry)).graph : before,
    changes: plan.changes,
    resolution: 'manager',
    files: plan.files.map((file) => ({ path: file.path, isNew: file.before === null })),
    blockers: [],
    warnings: [],
  };
}
