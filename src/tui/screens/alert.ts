import type { JobStatus, Notice, View } from '../state/state.ts';
import { type Line, type Span, accent, bad, clipped, good, line, warning } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';

const GLYPHS: Record<Notice['kind'], Span> = {
  done: good('✓ '),
  refused: warning('! '),
  unsaved: warning('! '),
  failed: bad('✗ '),
  question: accent('? '),
};
/** The most of the terminal's height that a message takes from the panes. */
const SHARE_OF_ROWS = 0.25;

/** The answer to the last key, why one of `jobs` failed, or a question, wrapped so that its end is not cut off. */
export function alertOf({ notice, prompt, size }: View, jobs: JobStatus[], question?: string): Line[] {
  const isBusy = prompt !== null || jobs.some(({ status }) => status === 'running');
  const asked: Notice | null = question && !prompt ? { kind: 'question', text: question } : null;
  const shown = notice ?? asked ?? (isBusy ? null : failureAmong(jobs));
  if (!shown) return [];
  const width = size.columns - 2;
  const rows = paragraph(shown.text, width, shown === asked ? 'accent' : 'plain', GLYPHS[shown.kind]);
  const last = Math.floor(size.rows * SHARE_OF_ROWS) - 1;
  return rows.length > last + 1 ? [...rows.slice(0, last), clipped(line(...rows.slice(last)), width)] : rows;
}

function failureAmong(jobs: JobStatus[]): Notice | null {
  const job = jobs.find((each) => each.status === 'failed');
  return job ? { kind: 'failed', text: [job.message, job.hint].filter(Boolean).join(' ') } : null;
}
