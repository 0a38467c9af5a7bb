import { combineWithAllErrors, Result } from 'neverthrow';
import { quantity } from './quantity';

export function complaints(texts: string[]): string[] {
  const all: Result<number[], string[]> = combineWithAllErrors(texts.map(quantity));
  return all.isErr() ? all.error : [];
}
