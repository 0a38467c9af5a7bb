import type { Size, View } from '../state/state.ts';
import type { Screen } from './screen.ts';

export const SMALLEST: Size = { columns: 60, rows: 12 };
const TWO_PANES_FROM = 100;
const ONE_KEY_LINE_FROM = 120;
/** The steps, the summary and two rules. */
const FRAME_ROWS = 4;
/** The cursor and the space on either side of it. */
export const CURSOR_COLUMNS = 3;

/** The list's part of the columns or of the rows, and the most columns that it can use. */
const LIST_SHARES: Record<Screen['favours'], { beside: number; widest: number; stacked: number }> = {
  list: { beside: 0.71, widest: 124, stacked: 0.66 },
  neither: { beside: 0.52, widest: 90, stacked: 0.6 },
  detail: { beside: 0.42, widest: 70, stacked: 0.42 },
};

export interface Layout {
  arrangement: 'beside' | 'stacked' | 'detail-only';
  list: Size;
  /** Inside its margins. */
  detail: Size;
}

export function isTooSmall({ columns, rows }: Size): boolean {
  return columns < SMALLEST.columns || rows < SMALLEST.rows;
}

export function keyLines({ columns, rows }: Size): number {
  return columns < ONE_KEY_LINE_FROM && rows >= 20 ? 2 : 1;
}

/** Shares the room between a list of `listRows` lines and the detail pane, which the user may be `reading`. */
export function layoutOf(
  { size, linear }: View,
  { favours, readsAlone }: Pick<Screen, 'favours' | 'readsAlone'>,
  listRows: number,
  reading: boolean,
  statusRows: number,
): Layout {
  const { columns } = size;
  const share = LIST_SHARES[favours];
  const rows = size.rows - FRAME_ROWS - statusRows - keyLines(size);
  const isWide = columns >= TWO_PANES_FROM && !linear;
  if (listRows === 0 || (reading && (readsAlone || !isWide))) {
    return { arrangement: 'detail-only', list: { columns, rows: 0 }, detail: { columns: columns - 2, rows } };
  }
  if (isWide) {
    const left = Math.min(Math.round(columns * share.beside), share.widest);
    return { arrangement: 'beside', list: { columns: left, rows }, detail: { columns: columns - left - 3, rows } };
  }
  const top = Math.min(listRows, rows - 2, Math.max(3, Math.floor(rows * share.stacked)));
  return {
    arrangement: 'stacked',
    list: { columns, rows: top },
    detail: { columns: columns - 2, rows: rows - top - 1 },
  };
}
