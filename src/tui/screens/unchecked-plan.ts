import type { JobName, State } from '../state/state.ts';
import { type Line, line, muted, warning } from '../text/line.ts';
import { jobText, message } from './job-text.ts';
import { coverageText } from './verdict.ts';

export const CHECK_JOBS: JobName[] = ['check-plan', 'check-branch', 'recheck', 'take-edits'];

/** What the review's screens show until the plan has been checked, and null once it has. */
export function uncheckedText({ jobs, review }: State, width: number): Line[] | null {
  const job = jobs['check-plan'] ?? jobs['check-branch'];
  if (job)
    return jobText(job, 'Your source is compared with both versions of each package. None of their code runs.', width);
  if (review.base !== null && review.plan?.targets.length === 0)
    return message(`No dependency has changed since ${review.base}.`, 'q quits.', width);
  if (review.plan?.review.status !== 'not checked') return null;
  return message(
    'This plan has not been checked.',
    'Nothing is known about which lines it breaks. c checks it now.',
    width,
  );
}

export function coverageStatus({ review: { plan } }: State): Line {
  if (!plan || plan.review.status === 'not checked') return [];
  const { coverage, notChecked } = plan.review;
  return line(
    muted(coverageText(coverage)),
    notChecked.length > 0 && warning(` Not checked: ${notChecked.join(', ')}.`),
  );
}
