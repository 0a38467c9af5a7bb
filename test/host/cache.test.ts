import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boundCache, cacheEntries } from '../../src/host/cache-size.ts';
import { RecordCache } from '../../src/host/cache.ts';
import { apm } from '../support/apm.ts';
import { lockOf } from '../support/npm-lock.ts';
import { makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({ lamp: { '1.0.0': {}, '2.0.0': {} } });
const project = makeProject({
  '.npmrc': `registry=${registry.url}`,
  'package.json': { dependencies: { lamp: '^1.0.0' } },
  'package-lock.json': lockOf({ 'node_modules/lamp': '1.0.0' }),
});

test('past its limit, the cache loses what was used longest ago, and nothing in use', async () => {
  const records = new RecordCache('records');
  const keys = ['oldest', 'older', 'old', 'in use'];
  const seen = new Set();
  for (const [index, key] of keys.entries()) {
    await records.set(key, 'x'.repeat(300_000));
    const { path } = cacheEntries().find((entry) => !seen.has(entry.path));
    seen.add(path);
    if (key !== 'in use') utimesSync(path, index + 1, index + 1);
  }
  const kept = () => [...seen].flatMap((path, index) => (existsSync(path) ? keys[index] : []));
  boundCache(2);
  expect(kept()).toEqual(keys);
  await records.get('oldest');
  boundCache(1);
  expect(kept()).toEqual(['oldest', 'in use']);
  boundCache(0.1);
  expect(kept()).toEqual(['oldest', 'in use']);
});

test('concurrent runs share a cache, `apm cache` shows it, and clearing it removes only what is apm’s', async () => {
  const env = { APM_CACHE_DIR: makeProject({ 'mine.txt': 'keep' }) };
  const runs = await Promise.all([1, 2, 3].map(() => apm(project, ['list', '--json'], env)));
  expect(runs.map(({ json }) => json.candidates[0].latest)).toEqual(['2.0.0', '2.0.0', '2.0.0']);
  expect((await apm(project, ['list'], env)).stdout).toMatch(/from the cache, up to \d+ seconds? old/);
  expect((await apm(project, ['cache', '--json'], env)).json.folders).toMatchObject([{ entries: 1 }]);
  expect((await apm(project, ['cache', 'clear', '--json'], env)).json).toMatchObject({ bytes: 0, folders: [] });
  expect(readdirSync(env.APM_CACHE_DIR)).toContain('mine.txt');
});

test("a cache that can't be written does not stop the list", async () => {
  const { status, json } = await apm(project, ['list', '--json'], { APM_CACHE_DIR: join(project, 'package.json') });
  expect([status, json.candidates[0].latest]).toEqual([0, '2.0.0']);
});
