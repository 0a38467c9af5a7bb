import type { ReleaseNotes } from '../../evidence/evidence.schema.ts';
import { gapInWords } from '../../evidence/gap-wording.ts';
import type { State } from '../state/state.ts';
import { type Line, warning } from '../text/line.ts';
import { blocks, paragraph } from '../text/paragraph.ts';
import { failureText, message } from './job-text.ts';
import { moveTitle } from './moves.ts';

/** Notes can run to thousands of lines, so they are wrapped once for a width, and not for each key. */
const wrapped = new WeakMap<ReleaseNotes, { width: number; lines: Line[] }>();

export function releaseNotesText({ list: { notes }, jobs }: State, width: number): Line[] {
  if (jobs.notes?.status === 'failed') return failureText(jobs.notes, width);
  if (!notes) return message('Reading the release notes…', 'esc cancels.', width);
  const known = wrapped.get(notes);
  const lines = known?.width === width ? known.lines : linesOf(notes, width);
  wrapped.set(notes, { width, lines });
  return lines;
}

function linesOf({ name, from, to, records, gaps }: ReleaseNotes, width: number): Line[] {
  const cautions = records.length + gaps.length === 0 ? ['No release notes were found.'] : gaps.map(gapInWords);
  return blocks(
    [
      ...moveTitle(name, from, to, width),
      ...cautions.flatMap((text) => paragraph(text, width, 'plain', warning('? '))),
    ],
    ...records.map(({ version, source, text }) => [
      ...paragraph([version, source].filter(Boolean).join(' · '), width, 'accent'),
      ...paragraph(text, width),
    ]),
  );
}
