import { relative } from 'node:path';
import { sortedBy } from '../../host/collections.ts';
import { counted, firstFew, shellWord } from '../../host/plain-text.ts';
import { moveOf } from '../../impact/verdict-wording.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { blockedSummary } from '../../reports/blocked.ts';
import { type Line, joined, line, muted, warning } from '../text/line.ts';
import { marksSummary } from './marks.ts';
import { lineTally, upgradeTally } from './upgrades.ts';

const NAMED_TARGETS = 8;

/** Where a plan and its review stand. The last step shows it, and it stays in the terminal afterwards. */
export function outcomeOf(plan: Plan): Line[] {
  const { targets, review } = plan;
  const moves = movesOf(targets);
  if (plan.status === 'blocked')
    return [...labelled('Targets', moves), ...labelled('Blocked', [line(blockedSummary(plan.blockers))])];

  const { coverage, findings, checklist } = review;
  const uses = coverage && muted(`checked ${coverage.checked} of ${counted(coverage.uses, 'use')}`);
  const impact =
    review.status === 'not checked'
      ? [line(warning('not checked'))]
      : [upgradeTally(plan), joined([lineTally(plan), uses])];
  const { files, packages } = plan.repairs;
  const edited = [...new Set(packages.map(({ name }) => `adds ${name}`)), ...files.map(({ path }) => path)];
  const progress = marksSummary(plan, [...findings.filter(({ impacted }) => impacted), ...checklist]);
  const map =
    review.impactMap &&
    muted(review.impactMapConfirmed ? 'you confirmed the impact map' : 'you have not confirmed the impact map');
  return [
    ...labelled('Targets', moves),
    ...labelled('Impact', [
      ...impact,
      line(review.status === 'partly checked' && warning(`not checked: ${review.notChecked.join(', ')}`)),
    ]),
    ...labelled('Edits', [line(edited.length > 0 && firstFew(edited, NAMED_TARGETS))]),
    ...labelled('Review', [joined([progress, map])]),
  ];
}

export function movesOf(targets: Plan['targets']): Line[] {
  const declaredFirst = sortedBy(targets, ({ transitive }) => Number(transitive));
  const named = declaredFirst.slice(0, NAMED_TARGETS).map((target) => line(moveOf(target)));
  const rest = targets.length - named.length;
  return rest > 0 ? [...named, line(muted(`and ${rest} more`))] : named;
}

/** Commands that go on from a saved plan, as typed in the folder where apm was started. */
export function nextCommands(plan: Plan, path: string): Line[] {
  const file = shellWord(relative(process.cwd(), path).startsWith('..') ? path : relative(process.cwd(), path));
  const commands = [
    `apm review ${file}`,
    `apm show ${file} --format markdown`,
    ...(plan.status === 'ready' ? [`apm apply ${file}`] : []),
  ];
  return labelled(
    'Next',
    commands.map((command) => line(command)),
  );
}

export function branchCommands({ review }: Plan, base: string): Line[] {
  const isBroken = review.verdicts.some(({ verdict }) => verdict === 'breaks');
  const commands = [
    ...(isBroken ? [`apm fix --base ${shellWord(base)}`] : []),
    `apm check --base ${shellWord(base)} --format markdown`,
  ];
  return labelled(
    'Next',
    commands.map((command) => line(command)),
  );
}

function labelled(label: string, lines: Line[]): Line[] {
  return lines
    .filter((each) => each.length > 0)
    .map((each, index) => line(muted((index === 0 ? label : '').padEnd(9)), each));
}
