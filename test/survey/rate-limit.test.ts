import { beforeEach, expect, test } from 'vitest';
import { check, survey } from '../../src/index.ts';
import { makeProject, pnpmProject } from '../support/project.ts';
import { serve, startRegistry } from '../support/registry.ts';

const named = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${index}`);
const [MINORS, BROKEN, FREE] = [named('minor', 10), named('broken', 8), named('free', 3)];
const TYPES = '@types/globals';

function versionsOf(name, next, code = 'exports.used = () => 1;') {
  const repository = `acme/${name}`;
  return {
    '1.0.0': { repository, files: { 'index.js': 'exports.used = () => 1;' } },
    [next]: { repository, files: { 'index.js': code } },
  };
}

const declarations = { repository: 'acme/definitions', files: { 'index.d.ts': 'declare const SHADE: number;' } };
const PACKAGES = {
  ...Object.fromEntries(MINORS.map((name) => [name, versionsOf(name, '1.1.0')])),
  ...Object.fromEntries(BROKEN.map((name) => [name, versionsOf(name, '2.0.0', 'exports.other = 1;')])),
  ...Object.fromEntries([...FREE, 'quiet'].map((name) => [name, versionsOf(name, '2.0.0')])),
  [TYPES]: { '1.0.0': declarations, '2.0.0': declarations },
};
const registry = await startRegistry(PACKAGES);
const used = Object.keys(PACKAGES).filter((name) => name !== TYPES);
const cwd = await pnpmProject(registry, {
  'package.json': { name: 'app', dependencies: Object.fromEntries([...used, TYPES].map((name) => [name, '1.0.0'])) },
  ...Object.fromEntries(used.map((name) => [`${name}.js`, `require('${name}').used();`])),
});

const github = { left: 60, asked: [] };
const { url } = await serve((request, response) => {
  const [, host, name, rest] = /^\/(raw|repos|users)\/acme\/([^/?]+)\/?([^?]*)/.exec(request.url);
  if (host === 'raw') return response.writeHead(404).end();
  github.asked.push(name);
  if (github.left === 0) return response.writeHead(403, { 'x-ratelimit-remaining': '0' }).end('{}');
  response.setHeader('x-ratelimit-remaining', --github.left);
  if (rest !== 'releases') return response.end(JSON.stringify(rest.startsWith('git/') ? { tree: [] } : []));
  const body = name === 'quiet' ? '- BREAKING: `used` now returns a promise' : '- Faster';
  response.end(JSON.stringify(['v2.0.0', 'v1.1.0', 'v1.0.0'].map((tag) => ({ tag_name: tag, body, draft: false }))));
});

beforeEach(() => {
  Object.assign(github, { left: 60, asked: [] });
  Object.assign(process.env, {
    APM_REMOTE_NOTES: '1',
    APM_CACHE_DIR: makeProject(),
    APM_GITHUB_RAW_URL: `${url}raw`,
    GITHUB_API_URL: url,
    GITHUB_TOKEN: '',
  });
});

test("without a token, a survey's requests go to the majors whose verdict hangs on their notes", async () => {
  const { groups } = await survey({ cwd });
  const withVerdict = (wanted) => groups.flatMap(({ id, verdict }) => (verdict === wanted ? id : []));
  expect(withVerdict('clear')).toEqual(expect.arrayContaining([...FREE, ...MINORS]));
  expect([withVerdict('review'), withVerdict('breaks')]).toEqual([['quiet'], BROKEN]);
  expect([...new Set(github.asked)].sort()).toEqual([...FREE, 'quiet']);
  expect(groups.find(({ id }) => id === MINORS[0]).reasons.at(-1)).toMatchObject({ code: 'unread-minor-notes' });
});

test('with a token, it reads the notes of all that can have some', async () => {
  process.env.GITHUB_TOKEN = 'made-up-token';
  github.left = 5000;
  await survey({ cwd });
  expect([...new Set(github.asked)].sort()).toEqual(used.toSorted());
});

test('unread notes keep a major from being clear, and are only named for a minor', async () => {
  github.left = 0;
  const { verdicts } = await check({ cwd, selections: [FREE[0], MINORS[0]] });
  expect(verdicts.map(({ name, verdict, reasons }) => [name, verdict, reasons.at(-1).code])).toEqual([
    [FREE[0], 'review', 'unread-notes'],
    [MINORS[0], 'clear', 'unread-minor-notes'],
  ]);
});
