import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { LockGraph } from '../managers/lock-graph.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Blocker, PackageChange, Target } from './resolution.schema.ts';

/** The project before and after some targets move: what analysis works on. A peer conflict doesn't prevent one. */
export interface Upgrade {
  root: InstallRoot;
  targets: Target[];
  /** Where the project has no usable lock, one resolved in staging at today's versions. */
  before: LockGraph;
  after: LockGraph;
  changes: PackageChange[];
  /**
   * Who gave `after`. `metadata`: apm worked it out, and nothing in it was the manager's to decide. Otherwise it is an
   * estimate, and `offline` says that the manager only lacked the network.
   */
  resolution: 'manager' | 'metadata' | 'estimate' | 'offline';
  /** The project's files that a plan of it would write. */
  files: { path: string; isNew: boolean }[];
  /** What would block a plan of it. */
  blockers: Blocker[];
  warnings: Diagnostic[];
}

export function isEstimated({ resolution }: Pick<Upgrade, 'resolution'>): boolean {
  return resolution === 'estimate' || resolution === 'offline';
}
