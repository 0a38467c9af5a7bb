import type { Task } from '../host/task.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Registry } from '../registry/registry.ts';

/** One install root as it is on disk now, with what it takes to work on it. */
export interface Checkout extends Task {
  /** The project's folder, which the paths of plans and journals are relative to. */
  directory: string;
  inventory: Inventory;
  registry: Registry;
  /** The user's `--registry`. */
  registryUrl: string | null;
}
