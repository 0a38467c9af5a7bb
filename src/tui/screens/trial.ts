import { describeCulprit, describeUnreliable, tryHeadline } from '../../trial/wording.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Job, State } from '../state/state.ts';
import type { Line } from '../text/line.ts';
import { blocks, paragraph, quotation } from '../text/paragraph.ts';
import { failureText } from './job-text.ts';

/** The plan without the upgrades at fault, where the scripts vouch for any others. */
export function passingPlan({ review: { trial } }: State): Plan | null {
  return trial?.report.status === 'failed' && trial.plan?.targets.length ? trial.plan : null;
}

/** The last try, where it waits to be told whether install scripts run. */
export function undecidedTry({ jobs: { try: last } }: State): Extract<Job, { name: 'try' }> | null {
  return last?.status === 'failed' && last.code === 'scripts-undecided' && last.job.name === 'try' ? last.job : null;
}

export function trialText(state: State, width: number): Line[] {
  const job = state.jobs.try;
  if (job?.status === 'failed') return failureText(undecidedTry(state) ? { ...job, hint: null } : job, width);
  const report = state.review.trial?.report;
  if (!report) return [];
  const failures = [
    ...report.culprits.map((culprit) => ({ text: describeCulprit(culprit), output: culprit.output })),
    ...report.unreliable.map((script) => ({ text: describeUnreliable(script), output: script.output })),
  ];
  return blocks(
    paragraph(tryHeadline(report), width, report.status === 'passed' ? 'good' : 'bad'),
    ...failures.map(({ text, output }) => [...paragraph(text, width), ...quotation(output, width)]),
    report.warnings.flatMap(({ message }) => paragraph(message, width, 'muted')),
  );
}
