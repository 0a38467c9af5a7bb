import { createReducer } from '@reduxjs/toolkit';
import { added, emptied } from './actions';

export const total = createReducer(0, (builder) => builder.addCase(added, (sum, { payload }) => sum + payload));

export const makeCount = () =>
  createReducer(0, {
    [added.type]: (count: number) => count + 1,
    [emptied.type]: () => 0,
  });
