import { advisoryLines } from '../../advisories/wording.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import { worstOf } from '../../impact/verdict-wording.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { repairDiffs, repairsNotice, titleOf, unansweredFindings } from '../../plan-file/repairs.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import { extentOf, lockSummary, sitesAt } from '../../reports/outcomes.ts';
import { table } from '../table.ts';
import { type PlanCall, blockerParagraphs } from './blockers.ts';
import { indented, paragraphs } from './layout.ts';
import { type Telling, placesOf, verdictBlocks } from './verdicts.ts';

export function planText(plan: Plan, telling?: Telling, call: PlanCall = {}): string {
  const isResolved = plan.status === 'ready' && plan.targets.length > 0;
  const sections = [
    [headline(plan), ...indented(table(plan.targets.map(targetRow)))],
    [repairsNotice(plan) ?? []].flat(),
    ...blockerParagraphs(plan, call),
    ...plan.files.map(({ path, diff }) =>
      diff === null
        ? [`${plainLine(path)}: ${lockSummary(plan.changes)}`]
        : [plainLine(path), ...indented(diff.split('\n'))],
    ),
    ...repairDiffs(plan).map((file) => [titleOf(file), ...indented(file.diff.split('\n'))]),
    plan.advisories ? advisoryLines(plan.advisories) : [],
    [
      ...plan.warnings.map(({ message }) => `Warning: ${message}`),
      ...plan.unknown.map(({ name, message }) => `Unknown: ${name}: ${message}.`),
    ].map(plainLine),
    ...(isResolved ? [...verdictBlocks({ ...plan.review, targets: plan.targets }, telling), [impactLine(plan)]] : []),
  ];
  return paragraphs(sections);
}

function headline(plan: Plan): string {
  const { status, targets, executor, unknown, review } = plan;
  if (status === 'blocked') return 'Blocked';
  if (targets.length === 0)
    return unknown.length > 0 ? 'Nothing to move, of what could be looked up.' : 'Nothing to move.';
  const resolved = `${counted(targets.length, 'target')}, resolved by ${executor.manager} ${executor.major}`;
  const [worst, broken] = [worstOf(review.verdicts), sitesAt('breaking', review.findings)];
  const left = sitesAt('breaking', unansweredFindings(plan));
  if (left.length > 0) {
    const despite = left.length < broken.length ? ' that its edits leave' : '';
    return `Breaks ${extentOf(left)}${despite} (${placesOf(left, 2)}). Repair that before you merge.\n${resolved}`;
  }
  if (broken.length > 0)
    return `Breaks ${extentOf(broken)}, and has edits for that. Verify them before you merge.\n${resolved}`;
  return worst === 'unknown' ? `Installs, but not all of it could be checked: ${resolved}` : `Ready: ${resolved}`;
}

function targetRow({ name, from, to, workspaces, transitive, origin, reason, crossesMajor }: Target): string[] {
  const notes = [
    crossesMajor ? 'a major' : '',
    origin === 'required' || origin === 'companion' ? reason : '',
    transitive ? 'lock only' : '',
    workspaces.join() === '.' ? '' : `in ${workspaces.join(', ')}`,
  ];
  return [name, from, '→', to, notes.filter(Boolean).join('; ')];
}

function impactLine({ review }: Plan): string {
  if (review.status === 'not checked') return 'Impact: not checked. --with-check finds the lines that break.';
  const counts = (['breaking', 'possible', 'deprecated'] as const).map(
    (level) => `${review.findings.filter((finding) => finding.level === level && finding.impacted).length} ${level}`,
  );
  const coverage = review.coverage
    ? ` Checked ${review.coverage.checked} of ${counted(review.coverage.uses, 'use')}.`
    : '';
  return `Impact: ${counts.join(', ')}.${coverage}${review.notChecked.length > 0 ? ` Not checked: ${review.notChecked.join(', ')}.` : ''}`;
}
