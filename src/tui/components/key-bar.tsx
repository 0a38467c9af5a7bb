import type { ReactNode } from 'react';
import { type KeyBinding, keyLabel } from '../keys/binding.ts';
import { activeBindings, refusalOf } from '../keys/table.ts';
import { keyLines } from '../screens/layout.ts';
import type { State } from '../state/state.ts';
import { type Line, joined, line, muted, span, spread, widthOf } from '../text/line.ts';
import { TextLine } from './text-line.tsx';

const GAP = '  ';
/** These keep the right edge, however narrow the terminal. */
const PINNED = ['?', 'q'];

export function KeyBar({ state }: { state: State }): ReactNode {
  const { size } = state.view;
  const width = size.columns - 2;
  const bindings = activeBindings(state);
  const hints = (pinned: boolean): Line[] =>
    bindings
      .filter(({ keys }) => PINNED.includes(keys[0] ?? '') === pinned)
      .flatMap((binding) => hintOf(binding, state));
  const right = joined(hints(true), GAP);
  const lastRoom = width - widthOf(right) - GAP.length;
  const left = hints(false);
  const needsTwo = keyLines(size) > 1 && widthOf(joined(left, GAP)) > lastRoom;
  const rows = filled(left, needsTwo ? [width, lastRoom] : [lastRoom]);
  return rows.map((row, index) => (
    <TextLine
      key={index}
      line={line(' ', index === rows.length - 1 ? spread(row, right, width) : row)}
      width={size.columns}
    />
  ));
}

function hintOf(binding: KeyBinding, state: State): Line[] {
  const word = typeof binding.hint === 'function' ? binding.hint(state) : binding.hint;
  if (!word) return [];
  const labels = binding.keys.map(keyLabel);
  const keys = /^[←↑]/.test(labels[0] ?? '') ? labels.slice(0, 2).join('') : (labels[0] ?? '');
  return [line(span(keys, refusalOf(binding, state) ? 'muted' : 'accent'), muted(` ${word}`))];
}

/** Puts each hint on the first row that has room for it. Those that fit nowhere are left to the help. */
function filled(hints: Line[], rooms: number[]): Line[] {
  const rows = rooms.map((): Line => []);
  for (const hint of hints) {
    const index = rows.findIndex((row, at) => widthOf(joined([row, hint], GAP)) <= (rooms[at] ?? 0));
    if (index >= 0) rows[index] = joined([rows[index], hint], GAP);
  }
  return rows;
}
