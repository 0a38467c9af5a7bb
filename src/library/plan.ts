import type { CheckReport } from '../plan-file/check.schema.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import type { AnalysisOptions } from './check.ts';
import type { ProjectOptions } from './context.ts';
import type { SelectionOptions } from './upgrade.ts';

export interface PlanOptions extends SelectionOptions, AnalysisOptions {
  /** Take the findings from this report. */
  check?: CheckReport;
  /** Run a check now, and take its findings. */
  withCheck?: boolean;
}

export async function plan(_options: PlanOptions = {}): Promise<Plan> {
  throw new Error('pending');
}

/** Checks a ready plan without resolving it again, and gives a copy with the findings. Marks that still apply stay. */
export async function checkPlan(_plan: Plan, _options: ProjectOptions & AnalysisOptions = {}): Promise<Plan> {
  throw new Error('pending');
}
