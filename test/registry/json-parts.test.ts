import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseParts } from '../../src/registry/json-parts.ts';

const tricky = fc.string({ unit: fc.constantFrom('a', '"', '\\', '{', '}', '[', ']', ',', ':', ' ', '\n', 'é', '😀') });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    tricky,
    fc.integer(),
    fc.constantFrom(null, true),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.dictionary(tricky, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}));
const picker = (key) => [false, true, picker][key.length % 3];
const picked = (value) =>
  value === null || typeof value !== 'object' || Array.isArray(value)
    ? value
    : Object.fromEntries(
        Object.entries(value).flatMap(([key, inner]) =>
          picker(key) ? [[key, picker(key) === true ? inner : picked(inner)]] : [],
        ),
      );

test('the picked parts are what a full parse gives, however the text is laid out', () => {
  const property = fc.property(
    object,
    fc.constantFrom(0, 2, '\t'),
    fc.constantFrom('', '\uFEFF', ' \r\n'),
    (value, indent, lead) => {
      expect(parseParts(Buffer.from(lead + JSON.stringify(value, null, indent)), picker)).toEqual(picked(value));
    },
  );
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('text that is cut short anywhere is refused', () => {
  const property = fc.property(object, fc.nat(), (value, cut) => {
    const bytes = Buffer.from(JSON.stringify(value));
    expect(() => parseParts(bytes.subarray(0, cut % bytes.length), picker)).toThrow(SyntaxError);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});
