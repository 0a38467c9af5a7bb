import { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cacheDirectory } from '../../src/host/directories.ts';
import { apm } from '../support/apm-in-process.ts';
import { contentsOf, makeProject, pnpmProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const TOKEN = 'a-secret-of-ours';
const kit = (code, types) => ({ type: 'module', files: { 'index.js': code, 'index.d.ts': types } });
const MEASURE = ['export const measure = (text) => text.length;\n', 'export function measure(text: string): number;\n'];

test('separate calls resolve a selection once and analyse nothing twice, until what they rest on changes', async () => {
  const registry = await startRegistry({
    kit: {
      '1.0.0': kit(
        `${MEASURE[0]}export const size = measure;`,
        `${MEASURE[1]}/** @deprecated Use \`measure\` instead. */\nexport function size(text: string): number;`,
      ),
      '2.0.0': { ...kit(...MEASURE), dependencies: { part: '^1.0.0' } },
    },
    part: { '1.0.0': {} },
  });
  const manifest = { name: 'shop', type: 'module', dependencies: { kit: '^1.0.0' } };
  const cwd = await pnpmProject(registry, {
    'package.json': manifest,
    'tsconfig.json': { compilerOptions: { strict: true, module: 'esnext', moduleResolution: 'bundler', types: [] } },
    'app.ts': "import { size } from 'kit';\nimport { word } from './word';\n\nconsole.log(size(word));\n",
    'word.ts': "export const word = 'a';\n",
  });
  const npmrc = `${read(cwd, '.npmrc')}\n${registry.url.replace('http:', '')}:_authToken=${TOKEN}\n`;
  writeFiles(cwd, { '.npmrc': npmrc });
  const out = join(makeProject(), 'plan.json');

  const spawn = vi.spyOn(ChildProcess.prototype, 'spawn');
  onTestFinished(() => spawn.mockRestore());
  /** The exit status, and which of the two slow programs the call started. */
  async function work(args, env = {}) {
    spawn.mockClear();
    const { status } = await apm(cwd, args, env);
    const started = spawn.mock.calls.map(([call]) => call.args.join(' '));
    const ran = (pattern, name) => (started.some((line) => pattern.test(line)) ? name : []);
    return [status, ran(/--lockfile-only/, 'resolver'), ran(/impact[^/]*\.c?js/, 'analysis')].flat().join(' ');
  }
  const plan = ['plan', 'kit@2.0.0'];

  expect(await work(plan)).toBe('0 resolver');
  expect(await work(plan, { npm_config_resolution_mode: 'time-based' })).toBe('0 resolver');
  expect(await work([...plan, '--refresh'])).toBe('0 resolver');
  writeFiles(cwd, { 'package.json': { ...manifest, license: 'MIT' } });
  expect(await work([...plan, '--offline'])).toBe('0 resolver');
  expect(await work(plan)).toBe('0 resolver');
  expect(await work(['check', 'kit'])).toBe('1 analysis');
  expect(await work(['check', 'kit'])).toBe('1');
  // An hour later, the registry still leads to the same versions.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  expect(await work(['check', 'kit'])).toBe('1');
  registry.publish({ part: { '1.1.0': {} } });
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(await work(plan)).toBe('0 resolver');
  // The edited source is a new question.
  expect(await work(['fix', 'kit', '--dry-run'])).toBe('0 analysis');
  expect(await work(['fix', 'kit', '--dry-run', '--out', out])).toBe('0');
  expect(await work(['apply', out, '--yes'])).toBe('0');
  expect(await work(['verify', out])).toBe('0');

  writeFiles(cwd, { 'word.ts': 'export const word = 1;\n' });
  expect(await work(['verify', out])).toBe('1 analysis');
  expect(JSON.stringify(contentsOf(cacheDirectory('resolutions-3')))).not.toContain(TOKEN);
});
