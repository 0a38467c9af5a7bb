import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatherEvidence } from '../../src/evidence/evidence.ts';
import { releaseNotes } from '../../src/index.ts';
import { mainRoot, openContext } from '../../src/library/context.ts';
import { makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const README = '# Kit\n\n## Upgrading\n\nReplace `ancient` with `open`.\n';
const registry = await startRegistry({
  kit: {
    '1.0.0': {
      files: {
        'README.md': README,
        'index.d.ts':
          '/**\n * Opens.\n * @deprecated Use `connect`,\n * which is async.\n * @param a A\n */\nexport declare function open(a: 1): void;',
      },
    },
    '1.1.0': {},
    '2.0.0': {
      deprecated: 'Use kit-next instead.',
      files: {
        'README.md': README,
        'changelog.md': '## 2.0.0\n### Removed\n- `open`\n## 1.0.0\n### Removed\n- `ancient`',
        'docs/migrating-to-v2.md': 'Replace `open` with `connect`.',
        'index.d.ts': 'export interface Options {\n  /** @deprecated Set `limit`. */\n  readonly max?: number;\n}',
      },
    },
  },
});
const cwd = makeProject({
  '.npmrc': `registry=${registry.url}\n`,
  'package.json': { dependencies: { alias: 'npm:kit@^1.0.0' } },
});
const KIT = { name: 'kit', packageName: 'kit', from: '1.0.0', to: '2.0.0' };

async function gather(targets, notes = {}) {
  const context = await openContext({ cwd });
  return gatherEvidence(await context.registryOf(mainRoot(context)), targets, { notes });
}

test('every source in the registry and the package is read, for the releases crossed', async () => {
  const { records, breakingNotes, gaps } = await gather([KIT]);
  expect(records.map(({ version, source, symbol, text }) => [version, source, symbol, text])).toEqual([
    ['1.0.0', '@deprecated in index.d.ts', 'open', 'Use `connect`,\nwhich is async.'],
    ['2.0.0', 'changelog.md', null, '## 2.0.0\n### Removed\n- `open`'],
    ['2.0.0', 'docs/migrating-to-v2.md', null, 'Replace `open` with `connect`.'],
    ['2.0.0', "the registry's deprecation message", null, 'Use kit-next instead.'],
    ['2.0.0', '@deprecated in index.d.ts', 'max', 'Set `limit`.'],
  ]);
  for (const { ref, text } of records) expect(ref).toBe(`sha256:${createHash('sha256').update(text).digest('hex')}`);
  expect(breakingNotes).toEqual([
    { package: 'kit', version: '2.0.0', evidenceRef: records[1].ref, heading: 'Removed', text: '`open`' },
    {
      package: 'kit',
      version: '2.0.0',
      evidenceRef: records[2].ref,
      heading: null,
      text: 'Replace `open` with `connect`.',
    },
  ]);
  expect(gaps).toEqual([
    {
      package: 'kit',
      versions: ['1.1.0'],
      failure: null,
      cause: "not in the package's changelog.md; GitHub was not asked (APM_REMOTE_NOTES=0)",
    },
  ]);
});

test('releaseNotes finds an alias by its key, and works offline once it has run', async () => {
  const notes = await releaseNotes({ cwd, name: 'alias', from: '1.0.0', to: '2.0.0' });
  expect(notes.records.map(({ kind }) => kind)).toEqual(['changelog', 'guide', 'deprecated-version']);
  expect(await releaseNotes({ cwd, name: 'alias', from: '1.0.0', to: '2.0.0', offline: true })).toEqual(notes);
  await expect(releaseNotes({ cwd, name: 'alias', from: '1.0.0', to: 'latest' })).rejects.toThrow(
    'not an exact version',
  );
});

test("a package that can't be fetched is a gap, and affects no other", async () => {
  const { breakingNotes, gaps } = await gather([{ ...KIT, name: 'ghost', packageName: 'ghost' }, KIT]);
  expect(gaps[0]).toEqual({
    package: 'ghost',
    versions: ['2.0.0'],
    cause: expect.stringContaining('answered 404'),
    failure: 'not-found',
  });
  expect(breakingNotes).toHaveLength(2);
});

test("the user's notes count in any saved form, less their sections on other releases", async () => {
  const text = 'Rename `a` to `b`.\n\n## Upgrading to v3\n\nRename `b` to `c`.';
  const folder = makeProject({ 'clean/notes.md': text, 'dos/notes.md': `\uFEFF${text.replaceAll('\n', '\r\n')}` });
  const evidence = await gather([KIT], { kit: join(folder, 'clean/notes.md') });
  expect(evidence.records.at(-1)).toMatchObject({ source: 'your notes.md', version: null, text: 'Rename `a` to `b`.' });
  expect(await gather([KIT], { kit: join(folder, 'dos/notes.md') })).toEqual(evidence);
});

test.each([
  ['kit', 'absent.md', 'absent.md: there is no such file'],
  ['kit', 'empty.md', 'empty.md: it is empty'],
  ['kit', 'binary.md', 'binary.md: it is not text'],
  ['kti', 'good.md', 'notes for kti, which is not being upgraded'],
])('notes for %s in %s are refused', async (name, file, message) => {
  const folder = makeProject({ 'empty.md': '\n', 'binary.md': 'a\0b', 'good.md': 'Rename it.' });
  await expect(gather([KIT], { [name]: join(folder, file) })).rejects.toThrow(message);
});
