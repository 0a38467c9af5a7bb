import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import { joinedCoverage } from '../../impact/coverage.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { verifyStatusOf } from './checks.ts';
import type { Check, VerifyReport } from './verify.schema.ts';

const GRAVEST_FIRST: Check['status'][] = ['failed', 'unknown', 'passed', 'skipped'];

/** Joins the checks of several install roots by name. The gravest status wins. */
export function joinedChecks(checks: Check[]): Check[] {
  return [...groupBy(checks, ({ name }) => name).values()].map((same) => {
    const [gravest = same[0], ...others] = sortedBy(same, ({ status }) => GRAVEST_FIRST.indexOf(status));
    const more = others.flatMap(({ status, details }) => (status === 'skipped' ? [] : details));
    return { ...gravest, details: [...new Set([...gravest.details, ...more])] };
  });
}

export function joinedVerifications({ fingerprint }: Plan, reports: VerifyReport[]): VerifyReport {
  const checks = joinedChecks(reports.flatMap((report) => report.checks));
  const coverages = reports.flatMap(({ coverage }) => coverage ?? []);
  return {
    schemaVersion: 1,
    status: verifyStatusOf(checks),
    fingerprint,
    checks,
    verdicts: reports.flatMap(({ verdicts }) => verdicts),
    waived: [],
    findings: reports.flatMap(({ findings }) => findings),
    newFaults: reports.flatMap(({ newFaults }) => newFaults),
    coverage: coverages.length === reports.length ? joinedCoverage(coverages) : null,
    toJudge: reports.flatMap(({ toJudge }) => toJudge),
    scripts: reports.flatMap(({ scripts }) => scripts),
    notVerified: sortedUnique(reports.flatMap(({ notVerified }) => notVerified)),
  };
}
