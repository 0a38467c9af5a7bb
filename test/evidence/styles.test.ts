import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { breakingPassages } from '../../src/evidence/evidence.ts';
import { recordsOfFile } from '../../src/evidence/note-files.ts';

const recordsIn = (text, { path = 'CHANGELOG.md', from = '1.0.0', to = '2.0.0' } = {}) =>
  recordsOfFile({ path, source: path, text }, { name: 'kit', packageName: '@acme/kit', from, to });
const breakingIn = (text, options = {}) => breakingPassages(recordsIn(text, options)).map((passage) => passage.text);

describe('release titles', () => {
  test.each([
    '## [VERSION] - 2031-02-03',
    '# [VERSION](https://git.example/compare/v0.9.0...vVERSION) (2031-02-03)',
    '### vVERSION',
    'VERSION / 2031-02-03\n==========',
    'vVERSION\n------',
    '## Version VERSION (March 3rd, 2031)',
    '## 2031-02-03, Version VERSION',
    '## @acme/kit@VERSION',
    '# Kit VERSION',
    '## 🎉 **VERSION**',
    '## <small>VERSION (2031-02-03)</small>',
    '<a name="VERSION"></a>\n## VERSION.',
    '**VERSION**',
    'vVERSION -- 2031.02.03',
  ])('%j', (title) => {
    const text = ['3.0.0', '2.0.0', '1.1.0', '1.0.0']
      .map((version) => `${title.replaceAll('VERSION', version)}\n\n- BREAKING: change of ${version}\n`)
      .join('\n');
    expect(recordsIn(text).map(({ version }) => version)).toEqual(['2.0.0', '1.1.0']);
    expect(breakingIn(text)).toEqual(['BREAKING: change of 2.0.0', 'BREAKING: change of 1.1.0']);
  });

  test('short versions and prereleases count, and nothing else that holds a number', () => {
    const text = `## Unreleased\n- BREAKING: soon\n## 2.0\n### Upgrading to bundler 5.0.0\n### 1. Overview
\`\`\`md\n## 1.5.0\n\`\`\`\n## other@1.7.0\n- BREAKING: theirs\n## 2.0.0-rc.1\n- a\n## 1.0.0-rc.1\n- b`;
    expect(recordsIn(text).map(({ version }) => version)).toEqual(['2.0.0', '2.0.0-rc.1']);
    expect(breakingIn(text)).toEqual([]);
  });
});

test.each([
  [
    'Keep a Changelog',
    '## [2.0.0]\n### Added\n- `remove()`\n### Changed\n- `open` now returns a promise.\n- Tidy the parser.\n### Removed\n- `close`\n- Unused fixtures\n### Fixed\n- It no longer hangs.',
    ['`open` now returns a promise.', '`close`'],
  ],
  [
    'conventional-changelog',
    '# 2.0.0\n\n### ⚠ BREAKING CHANGES\n\n* **cli:** flags are strict\n\n### Features\n\n* remove the size limit\n\n### Chores\n\n* drop a helper',
    ['**cli:** flags are strict'],
  ],
  [
    'changesets',
    '## 2.0.0\n\n### Major Changes\n\n- abc1234: Hooks are async.\n\n  Await them.\n\n### Patch Changes\n\n- def5678: Removed a log line',
    ['abc1234: Hooks are async.\n\n  Await them.'],
  ],
  [
    'History.md, with labels as bullets',
    '2.0.0 / 2031-01-01\n===\n\n  * remove:\n    - `app.del`\n    - `app.old`\n  * add:\n    - `app.fresh`',
    ['`app.del`', '`app.old`'],
  ],
  [
    'bullets indented like code',
    '## 2.0.0\n\n    * Drop support for Node 18\n    * Add colours',
    ['Drop support for Node 18'],
  ],
  [
    'nested bullets',
    '## 2.0.0\n**Breaking changes**\n- These hooks are gone:\n  - `a`\n  - `b`\n\n**Features**\n- Removed limits',
    ['These hooks are gone:\n  - `a`\n  - `b`'],
  ],
  [
    'a title for each change',
    '## 2.0.0\n### Breaking changes\nThere are two.\n#### `load` was removed\nUse `read`.\n#### Router\n- Paths are strict\n### Fixes\n- One',
    ['`load` was removed\nUse `read`.', 'Paths are strict'],
  ],
  [
    'a title that is the entry',
    '## 2.0.0\n### BREAKING: `load` is async\n- Await it',
    ['BREAKING: `load` is async\n- Await it'],
  ],
  ['a table', '## 2.0.0\n### Breaking\n| old | new |\n| - | - |\n| `a` | `b` |', ['| `a` | `b` |']],
  [
    'marks in a minor release',
    '## 1.1.0\n- feat(api)!: stricter input\n- [Breaking] no globals\n- Remove a warning\n- Fix breaking change in 1.0.1\n- A non-breaking rename\n- Better line breaking',
    ['feat(api)!: stricter input', '[Breaking] no globals'],
  ],
  [
    '"Major" as a mark',
    '## 2.0.0\n- Major: internal methods are private\n- Minor: faster',
    ['Major: internal methods are private'],
  ],
  [
    'examples and links under a breaking heading',
    '## 2.0.0\n### Breaking\n- No `a`\n\nBefore:\n\n```\na()\n```\n#### Links\n- Diff: here',
    ['No `a`'],
  ],
  ['an empty list', '## 2.0.0\n### Breaking changes\n- None.\n### Non-breaking changes\n- `a` was renamed', []],
  [
    'upkeep in a major release',
    '## 2.0.0\n- Remove docs from the package\n- Switch to a new coverage tool\n- Remove the `pad` dependency\n- [#12] default `dots` to false',
    ['[#12] default `dots` to false'],
  ],
  [
    'a release that repeats its prerelease',
    '## 2.0.0\n### Breaking\n- No `a` ([#1](https://git.example/1))\n## 2.0.0-rc.1\n### Breaking\n- No `a`\n- No `b`',
    ['No `a` ([#1](https://git.example/1))', 'No `b`'],
  ],
])('the breaking entries of %s', (_, text, expected) => {
  expect(breakingIn(text)).toEqual(expected);
  expect(recordsIn(`\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`)).toEqual(recordsIn(text));
});

describe('guides', () => {
  test('only the sections on the releases crossed count', () => {
    const text =
      '# Guide\n## v2 to v3\n- Rename `c`\n## Migrating from 1.x\n- Rename `b`\n## Upgrading to 1.0\n- Rename `a`';
    expect(breakingIn(text, { path: 'UPGRADING.md' })).toEqual(['Rename `b`']);
  });

  test("a guide may have a changelog's titles", () => {
    const text = '## [3.0.0] - 2031-01-01\n- Rename `c`\n## [2.0.0] - 2030-01-01\n- Rename `b`';
    expect(breakingIn(text, { path: 'BREAKING_CHANGES.md' })).toEqual(['Rename `b`']);
  });

  test("a file's name can say its release", () => {
    const at = (path) => recordsIn('Replace `a` with `b`.', { path }).map(({ version }) => version);
    expect([at('docs/migration-v2.md'), at('docs/migrating-to-3.md'), at('MIGRATION.md')]).toEqual([
      ['2.0.0'],
      [],
      [null],
    ]);
  });

  test('a README gives its upgrade section, and not how to come from another library', () => {
    const text =
      '# Kit\nUse `kit`.\n## Migrating from otherlib\nReplace `x`.\n## Upgrading to v2\nReplace `a` with `b`.\n## API\nCall `b`.';
    expect(breakingIn(text, { path: 'README.md' })).toEqual(['Replace `a` with `b`.']);
  });
});

test('whatever the Markdown, an entry is an exact part of its record', () => {
  const marks = ['\n', '\n\n', '\r\n', '  ', '    ', '\t', '- ', '1. ', '> ', '### ', '```', '| a |', '**', ':', '<b>'];
  const piece = fc.constantFrom(...marks, 'Breaking', 'removed `x`', 'é😀', '1.5.0', '====');
  const holds = (pieces) =>
    breakingPassages(recordsIn(`## 2.0.0\n${pieces.join('')}`)).every(
      ({ record, text }) => text !== '' && record.text.includes(text),
    );
  expect(
    fc.check(fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), holds), { seed: 5, numRuns: 500 }),
  ).toMatchObject({ failed: false });
});

test("a guide's chapter is as many entries as it has topics, without what the page hides or calls harmless", () => {
  const topic = (name) => `${name}()\n\nIt is no longer there.\n\n#### How to update\n\nUse \`start()\`.`;
  const guide = [
    '# Migrating to v2',
    '## Removed methods and properties',
    'Read on.',
    `### ${topic('open')}`,
    `### ${topic('close')}`,
    '{/* ### drop()\n\n### seek()\n\nIt is no longer there. */}',
    '## Lazy routers (non-breaking)',
    'Routers now load late.',
  ].join('\n\n');
  expect(breakingIn(guide, { path: 'MIGRATION.md' })).toEqual([topic('open'), topic('close')]);
});
