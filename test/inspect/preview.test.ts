import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewReport } from '../../src/inspect/report.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { runManager } from '../support/managers.ts';
import { contentsOf, makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { PACKAGES, bytesIn, exact, installed, published } from './shop.ts';

const LATER = {
  web: { '2.0.0': { dependencies: { log: '^2.0.0', tiny: '1.0.0' }, files: { 'index.js': "require('log');\n" } } },
  log: { '2.0.0': {} },
  modern: { '1.0.0': { exports: { import: './index.mjs' }, files: { 'index.mjs': 'export default 1;\n' } } },
};
const names = (shifts) => shifts.map(({ name }) => name);
const tarballs = (registry) => registry.requests.filter(({ path }) => path.endsWith('.tgz'));

describe.each(['npm11', 'pnpm12'])('%s', (manager) => {
  test('a preview foretells what installing the change does', async () => {
    const registry = await startRegistry(PACKAGES);
    const directory = await installed(manager, registry);
    registry.publish(LATER);
    const [files, saved] = [contentsOf(join(directory, 'src')), makeProject()];
    const env = { APM_CACHE_DIR: makeProject() };
    const change = ['preview', 'web@2.0.0', '--add', 'modern', '--remove', 'tool', '--json'];
    const before = bytesIn(join(directory, 'node_modules'));
    await apm(directory, ['inspect', '--out', join(saved, 'a')], env);

    registry.requests.length = 0;
    const estimate = await apm(directory, change, env);
    expect(tarballs(registry)).toEqual([]);
    expect(previewReport.parse(estimate.json)).toEqual(estimate.json);
    expect([estimate.status, estimate.json.status, estimate.json.bytes.change.quality]).toEqual([
      0,
      'needs-preparation',
      'estimated',
    ]);
    expect(names(estimate.json.preparation.downloads)).toEqual(['log', 'modern', 'web']);

    const { json } = await apm(directory, [...change, '--prepare'], env);
    expect(tarballs(registry)).toHaveLength(3);
    expect(json).toMatchObject({
      status: 'ready',
      added: [{ name: 'modern', from: [], to: ['1.0.0'], bytes: exact(published(LATER, 'modern@1.0.0')) }],
      moved: [{ name: 'web', from: ['1.0.0'], to: ['2.0.0'] }],
      duplicated: [{ name: 'log', from: ['1.0.0'], to: ['1.0.0', '2.0.0'] }],
    });
    expect(names(json.removed)).toEqual(expect.arrayContaining(['tool', 'web-cli']));
    expect([contentsOf(join(directory, 'src')), bytesIn(join(directory, 'node_modules'))]).toEqual([files, before]);

    const flag = manager === 'npm11' ? '--no-audit' : '--config.modules-cache-max-age=0';
    const fresh = { HOME: makeProject() };
    await runManager(manager, directory, ['remove', 'tool', flag]);
    await runManager(manager, directory, ['add', 'web@2.0.0', 'modern@1.0.0', flag], manager === 'npm11' ? fresh : {});
    expect(json.bytes.change).toEqual(exact(bytesIn(join(directory, 'node_modules')) - before));

    await apm(directory, ['inspect', '--out', join(saved, 'b')], env);
    const { added, removed, moved, duplicated, lanes } = json;
    expect((await apm(saved, ['compare', 'a', 'b', '--json'])).json).toMatchObject({
      added,
      removed,
      moved,
      duplicated,
      lanes,
    });
  });
});

describe('placements and wrong calls', async () => {
  const registry = await startRegistry({ ...PACKAGES, modern: LATER.modern });
  const directory = await installed('pnpm12', registry, {
    'package.json': { dependencies: { web: '1.0.0', shapes: '1.0.0' } },
    'main.js': "require('web');\n",
  });
  const preview = (...args) => apm(directory, ['preview', '--json', ...args]);

  test('what a package loads follows it to the other lane', async () => {
    const { json } = await preview('--place', 'web=dynamic');
    const moved = published(PACKAGES, 'web@1.0.0', 'log@1.0.0', 'tiny@1.0.0');
    expect(names(json.laneChanges)).toEqual(['log', 'tiny', 'web']);
    expect(json.lanes.map(({ bytes }) => bytes.change)).toEqual([exact(-moved), exact(moved), exact(0), exact(0)]);
  });

  test('a format can forbid a lane, and that is not guessed before the content is there', async () => {
    const outcome = async (...args) => {
      const { status, json } = await preview(...args);
      return [status, json.status, json.placements[0].status];
    };
    const add = ['--add', 'modern', '--place'];
    expect(await outcome(...add, 'modern=static')).toEqual([0, 'needs-preparation', 'unverified']);
    expect(await outcome(...add, 'modern=static', '--prepare')).toEqual([1, 'incompatible', 'incompatible']);
    expect(await outcome(...add, 'modern=dynamic')).toEqual([0, 'ready', 'placed']);
    expect(await outcome('--place', 'shapes=dynamic')).toEqual([1, 'incompatible', 'incompatible']);
  });

  test('it says that a removal is still imported, and that an addition is for another platform', async () => {
    const { json } = await preview('--remove', 'web', '--add', 'native', '--add', 'native');
    expect(json.diagnostics).toMatchObject([
      { code: 'still-imported', message: 'web is still imported in 1 file, such as main.js.' },
      { code: 'other-platform' },
    ]);
  });

  test.each([
    [['--add', 'x@npm:web@1'], 2, 'invalid-selection'],
    [['--place', 'web=static', '--place', 'web=dynamic'], 2, 'wrong-call'],
    [['--add', 'web'], 2, 'already-declared'],
    [['--add', 'modern@9'], 2, 'unresolved-target'],
    [['--add', 'x@file:../x'], 2, 'invalid-selection'],
    [['--add', 'no-such-package'], 3, 'not-found'],
    [['--remove', 'log'], 2, 'unknown-package'],
    [['--place', 'log=static'], 2, 'unknown-package'],
  ])('%j', async (args, status, code) => {
    expect(await preview(...args)).toMatchObject({ status, json: { error: { code } } });
  });
});
