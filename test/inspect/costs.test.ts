import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { inspectReport } from '../../src/inspect/report.schema.ts';
import { apm } from '../support/apm-in-process.ts';
import { runManager } from '../support/managers.ts';
import { contentsOf, makeProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { OTHER_OS, PACKAGES, SHOP, UNAVAILABLE, bytesIn, exact, installed, published } from './shop.ts';

const registry = await startRegistry(PACKAGES);
const size = (...labels) => published(PACKAGES, ...labels);
const byName = (report, pick) => Object.fromEntries(report.dependencies.map((each) => [each.name, pick(each)]));
const LANES = {
  chart: 'dynamic',
  native: 'conditional',
  shapes: 'on-demand',
  tiny: 'on-demand',
  tool: 'on-demand',
  web: 'static',
};
const copyOf = (directory) => {
  const copy = makeProject();
  cpSync(directory, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
};

test.each(['npm11', 'pnpm10', 'yarn1', 'yarn4', 'bun'])(
  'the bytes are those of a real install by %s',
  async (manager) => {
    // Yarn also installs a registry's copy of what a package bundles.
    const tool = manager.startsWith('yarn') ? 'npm:inner@1.0.0' : '1.0.0';
    const manifest = { ...SHOP['package.json'], devDependencies: { shapes: '1.0.0', tool } };
    const directory = await installed(manager, registry, { ...SHOP, 'package.json': manifest });
    registry.requests.length = 0;
    const { status, json } = await apm(directory, ['inspect', '--json']);
    expect(registry.requests).toEqual([]);
    expect(status).toBe(0);
    expect(inspectReport.parse(json)).toEqual(json);
    expect(json.totals.bytes).toEqual(exact(bytesIn(join(directory, 'node_modules'))));
    expect(byName(json, ({ lane }) => lane)).toEqual(LANES);
    expect(byName(json, ({ bytes }) => bytes.direct)).toMatchObject({
      web: exact(size('web@1.0.0')),
      tiny: exact(size('tiny@2.0.0')),
    });
  },
);

test.each(['npm11', 'pnpm12'])('marginal is what a real removal by %s frees', async (manager) => {
  const directory = await installed(manager, registry);
  const { web } = byName((await apm(directory, ['inspect', '--json'])).json, ({ bytes }) => bytes);
  const before = bytesIn(join(directory, 'node_modules'));
  await runManager(manager, directory, [
    'remove',
    'web',
    manager === 'npm11' ? '--no-audit' : '--config.modules-cache-max-age=0',
  ]);
  expect(web.marginal).toEqual(exact(before - bytesIn(join(directory, 'node_modules'))));
  expect(web.inclusive).toEqual(exact(size('web@1.0.0', 'web-cli@1.0.0', 'log@1.0.0', 'tiny@1.0.0')));
  expect(web.shared).toEqual(exact(web.inclusive.value - web.marginal.value));
});

describe('under npm', async () => {
  const shop = await installed('npm11', registry);
  const { json: report } = await apm(shop, ['inspect', '--json']);
  const text = (label, path) =>
    Buffer.byteLength(PACKAGES[label]['1.0.0'].files?.[path] ?? "exports.version = '1.0.0';\n");

  test('repeated copies, and the files that each lane reaches', () => {
    expect(report.totals.repeated).toEqual(exact(size('tiny@1.0.0')));
    expect(report.lanes.map(({ lane, instances, reached }) => [lane, instances, reached])).toEqual([
      ['static', 3, exact(text('web', 'index.js') + text('log') + text('tiny'))],
      ['dynamic', 1, exact(text('web', 'late.js') + text('chart', 'node.js'))],
      ['conditional', 1, exact(text('chart', 'browser.js') + text('canvas'))],
      ['on-demand', 6, exact(0)],
    ]);
    expect(byName(report, ({ bytes }) => bytes.reached)).toMatchObject({
      chart: exact(text('chart', 'node.js') + text('log')),
      tiny: exact(0),
    });
  });

  test('other contexts are listed one by one, and can be chosen', async () => {
    expect(report.otherContexts).toEqual([
      {
        by: 'condition',
        when: 'browser',
        packages: ['canvas@1.0.0', 'chart@1.0.0'],
        bytes: exact(text('chart', 'browser.js') + text('canvas')),
      },
      { by: 'platform', when: `${OTHER_OS}/any`, packages: ['native@1.0.0'], bytes: UNAVAILABLE },
    ]);
    const other = await apm(shop, ['inspect', '--json', '--os', OTHER_OS, '--conditions', 'browser']);
    expect(other.status).toBe(3);
    expect(other.json.context).toEqual({ os: OTHER_OS, cpu: process.arch, conditions: ['browser'] });
    expect(other.json.preparation.downloads.map(({ name }) => name)).toEqual(['native']);
    expect(other.json.lanes[1]).toMatchObject({ lane: 'dynamic', instances: 2 });
    expect(await apm(shop, ['inspect', '--os', 'linx'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean linux?'),
    });
  });

  test('the id comes from content, and not from the place or the time', async () => {
    const copy = copyOf(shop);
    expect((await apm(copy, ['inspect', '--json'])).json).toEqual(report);
    writeFiles(copy, { 'node_modules/web/late.js': 'module.exports = 2;\n' });
    expect((await apm(copy, ['inspect', '--json'])).json.snapshotId).not.toBe(report.snapshotId);
  });

  test('without an install nothing is fetched, until it is prepared', async () => {
    const bare = copyOf(shop);
    rmSync(join(bare, 'node_modules'), { recursive: true });
    const [files, env] = [contentsOf(bare), { APM_CACHE_DIR: makeProject() }];
    registry.requests.length = 0;
    const { status, json } = await apm(bare, ['inspect', '--json'], env);
    expect([status, json.status, json.totals.bytes, registry.requests]).toEqual([
      3,
      'needs-preparation',
      UNAVAILABLE,
      [],
    ]);
    expect(byName(json, ({ lane }) => lane)).toEqual({ ...LANES, shapes: 'static' });

    const prepared = await apm(bare, ['inspect', '--json', '--prepare'], env);
    expect(prepared.stderr).toMatch(/^Downloading 9 packages \(about .* unpacked\) into apm's cache\n$/);
    expect(prepared.json).toMatchObject({ status: 'ready', totals: report.totals, dependencies: report.dependencies });
    expect((await apm(bare, ['inspect', '--json'], env)).json.snapshotId).toBe(prepared.json.snapshotId);
    expect(contentsOf(bare)).toEqual(files);
  });

  test('without a lock, node_modules is the graph', async () => {
    const unlocked = copyOf(shop);
    rmSync(join(unlocked, 'package-lock.json'));
    expect((await apm(unlocked, ['inspect', '--json'])).json.totals).toEqual(report.totals);
  });

  test('with neither, nothing is ruled out, and preparing resolves it', async () => {
    const { 'package.json': manifest, '.npmrc': npmrc } = contentsOf(shop);
    const bare = makeProject({ ...SHOP, 'package.json': manifest, '.npmrc': npmrc });
    expect(await apm(bare, ['why', 'log', '--json'])).toMatchObject({ status: 3 });
    const { status, json } = await apm(bare, ['inspect', '--json', '--prepare'], { APM_CACHE_DIR: makeProject() });
    expect([status, json.totals.bytes]).toEqual([0, { ...report.totals.bytes, quality: 'estimated' }]);
    expect(byName(json, ({ lane }) => lane)).toEqual(LANES);
  });

  test('an import of a package counts where an alias leads to it', async () => {
    const copy = copyOf(shop);
    const manifest = { ...JSON.parse(read(copy, 'package.json')), imports: { '#web': 'web' } };
    const sources = Object.keys(SHOP).filter((path) => path.startsWith('src/') && SHOP[path].includes("'web'"));
    const aliased = sources.map((path) => [path, SHOP[path].replaceAll("'web'", "'#web'")]);
    writeFiles(copy, { ...Object.fromEntries(aliased), 'package.json': manifest });
    expect(sources).not.toEqual([]);
    expect(byName((await apm(copy, ['inspect', '--json'])).json, ({ lane }) => lane)).toEqual(LANES);
  });

  test('a tsconfig outside the project is not read', async () => {
    const outside = makeProject({ 'base.json': { compilerOptions: { paths: { web: ['${configDir}/src/page.ts'] } } } });
    const copy = copyOf(shop);
    writeFiles(copy, { 'tsconfig.json': { extends: relative(copy, join(outside, 'base.json')) } });
    const { json } = await apm(copy, ['inspect', '--json']);
    expect([json.dependencies, json.diagnostics]).toMatchObject([report.dependencies, [{ code: 'unread-tsconfig' }]]);
  });

  test.each([
    [
      'another version',
      (copy) => writeFiles(copy, { 'node_modules/log/package.json': { name: 'log', version: '9.0.0' } }),
      'installed-differs',
    ],
    [
      'a link out of the project',
      (copy) => {
        rmSync(join(copy, 'node_modules/log'), { recursive: true });
        symlinkSync(join(shop, 'node_modules/log'), join(copy, 'node_modules/log'));
      },
      'install-outside',
    ],
  ])('%s is not measured', async (_, change, code) => {
    const copy = copyOf(shop);
    change(copy);
    const { json } = await apm(copy, ['inspect', '--json']);
    expect(json.diagnostics.map((each) => each.code)).toContain(code);
    expect(byName(json, ({ bytes }) => bytes).web).toMatchObject({
      direct: exact(size('web@1.0.0')),
      inclusive: UNAVAILABLE,
    });
  });

  test('why gives every chain', async () => {
    expect((await apm(shop, ['why', 'tiny', '--json'])).json.chains).toEqual([
      ['.', 'chart@1.0.0', 'tiny@1.0.0'],
      ['.', 'tiny@2.0.0'],
      ['.', 'web@1.0.0', 'tiny@1.0.0'],
    ]);
    expect((await apm(shop, ['why', 'tiny@2'])).stdout).toBe('tiny@2.0.0: 1 chain\n  . → tiny@2.0.0\n');
    expect((await apm(shop, ['why', 'tiny@9'])).stderr).toContain('It has tiny@1.0.0, tiny@2.0.0.');
    expect(await apm(shop, ['why', 'tinny'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Did you mean tiny?'),
    });
  });

  test('a saved snapshot is read in any form, and refused once edited', async () => {
    const folder = makeProject();
    const [saved, other] = [join(folder, 'a.json'), join(folder, 'b.json')];
    await apm(shop, ['inspect', '--out', saved]);
    const snapshot = JSON.parse(read(folder, 'a.json'));
    writeFiles(folder, { 'b.json': `\uFEFF${JSON.stringify(snapshot, null, '\t').replaceAll('\n', '\r\n')}` });
    expect((await apm(folder, ['compare', saved, other, '--json'])).json).toMatchObject({
      moved: [],
      bytes: { change: exact(0) },
    });
    Object.values(snapshot.contents)[0][0][1]++;
    writeFiles(folder, { 'b.json': snapshot });
    expect(await apm(folder, ['compare', saved, other])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('does not match its snapshot id'),
    });
    expect((await apm(shop, ['inspect', '--json', '--out', join(shop, 'package.json')])).json.error.code).toBe(
      'would-overwrite',
    );
  });
});

test('a workspace pays for what its linked workspaces need, and frees none of it', async () => {
  const directory = await installed('pnpm12', registry, {
    'package.json': { private: true },
    'pnpm-workspace.yaml': 'packages: [app, lib]\n',
    'app/package.json': { name: 'app', dependencies: { lib: 'workspace:*', old: 'npm:tiny@1.0.0' } },
    'app/main.js': "import('lib');\nrequire('old');\n",
    'lib/package.json': {
      name: 'lib',
      version: '1.0.0',
      dependencies: { log: '1.0.0' },
      devDependencies: { canvas: '1.0.0' },
    },
    'lib/index.js': "require('log');\n",
  });
  const { json } = await apm(directory, ['inspect', '--json', '--workspace', 'app']);
  expect(byName(json, ({ lane, bytes }) => [lane, bytes.inclusive.value, bytes.marginal.value])).toEqual({
    lib: ['dynamic', size('log@1.0.0'), 0],
    old: ['static', size('tiny@1.0.0'), size('tiny@1.0.0')],
  });
  expect(json.totals.instances).toBe(2);
  expect((await apm(directory, ['why', 'log', '--json', '--workspace', 'app'])).json.chains).toEqual([
    ['app', 'lib@1.0.0', 'log@1.0.0'],
  ]);
  expect((await apm(directory, ['why', 'old', '--json'])).json.chains).toEqual([['app', 'tiny@1.0.0']]);
});
