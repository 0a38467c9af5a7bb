import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchAround } from '../../src/impact/match-around.ts';

test('a search around a word finds what a search of the whole text does', () => {
  const pattern = /(?<!a)c?ab(?!b) ?c?/;
  const texts = fc.string({ unit: fc.constantFrom('a', 'b', 'c', ' '), maxLength: 80 });
  fc.assert(
    fc.property(texts, (text) => {
      expect(matchAround(text, 'ab', pattern, 2)).toBe(pattern.exec(text)?.[0]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('an empty word is searched for everywhere, and the search ends', () => {
  expect([/c/, /d/].map((pattern) => matchAround('abc', '', pattern, 1))).toEqual(['c', undefined]);
});
