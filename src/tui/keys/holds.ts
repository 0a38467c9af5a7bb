import { started, withView } from '../state/changes.ts';
import type { Prompt, State } from '../state/state.ts';
import { onRow } from './select.ts';

export const toggleHold = onRow((state, row) => {
  if (row.held) return started(state, { name: 'hold', row, reason: null }, `Lifting the hold on ${row.name}`);
  return withView(state, { prompt: { purpose: 'hold', text: '', offered: false, row } });
});

export function heldFor(state: State, text: string, { row }: Prompt): State | string {
  const reason = text.trim();
  if (!row || reason === '') return 'A hold needs a reason. Type one, or press esc.';
  return started(state, { name: 'hold', row, reason }, `Holding ${row.name}`);
}
