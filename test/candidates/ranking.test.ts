import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ranked } from '../../src/candidates/ranking.ts';

const row = (name, rest = {}) => ({
  name,
  packageName: name,
  current: '1.0.0',
  majorsBehind: 1,
  importingFiles: 0,
  callSites: 0,
  ...rest,
});

test('each key decides only where those before it tie', () => {
  const expected = [
    row('z', { majorsBehind: 2 }),
    row('y', { importingFiles: 2 }),
    row('x', { importingFiles: 1, callSites: 9 }),
    row('w', { importingFiles: 1, callSites: 8 }),
    row('@a/b'),
    row('B'),
    row('a', { current: '1.9.0' }),
    row('a', { current: '1.10.0' }),
    row('\uFF5E'),
    row('\u{1F600}'),
    row('current', { majorsBehind: 0 }),
    row('a-failure', { majorsBehind: null, importingFiles: 50 }),
  ];
  expect(ranked(expected.toReversed())).toEqual(expected);
});

test('the order of the input never matters', () => {
  const anyRow = fc.record({
    name: fc.constantFrom('a', 'B', '@s/a', 'é'),
    packageName: fc.constantFrom('a', 'b'),
    current: fc.constantFrom(null, 'odd', '1.9.0', '1.10.0', '1.10.0-rc.1'),
    majorsBehind: fc.constantFrom(null, 0, 1),
    importingFiles: fc.nat(1),
    callSites: fc.nat(1),
  });
  const shuffled = fc
    .array(anyRow, { maxLength: 30 })
    .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
  fc.assert(
    fc.property(shuffled, ([rows, other]) => void expect(ranked(other)).toEqual(ranked(rows))),
    { seed: 1 },
  );
});
