import { digestOfValue } from '../host/digest.ts';
import { type Plan, plan } from '../plan-file/plan.schema.ts';
import { notChecked } from '../plan-file/review.ts';
import { check } from './check.ts';
import type { ProjectOptions } from './context.ts';
import { previewFix } from './fix.ts';
import type { Workbench } from './workbench.ts';

/** A branch's check in the shape of a plan, for review. It writes no file, and is never saved or applied. */
export async function branchAsPlan(base: string, options: ProjectOptions): Promise<Plan> {
  const report = await check({ ...options, base });
  const { verdicts, findings, coverage, impactMap, checklist } = report;
  const targets = report.targets.map((target) => ({ ...target, edits: [] }));
  return plan.parse({
    ...report,
    status: 'ready',
    fingerprint: digestOfValue(targets),
    root: '.',
    request: { selections: [], keepOperator: false, trustProject: false },
    targets,
    inputs: [],
    unknown: [],
    files: [],
    graph: [],
    steps: [],
    executor: { planFormat: 1, manager: null, major: null },
    shipment: { overTheAir: 'unknown', reason: '' },
    review: { ...notChecked([]), status: 'checked', verdicts, findings, coverage, impactMap, checklist },
  });
}

/** What a workbench offers for a plan, for a branch. */
export async function branchOffers(base: string, options: ProjectOptions): ReturnType<Workbench['offers']> {
  const { offers = [], remaining = [] } = await previewFix({ base }, { ...options, onlyTaken: true });
  return { edits: offers, work: remaining };
}
