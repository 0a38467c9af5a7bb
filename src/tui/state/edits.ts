import type { EditOffer } from '../../apply/fix/fix.schema.ts';
import { counted } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { unanswered } from '../../plan-file/repairs.ts';
import { forgotten, isRunning, started, withNotice, withReview } from './changes.ts';
import { withReviewed } from './planning.ts';
import type { Offers, State } from './state.ts';

/** The ids of the edits that the plan has, or will have once the last key is carried out. */
export function takenIds({ jobs, review: { plan } }: State): string[] {
  const taking = jobs['take-edits'];
  if (taking?.status === 'running' && taking.job.name === 'take-edits') return taking.job.ids;
  return plan?.repairs.edits.map(({ id }) => id) ?? [];
}

export function offersFor({ review: { offers } }: State, finding: string): EditOffer[] {
  return offers?.edits.filter(({ findings }) => findings.includes(finding)) ?? [];
}

/** The findings without the sites that the plan's edits answer. */
export function findingsLeft({ review, repairs }: Plan): Finding[] {
  return repairs.edits.length === 0 ? review.findings : review.findings.map((one) => unanswered(one, repairs.edits));
}

/** Looks for edits once the user has come to the findings, and no check is running. */
export function withOffersSought(state: State): State {
  const { plan, offers, base } = state.review;
  const { step } = state.view;
  const hasStopped = state.jobs.offers !== undefined && !isRunning(state, 'offers');
  if (hasStopped && state.review.awaitsProved) return withReview(state, { awaitsProved: false });
  const isInView = step === 'map' || step === 'findings' || (step === 'export' && base !== null);
  if (!plan || !isInView || offers || state.jobs.offers || isRunning(state, 'recheck')) return state;
  const hasWork = plan.review.findings.some(({ impacted }) => impacted);
  return hasWork ? started(state, { name: 'offers', plan, base }, 'Looking for edits') : state;
}

/** Takes the edits that the user took into an earlier plan, or asked for during the search. */
export function withOffers(state: State, offers: Offers): State {
  const { plan, earlierEdits, awaitsProved } = state.review;
  const next = withReview(state, { offers, earlierEdits: [], awaitsProved: false });
  const taken = takenIds(state);
  const again = offers.edits.map(({ id }) => id).filter((id) => earlierEdits.includes(id) && !taken.includes(id));
  const kept = plan && again.length > 0 ? takingEdits(next, plan, [...taken, ...again]) : next;
  return plan && awaitsProved ? takingProved(kept, plan) : kept;
}

export function provedLeft(state: State): string[] {
  const taken = takenIds(state);
  return (state.review.offers?.edits ?? []).flatMap(({ id, standing }) =>
    standing === 'proved' && !taken.includes(id) ? id : [],
  );
}

export function takingProved(state: State, plan: Plan): State {
  const added = provedLeft(state);
  if (added.length === 0) return withNotice(state, 'refused', 'No proved edit is left to take.');
  const told = withNotice(state, 'done', `Took ${counted(added.length, 'edit')}. Nothing is written until you apply.`);
  return takingEdits(told, plan, [...takenIds(state), ...added]);
}

export function takingEdits(state: State, plan: Plan, ids: string[]): State {
  const { base, offers } = state.review;
  // A branch has no plan to save, so its edits are only noted until they are written.
  if (base !== null) {
    const edits = offers?.edits.filter(({ id }) => ids.includes(id)) ?? [];
    return withReview(state, { plan: { ...plan, repairs: { ...plan.repairs, edits } } });
  }
  return started(
    withReview(forgotten(state, 'try'), { trial: null }),
    { name: 'take-edits', plan, ids },
    'Putting the edits in the plan',
  );
}

/** Marks may have been made meanwhile. */
export function withEditsTaken(state: State, edited: Plan): State {
  const { plan } = state.review;
  return plan ? withReviewed(state, { ...edited, review: plan.review }) : state;
}
