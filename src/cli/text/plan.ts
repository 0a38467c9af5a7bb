import { advisoryLines } from '../../advisories/wording.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import { table } from '../table.ts';
import { blockerParagraphs } from './blockers.ts';
import { indented, paragraphs } from './layout.ts';
import { verdictLines } from './verdicts.ts';

export function planText(plan: Plan): string {
  const sections = [
    [headline(plan), ...indented(table(plan.targets.map(targetRow)))],
    ...blockerParagraphs(plan),
    ...plan.files.map(({ path, diff }) =>
      diff === null ? [`${plainLine(path)}: ${lockSummary(plan)}`] : [plainLine(path), ...indented(diff.split('\n'))],
    ),
    plan.advisories ? advisoryLines(plan.advisories) : [],
    [
      ...plan.warnings.map(({ message }) => `Warning: ${message}`),
      ...plan.unknown.map(({ name, message }) => `Unknown: ${name}: ${message}.`),
    ].map(plainLine),
    plan.status === 'ready' && plan.targets.length > 0 ? [...verdictLines(plan.review.verdicts), impactLine(plan)] : [],
  ];
  return paragraphs(sections);
}

function headline({ status, targets, executor, unknown }: Plan): string {
  if (status === 'blocked') return 'Blocked';
  if (targets.length === 0)
    return unknown.length > 0 ? 'Nothing to move, of what could be looked up.' : 'Nothing to move.';
  return `Ready: ${counted(targets.length, 'target')}, resolved by ${executor.manager} ${executor.major}`;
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

function lockSummary({ changes }: Plan): string {
  const added = changes.filter(({ from }) => from.length === 0).length;
  const removed = changes.filter(({ to }) => to.length === 0).length;
  return `${counted(changes.length - added - removed, 'package')} moved, ${added} added, ${removed} removed`;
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
