import * as stores from 'nanostores';

export function rename(name) {
  const profile = stores.map({ name: 'guest' });
  const change = stores.action(profile, 'rename', (store, next) => store.setKey('name', next));
  change(name);
  return profile.get().name;
}

export function total(prices) {
  const items = stores.atom(prices);
  return stores.computed(items, (all) => all.reduce((sum, price) => sum + price, 0)).get();
}
