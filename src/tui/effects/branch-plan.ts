import { digestOfValue } from '../../host/digest.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { type Plan, plan } from '../../plan-file/plan.schema.ts';
import { notChecked } from '../../plan-file/review.ts';

/** A branch's report in the shape that the review's screens draw. It writes no file, and is never saved or applied. */
export function planOfReport(report: CheckReport): Plan {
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
