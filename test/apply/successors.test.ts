import { expect, test } from 'vitest';
import { successorsOf } from '../../src/apply/fix/evidence/successors.ts';

const named = (name, text, symbol = null) =>
  successorsOf(name, [{ text, source: 'notes', symbol }]).map((each) => each.name);

test.each([
  '- `oldFn` was renamed to `newFn`.',
  '- **Breaking:** rename `oldFn()` to `newFn()`',
  '* Renamed the `oldFn` export to `newFn`',
  'Replace oldFn with newFn.',
  '- `kit.oldFn` -> `kit.newFn`',
  '| `oldFn` → `newFn` |',
  '- Removed `oldFn`. Use [`newFn`](https://docs.example/new) instead, which is faster.',
  '- remove `app.oldFn` - use `app.newFn`',
  '- Use `newFn` instead of `oldFn`',
  '- `oldFn` is gone in favour of `newFn`\n- `other` is now `wrong`',
  '- `other` is now `wrong`, and `oldFn` has been\r\n  replaced by `newFn`',
  'Function kit.oldFn is removed in kit 4. Use kit.newFn instead, which is now safe.',
])('reads the successor in %j', (text) => {
  expect(named('oldFn', text)).toEqual(['newFn']);
});

test.each([
  '- Removed `oldFn`.\n- Use `newFn` for streams.',
  '- Removed `oldFn`; `other` is renamed to `newFn`',
  '- `oldFnSync` was renamed to `newFn`',
  '- `oldFn.sync` was renamed to `newFn`',
  '- `newFn` was renamed to `oldFn`',
  '- Removed `oldFn`: use `left`, `right` or `middle`',
])('finds none in %j', (text) => {
  expect(named('oldFn', text)).toEqual([]);
});

test.each([
  ['Use {@link newFn} instead.', ['newFn']],
  ['since 2.0, replaced with newFn. Will be removed in 3.0.', ['newFn']],
  ['Use either req.left, req.right or req.middle, as applicable.', []],
  ['No longer needed.', []],
])('reads the tag %j', (text, expected) => {
  expect(named('oldFn', text, 'oldFn')).toEqual(expected);
  expect(named('oldFn', text, 'other')).toEqual([]);
});

test('pairs a family of names with their successors', () => {
  const note = '- Removed `safe*` functions. Use `load`, `loadAll`, `dump` instead.';
  expect(['safeLoad', 'safeLoadAll', 'safeDump', 'safeGuess'].map((name) => named(name, note).join())).toEqual([
    'load',
    'loadAll',
    'dump',
    '',
  ]);
});
