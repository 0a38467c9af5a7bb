import { counted } from '../../host/plain-text.ts';
import { changeInWords } from '../../inspect/wording.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { blockedSummary } from '../../reports/blocked.ts';
import { isInDoubt } from '../../reports/outcomes.ts';
import { isRunning } from '../state/changes.ts';
import { pinInQuestion } from '../state/pins.ts';
import type { State } from '../state/state.ts';
import { waysForward } from '../state/ways-forward.ts';
import { type Line, bad, good, joined, line, muted, warning } from '../text/line.ts';
import { blocks, bullets } from '../text/paragraph.ts';
import { planCostEntries } from './diff.ts';
import { jobText, message } from './job-text.ts';
import { blockerEntry, wayEntry } from './plan-blockers.ts';
import {
  advisoryEntries,
  advisoryTally,
  fileEntries,
  remarkEntries,
  sourceEntries,
  stepsEntry,
  targetEntries,
} from './plan-entries.ts';
import { type Entry, type Screen, group } from './screen.ts';
import { planTally } from './upgrades.ts';

export const planScreen: Screen = {
  favours: 'detail',
  jobs: ['plan', 'check-plan'],
  summary,
  entries: (state) => (state.review.plan ? planEntries(state, state.review.plan) : []),
  text({ jobs, review }, width) {
    if (!jobs.plan)
      return message('This plan moves nothing.', 'Every selected package is already at its target.', width);
    const picks = (review.request?.picks ?? []).map(
      ({ row, version }) => `${row.name} ${row.current ?? ''} → ${version}`,
    );
    const then = review.request?.surveyed
      ? ' apm then checks the set as a whole, and leaves out what is not clear in it.'
      : '';
    const meanwhile = `The project's own package manager works on a copy, with scripts off.${then}`;
    return blocks(jobText(jobs.plan, meanwhile, width), jobs.plan.status === 'running' && bullets(picks, width));
  },
  question(state) {
    const pin = pinInQuestion(state);
    if (!pin) return undefined;
    const { name, range, operator, version } = pin;
    return `Keep the ${operator} of ${name} ${range}? y writes ${operator}${version}, and n pins ${version}, as this plan does. apm remembers your answer.`;
  },
  status: () => line(muted('Nothing in your project has changed.')),
};

function planEntries(state: State, plan: Plan): Entry[] {
  return [
    ...group('WAYS FORWARD', waysForward(state.review).map(wayEntry)),
    ...group('BLOCKERS', plan.blockers.map(blockerEntry)),
    ...group('SOURCE EDITS', sourceEntries(plan)),
    ...group('FILES', fileEntries(plan)),
    ...group('TARGETS', targetEntries(plan)),
    ...group('ADVISORIES', advisoryEntries(plan)),
    ...group('COST', planCostEntries(state)),
    ...group('WARNINGS', remarkEntries(plan)),
    ...group('TO APPLY IT', plan.steps.length > 0 ? [stepsEntry(plan)] : []),
  ];
}

function summary(state: State): Line {
  const { plan, request, cost } = state.review;
  if (!plan) return line(muted(`Planning ${counted(request?.picks.length ?? 0, 'upgrade')}`));
  if (plan.status === 'blocked') return joined([bad('✗ Blocked'), blockedSummary(plan.blockers)]);
  const remarks = plan.warnings.length + plan.unknown.length;
  return joined([
    plan.unknown.length > 0 ? warning('? Evidence is missing') : isInDoubt(plan) ? 'Resolved' : good('✓ Ready'),
    counted(plan.targets.length, 'target'),
    isRunning(state, 'check-plan')
      ? muted('checking it as a whole…')
      : plan.review.status !== 'not checked' && line(plan.targets.length > 1 && 'together: ', planTally(plan)),
    plan.repairs.files.length > 0 && warning(`edits ${counted(plan.repairs.files.length, 'source file')}`),
    plan.advisories?.availability === 'known' && advisoryTally({ ...plan.advisories, remaining: [] }),
    counted(plan.files.length, 'file'),
    `${counted(plan.changes.length, 'change')} in the lock`,
    cost && cost.bytes.change.value !== null && `${changeInWords(cost.bytes.change)} on disk`,
    remarks > 0 && warning(counted(remarks, 'warning')),
  ]);
}
