import { err, ok, Result } from 'neverthrow';

export function quantity(text: string): Result<number, string> {
  return /^[0-9]+$/.test(text) ? ok(Number(text)) : err('bad quantity ' + text);
}

export const doubled = (text: string): number => quantity(text).map((count) => count * 2).unwrapOr(0);
