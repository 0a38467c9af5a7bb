import type { PackageSurface } from './package-surface.ts';

const WORDS = ['', ' ', 'a', 'ab cd', 'The Quick  fox', 'XMLHttp', 'Foo barBaz_qux-quux', 'one,two\nThree'];
const SIGNS = [' x <b>&"y\'s"</b>/?= ', '12.345', '-7', '2.5', '1000.565'];
const NUMBERS = [0, 1, 2, 7, -3, 2.5, -0.125, 1234.5678];
const LISTS = [
  [],
  [3, 1, 2, 1],
  [10, 9, -4],
  ['b', 'a', 'b'],
  [{ a: 2 }, { a: 1 }],
  [[1], [2, [3]]],
  [0, '', 0, false, 5],
];
const OBJECTS = [{}, { a: 2, b: 1 }, { b: { c: 1 }, a: 'x' }, { c: [1], d: 0 }];
const SAMPLES: unknown[] = [...WORDS, ...SIGNS, ...NUMBERS, ...LISTS, ...OBJECTS];
const MOST_FROM_README = 24;
const MOST_INPUTS = 300;

/** Lists of arguments to try. What a package's README passes is added, since few functions take just any text. */
export function inputsFor(parameters: number, { readme }: PackageSurface): unknown[][] {
  const shown = [...readme.matchAll(/\(\s*(['"])([^\n\\]{1,60}?)\1\s*[,)]/g)].map(([, , text]) => text);
  const values = [...new Set([...SAMPLES, ...[...new Set(shown)].slice(0, MOST_FROM_README)])];
  const all = values.length ** parameters;
  // A step with no factor in common with the number of values spreads the choice over all combinations.
  const step = all <= MOST_INPUTS ? 1 : Math.floor(all / MOST_INPUTS / values.length) * values.length + 7919;
  return Array.from({ length: Math.min(all, MOST_INPUTS) }, (_, index) =>
    Array.from({ length: parameters }, (_unused, place) => {
      return values[Math.floor(((index * step) % all) / values.length ** place) % values.length];
    }),
  );
}
