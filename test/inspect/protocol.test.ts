import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { documents } from '../../src/inspect/protocol.schema.ts';
import { Inspector } from '../../src/library/inspector.ts';
import { QuerySession } from '../../src/library/query-session.ts';
import { BIN } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { contentsOf, makeProject, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { PACKAGES, UNAVAILABLE, exact, installed, published } from './shop.ts';

const registry = await startRegistry(PACKAGES);
const shop = await installed('npm11', registry);
const WEB = PACKAGES.web['1.0.0'].files;

/** Sends requests to a new session, and holds every response to the schema. */
async function sessionIn(cwd) {
  const session = new QuerySession(await Inspector.open({ cwd }));
  return async (op, fields = {}) => {
    const response = await session.answer({ op, ...fields });
    expect(documents['query-response'].parse(response)).toEqual(response);
    return response.result ?? response.error;
  };
}

const ask = await sessionIn(shop);
const { snapshotId } = await ask('capture');
const labels = ({ elements }) => elements.map(({ label }) => label);
async function elementAt(...path) {
  let element;
  for (const step of path) element = (await ask('tree', { element })).elements.find(({ label }) => label === step).id;
  return element;
}
const web = await elementAt('.', 'web', 'web@1.0.0');
const index = await elementAt('.', 'web', 'web@1.0.0', 'index.js');

test('the tree goes from a workspace to an export, whose cost is not apportioned', async () => {
  expect(labels(await ask('tree', { element: web }))).toEqual([
    'log@1.0.0',
    'tiny@1.0.0',
    'web-cli@1.0.0',
    'README.md',
    'index.js',
    'late.js',
    'logo.bin',
    'package.json',
  ]);
  expect(labels(await ask('tree', { element: index }))).toEqual(['serve', 'stop']);
  const element = await elementAt('.', 'web', 'web@1.0.0', 'index.js', 'stop');
  expect(await ask('read', { element })).toMatchObject({ line: 4, lines: ['function stop() {', '  return 0;', '}'] });
  expect(await ask('costs', { element })).toMatchObject({ aggregate: index, costs: { direct: UNAVAILABLE } });
  expect((await ask('explain', { element })).imports).toEqual([
    {
      owner: '.',
      file: 'src/main.ts',
      line: 1,
      column: 22,
      text: "import { stop } from 'web';",
      loading: 'static',
      condition: null,
    },
  ]);
});

test('a file is explained by the run of imports that leads to it', async () => {
  const { importPath, chains } = await ask('explain', { element: index.replace('index.js', 'late.js') });
  expect(chains).toEqual([['.', 'web@1.0.0']]);
  expect(importPath.map(({ owner, file, line, loading }) => [owner, file, line, loading])).toEqual([
    ['.', 'src/main.ts', 1, 'static'],
    ['web@1.0.0', 'index.js', 3, 'dynamic'],
  ]);
});

test('scalars and tokens count the text, and name the tokenizer', async () => {
  const texts = Object.entries(contentsOf(join(shop, 'node_modules/web')))
    .filter(([path]) => path in WEB || path === 'package.json')
    .flatMap(([path, text]) => (path === 'logo.bin' ? [] : text));
  expect((await ask('costs', { element: web, unit: 'scalars' })).costs.direct).toEqual(
    exact([...texts.join('')].length),
  );
  expect(await ask('costs', { element: web, unit: 'tokens' })).toMatchObject({
    tokenizer: { name: 'gpt-tokenizer', version: expect.stringMatching(/^\d+\./), encoding: 'o200k_base' },
    costs: { direct: exact(texts.reduce((sum, text) => sum + countTokens(text), 0)), reached: { quality: 'exact' } },
  });
});

test('a page handle works only with its own snapshot and filter', async () => {
  const filter = { lane: 'static', sort: 'direct', limit: 2 };
  const first = await ask('list', filter);
  const second = await ask('list', { ...filter, page: first.nextPage });
  expect([labels(first), labels(second), second.total, second.nextPage]).toEqual([
    ['web@1.0.0', 'tiny@1.0.0'],
    ['log@1.0.0'],
    3,
    null,
  ]);
  const other = await (await sessionIn(shop))('capture', { context: { conditions: ['browser'] } });
  for (const change of [{ lane: 'dynamic' }, { snapshotId: other.snapshotId }])
    expect(await ask('list', { ...filter, page: first.nextPage, ...change })).toMatchObject({ code: 'stale' });
  expect((await ask('compare', { before: snapshotId, after: other.snapshotId })).laneChanges).toEqual([
    { name: 'canvas', from: 'conditional', to: 'dynamic' },
  ]);
});

test.each([
  ['capture', { cwd: '..' }, 'invalid-request'],
  ['capture', { schemaVersion: 2 }, 'unsupported-version'],
  ['explode', {}, 'invalid-request'],
  ['tree', { snapshotId: '../x' }, 'unknown-snapshot'],
  ['read', { element: index.replace('index.js', '../../package.json') }, 'unknown-element'],
  ['read', { element: web }, 'invalid-request'],
  ['preview', { remove: ['nothing'] }, 'failed'],
])('%s %j is refused', async (op, fields, code) => {
  expect(await ask(op, fields)).toMatchObject({ code });
});

test('a snapshot keeps its figures when a file changes, and does not show the new text as the old', async () => {
  const copy = makeProject(contentsOf(shop));
  const inCopy = await sessionIn(copy);
  await inCopy('capture');
  writeFiles(copy, { 'node_modules/web/index.js': WEB['index.js'].replace('0', '1') });
  expect(await inCopy('read', { element: index })).toMatchObject({ code: 'stale' });
  expect((await inCopy('costs', { element: web })).costs.direct).toEqual(exact(published(PACKAGES, 'web@1.0.0')));
});

test('preparing says what it will download, and leaves the first snapshot as it was', async () => {
  const files = Object.entries(contentsOf(shop)).filter(([path]) => !path.startsWith('node_modules'));
  const bare = await sessionIn(makeProject(Object.fromEntries(files)));
  registry.requests.length = 0;
  const first = await bare('capture');
  expect(await bare('read', { element: index })).toMatchObject({ code: 'needs-preparation' });
  expect([(await bare('costs', { element: web })).status, registry.requests]).toEqual(['needs-preparation', []]);

  const { preparation, report } = await bare('prepare');
  expect(preparation.downloads).toContainEqual({
    name: 'web',
    version: '1.0.0',
    unpackedSize: published(PACKAGES, 'web@1.0.0'),
  });
  expect([report, registry.requests.filter(({ path }) => path.endsWith('.tgz'))]).toEqual([null, []]);
  expect((await bare('prepare', { download: true })).report.status).toBe('ready');
  expect((await bare('read', { element: index, limit: 1 })).lines).toEqual(["const log = require('log');"]);
  expect(await bare('read', { snapshotId: first.snapshotId })).toEqual(first);
});

test('an outline claims no lanes, and preparing it measures the install', async () => {
  const outlined = await sessionIn(shop);
  expect((await outlined('capture', { outline: true })).diagnostics).toMatchObject([{ code: 'outline' }]);
  expect(await outlined('list', { lane: 'static' })).toMatchObject({ code: 'invalid-request' });
  expect(await outlined('prepare', { download: true })).toMatchObject({
    preparation: { downloads: [] },
    report: { snapshotId },
  });
});

test('JSON lines: each response is tied to its request, and a cancel stops one', async () => {
  const requests = [
    { id: 'slow', op: 'preview', add: ['inner'] },
    { id: 'stop', op: 'cancel', request: 'slow' },
    { id: 1, op: 'capture' },
    { id: 2, op: 'tree' },
  ];
  const input = `\uFEFF${requests.map((each) => JSON.stringify(each)).join('\r\n')}\r\n\r\nnot json`;
  const { status, stdout } = await execute(process.execPath, [BIN, 'query'], { cwd: shop, input });
  const responses = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  const to = (id) => responses.filter((response) => response.id === id);
  expect(status).toBe(0);
  expect(to(1).map(({ sequence }) => sequence)).toEqual([...to(1).keys()]);
  expect(
    new Set(
      to(1)
        .slice(0, -1)
        .map(({ type }) => type),
    ),
  ).toEqual(new Set(['progress']));
  expect([1, 2, 'slow', 'stop', null].map((id) => to(id).at(-1))).toMatchObject([
    { result: { snapshotId } },
    { result: { snapshotId, elements: [{ id: 'workspace:.' }] } },
    { error: { code: 'cancelled' } },
    { result: { cancelled: true } },
    { error: { code: 'invalid-request' } },
  ]);
});
