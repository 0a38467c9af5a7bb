import { markOf, withImpactMapConfirmed, withMark } from '../../plan-file/marks.ts';
import type { Mark, Plan } from '../../plan-file/plan.schema.ts';
import { isLargeMap } from '../screens/impact-map.ts';
import { pageOf } from '../screens/page.ts';
import { CHECK_JOBS } from '../screens/unchecked-plan.ts';
import { atStep, isRunning, withCursor, withEffect, withPlace, withView } from '../state/changes.ts';
import { checkingPlan, withReviewed } from '../state/planning.ts';
import { rechecking } from '../state/refreshing.ts';
import type { State } from '../state/state.ts';
import type { Command } from './binding.ts';
import { whyNoPlan } from './plan.ts';

export const STILL_CHECKING = 'The check is still running.';

export const confirmMap: Command = (state) => {
  const { plan } = state.review;
  if (isRunning(state, 'check-plan')) return STILL_CHECKING;
  const isDue = plan?.review.impactMap && !plan.review.impactMapConfirmed;
  return atStep(isDue ? withReviewed(state, withImpactMapConfirmed(plan)) : state, 'findings');
};

export const checkNow: Command = (state) => {
  const { plan } = state.review;
  if (!plan) return whyNoPlan(state);
  if (CHECK_JOBS.some((name) => isRunning(state, name))) return STILL_CHECKING;
  return plan.review.status === 'checked' ? rechecking(state, plan) : checkingPlan(state, plan);
};

export const toggleFiles: Command = (state) =>
  isLargeMap(state) ? withPlace(state, { unfolded: !pageOf(state).place.unfolded }) : 'The whole map is in view.';

/** A command on the finding or checklist item under the cursor. */
function onItem(command: (state: State, plan: Plan, id: string) => State): (state: State) => State | string {
  return (state) => {
    const { plan } = state.review;
    const id = pageOf(state).current?.id;
    if (isRunning(state, 'check-plan')) return STILL_CHECKING;
    const item = plan && [...plan.review.findings, ...plan.review.checklist].find((each) => each.id === id);
    return item ? command(state, plan, item.id) : 'Only a finding or a checklist item takes a mark.';
  };
}

/**
 * The same key again removes the mark. The cursor moves on from a settled item, but stays on one that needs work, ready
 * for a note.
 */
export function marking(mark: NonNullable<Mark['state']>): Command {
  return onItem((state, plan, id) => {
    const isUndone = markOf(plan, id).state === mark;
    const marked = withReviewed(state, withMark(plan, id, { state: isUndone ? null : mark }));
    const { stops } = pageOf(state);
    const next = stops[stops.findIndex((stop) => stop.id === id) + 1];
    return next && !isUndone && mark !== 'needs-work' ? withCursor(marked, next.id) : marked;
  });
}

export const startNote = onItem((state, plan, id) =>
  withView(state, { prompt: { purpose: 'note', text: markOf(plan, id).note ?? '', offered: false } }),
);

export function withNote(state: State, text: string): State | string {
  return onItem((_, plan, id) => withReviewed(state, withMark(plan, id, { note: text.trim() || null })))(state);
}

export const stepSite: Command = (state, { name }) => {
  const { current, place } = pageOf(state);
  const count = current?.sites?.length ?? 0;
  if (count < 2) return count === 1 ? 'This has only one site.' : 'This has no site in your source.';
  return withPlace(state, { site: (place.site + (name === 'right' ? 1 : count - 1)) % count });
};

export const editSite: Command = (state) => {
  const { site } = pageOf(state);
  return site ? withEffect(state, { type: 'edit', site }) : 'This has no site in your source.';
};

export function startExport(state: State): State | string {
  const { plan, saved } = state.review;
  if (state.review.base !== null) return 'A branch has made its changes already, so there is no plan to save.';
  if (!plan) return whyNoPlan(state);
  return withView(state, { prompt: { purpose: 'file', text: saved?.name ?? 'apm-plan.json', offered: true } });
}

export function exportedAs(state: State, text: string): State | string {
  const { plan, saved } = state.review;
  const name = text.trim();
  if (!plan || name === '') return 'Nothing was saved: the file needs a name.';
  return withEffect(state, { type: 'export', plan, name, path: name === saved?.name ? saved.path : null });
}
