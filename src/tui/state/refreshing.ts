import { counted, firstFew } from '../../host/plain-text.ts';
import { marksFor } from '../../plan-file/marks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { pageOf } from '../screens/page.ts';
import { linesAt } from '../screens/verdict.ts';
import { isApplied } from './applying.ts';
import {
  forgotten,
  isRunning,
  started,
  withCursor,
  withList,
  withNotice,
  withPlace,
  withReview,
  withoutVerdicts,
} from './changes.ts';
import { takenIds } from './edits.ts';
import { withReviewed } from './planning.ts';
import type { State } from './state.ts';
import { hasVerdicts, isSurveying } from './surveying.ts';

/** Watches the files while verdicts are shown. A change is checked as soon as no other check is running. */
export function withFreshFindings(state: State): State {
  const { plan, base, isOutOfDate } = state.review;
  const isChecking = isRunning(state, 'check-plan');
  const hasFindings = plan !== null && (isChecking || plan.review.status !== 'not checked');
  const isJudged =
    hasFindings || base !== null || hasVerdicts(state) || isSurveying(state) || state.list.checks.size > 0;
  if (!isJudged || isRunning(state, 'apply'))
    return state.jobs.watch || state.jobs.recheck ? forgotten(state, 'watch', 'recheck') : state;
  const watched = state.jobs.watch ? state : started(state, { name: 'watch' }, 'Watching your files');
  if (state.view.step === 'apply') return isOutOfDate ? verifyingAgain(watched) : watched;
  const isBusy = isChecking || isRunning(state, 'recheck') || isRunning(state, 'take-edits');
  const isDue = hasFindings && isOutOfDate && !isBusy;
  return isDue ? rechecking(watched, plan) : watched;
}

function verifyingAgain(state: State): State {
  const { offer, outcome } = state.apply;
  if (!offer || !outcome || !isApplied(state) || isRunning(state, 'verify')) return state;
  const { plan, base } = offer.preview;
  return started(
    withReview(state, { isOutOfDate: false }),
    { name: 'verify', plan, base, outcome },
    'Checking your edits',
  );
}

export function rechecking(state: State, plan: Plan): State {
  const job = { name: 'recheck', plan, base: state.review.base } as const;
  return started(withReview(forgotten(state, 'offers'), { isOutOfDate: false }), job, 'Checking your edits');
}

export function withChangedFiles(state: State, paths: string[]): State {
  const isOnlyThePlan = paths.every((path) => path === state.review.saved?.path);
  if (isOnlyThePlan) return state;
  const unchecked = withList(state, { checks: new Map(), highestClean: new Map() });
  return withReview(hasVerdicts(state) || isSurveying(state) ? withoutVerdicts(unchecked) : unchecked, {
    isOutOfDate: true,
    trial: null,
  });
}

/** The user has gone on reviewing during the check, so their marks and their place are taken from the state. */
export function withRecheck(state: State, checked: Plan, dropped: string[]): State {
  const before = state.review.plan?.review;
  if (!before) return state;
  const { findings, checklist } = checked.review;
  const ids = new Set([...findings, ...checklist].map(({ id }) => id));
  const marks = marksFor(before, findings).filter(({ id }) => ids.has(id));
  const known = new Set(before.findings.map(({ id }) => id));
  const impactMapConfirmed = before.impactMapConfirmed && findings.every(({ id }) => known.has(id));
  const { base, earlierEdits } = state.review;
  const unoffered = withReview(state, {
    offers: null,
    earlierEdits: base === null ? earlierEdits : [...earlierEdits, ...takenIds(state)],
  });
  const next = withReviewed(unoffered, { ...checked, review: { ...checked.review, marks, impactMapConfirmed } });

  const [was, now] = [linesAt('breaking', before.findings), linesAt('breaking', findings)];
  const count = now === 0 ? 'no line breaks' : `${counted(now, 'line breaks', 'lines break')}`;
  const news = [
    was !== now && `Checked again: ${count} now, and ${was} did.`,
    dropped.length > 0 && `The plan's edits of ${firstFew(dropped, 3)} no longer fit, and are left out.`,
  ].filter(Boolean);
  const isGood = now <= was && dropped.length === 0;
  return inPlace(state, news.length > 0 ? withNotice(next, isGood ? 'done' : 'refused', news.join(' ')) : next);
}

/** Where the entry under the cursor is gone, the cursor goes on to the next that is left. */
function inPlace(before: State, after: State): State {
  const { stops, current, place } = pageOf(before);
  const left = new Map(pageOf(after).stops.map((entry) => [entry.id, entry]));
  const same = current && left.get(current.id);
  if (same) return withPlace(after, { site: Math.max(0, Math.min(place.site, (same.sites?.length ?? 0) - 1)) });
  const next = current && stops.slice(stops.indexOf(current)).find(({ id }) => left.has(id));
  return next ? withCursor(after, next.id) : withPlace(after, { site: 0 });
}
