import shallow from 'zustand/shallow';

export type Filters = { query: string; page: number };

export function needsReload(shown: Filters, wanted: Filters): boolean {
  return !shallow(shown, wanted);
}
