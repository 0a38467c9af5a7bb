import type { DefaultRootState } from 'react-redux';

export const sliceNames = (state: DefaultRootState) => Object.keys(state);
