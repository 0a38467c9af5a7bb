import { expect, test } from 'vitest';
import { headlineOf } from '../../src/evidence/text/wording.ts';
import { mentionsIn, mentionsMember, mentionsPath } from '../../src/impact/notes/mentions.ts';
import { detectInNotes } from '../../src/impact/notes/detector.ts';
import { found, lines, upgradeOf } from './checking.ts';

test.each([
  ['`Modal.info` closes on escape', ['Modal'], true],
  ['`Modal.info` closes on escape', ['Modal', 'info'], true],
  ['`Modal.info` closes on escape', ['Modal', 'confirm'], false],
  ['Modal closes on escape', ['Modal', 'confirm'], true],
  ['Modal2 and modal close on escape', ['Modal'], false],
  ['Removed `Dialog`. Use `Modal` instead', ['Modal'], false],
  ['`Dialog` was renamed to `Modal`', ['Modal'], false],
  ['You can no longer use `Modal` here', ['Modal'], true],
  ['See [the guide](https://docs.example/Modal)', ['Modal'], false],
  ['`Dialog` no longer wraps a `Modal`', ['Modal'], false],
  ['Removed `Dialog` and `Modal`', ['Modal'], true],
  ['`pad` has a new format', ['format'], false],
  ['`Dialog` is gone. **Use `Modal`.**', ['Modal'], false],
  ['`Dialog` -> `Modal`', ['Modal'], false],
  ['Removed `Dialog`, and added an option to `Modal`', ['Modal'], false],
  ['You can now pass a title to `Modal`', ['Modal'], false],
  ['Internal `Modal` calls are gone', ['Modal'], false],
  ['Removed `Modal` from the TypeScript definitions', ['Modal'], false],
  ['Throws on a clash with a Modal property', ['Modal'], false],
  ['Ship `config.js` as a module', ['config'], false],
  ['`res.json()` sets no charset', ['res', 'json'], true],
  ['`Modal(title)` closes on escape', ['Modal', 'info'], false],
  ['`cache-only` requests are no longer repeated', ['cache'], false],
  ['The entry `@kit/core/link/batch` is gone', ['link'], false],
  ['Removed support for `Content-Type: application/json`', ['json'], false],
  ['Now fails with `"no query was running"`', ['query'], false],
  ['`Modal` is deprecated, and will be removed in v3', ['Modal'], false],
  ['Deprecated `Modal` no longer closes on escape', ['Modal'], true],
  ['Deprecates `Modal`\n\nIt is no longer needed, and will be removed in v3.', ['Modal'], false],
  ['Stricter types for `Modal`\n\n`Modal` must now be given its props.', ['Modal'], false],
  ['`Modal` now takes a generic argument', ['Modal'], false],
  ['BREAKING CHANGE(types): `Modal` is stricter', ['Modal'], false],
  ['`Modal` will continue to work, and will _not_ ever be removed', ['Modal'], false],
  ['`Modal` continues to work, but no longer closes on escape', ['Modal'], true],
  ['The `Toast` is slower. And `Modal` _must_ have a title.', ['Modal'], true],
  ['`_private_` was removed', ['_private_'], true],
  ['Removed the default export of a global Modal instance', ['Modal'], false],
  ['First run `npm install Modal@1`, as much was removed', ['Modal'], false],
  ['The same goes for [`Modal`: its shape changed](#modal-its-shape-changed)', ['Modal'], false],
  ['Removed methods\n\n| old | new |\n| - | - |\n| `Dialog()` | `Modal()` |', ['Modal'], false],
  ['Removed methods\n\n| old | new |\n| - | - |\n| `Toast()` | `Bar()` |\n| `Modal()` | `Box()` |', ['Modal'], true],
  ['`Modal` sizes\n\n`auto` is no longer a valid size for `Modal`.', ['Modal'], true],
])('%s, against %j', (note, path, matches) => {
  expect(mentionsIn(note).some((mention) => mentionsPath(mention, path, () => false))).toBe(matches);
});

test.each([
  ['`copy` no longer follows links', 'copy(a)', true],
  ['The `deep` option of `copy` is stricter', 'copy(a)', false],
  ['The `deep` option of `copy` is stricter', 'copy(a, { deep: true })', true],
  ['The `deep` option of `copy` is now on by default', 'copy(a)', true],
  ['`copy` with `deep=true` now skips links', 'copy(a)', false],
  ["`copy('*')` is no longer special", 'copy(a)', false],
  ["`copy('*')` is no longer special", 'copy("*")', true],
  ["`copy('*')` is no longer special", "copy(a); list('*')", false],
  ["`copy('*')` is no longer special", 'copy(1, a || `*`)', true],
  ["`copy('*')` is no longer special", "copy(ALL); const ALL = '*'", true],
  ["`copy(from, '*')` is no longer special", "copy(a, '*.js')", false],
  ['`copy` no longer accepts arguments', 'copy()', false],
  ['`copy` no longer accepts arguments', 'copy(a)', true],
  ['`copy` no longer has the `dry` and `force` members', 'copy(a)', false],
  ['`copy` no longer has the `dry` and `force` members', 'copy(a).force', true],
  ['Updated `copy` with no `dry` method', 'copy(a)', false],
  ['`copy` no longer has a limit', 'copy(a)', true],
  ['`copy.sync` was removed', 'copy(a)', false],
  ['`copy.sync` was removed', 'copy, a', true],
  ['The `dry` and `force` options for `copy()` are gone', 'copy(a)', false],
  ['The `dry` and `force` options for `copy()` are gone', 'copy(a, { dry: true })', true],
  ['copy() options\n\nThe `dry` option of `copy()` is no longer read.', 'copy(a, { dryRun: true })', false],
  ['`copy` order matters\n\nIf you pass the `dry` field to `copy`, it _must_ come first.', 'copy(a)', false],
  ['`copy` order matters\n\nIf you pass the `dry` field to `copy`, it _must_ come first.', 'copy({ dry })', true],
  ['`list.copy()` no longer follows links', 'copy(a)', false],
  ['`kit.copy()` no longer follows links', 'copy(a)', true],
  ['`moveTree()` works through folders with the help of `copy`', 'copy(a)', false],
  ['`moveTree()` works through folders with the help of `copy`', 'copy(a); moveTree(b)', true],
  ['`moveTree()` and `copy()` follow links', 'copy(a)', true],
  ['`moveTree()` follows links in all folders, and `copy` is async', 'copy(a)', true],
  ['Changed `move(copy)`, where `copy` is a flag', 'copy(a)', false],
])('%s, where the source has %s', (text, source, impacted) => {
  const use = { name: 'kit', specifier: 'kit', symbol: 'copy', memberPath: [], file: 'a.js', line: 1, column: 1 };
  const inputs = { upgrade: { targets: [] }, usage: { uses: [use] }, overlay: new Map([['a.js', source]]) };
  const others = { proved: [], reaches: [], checked: [], workspaceOf: () => '.' };
  const { symptoms } = detectInNotes([{ package: 'kit', version: null, text }], { ...inputs, ...others });
  expect(symptoms.map(({ sites }) => sites.length > 0)).toEqual([impacted]);
});

test.each([
  ['`kit.strictOrigin` is enabled by default', 'kit()', [], true],
  ['`kit.strictOrigin` is enabled by default', 'kit({ strictOrigin: false })', [], false],
  ['The `depth` option now defaults to `1`', 'kit({ wide: true })', [], true],
  ['The `depth` option now defaults to `1`', 'kit({ depth: 5 })', [], false],
  ['The `depth` option now defaults to `1`', 'kit.version', ['version'], false],
  ['The `depth` option now defaults to `1`', 'kit.escape(a)', ['escape'], false],
  ['The `depth` option now defaults to `1`', 'kit.createClient()', ['createClient'], true],
  ['Cookies are no longer sent by default', 'new kit.Agent()', ['Agent'], true],
  ['Changed the default encoding to UTF-8', 'kit()', [], true],
  ['`kit.parse` now defaults to strict mode', 'kit()', [], false],
  ['`parse()` is now strict by default', 'kit()', [], false],
  ['`parse`: `depth` now defaults to `1`', 'kit()', [], false],
  ['The default of `depth` in `parse` is now 1', 'kit()', [], false],
  ['`res.cookie` is now signed by default', 'kit()', [], false],
  ['The default export is now a class', 'kit()', [], false],
  ['Removed `safe*`. Use `load`\n  instead, which is now safe by default.', 'new kit.Type()', ['Type'], false],
  ['**map:** `context` now defaults to nothing', 'new kit.Subject()', ['Subject'], false],
  ['**Breaking:** `tls` is on by default', 'kit()', [], true],
  ['Cookies are no longer sent by default', 'new kit.TimeoutError()', ['TimeoutError'], false],
  ['`MockedProvider` now waits by default', 'new kit.Agent()', ['Agent'], false],
  ['Dropped the legacy encoder', 'kit()', [], false],
  ['`req.query` is read-only. The default parser has been changed to a simple one.', 'kit()', [], false],
])('%s, where the source sets the package up with %s', (text, source, memberPath, impacted) => {
  const place = { file: 'a.js', line: 1, column: source.indexOf('kit') + 1 };
  const use = { name: 'kit', specifier: 'kit', symbol: 'default', memberPath, ...place };
  const inputs = { upgrade: { targets: [] }, usage: { uses: [use] }, overlay: new Map([['a.js', source]]) };
  const others = { proved: [], reaches: [], checked: [], workspaceOf: () => '.' };
  const { symptoms } = detectInNotes([{ package: 'kit', version: null, text }], { ...inputs, ...others });
  expect(symptoms.map(({ sites }) => sites.length > 0)).toEqual([impacted]);
});

test('a member matches as code, under its own owner', () => {
  const matches = (note) => mentionsIn(note).some((mention) => mentionsMember(mention, 'send', ['res']));
  expect(['`res.send()` changed', '`send` changed', '`req.send` changed', 'we send less'].map(matches)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test('notes become leads, join proved breaks, or stay as not impacted', async () => {
  const code = 'exports.Modal = { info(options) { return options.maskClosable; }, confirm() {} };';
  const changelog = lines(
    '## 2.0.0',
    '### Breaking changes',
    '- `Modal.info` no longer takes the focus.',
    '- `maskClosable` is off by default.',
    '- Removed `Toast`.',
    '- `Table` sorts in place. <!-- from a bot -->',
    '## 1.0.0',
    '### Breaking changes',
    '- `Modal.confirm` is new.',
  );
  const { run } = await upgradeOf(
    { files: { 'index.js': `${code} exports.Toast = () => {};` } },
    { files: { 'index.js': code, 'CHANGELOG.md': changelog } },
    {
      'app.js': lines(
        "import { Modal, Toast } from 'kit';",
        'Modal.confirm();',
        'Modal.info({',
        '  maskClosable: true,',
        '});',
        'Toast();',
      ),
    },
  );
  const report = await run();
  expect(found(report)).toEqual([
    'breaking Toast app.js:1 app.js:6',
    'possible Modal.info app.js:3',
    'possible maskClosable app.js:4',
  ]);
  expect(report.findings[0].note).toMatchObject({
    version: '2.0.0',
    text: expect.stringContaining('Removed `Toast`.'),
  });
  expect(report.findings.filter(({ impacted }) => !impacted)).toMatchObject([
    { level: 'possible', summary: 'kit: `Table` sorts in place.', sites: [] },
  ]);
});

test('a note is no lead for a type, nor for a name that it calls gone and that the new version still has', async () => {
  const version = (tag, more = {}) => ({
    types: 'index.d.ts',
    files: {
      'index.js': 'exports.open = exports.read = exports.write = exports.close = () => 1;',
      'index.d.ts': lines(
        'export interface Request { url: string }',
        ...['open', 'read', 'close'].map((name) => `export function ${name}(): number;`),
        `${tag} export function write(): number;`,
      ),
      ...more,
    },
  });
  const changelog = lines(
    '## 2.0.0',
    '### Breaking changes',
    '- `Request` handlers that reject are now caught.',
    '- Removed `open`.',
    '- `read` was renamed to `load`.',
    '- `write` was renamed to `save`.',
    '- Removed `close` for sockets.',
  );
  const { run } = await upgradeOf(version(''), version('/** @deprecated */', { 'CHANGELOG.md': changelog }), {
    'app.ts': lines(
      "import { type Request, close, open, read, write } from 'kit';",
      'export const urlOf = (request: Request) => request.url;',
      'open();',
      'read();',
      'write();',
      'close();',
    ),
  });
  const leads = found(await run()).filter((one) => one.startsWith('possible'));
  // Something else may have taken the name `read`.
  expect(leads.toSorted()).toEqual(['possible close app.ts:6', 'possible read app.ts:4']);
});

test('a literal in a note narrows it to the calls that pass it, wherever they are', async () => {
  const code = 'const res = {}; res.redirect = res.send = () => {}; exports.get = (handler) => {}; exports.res = res;';
  const changelog = lines('## 2.0.0', '### Breaking changes', "- `res.redirect('back')` is no longer special.");
  const { run } = await upgradeOf(
    { files: { 'index.js': code } },
    { files: { 'index.js': code, 'CHANGELOG.md': changelog } },
    {
      'app.js': lines("require('kit').get(require('./pages').save);"),
      'places.js': lines("exports.BACK = 'back';"),
      'pages.js': lines(
        "const { BACK } = require('./places');",
        'exports.save = (res) => {',
        "  res.redirect('/home');",
        "  res.redirect(302, 'back');",
        '  store().then(() => res.redirect(BACK));',
        "  res.send('back'); history.redirect('back');",
        '};',
      ),
      'unlinked.js': lines("exports.undo = (res) => res.redirect('back');"),
    },
  );
  expect(found(await run())).toEqual(['possible redirect pages.js:4 pages.js:5 unlinked.js:1']);
});

test.each([
  '[#15](https://git.test/15) [`a01efc9`](https://git.test/a01efc9) Thanks [@some-one](https://git.test/u)! - `root` is gone',
  '- a01efc9: `root` is gone',
  '* `root` is [gone](https://git.test/15)',
])('a lead is titled by what its note says: %s', (text) => {
  expect(headlineOf(text)).toBe('`root` is gone');
});
