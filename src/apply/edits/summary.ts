import { sortedBy } from '../../host/collections.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import { diffOf } from '../../plan-file/repairs.ts';
import type { FixSummary } from '../fix/fix.schema.ts';
import { verifyStatusOf } from '../verify/checks.ts';
import type { Check } from '../verify/verify.schema.ts';

/** The summary of a fix that changed nothing. */
export function unappliedFix(
  { targets, blockers }: Pick<Plan, 'targets' | 'blockers'>,
  status: FixSummary['status'],
): FixSummary {
  return {
    schemaVersion: 1,
    status,
    result: null,
    targets,
    added: [],
    blockers,
    edits: [],
    files: [],
    removedFiles: [],
    diffs: [],
    remaining: [],
    toJudge: [],
    offers: [],
    suggestions: [],
    migrations: [],
    impact: null,
    warnings: [],
    apply: null,
    verify: null,
  };
}

export function editedFiles(changes: FileChange[]): Pick<FixSummary, 'files' | 'removedFiles' | 'diffs'> {
  const sorted = sortedBy(changes, ({ path }) => path);
  return {
    files: sorted.flatMap(({ path, after }) => (after === null ? [] : { path, content: after })),
    removedFiles: sorted.flatMap(({ path, after }) => (after === null ? path : [])),
    diffs: sorted.map(diffOf).map(({ path, diff }) => ({ path, diff })),
  };
}

/** A migration that failed, or of which a part was left out, leaves work that no check can see. */
export function resultOf(
  checks: Check[],
  { migrations, blockers }: Pick<FixSummary, 'migrations' | 'blockers'>,
): NonNullable<FixSummary['result']> {
  const isUnfinished = migrations.some(({ status, leftOut }) => status === 'failed' || leftOut.length > 0);
  const status = verifyStatusOf(checks);
  if (status === 'failed' || blockers.length > 0) return 'needs-work';
  return status === 'incomplete' || isUnfinished ? 'incomplete' : 'fixed';
}
