import { action, atom } from 'nanostores';

const count = atom(0);

export const increase = action(count, 'increase', (store, step) => {
  store.set(store.get() + step);
  return store.get();
});
