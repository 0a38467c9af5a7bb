import type { Plan } from '../../plan-file/plan.schema.ts';
import { pageOf } from '../screens/page.ts';
import { atStep, isRunning, withNotice } from '../state/changes.ts';
import { pinInQuestion, withOperatorKept } from '../state/pins.ts';
import { checkingPlan, planning } from '../state/planning.ts';
import { picksOf, withChoice } from '../state/rows.ts';
import { isReview } from '../state/start.ts';
import type { PlanRequest, State, Step } from '../state/state.ts';
import { type Way, waysForward } from '../state/ways-forward.ts';
import type { Command } from './binding.ts';

export function whyNoPlan(state: State): string {
  if (isRunning(state, 'check-branch')) return 'The check is still running.';
  return isRunning(state, 'plan') ? 'The plan is still resolving.' : 'There is no plan. R tries again.';
}

/** From a ready plan, on to its impact. In a blocked one, the way forward under the cursor. */
export const leavePlan: Command = (state) => {
  const { plan, request } = state.review;
  if (!plan) return whyNoPlan(state);
  if (plan.status === 'blocked') {
    if (!request) return 'A blocked plan has no impact to review.';
    const way = waysForward(state.review).find(({ id }) => id === pageOf(state).current?.id);
    return way ? taken(state, request, way) : 'The plan is blocked. Choose one of the ways forward.';
  }
  if (plan.targets.length === 0) return 'This plan moves nothing, so it has no impact.';
  return pastPlan(state, plan, 'map');
};

/** Any step after the plan starts its check. */
export function pastPlan(state: State, plan: Plan, step: Step): State {
  const next = atStep(state, step);
  const isDue = plan.review.status === 'not checked' && !isReview(state) && !isRunning(state, 'check-plan');
  return isDue ? checkingPlan(next, plan) : next;
}

export const acceptRemedy: Command = (state) => {
  const { plan, request } = state.review;
  const way = waysForward(state.review).find(({ kind }) => kind === 'companions');
  if (way && request) return taken(state, request, way);
  return plan ? 'No remedy is on offer.' : whyNoPlan(state);
};

/** The current plan pins exact versions, so a new plan is only needed to keep the operator. */
export function answeringPin(keepOperator: boolean): Command {
  return (state) => {
    const { request } = state.review;
    if (!request || !pinInQuestion(state)) return 'There is no question to answer.';
    const answered = withNotice(withOperatorKept(state, keepOperator), 'done', 'Remembered. r in the list changes it.');
    return keepOperator ? planning(answered, { ...request, keepOperator }) : answered;
  };
}

function taken(state: State, request: PlanRequest, way: Way): State {
  switch (way.kind) {
    case 'companions':
      return planning(state, { ...request, withCompanions: true, surveyed: null });
    case 'trust':
      return planning(state, { ...request, trustProject: true });
    case 'back':
      return atStep(state, 'select');
    case 'fallback':
      return reselected(state, request, [way.name], way.version);
    case 'leave-out':
      return reselected(state, request, way.names, null);
  }
}

function reselected(state: State, request: PlanRequest, names: string[], version: string | null): State {
  const next = request.picks
    .filter(({ row }) => names.includes(row.name))
    .reduce((changed, { row }) => withChoice(changed, row, version === row.current ? null : version), state);
  const picks = picksOf(next.list);
  return picks.length > 0 ? planning(next, { ...request, picks, surveyed: null }) : atStep(next, 'select');
}
