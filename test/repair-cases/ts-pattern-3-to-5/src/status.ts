import { match } from 'ts-pattern';

export type Order = { state: 'open' } | { state: 'sent'; carrier: string } | { state: 'lost' };

export const statusText = (order: Order) =>
  match(order)
    .with({ state: 'open' }, () => 'Being packed')
    .with({ state: 'sent' }, ({ carrier }) => `With ${carrier}`)
    .with({ state: 'lost' }, () => 'Please call us')
    .exhaustive();
