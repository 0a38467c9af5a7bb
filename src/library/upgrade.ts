import type { Upgrade } from '../plan/upgrade.ts';
import type { Context, ProjectOptions } from './context.ts';

export interface SelectionOptions extends ProjectOptions {
  /** Such as `react`, `react@latest`, `react@^19` or `apps/web:react@19.1.0`. */
  selections?: string[];
  /** Keep the declared `^` or `~` on a version outside the declared range. */
  keepOperator?: boolean;
  /** Accept the further selections that a blocker offers as its remedy. */
  withCompanions?: boolean;
  /** Let the resolver run the project's own hooks and plugins. */
  trustProject?: boolean;
}

/**
 * Resolves selections for analysis. Peer conflicts are in the result; whatever else prevents a resolution throws.
 * `bareName` is what a name with no version means.
 */
export async function resolveUpgrade(
  _context: Context,
  _options: SelectionOptions,
  _bareName: 'wanted' | 'latest',
): Promise<Upgrade> {
  throw new Error('pending');
}
