import { createSelector } from 'reselect';
import type { ParametricSelector } from 'reselect';
import type { Item, State } from './state.js';

const selectItems = (state: State) => state.items;

export const selectTotal = createSelector(selectItems, (items) =>
  items.reduce((sum, item) => sum + item.price * item.quantity, 0),
);

export const selectItem: ParametricSelector<State, string, Item | undefined> = createSelector(
  [selectItems, (_: State, id: string) => id],
  (items, id) => items.find((item) => item.id === id),
);
