import { sortedUnique, uniqueBy } from '../../host/collections.ts';
import type { Mark, Plan } from '../../plan-file/plan.schema.ts';
import { atStep, forgotten, started, withEffect, withReview, withView } from './changes.ts';
import { keepsOperator } from './pins.ts';
import type { PlanRequest, State } from './state.ts';

/** Drops the plan that there is, and starts on a new one. */
export function planning(state: State, request: PlanRequest): State {
  const { select } = state.view.places;
  const fresh = withReview(forgotten(state, 'check-plan', 'plan-cost'), {
    request,
    plan: null,
    cost: null,
    earlierMarks: allMarks(state),
    autosave: false,
  });
  return started(
    atStep(withView(fresh, { places: { select } }), 'plan'),
    { name: 'plan', request },
    'Resolving in staging',
  );
}

export function checkingPlan(state: State, plan: Plan): State {
  const marked = { ...plan, review: { ...plan.review, marks: allMarks(state) } };
  return started(withReview(state, { isOutOfDate: false }), { name: 'check-plan', plan: marked }, 'Checking your code');
}

function allMarks({ review }: State): Mark[] {
  return uniqueBy([...(review.plan?.review.marks ?? []), ...review.earlierMarks], ({ id }) => id);
}

/** The plan with its review changed. Once it has a file, the file follows. */
export function withReviewed(state: State, plan: Plan): State {
  const { saved, autosave } = state.review;
  const next = withReview(state, { plan });
  return saved && autosave ? withEffect(next, { type: 'autosave', saved: { ...saved, plan } }) : next;
}

export function hasUnsavedMarks({ review }: State): boolean {
  return review.plan !== null && review.plan.review.marks.length > 0 && !review.autosave;
}

/** Whether the plan in hand was asked for with this selection. */
export function isPlanned({ review, list }: State, picks: PlanRequest['picks']): boolean {
  const keyOf = (each: PlanRequest['picks']): string =>
    sortedUnique(each.map(({ row, version }) => `${row.id}@${version}`)).join();
  const { request, plan } = review;
  return (
    plan !== null && request?.keepOperator === Boolean(keepsOperator(list)) && keyOf(request.picks) === keyOf(picks)
  );
}
