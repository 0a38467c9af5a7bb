import type { SelectorOptions } from '../checklist/checklist.ts';
import type { CheckReport } from '../plan-file/check.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import { type Context, openContext } from './context.ts';
import { type SelectionOptions, resolveUpgrade } from './upgrade.ts';

export interface AnalysisOptions extends SelectorOptions {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
}

export interface CheckOptions extends SelectionOptions, AnalysisOptions {
  selections: string[];
  /** Also find the highest version with no breaking finding. */
  highestClean?: boolean;
}

/** Which lines the selected upgrades break. */
export async function check(options: CheckOptions): Promise<CheckReport> {
  const context = await openContext(options);
  return checkUpgrade(context, await resolveUpgrade(context, options, 'latest'), options);
}

export async function checkUpgrade(
  _context: Context,
  _upgrade: Upgrade,
  _options: AnalysisOptions,
): Promise<CheckReport> {
  throw new Error('pending');
}
