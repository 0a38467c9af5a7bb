import { expect, test } from 'vitest';
import { searchClean } from '../../src/impact/clean-search.ts';
import { check } from '../../src/index.ts';
import { apm } from '../support/apm.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { lines, upgradeOf } from './checking.ts';

test('the search finds every boundary among 120 releases in at most 9 checks', async () => {
  const versions = [1, 2, 3, 4].flatMap((major) => Array.from({ length: 30 }, (_, minor) => `${major}.${minor}.0`));
  for (let clean = 0; clean <= versions.length; clean++) {
    let checks = 0;
    const highest = await searchClean(versions, async (version) => ++checks > 0 && versions.indexOf(version) < clean);
    expect(highest).toBe(versions[clean - 1] ?? null);
    expect(checks).toBeLessThanOrEqual(9);
  }
});

test('--highest-clean names the last version that has what the project uses', async () => {
  const [has, lacks] = ['exports.used = () => {};', ''].map((code) => ({ files: { 'index.js': code } }));
  const { cwd, registry } = await upgradeOf(has, has, { 'a.js': lines("require('kit').used();") });
  registry.publish({ kit: { '2.1.0': has, '3.0.0': lacks, '3.1.0': lacks } });
  const { status, json } = await apm(cwd, ['check', 'kit', '--highest-clean', '--json']);
  expect([status, json.targets[0].to, json.highestClean]).toEqual([1, '3.1.0', { kit: '2.1.0' }]);
});

test('the search keeps to a workspace with a scoped name, and to text that is not saved', async () => {
  const releases = ['exports.a = exports.b = () => {};', 'exports.b = () => {};', ''].map((code) => ({
    files: { 'index.js': code },
  }));
  const registry = await startRegistry({ kit: { '1.0.0': releases[0], '2.0.0': releases[1], '3.0.0': releases[2] } });
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['web', 'api'] },
    'web/package.json': { name: '@shop/web', dependencies: { kit: '1.0.0' } },
    'web/main.js': "require('kit').b();",
    'api/package.json': { name: '@shop/api', dependencies: { kit: '1.0.0' } },
    'api/main.js': "require('kit').a();",
  });
  const highestWith = async (overlay?) =>
    (await check({ cwd, selections: ['@shop/web:kit@3.0.0'], highestClean: true, overlay })).highestClean;
  expect(await highestWith()).toEqual({ kit: '2.0.0' });
  expect(await highestWith(new Map([['web/main.js', "require('kit').a();"]]))).toEqual({ kit: null });
});
