import { combine } from 'neverthrow';
import { quantity } from './quantity';

export function allQuantities(texts: string[]) {
  const all = combine(texts.map(quantity));
  return all.isOk() ? all.value : all.error;
}
