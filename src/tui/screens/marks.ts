import { markOf } from '../../plan-file/marks.ts';
import type { Mark, Plan } from '../../plan-file/plan.schema.ts';
import { type Line, type Span, good, joined, line, muted, span, warning } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';

const STATES: Record<NonNullable<Mark['state']>, { glyph: Span; words: string }> = {
  reviewed: { glyph: good('✓ '), words: 'reviewed' },
  'not-applicable': { glyph: muted('– '), words: 'not applicable' },
  'needs-work': { glyph: warning('! '), words: 'needs work' },
};

export function markGlyph(plan: Plan, id: string): Span {
  const { state } = markOf(plan, id);
  return state ? STATES[state].glyph : muted('○ ');
}

export function markText(plan: Plan, id: string, width: number): Line[] {
  const { state, note } = markOf(plan, id);
  return [
    ...(state ? [line(STATES[state].glyph, span(`Marked ${STATES[state].words}`, STATES[state].glyph.tone))] : []),
    ...(note ? paragraph(note, width, 'plain', muted('Note: ')) : []),
  ];
}

/** How far the review of these findings or checklist items has come. */
export function marksSummary(plan: Plan, items: readonly { id: string }[]): Line {
  const ids = new Set(items.map(({ id }) => id));
  const marks = plan.review.marks.filter(({ id, state }) => ids.has(id) && state !== null);
  const needWork = marks.filter(({ state }) => state === 'needs-work').length;
  return joined([
    ids.size > 0 && muted(`${marks.length} of ${ids.size} marked`),
    needWork > 0 && warning(`${needWork} ${needWork === 1 ? 'needs' : 'need'} work`),
  ]);
}
