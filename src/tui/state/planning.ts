import { sortedUnique, uniqueBy } from '../../host/collections.ts';
import type { Mark, Plan } from '../../plan-file/plan.schema.ts';
import { clearSelections } from '../../survey/clear-selections.ts';
import { isApplied } from './applying.ts';
import { atStep, forgotten, started, withEffect, withList, withReview, withView } from './changes.ts';
import { costingPlan } from './inspecting.ts';
import { keepsOperator } from './pins.ts';
import { lockedVersions, picksOf } from './rows.ts';
import { picksFor } from './standings.ts';
import type { PlanRequest, State } from './state.ts';

/** Drops the plan that there is, and starts on a new one. */
export function planning(state: State, request: PlanRequest): State {
  return started(
    withoutPlan(state, request),
    { name: 'plan', request },
    request.surveyed ? 'Planning all that is clear' : 'Resolving in staging',
  );
}

/** The Plan step, ready for another plan. The user's marks and edits are kept for it. */
export function withoutPlan(state: State, request: PlanRequest | null): State {
  const { select } = state.view.places;
  const { plan, earlierEdits } = state.review;
  const fresh = withReview(forgotten(state, 'check-plan', 'recheck', 'offers', 'take-edits', 'try', 'plan-cost'), {
    request,
    plan: null,
    cost: null,
    offers: null,
    trial: null,
    earlierMarks: allMarks(state),
    earlierEdits: [...earlierEdits, ...(plan?.repairs.edits.map(({ id }) => id) ?? [])],
    awaitsProved: false,
    autosave: false,
    isOutOfDate: false,
  });
  return atStep(withView(fresh, { places: { select } }), 'plan');
}

export function withPlan(state: State, plan: Plan): State {
  const { request } = state.review;
  const next = costingPlan(withReview(request?.surveyed ? withPicksOf(state, plan, request) : state, { plan }), plan);
  const isUnchecked = plan.status === 'ready' && plan.targets.length > 0 && plan.review.status === 'not checked';
  return request?.checksAtOnce && isUnchecked ? checkingPlan(next, plan) : next;
}

/** The selection follows a plan whose targets the library chose. */
export function withPicksOf(state: State, plan: Plan, request: PlanRequest): State {
  const asked = plan.targets.filter(({ origin }) => origin !== 'required');
  const picks = state.list.rows.flatMap((row) => {
    const target = asked.find(({ name, from }) => name === row.name && lockedVersions(row).includes(from));
    return target ? { row, version: target.to } : [];
  });
  const choices = new Map(picks.map(({ row, version }) => [row.id, version]));
  return withReview(withList(state, { choices }), { request: { ...request, picks } });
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

/** What the user would lose by leaving. A branch has no file for marks, and an apply has written the edits. */
export function unsavedWork(state: State): 'edits' | 'marks' | null {
  const { plan, autosave, base } = state.review;
  if (plan === null || autosave) return null;
  if (plan.repairs.edits.length > 0 && !isApplied(state)) return 'edits';
  return plan.review.marks.length > 0 && base === null ? 'marks' : null;
}

export function planningSelection(state: State): State {
  const picks = picksOf(state.list);
  const { taken, report } = state.survey;
  if (isPlanned(state, picks)) return atStep(state, 'plan');
  const isAllClear = taken && report && keyOf(picks) === keyOf(picksFor(state.list, clearSelections(report)));
  return planning(state, {
    picks,
    keepOperator: Boolean(keepsOperator(state.list)),
    withCompanions: false,
    trustProject: false,
    // Each was clear alone, which does not prove the set.
    checksAtOnce: taken !== null,
    surveyed: isAllClear ? report : null,
  });
}

function keyOf(picks: PlanRequest['picks']): string {
  return sortedUnique(picks.map(({ row, version }) => `${row.id}@${version}`)).join();
}

/** Whether the plan in hand was asked for with this selection. */
function isPlanned({ review, list }: State, picks: PlanRequest['picks']): boolean {
  const { request, plan } = review;
  return (
    plan !== null && request?.keepOperator === Boolean(keepsOperator(list)) && keyOf(request.picks) === keyOf(picks)
  );
}
