import type { AdvisoryChanges } from '../../advisories/advisories.schema.ts';
import { advisoryLines } from '../../advisories/wording.ts';
import { sortedBy } from '../../host/collections.ts';
import { asSentence, counted, plainLine, shellWord } from '../../host/plain-text.ts';
import { VERDICT_GLYPHS } from '../../impact/verdict-wording.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { repairDiffs, repairsNotice, titleOf, unansweredFindings } from '../../plan-file/repairs.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import { blockedSummary } from '../../reports/blocked.ts';
import { extentOf, isInDoubt, lockSummary, sitesAt } from '../../reports/outcomes.ts';
import { table } from '../table.ts';
import { type PlanCall, blockerParagraphs } from './blockers.ts';
import { indented, paragraphs } from './layout.ts';
import { type Telling, verdictBlocks } from './verdicts.ts';
import { warningMessages } from './warnings.ts';

/** The answer, the moves, the lines that they break, and then what would be written. */
export function planText(plan: Plan, telling: Telling = {}, call: PlanCall = {}): string {
  const { status, targets, review, advisories, warnings, unknown } = plan;
  const isResolved = status === 'ready' && targets.length > 0;
  const sections = [
    [headline(plan), ...indented(table(targets.map((target) => targetRow(target, plan))))],
    unknown.map(({ name, message }) => plainLine(`Unknown: ${name}: ${asSentence(message)}`)),
    [repairsNotice(plan) ?? []].flat(),
    ...(isResolved
      ? [...verdictBlocks({ ...review, targets }, { ...telling, omitsClear: true }), [impactLine(plan)].filter(Boolean)]
      : []),
    ...blockerParagraphs(plan, call),
    ...sortedBy(plan.files, ({ diff }) => Number(diff === null)).map(({ path, diff }) =>
      diff === null
        ? [`${plainLine(path)}: ${lockSummary(plan.changes)}`]
        : [plainLine(path), ...indented(diff.split('\n'))],
    ),
    ...repairDiffs(plan).map((file) => [titleOf(file), ...indented(file.diff.split('\n'))]),
    advisories && hasNews(advisories) ? advisoryLines(advisories) : [],
    warningMessages(warnings, review.verdicts, telling.isBare ?? false, call.command && '`apm plan --verbose`').map(
      (message) => `Warning: ${message}`,
    ),
  ];
  return paragraphs(sections);
}

/** What `apm plan` ends with: where the plan is, and the command that goes on from it. */
export function planEnding(plan: Plan, out: string | undefined): string {
  const unchanged = 'Nothing in your project has changed.';
  const isResolved = plan.status === 'ready' && plan.targets.length > 0;
  if (out === undefined) return isResolved ? `${unchanged} Add --out FILE to save the plan.` : unchanged;
  const isBroken = sitesAt('breaking', unansweredFindings(plan)).length > 0;
  const next = `Next: apm ${isBroken ? 'fix --plan' : 'apply'} ${shellWord(out)}`;
  return [`Saved to ${out}. ${unchanged}`, ...(isResolved ? [next] : [])].map(plainLine).join('\n');
}

function hasNews({ cleared, brought, remaining, unknown }: AdvisoryChanges): boolean {
  return cleared.length + brought.length + remaining.length + unknown.length > 0;
}

function headline(plan: Plan): string {
  const { status, targets, executor, unknown, review } = plan;
  if (status === 'blocked') return plainLine(`Blocked: ${blockedSummary(plan.blockers)}`);
  if (targets.length === 0)
    return unknown.length > 0 ? 'Nothing to move, of what could be looked up.' : 'Nothing to move.';
  const resolved = `${counted(targets.length, 'target')}, resolved by ${executor.manager} ${executor.major}`;
  const broken = sitesAt('breaking', review.findings);
  const left = sitesAt('breaking', unansweredFindings(plan));
  if (left.length > 0) {
    const despite = left.length < broken.length ? ' that its edits leave' : '';
    return `Breaks ${extentOf(left)}${despite}. Repair that before you merge.\n${resolved}`;
  }
  if (broken.length > 0)
    return `Breaks ${extentOf(broken)}, and has edits for that. Verify them before you merge.\n${resolved}`;
  return isInDoubt(plan) ? `Some evidence is missing: ${resolved}` : `Ready: ${resolved}`;
}

function targetRow(target: Target, { status, review }: Plan): string[] {
  const { name, from, to, workspaces, transitive, origin, reason, crossesMajor } = target;
  const { verdict } = review.verdicts.find((one) => one.name === name && one.from === from && one.to === to) ?? {};
  const notes = [
    crossesMajor ? 'a major' : '',
    origin === 'required' || origin === 'companion' ? reason : '',
    transitive ? 'lock only' : '',
    workspaces.join() === '.' ? '' : `in ${workspaces.join(', ')}`,
  ];
  const isJudged = status === 'ready' && review.verdicts.length > 0;
  const outcome = isJudged ? [verdict ? `${VERDICT_GLYPHS[verdict]} ${verdict}` : ''] : [];
  return [name, from, '→', to, ...outcome, notes.filter(Boolean).join('; ')];
}

function impactLine({ review: { status, coverage, notChecked } }: Plan): string {
  if (status === 'not checked') return 'Your code was not checked. --with-check finds the lines that break.';
  return [
    ...(coverage?.uses ? [`Checked ${coverage.checked} of ${counted(coverage.uses, 'use')}.`] : []),
    ...(notChecked.length > 0 ? [`Not checked: ${notChecked.join(', ')}.`] : []),
  ].join(' ');
}
