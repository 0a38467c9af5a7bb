import type { JobStatus } from '../state/state.ts';
import { BLANK, type Line, bad } from '../text/line.ts';
import { blocks, paragraph } from '../text/paragraph.ts';

/** A title and what follows from it, for a screen that has nothing to list. */
export function message(title: string, explanation: string, width: number): Line[] {
  return [BLANK, ...blocks(paragraph(title, width, 'strong'), paragraph(explanation, width, 'muted'))];
}

/** What a screen shows in place of a job's result: that it is under way, was cancelled, or why it failed. */
export function jobText(job: JobStatus, meanwhile: string, width: number): Line[] {
  if (job.status === 'running') return message(`${job.label}…`, meanwhile, width);
  const onward = 'R tries again, and esc goes back.';
  if (job.status === 'cancelled') return message('Cancelled.', onward, width);
  return [BLANK, ...blocks(failureText(job, width), paragraph(onward, width, 'muted'))];
}

export function failureText({ message: cause, hint }: { message: string; hint: string | null }, width: number): Line[] {
  return [...paragraph(cause, width, 'strong', bad('✗ ')), ...(hint ? paragraph(hint, width, 'plain', '  ') : [])];
}
