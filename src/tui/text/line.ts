import stringWidth from 'string-width';
import { plainLine } from '../../host/plain-text.ts';
import type { Tone } from './theme.ts';

export interface Span {
  readonly text: string;
  readonly tone: Tone;
}

/** One row of the screen. Every span is made by `span`, so nothing in a line can steer the terminal. */
export type Line = readonly Span[];

type Part = string | Span | Line | false | null | undefined;

export const BLANK: Line = [];

const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);
const graphemes = (text: string): string[] => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

export const span = (text: string, tone: Tone = 'plain'): Span => ({
  text: isAscii(text) ? text : plainLine(text),
  tone,
});
export const strong = (text: string): Span => span(text, 'strong');
export const muted = (text: string): Span => span(text, 'muted');
export const accent = (text: string): Span => span(text, 'accent');
export const good = (text: string): Span => span(text, 'good');
export const warning = (text: string): Span => span(text, 'warning');
export const bad = (text: string): Span => span(text, 'bad');

const SEPARATOR = muted(' · ');

export function line(...parts: Part[]): Line {
  const spans: Span[] = [];
  for (const part of parts) {
    if (!part) continue;
    if (typeof part === 'string') spans.push(span(part));
    else if (!('text' in part)) spans.push(...part);
    else if (part.text) spans.push(part);
  }
  return spans;
}

/** The parts that are present, with a separator between them. */
export function joined(parts: Part[], separator: Part = SEPARATOR): Line {
  const present = parts.map((part) => line(part)).filter((part) => part.length > 0);
  return present.flatMap((part, index) => line(index > 0 && separator, part));
}

export function widthOf(spans: Line): number {
  return spans.reduce((sum, { text }) => sum + stringWidth(text), 0);
}

/** Cuts by display width, and marks the cut. */
export function clipped(spans: Line, width: number): Line {
  if (widthOf(spans) <= width) return spans;
  const kept: Span[] = [];
  let room = width - 1;
  for (const { text, tone } of spans) {
    const start = startOf(text, room);
    kept.push({ text: start, tone });
    room -= stringWidth(start);
    if (start !== text) break;
  }
  return line(kept, width > 0 && muted('…'));
}

/** Leaves out the last parts of a joined line until it fits, so that none is cut in the middle. */
export function wholeParts(spans: Line, width: number): Line {
  const last = spans.lastIndexOf(SEPARATOR);
  return last > 0 && widthOf(spans) > width ? wholeParts(spans.slice(0, last), width) : spans;
}

function startOf(text: string, width: number): string {
  if (isAscii(text)) return text.slice(0, Math.max(0, width));
  if (stringWidth(text) <= width) return text;
  let used = 0;
  return graphemes(text)
    .filter((grapheme) => (used += stringWidth(grapheme)) <= width)
    .join('');
}

/** Exactly `width` wide. */
export function cell(part: Part, width: number, align: 'left' | 'right' = 'left'): Line {
  const content = clipped(line(part), width);
  const gap = ' '.repeat(Math.max(0, width - widthOf(content)));
  return align === 'left' ? line(content, gap) : line(gap, content);
}

/** One part at each edge. The left one gives way. */
export function spread(left: Part, right: Part, width: number): Line {
  const end = clipped(line(right), width);
  return end.length === 0 ? clipped(line(left), width) : line(cell(left, width - widthOf(end) - 1), ' ', end);
}
