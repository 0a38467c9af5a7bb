import { isTooSmall } from '../screens/layout.ts';
import { withNotice, withView } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import type { Key } from './binding.ts';
import { quit } from './navigation.ts';
import { typeText } from './prompt.ts';
import { activeBindings } from './table.ts';

export function pressed(state: State, key: Key): State {
  const binding = activeBindings(state).find(({ keys }) => keys.includes(key.name));
  const command = binding?.command ?? (state.view.prompt && key.text ? typeText : undefined);
  // Under the notice about size, nothing happens that the user can't see.
  if (isTooSmall(state.view.size) && command !== quit) return state;

  const outcome = binding?.guard?.(state) ?? command?.(state, key) ?? state;
  if (typeof outcome === 'string') return withNotice(state, 'refused', outcome);
  const isOldNotice = outcome.view.notice !== null && outcome.view.notice === state.view.notice;
  return isOldNotice ? withView(outcome, { notice: null }) : outcome;
}
