import * as s from 'superstruct';

export function isNickname(input: unknown): boolean {
  return s.is(input, s.length(s.string(), 3, 12));
}

export function isEvenCount(input: unknown): boolean {
  const Even = s.refinement(s.number(), 'even', (count: number) => count % 2 === 0);
  return s.is(input, Even);
}

export function isPlan(input: unknown): boolean {
  return s.is(input, s.enums(['free', 'team']));
}
