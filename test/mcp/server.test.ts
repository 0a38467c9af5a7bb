import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, expect, test } from 'vitest';
import { PACKAGES, installed } from '../inspect/shop.ts';
import { apm } from '../support/apm-in-process.ts';
import { BIN } from '../support/apm.ts';
import { contentsOf } from '../support/project.ts';
import { advisory, startRegistry } from '../support/registry.ts';

const registry = await startRegistry(PACKAGES);
const shop = await installed('pnpm12', registry);
const files = contentsOf(shop);
registry.publish({ web: { '1.1.0': PACKAGES.web['1.0.0'] } });
registry.advisories = { web: [advisory(1, '<1.1.0')] };

const client = new Client({ name: 'test', version: '1.0.0' });
await client.connect(
  new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', '--cwd', shop], env: process.env }),
);
// From here on the client holds every result to its tool's output schema.
const { tools } = await client.listTools();
afterAll(() => client.close());

const call = (name, args, options?) => client.callTool({ name, arguments: args }, undefined, options);
const timeless = (document) => ({ ...document, freshness: null });

test('the tools', () => {
  expect(tools.map(({ name }) => name)).toEqual([
    'status',
    'list',
    'usage',
    'survey',
    'audit',
    'holds',
    'check',
    'plan',
    'fix',
    'recheck',
    'query',
  ]);
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  expect(JSON.stringify(tools).length).toBeLessThan(25_000);
  expect(tools.find(({ name }) => name === 'check').outputSchema.properties).toHaveProperty('verdicts');
});

test.each([
  ['status', {}, 'status'],
  ['list', {}, 'list'],
  ['usage', { names: ['web'] }, 'usage web'],
  ['check', { selections: ['web'] }, 'check web'],
  ['plan', { selections: ['web'] }, 'plan web'],
  ['survey', { names: ['web'], target: 'minor' }, 'survey web --target minor'],
  ['audit', {}, 'audit'],
  ['holds', {}, 'hold'],
  ['plan', { secure: true }, 'plan --secure'],
])('%s %j gives what the command prints', async (name, args, line) => {
  const { structuredContent, content } = await call(name, args);
  expect(timeless(structuredContent)).toEqual(timeless((await apm(shop, [...line.split(' '), '--json'])).json));
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  expect(contentsOf(shop)).toEqual(files);
});

test('query gives what inspect and preview print, with rising progress', async () => {
  const steps = [];
  const captured = await call(
    'query',
    { request: { op: 'capture' } },
    { onprogress: ({ progress }) => steps.push(progress) },
  );
  expect(captured.structuredContent.result).toEqual((await apm(shop, ['inspect', '--json'])).json);
  expect(steps.slice(0, 3)).toEqual([1, 2, 3]);
  const previewed = await call('query', { request: { op: 'preview', remove: ['web'] } });
  expect(previewed.structuredContent.result).toEqual((await apm(shop, ['preview', '--remove', 'web', '--json'])).json);
  expect(contentsOf(shop)).toEqual(files);
});

test.each([
  ['status', { cwd: '..' }],
  ['plan', { trustProject: true }],
  ['plan', { out: 'plan.json' }],
  ['check', { selections: ['web'], notes: { web: 'notes.md' } }],
  ['survey', { trustProject: true }],
  ['fix', { selections: ['web'], runMigrations: true }],
  ['query', { request: { op: 'capture', root: '..' } }],
])('%s refuses %j', async (name, args) => {
  expect(await call(name, args)).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('Unrecognized key') }],
  });
});

test.each([
  ['usage', { names: ['wob'] }, 'usage wob'],
  ['check', { base: 'main' }, 'check --base main'],
  ['fix', { base: 'main' }, 'fix --base main --dry-run'],
  ['plan', { secure: true, clear: true }, 'plan --secure --clear'],
])('a failure of %s is the error document', async (name, args, line) => {
  const { isError, content } = await call(name, args);
  expect([isError, JSON.parse(content[0].text)]).toEqual([
    true,
    (await apm(shop, [...line.split(' '), '--json'])).json,
  ]);
});

test('cancelling a call drops its request to the registry', async () => {
  const controller = new AbortController();
  const dropped = new Promise((resolve) => {
    registry.intercept = (_request, response) => {
      response.on('close', resolve);
      controller.abort();
      return true;
    };
  });
  await expect(
    call('query', { request: { op: 'preview', add: ['slow'] } }, { signal: controller.signal }),
  ).rejects.toThrow(/abort/i);
  await dropped;
  registry.intercept = undefined;
  expect((await call('usage', {})).isError).toBeUndefined();
});
