import { match, when } from 'ts-pattern';

export const postage = (parcel: { grams: number }) =>
  match(parcel)
    .with({ grams: when((grams: number) => grams > 2000) }, () => 9)
    .otherwise(() => 4);
