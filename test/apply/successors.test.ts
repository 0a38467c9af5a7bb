import { describe, expect, test } from 'vitest';
import { adviceOn } from '../../src/apply/fix/evidence/successors.ts';

const notes = (...texts) => texts.map((text) => ({ text, source: 'notes', symbol: null }));
const named = (name, text, symbol = null) =>
  adviceOn(name, [{ text, source: 'notes', symbol }]).successors.map((each) => each.name);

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
  '- `oldFn` was renamed to `newFn` for consistency with `newFnSync` ([#412](https://git.example/412)) by @ada',
  '- feat(api)!: rename `oldFn` to `newFn` (3f2a9c1)',
  '- `oldFn` has been renamed to `newFn`. The signature is unchanged.',
  '- `oldFn()` is now called `newFn()`; it behaves exactly the same.',
  '- The long-deprecated `oldFn` function has been removed. Please use `newFn` instead.',
  '- `oldFn(a, b)` → `newFn(a, b)`',
  '- `<oldFn />` is now `<newFn />`',
  '- Renamed `oldFn` to `newFn` and `left` to `right`',
  '- `kit.oldFn` has been renamed `kit.newFn`',
  '- 💥 Renamed from `oldFn` to `newFn`, with no other change. Update all call sites.',
  '- Renamed: `oldFn` => `newFn`',
  '- `newFn` replaces `oldFn`.',
  'Instead of `oldFn`, use `newFn`.',
  '## 2.0.0\n\nIf you are upgrading, read on.\n\n### Renamed\n\n- `oldFn` → `newFn`\n- Never call `other` twice',
  '### `oldFn` was renamed to `newFn`\n\nFor example:\n\n```js\nif (ready) newFn();\n```',
  '* remove:\n  - `kit.other` - use `kit.another` only in tests\n  - `kit.oldFn` - use `kit.newFn`',
  '### Do not do this\n\nCall it twice.\n\n### Renames\n\n- `oldFn` → `newFn`',
  '\uFEFF## 2.0.0\r\n\r\n-\t`oldFn` was renamed to `newFn`',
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
  '- `oldFn` is now async',
  '- Removed `oldFn`. Renamed `newFn`.',
  '- `OldFn` was renamed to `newFn`',
  '```js\nconst twice = oldFn => newFn\n```',
  '- Removed `oldFn`: use `left`, `right` or `middle`',
])('finds none in %j', (text) => {
  expect(named('oldFn', text)).toEqual([]);
});

test('an address is not offered as a name', () => {
  const tag = { text: 'Use `https://kit.example/defaults`.', source: 'notes', symbol: 'oldFn' };
  expect(adviceOn('oldFn', [tag])).toMatchObject({ successors: [], doubtful: [] });
});

test.each([
  ['Use {@link newFn} instead.', ['newFn']],
  ['since 2.0, replaced with newFn. Will be removed in 3.0.', ['newFn']],
  ['Use either req.left, req.right or req.middle, as applicable.', []],
  ['Since v4.0.0 - Use `newFn` instead.', ['newFn']],
  ['Use newFn instead', ['newFn']],
  ['This function is deprecated in favor of `newFn` and will be removed in the next major version.', ['newFn']],
  ['No longer needed.', []],
  ['Internal, use with caution.', []],
  ['Do not use `newFn` for this.', []],
  ['If the input is trusted, use {@link newFn}.', []],
  ['Use `newFn` instead.\n\nBe aware that it follows links.', []],
  ['Use `newFn` for the high-level API. Only use this for advanced cases.', []],
  ['Use `newFn({ soft: true })` instead.', []],
  ['Use `other.newFn` instead.', []],
  ['Use `newFn === null` instead.', []],
  ['Since v1.0.0 - Use {@link newFn} or {@link other} instead.', []],
  ['Use newFn or other instead.', []],
])('reads the tag %j', (text, expected) => {
  expect(named('oldFn', text, 'oldFn')).toEqual(expected);
  expect(named('oldFn', text, 'other')).toEqual([]);
});

test.each([
  ['Use `Shelf#newFn` instead.', ['Shelf'], ['newFn']],
  ['Use `Drawer#newFn` instead.', ['Shelf'], []],
  ['Use `K.newFn(items, size)`. Will be removed in V2.', ['exports'], ['newFn']],
  ['Use `K.newFn(items, size)`.', ['Shelf'], []],
  ['Use `K.newFn(size, items)`.', ['exports'], []],
  ['Use `K.lists.newFn(items, size)`.', ['exports', 'lists'], []],
  ['use `newFn` from `kit` instead', ['exports'], ['newFn']],
  ['use `newFn` from `other-kit` instead', ['exports'], []],
])('reads the tag %j on a member of %j, which takes items and size', (text, owners, expected) => {
  const tag = { text, source: 'notes', symbol: 'oldFn' };
  const { successors } = adviceOn('oldFn', [tag], false, { owners, forms: ['items, size'], packageName: 'kit' });
  expect(successors.map(({ name }) => name)).toEqual(expected);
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

describe('what is no plain rename is quoted, and never a successor', () => {
  const cases = {
    'a warning': [
      '- Removed `archive`. Do not use `purge` as a substitute: it deletes the data.',
      "- `archive` is gone. Don't use `purge` instead.",
      '- `archive` is gone, and you should never use `purge` instead',
      '- Do **not** replace `archive` with `purge`.',
      '- It is tempting to replace `archive` with `purge`.',
      '- A common mistake is to use `purge` instead of `archive`',
      '- `archive` was not renamed to `purge`',
      '- `archive` cannot be replaced by `purge`',
      '- Removed `archive`. Use `purge` at your own risk.',
      '- Removed `archive`. Use `purge` instead, but take a backup first.',
      '- Removed `archive`. Use `purge` instead (irreversible!)',
      '- `archive` → `purge` ⚠️',
      '- `archive` → `purge`\n  - The rows are gone for good afterwards',
      '- `archive` → `purge`\n- `a` → `b`\n\n> **Warning**: these free the storage at once.',
      '`archive` is replaced by `purge`.\n\nIt shreds the files.',
      '### `archive` is now `purge`\n\n```js\npurge(id);\n```\n\nNote that nothing is kept.',
      '### Common mistakes\n\n- Replace `archive` with `purge`',
      "Don't:\n\n- replace `archive` with `purge`",
      'archive() was removed. Do not use purge() instead',
    ],
    'a condition': [
      '- Removed `archive`. If you do not need the data, use `purge`.',
      '- Removed `archive`. Use `purge` if you have a backup.',
      '- Removed `archive`. Use `purge` only in tests.',
      '- Removed `archive`. For throwaway data, use `purge` instead.',
      '- Removed `archive`. Use `purge` unless you are audited.',
      '- On Windows, `archive` is replaced by `purge`',
      '- In v1 mode `archive` becomes `purge`',
      '- Replace `archive` with `purge` where the bucket is versioned',
      '- Removed `archive`. Use `purge` in legacy components.',
      '- If you keep no history:\n  - replace `archive` with `purge`',
      '| `archive` → `purge` | caches only |\n| --- | --- |\n| `archive` → `purge` | caches only |',
      '- Removed `archive`. Falls die Daten egal sind: use `purge`',
    ],
    'an opt-out': [
      '- `archive` is gone, as everything is archived by default. To opt out, use `purge`.',
      '- Removed `archive`; use `purge` to skip archiving.',
      '- `archive` is now automatic. Use `purge` to turn that off.',
      '- Removed `archive`. Use `purge` for the opposite effect.',
      '### Opting out\n\nUse `purge` instead of `archive`.',
    ],
    'something else than a new name': [
      '- `archive` was renamed to `purge` and now frees the storage',
      '- `archive` is replaced by `purge`, which is no longer safe by default',
      '- `archive` is replaced by `purge`, whose arguments are swapped',
      '- Removed `archive`. Use `purge(id, { keepCopy: true })` instead.',
      '- `archive(from, to)` → `purge(to, from)`',
      '- Removed `archive`. Use `copy` and `purge` instead.',
      '- Removed `archive`. Use `purge` after `copy`.',
      '- Removed `archive`. Use `purge().later()` instead.',
      '- Removed `archive`. Use the `purge` option instead.',
      '- Removed `store.archive`. Use `cache.purge` instead.',
      '- Removed `wipe` and `archive`. Use `purge` instead.',
      '- Removed `safeArchive` and `archive`: use `archive2` or `purge`',
      '- `archive` will use `purge`',
      '- Removed `archive`. We use `purge`.',
      '- The docs of `archive` now use `purge`',
      '- `Queue#archive` was renamed to `purge`',
    ],
    'what may not have happened': [
      '- Revert "rename `archive` to `purge`"',
      '- ~~`archive` was renamed to `purge`~~',
      '- Should we rename `archive` to `purge`?',
      '- `archive` may be replaced by `purge`',
      '### Reverts\n\n- rename `archive` to `purge`',
      'archive() is removed. Use purge() instead, it…',
    ],
  };
  test.each(Object.entries(cases).flatMap(([kind, texts]) => texts.map((text) => [kind, text])))(
    '%s: %j',
    (_, text) => {
      const { successors, suggestions } = adviceOn('Store.archive', notes(text));
      expect(successors).toEqual([]);
      expect(suggestions).toContainEqual(expect.stringContaining('purge'));
    },
  );
});

test.each([
  'Never call `purge` on live data.',
  '- `purge` permanently deletes the rows',
  '- Unlike `archive`, `purge` keeps no copy',
  '- `archive` was renamed to `shelve`',
])('a plain rename is in doubt where other notes say %j', (other) => {
  const rename = '- Removed `archive`. Use `purge` instead.';
  expect(adviceOn('archive', notes(rename, '- `purge` does not log any more')).successors).toHaveLength(1);
  expect(adviceOn('archive', notes(rename, other))).toMatchObject({
    successors: [],
    suggestions: [rename, other].map((text) => `notes: "${text.replace('- ', '')}"`),
  });
});

test('a suggestion is quoted with the warning that it stands under', () => {
  expect(adviceOn('escape', notes('## 2.0.0\n### Only for trusted input\n- `escape` → `raw`')).suggestions).toEqual([
    'notes: "Only for trusted input … `escape` → `raw`"',
  ]);
});

test('a name that ends the old one is not picked from a choice', () => {
  expect(named('softDelete', '- Removed `softDelete`. Use `delete` or `trash` instead.')).toEqual([]);
  expect(named('safeDump', '- Removed `safe*`. Use `load` instead.')).toEqual([]);
});
