import { expect, test } from 'vitest';
import { buildChecklist } from '../../src/checklist/checklist.ts';
import { recordOf } from '../../src/evidence/record.ts';
import { apm } from '../support/apm-in-process.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { ABSTENTION, quoting, startModel } from './model.ts';

const PREFIX = 'Human review required: ';
const SITE = { file: 'src/private-name.ts', line: 3, column: 1 };

const record = (text, origin = {}, version = '2.0.0') =>
  recordOf({ version, text }, { package: 'kit', kind: 'changelog', source: 'CHANGELOG.md', ...origin });
const finding = (fields) => ({ package: 'kit', level: 'breaking', sites: [SITE], symbol: null, note: null, ...fields });
const build = (records, { findings = [], gaps = [], names = ['kit'], ...options } = {}) =>
  buildChecklist(
    { targets: names.map((name) => ({ name, to: '2.0.0' })), findings, evidence: { records, breakingNotes: [], gaps } },
    options,
  );
const outline = (items) => items.map(({ excerpt, reasonCode, sites }) => [excerpt ?? reasonCode, sites.length]);

test('a check quotes the notes, with the item that touches the code first', async () => {
  const changelog = '## 2.0.0\n### Breaking changes\n- Node 22 is required.\n- `open` now throws on an empty path.\n';
  const files = { 'index.js': 'exports.open = () => {};', 'index.d.ts': 'export function open(path: string): void;' };
  const registry = await startRegistry({
    kit: { '1.0.0': { files }, '2.0.0': { files: { ...files, 'CHANGELOG.md': changelog } } },
  });
  const project = await npmProject(registry, {
    'package.json': { dependencies: { kit: '^1.0.0' } },
    'main.ts': "import { open } from 'kit';\nopen('');\n",
  });
  const { checklist } = (await apm(project, ['check', 'kit', '--json'])).json;
  const { ref } = record(changelog);
  const item = (excerpt, sites) => ({
    id: expect.stringMatching(/^[\da-f]{16}$/),
    package: 'kit',
    version: '2.0.0',
    text: PREFIX + excerpt,
    excerpt,
    evidenceRef: ref,
    evidenceRefs: [ref],
    source: 'CHANGELOG.md, under "Breaking changes"',
    sites,
    selectedBy: 'default',
    reasonCode: null,
    requiresHumanReview: true,
  });
  expect(checklist).toEqual([
    item('`open` now throws on an empty path.', [{ file: 'main.ts', line: 2, column: 1, via: 'import' }]),
    item('Node 22 is required.', []),
  ]);
});

test('a long list is not cut, and an id does not depend on the other items', async () => {
  const entries = Array.from({ length: 23 }, (_, index) => `\`name${index}\` is gone.`);
  const notes = (texts) => [record(`### Breaking\n${texts.map((text) => `- ${text}`).join('\n')}`)];
  const items = await build(notes(entries));
  expect(items.map(({ excerpt }) => excerpt)).toEqual(entries);
  expect((await build(notes(entries.slice(-1))))[0].id).toBe(items.at(-1).id);
});

test('an entry is quoted around its code and commands, and one that is only a command is left to a person', async () => {
  const text = `### Breaking
- \`load\` is async.
  \`\`\`js
  await load();
  \`\`\`
  Use \`loadSync\` in scripts. Or run \`npx kit-codemod\`.
- Run \`npm install kit-core\`.
- Streams are lazy. ${'They wait until they are read. '.repeat(20)}`;
  expect(outline(await build([record(text)]))).toEqual([
    ['`load` is async.', 0],
    ['Use `loadSync` in scripts.', 0],
    ['not-quotable', 0],
    [`Streams are lazy.${' They wait until they are read.'.repeat(15)}`, 0],
  ]);
});

test('a finding gets what the notes and the old @deprecated tag say of its name, or an item that says they are silent', async () => {
  const records = [
    record('Use `connect`.', { kind: 'deprecated-tag', symbol: 'open' }, '1.0.0'),
    record('Unrelated.', { kind: 'deprecated-tag', symbol: 'other' }, '1.0.0'),
    record('### Breaking\n- Ports stay open longer.\n- `open` is gone.\n- `openAll` is gone.'),
  ];
  const findings = [
    finding({
      level: 'deprecated',
      symbol: 'max',
      note: { evidenceRef: null, version: '2.0.0', text: 'Set `limit`.' },
    }),
    finding({ symbol: 'open' }),
    finding({ symbol: 'Pool' }),
  ];
  expect(outline(await build(records, { findings }))).toEqual([
    ['`open` is gone.', 1],
    ['Use `connect`.', 1],
    ['Set `limit`.', 1],
    ['not-in-notes', 1],
    ['Ports stay open longer.', 0],
    ['`openAll` is gone.', 0],
  ]);
});

test('of two equal @deprecated tags, a finding cites the one on its own name', async () => {
  const tag = (symbol) => record('Going away.', { kind: 'deprecated-tag', symbol, source: `${symbol}.d.ts` });
  const note = { evidenceRef: null, version: '2.0.0', text: 'Going away.' };
  const [item] = await build([tag('close'), tag('open')], {
    findings: [finding({ level: 'deprecated', symbol: 'open', note })],
  });
  expect(item.source).toMatch(/^open\.d\.ts/);
});

test('a name with a star stands for the names that start so', async () => {
  const records = [record('### Breaking\n- The `load*` functions are gone.\n- The `safe*` functions are gone.')];
  expect(outline(await build(records, { findings: [finding({ symbol: 'safeLoad' })] }))).toEqual([
    ['The `safe*` functions are gone.', 1],
    ['The `load*` functions are gone.', 0],
  ]);
});

test('with no evidence there is one item, which says so and why', async () => {
  const gaps = [{ package: 'kit', versions: ['1.1.0', '2.0.0'], cause: 'the package has no changelog' }];
  expect(await build([], { gaps, findings: [finding({ symbol: 'open' })] })).toMatchObject([
    {
      text: `${PREFIX}No release notes were found for kit 1.1.0, 2.0.0 (the package has no changelog). Find out what changed.`,
      excerpt: null,
      evidenceRef: null,
      sites: [SITE],
      selectedBy: 'fallback',
      reasonCode: 'no-evidence',
    },
  ]);
});

test('notes that ask nothing, and a major without notes, are never an empty checklist', async () => {
  const fixes = record('- Fix a crash', {}, '1.1.0');
  expect(await build([fixes])).toMatchObject([{ reasonCode: 'no-action-stated', evidenceRefs: [fixes.ref] }]);
  const gaps = [{ package: 'kit', versions: ['2.0.0'], cause: 'offline' }];
  expect(outline(await build([record('- BREAKING: no `a`', {}, '1.1.0')], { gaps }))).toEqual([
    ['BREAKING: no `a`', 0],
    ['no-evidence', 0],
  ]);
});

test("a model is sent the notes and a strict schema, and nothing of the project's", async () => {
  process.env.APM_SELECTOR_KEY = 'made-up-key';
  const model = await startModel(({ evidence: [{ evidenceRef, text }] }) =>
    quoting({ evidenceRef, actionExcerpt: text }),
  );
  const events = [];
  const items = await build([record('### Breaking\n- `open` is gone.')], {
    ...model.options,
    experimental: true,
    findings: [finding({ symbol: 'open', summary: 'privateValue is not assignable', workspaces: ['private-app'] })],
    onProgress: (event) => events.push(event),
  });
  expect(items).toMatchObject([{ excerpt: '`open` is gone.', selectedBy: 'model', sites: [SITE] }]);
  expect(model.requests[0]).toMatchObject({
    path: '/v1/chat/completions',
    headers: { authorization: 'Bearer made-up-key' },
    body: {
      model: 'made-up',
      response_format: { type: 'json_schema', json_schema: { strict: true, schema: { additionalProperties: false } } },
    },
  });
  expect(JSON.stringify(model.requests)).not.toMatch(/private/);
  expect(events.at(-1)).toEqual({ stage: 'checklist', message: 'Choosing quotations', done: 2, total: 2 });
});

test.each([
  ['inexact-excerpt', (action) => quoting(action, { ...action, actionExcerpt: 'Pass --force.' })],
  ['invalid-answer', () => 'Sure, pass --force.'],
  ['no-action-stated', () => ABSTENTION],
  ['provider-error', () => 500],
])('%s gives one manual item, and leaves the other package alone', async (reasonCode, badly) => {
  const model = await startModel(({ package: name, evidence: [{ evidenceRef, text }] }) =>
    (name === 'kit' ? badly : quoting)({ evidenceRef, actionExcerpt: text }),
  );
  const records = [record('- BREAKING: no `a`'), record('- BREAKING: no `b`', { package: 'lib' })];
  const items = await build(records, { ...model.options, experimental: true, names: ['lib', 'kit'] });
  expect(items).toMatchObject([
    { package: 'kit', excerpt: null, selectedBy: 'fallback', reasonCode, evidenceRefs: [records[0].ref] },
    { package: 'lib', excerpt: 'BREAKING: no `b`', selectedBy: 'model' },
  ]);
  expect(JSON.stringify(items)).not.toContain('--force');
});

test('an abort rejects, and is not taken for a failure of the provider', async () => {
  const controller = new AbortController();
  const model = await startModel(() => (controller.abort(new Error('stopped')), ABSTENTION));
  const options = { ...model.options, experimental: true, signal: controller.signal };
  await expect(build([record('- BREAKING: no `a`')], options)).rejects.toThrow('stopped');
});
