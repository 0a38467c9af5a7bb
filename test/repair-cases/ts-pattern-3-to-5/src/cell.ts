import { match, __ } from 'ts-pattern';

export const cellKind = (value: unknown) =>
  match(value)
    .with(__.string, () => 'text')
    .with(__.number, () => 'amount')
    .otherwise(() => 'empty');
