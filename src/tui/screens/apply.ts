import { counted } from '../../host/plain-text.ts';
import type { Progress } from '../../host/task.ts';
import { isApplied } from '../state/applying.ts';
import { isRunning } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import { BLANK, type Line, bad, good, joined, line, muted, strong } from '../text/line.ts';
import { appliedText, applyTitle } from './applied-text.ts';
import { failureText, message } from './job-text.ts';
import type { Screen } from './screen.ts';
import { linesAt } from './verdict.ts';

export const applyScreen: Screen = {
  favours: 'detail',
  jobs: ['apply'],
  aside: 'verify',
  summary,
  text(state, width) {
    const job = state.jobs.apply;
    if (job?.status === 'running') return runningText(state, job.progress, width);
    const again = state.jobs.verify;
    return [
      BLANK,
      ...(again?.status === 'failed'
        ? message('Your edits could not be checked.', again.message, width)
        : lastApplyText(state, width)),
    ];
  },
  status: (state) =>
    line(
      muted(`${isApplied(state) ? 'Saving a file checks it again. ' : ''}This stays in the terminal when you leave.`),
    ),
};

/** How the last apply ended, or nothing where there was none. */
export function lastApplyText({ apply: { outcome }, review, jobs }: State, width: number): Line[] {
  if (jobs.apply?.status === 'failed') return failureText(jobs.apply, width);
  return outcome ? appliedText(outcome, review.base, width) : [];
}

function summary(state: State): Line {
  const title = strong(applyTitle(state));
  if (isRunning(state, 'apply')) return line(title);
  if (!isApplied(state)) return joined([title, bad(state.apply.outcome ? '✗ not applied' : '✗ stopped')]);
  const remaining = linesAt('breaking', state.apply.outcome?.remaining ?? []);
  return joined([title, good('✓ applied'), remaining > 0 && bad(`${counted(remaining, 'line')} left for you`)]);
}

function runningText({ apply: { afterwards } }: State, progress: Progress | null, width: number): Line[] {
  if (afterwards !== null)
    return message('Stopping…', 'apm is waiting until your files are all old or all new, and will say which.', width);
  return message(
    `${progress?.message ?? 'Applying'}…`,
    'apm writes the files, installs, and verifies the result.\nUntil the install is done, esc or q restores the old files. After that they skip the verification.',
    width,
  );
}
