import { type DependencyRow, dependencyRows } from '../candidates/dependency-rows.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { LockGraph } from '../managers/lock-graph.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Registry } from '../registry/registry.ts';

/** What a plan starts from: one install root and its graph. Without a lock, the graph is resolved first. */
export interface Baseline {
  root: InstallRoot;
  inventory: Inventory;
  graph: LockGraph;
  rows: DependencyRow[];
  registry: Registry;
}

export function baselineOf(inventory: Inventory, graph: LockGraph, registry: Registry): Baseline {
  return { root: inventory.root, inventory, graph, rows: dependencyRows(inventory, null), registry };
}
