import { expect, test } from 'vitest';
import { mentionsIn, mentionsMember, mentionsPath } from '../../src/impact/notes/mentions.ts';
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
])('%s, against %j', (note, path, matches) => {
  expect(mentionsIn(note).some((mention) => mentionsPath(mention, path))).toBe(matches);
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
    '- `Table` sorts in place.',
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
    { level: 'possible', summary: '`Table` sorts in place.', sites: [] },
  ]);
});
