import { createSelectorCreator, defaultMemoize } from 'reselect';
import type { State } from './state.js';

const sameJson = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const createDeepSelector = createSelectorCreator(defaultMemoize, sameJson);

export const selectIds = createDeepSelector(
  (state: State) => state.items,
  (items: State['items']) => items.map((item) => item.id),
);
