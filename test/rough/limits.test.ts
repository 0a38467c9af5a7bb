import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS, formatBytes } from '../../src/host/limits.ts';
import { apm } from '../support/apm-in-process.ts';
import { makeProject, read } from '../support/project.ts';

const DEEP = `{"a": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
const DEEP_CLASSIC = Array.from({ length: 300 }, (_, depth) => `${'  '.repeat(depth)}a:\n`).join('');
const BERRY = '__metadata:\n  version: 8\n';

/** Each kind of file, its limit, a command that reads it, and a form of it that nests too deep. */
const INPUTS = [
  ['package.json', 'manifestBytes', ['status'], DEEP],
  ['pnpm-workspace.yaml', 'manifestBytes', ['status'], DEEP],
  ['package-lock.json', 'lockBytes', ['status'], DEEP],
  ['pnpm-lock.yaml', 'lockBytes', ['status'], DEEP],
  ['yarn.lock', 'lockBytes', ['status'], `# yarn lockfile v1\n${DEEP_CLASSIC}`],
  ['yarn.lock', 'lockBytes', ['status'], `${BERRY}a: ${DEEP}`],
  ['bun.lock', 'lockBytes', ['status'], DEEP],
  ['plan.json', 'documentBytes', ['show', 'plan.json'], DEEP],
  ['report.json', 'documentBytes', ['plan', '--check', 'report.json'], DEEP],
  ['snapshot.json', 'documentBytes', ['compare', 'snapshot.json', 'snapshot.json'], DEEP],
];

async function refusalOf(cwd, args) {
  const { status, json } = await apm(cwd, [...args, '--offline', '--json']);
  expect(status).toBe(2);
  return json.error.message;
}

test.each(INPUTS)('%s is refused by name past %s, and where it nests too deep', async (file, limit, args, deep) => {
  const cwd = makeProject({ 'package.json': {}, [file]: deep });
  expect(await refusalOf(cwd, args)).toMatch(new RegExp(`${file}.*\\b${LIMITS.nesting}\\b`));
  // A sparse file, which takes no room.
  truncateSync(join(cwd, file), LIMITS[limit] + 1);
  expect(await refusalOf(cwd, args)).toMatch(new RegExp(`${file}.*limit of ${formatBytes(LIMITS[limit])}`));
});

test('YAML aliases are read, but not a loop of them or a billion values', async () => {
  const withWorkspaceFile = (text) => makeProject({ 'package.json': {}, 'pnpm-workspace.yaml': text });
  const tenfold = (level) => `l${level + 1}: &l${level + 1} [${Array(10).fill(`*l${level}`)}]\n`;
  const levels = (count) => `l0: &l0 x\n${Array.from({ length: count }, (_, level) => tenfold(level)).join('')}`;
  expect((await apm(withWorkspaceFile(levels(3)), ['status', '--json'])).json.roots).toHaveLength(1);
  for (const text of [levels(9), 'packageExtensions: &a { lamp: *a }\n'])
    expect(await refusalOf(withWorkspaceFile(text), ['status'])).toContain('its aliases form a loop, or add more');
});

test('a source that nests too deep is a warning, and an endless specifier is skipped', async () => {
  const cwd = makeProject({
    'package.json': { dependencies: { lamp: 'patch:lamp@'.repeat(50_000) } },
    'a.js': `require('lamp'); ${'['.repeat(50_000)}`,
  });
  expect((await apm(cwd, ['usage', '--json'])).json.warnings).toMatchObject([
    { message: "Can't parse a.js: it nests too deeply." },
  ]);
  expect((await apm(cwd, ['list', '--json', '--offline'])).json.skipped).toMatchObject([{ name: 'lamp' }]);
});

test.each(Object.entries(LIMITS))('the manual states %s', (name, value) => {
  const stated = name.endsWith('Bytes')
    ? formatBytes(value).replace('.0', '')
    : name.endsWith('Ms')
      ? `${value / 60_000} minutes`
      : value.toLocaleString('en');
  expect(read('docs', 'support.md') + read('docs', 'registries.md')).toContain(` ${stated}`);
});
