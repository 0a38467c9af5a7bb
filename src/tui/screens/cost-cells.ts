import type { Lane } from '../../inspect/report.schema.ts';
import { type Line, type Span, cell, line, muted, span } from '../text/line.ts';
import type { Tone } from '../text/theme.ts';

export const SIZE_WIDTH = 12;
const TITLE_WIDTH = 11;

const LANE_TONES: Record<Lane, Tone> = {
  static: 'accent',
  dynamic: 'plain',
  conditional: 'warning',
  'on-demand': 'muted',
};

export const LANE_MEANINGS: Record<Lane, string> = {
  static: 'loaded at start-up, by static imports or top-level requires',
  dynamic: 'loaded only by import(), or by a require inside a function',
  conditional: 'depends on the platform, an optional dependency or an export condition',
  'on-demand': 'installed and never imported, or imported for its types',
};

export function workspaceLabel(path: string): string {
  return path === '.' ? 'Project root' : path;
}

export function laneWord(lane: Lane | null): Span {
  return lane === null ? span('') : span(lane, LANE_TONES[lane]);
}

/** A small table: a row of headings, then a title and figures on each line. */
export function figureTable(
  headings: string[],
  rows: [title: string | Span, ...figures: string[]][],
  width: number,
): Line[] {
  const columnWidth = Math.min(SIZE_WIDTH + 1, Math.floor((width - TITLE_WIDTH) / headings.length));
  const row = (title: string | Span, figures: (string | Span)[]): Line =>
    line(cell(title, TITLE_WIDTH), ...figures.map((figure) => cell(figure, columnWidth, 'right')));
  return [row('', headings.map(muted)), ...rows.map(([title, ...figures]) => row(title, figures))];
}
