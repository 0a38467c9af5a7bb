import type { JsonObject } from '../../host/json.ts';
import type { LockGraph } from '../../managers/lock-graph.ts';
import type { Target } from '../resolution.schema.ts';

/** Says what else must move with the targets. It is asked once a round, and should answer for all targets each time. */
export interface Planner {
  name: string;
  requests(round: PlannerRound): PlannerRequest[] | Promise<PlannerRequest[]>;
}

export interface PlannerRound {
  /** From 1. */
  round: number;
  targets: PlannerTarget[];
  before: LockGraph;
  after: LockGraph;
  signal: AbortSignal | undefined;
}

export interface PlannerTarget extends Target {
  /** The target version's own package.json. Empty where it could not be fetched. */
  manifest: JsonObject;
  /** Its bundledNativeModules.json, where it ships one. */
  nativeModules: JsonObject | null;
}

/** Where the project declares `name`, it must be inside `range`. A name that it doesn't declare is never added. */
export interface PlannerRequest {
  name: string;
  range: string;
  /** The package that asks, as `name@version`. */
  requestedBy: string;
  /** Shown as the target's reason. */
  reason: string;
  /** By default, every workspace but those that keep another version of the package that asks. */
  workspaces?: string[];
  /**
   * What happens if the request can't be met. `required`, the default, blocks the plan. `preferred` gives a warning.
   * `peer` leaves it to the peer check, which can offer a remedy.
   */
  strength?: 'required' | 'preferred' | 'peer';
}
