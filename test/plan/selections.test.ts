import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { plan, readPlan } from '../../dist/index.js';
import { apm } from '../support/apm-in-process.ts';
import { installPlan, loadedVersion, lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { lockOf } from '../support/npm-lock.ts';
import { contentsOf, makeProject, npmProject, pnpmProject, read, writeFiles } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

const registry = await startRegistry({
  lamp: { '0.9.0': {}, '1.0.0': {}, '1.1.0': {}, '2.0.0': {}, '2.1.0': {}, '2.2.0': { ageDays: 1 }, '3.0.0-rc.1': {} },
  held: { '1.0.0': {}, '1.1.0': {} },
  rope: { '1.0.0': {}, '2.0.0': {} },
  crate: { '1.0.0': { dependencies: { nail: '1.0.0' } } },
  nail: { '1.0.0': {}, '2.0.0': {} },
});
registry.tags.lamp = { next: '3.0.0-rc.1' };

const moves = ({ targets }) =>
  targets.map(({ name, from, to, edits }) => [name, from, to, ...edits.map(({ after }) => `"${after}"`)].join(' '));

describe('one package.json', () => {
  let cwd, underPnpm;
  beforeAll(async () => {
    const files = {
      'package.json': { name: 'shop', dependencies: { crate: '^1.0.0', lamp: '^1.0.0', rope: '^1.0.0' } },
    };
    [cwd, underPnpm] = [await npmProject(registry, files), await pnpmProject(registry, files)];
  });

  test.each([
    [[], 'lamp 1.0.0 1.1.0'],
    [['lamp'], 'lamp 1.0.0 1.1.0'],
    [['lamp@latest'], 'lamp 1.0.0 2.2.0 "2.2.0"'],
    [['lamp@next'], 'lamp 1.0.0 3.0.0-rc.1 "3.0.0-rc.1"'],
    [['lamp@~2.1.0'], 'lamp 1.0.0 2.1.0 "~2.1.0"'],
    [['lamp@0.9.0', 'lamp@0.9.0'], 'lamp 1.0.0 0.9.0 "0.9.0"'],
  ])('%j moves %s', async (selections, move) => {
    const result = await plan({ cwd: underPnpm, selections });
    expect([result.status, moves(result)]).toEqual(['ready', [move]]);
    expect(result.changes).toEqual([{ name: 'lamp', from: ['1.0.0'], to: [result.targets[0].to] }]);
  });

  test('a name with nothing newer in range moves nothing, and says why', async () => {
    expect(await plan({ cwd, selections: ['rope'] })).toMatchObject({
      status: 'ready',
      targets: [],
      files: [],
      warnings: [{ message: expect.stringContaining('rope@latest') }],
    });
  });

  test.each([
    ['lamp@9.9.9', {}, 'lamp has no version 9.9.9'],
    ['lamp@^9', {}, 'lamp has no version in ^9'],
    ['lamp@nightly', {}, 'lamp has no tag nightly'],
    ['lamp@2.2.0', { minAge: 7 }, 'too recent for --min-age'],
    ['nail@2.0.0', {}, 'crate@1.0.0 asks for 1.0.0'],
  ])('%s blocks as unresolved-target', async (selection, options, cause) => {
    const blockers = [{ code: 'unresolved-target', message: expect.stringContaining(cause) }];
    expect(await plan({ cwd, selections: [selection], ...options })).toMatchObject({
      status: 'blocked',
      files: [],
      steps: [],
      blockers,
    });
  });

  test('two versions of one name are a wrong call', async () => {
    await expect(plan({ cwd, selections: ['lamp@1.1.0', 'lamp@2.0.0'] })).rejects.toMatchObject({
      code: 'ambiguous-selection',
      exitStatus: 2,
    });
  });

  test('--out saves what --json prints, and nothing else is written or left behind', async () => {
    const copy = makeProject(contentsOf(cwd));
    const temporary = makeProject();
    const { status, json, stdout } = await apm(copy, ['plan', 'lamp@2.0.0', '--out', 'plan.json', '--json'], {
      TMPDIR: temporary,
    });
    expect(status).toBe(0);
    expect(contentsOf(copy)).toEqual({ ...contentsOf(cwd), 'plan.json': stdout });
    expect(readdirSync(temporary).filter((name) => name.startsWith('apm-'))).toEqual([]);
    expect(readPlan(join(copy, 'plan.json'))).toEqual(json);
    expect(stdout).not.toContain(tmpdir());
    expect(json).toMatchObject({
      executor: { planFormat: 1, manager: 'npm', major: 11 },
      shipment: { overTheAir: 'unknown' },
      review: { status: 'not checked', notChecked: ['lamp'] },
      steps: [
        { id: 'write:package.json', prerequisites: [] },
        { id: 'write:package-lock.json', prerequisites: ['write:package.json'] },
        { id: 'install', prerequisites: ['write:package-lock.json', 'write:package.json'] },
      ],
    });
    expect(json.graph).toContainEqual({
      name: 'lamp',
      version: '2.0.0',
      source: 'registry',
      integrity: expect.stringMatching(/^sha512-/),
    });

    writeFiles(copy, { 'plan.json': stdout.replace('\\"2.0.0\\"', '\\"6.6.6\\"') });
    expect(() => readPlan(join(copy, 'plan.json'))).toThrow('does not match its digest');
  });

  test("another checkout, with other scripts and another user's config, gives the same plan", async () => {
    const files = contentsOf(cwd);
    const run = async (directory, env) => ({
      ...(await apm(directory, ['plan', 'lamp@1.1.0', '--json'], env)).json,
      freshness: null,
    });
    const other = makeProject({
      ...files,
      'package.json': { ...JSON.parse(files['package.json']), scripts: { test: 'true' } },
    });
    const home = makeProject({
      '.npmrc': 'omit-lockfile-registry-resolved=true\nlockfile-version=2\npackage-lock=false\nloglevel=silent\n',
    });
    const [here, there] = await Promise.all([run(cwd), run(other, { HOME: home, NODE_ENV: 'production' })]);
    expect(there).toEqual(here);
    expect((await plan({ cwd, selections: ['lamp@2.0.0'] })).fingerprint).not.toBe(here.fingerprint);
  });

  test('files keep their byte-order mark, line endings, tabs and missing final newline', async () => {
    const asSaved = (text) =>
      `\uFEFF${text
        .trimEnd()
        .replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2))
        .replaceAll('\n', '\r\n')}`;
    const odd = makeProject(
      Object.fromEntries(Object.entries(contentsOf(cwd)).map(([path, text]) => [path, asSaved(text)])),
    );
    const [clean, result] = await Promise.all(
      [cwd, odd].map((directory) => plan({ cwd: directory, selections: ['lamp@2.0.0'] })),
    );
    expect(result.files.map(({ content }) => content)).toEqual(clean.files.map(({ content }) => asSaved(content)));
    expect(result.files[1].content).toBe(read(odd, 'package.json').replace('"lamp": "^1.0.0"', '"lamp": "2.0.0"'));
  });
});

test('a selection that would move workspaces both up and down is a wrong call', async () => {
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['*'] },
    'old/package.json': { dependencies: { lamp: '^1.0.0' } },
    'new/package.json': { dependencies: { lamp: '^2.1.0' } },
  });
  await expect(plan({ cwd, selections: ['lamp@2.0.0'] })).rejects.toMatchObject({
    code: 'ambiguous-selection',
    hint: expect.stringContaining('old:lamp@2.0.0'),
  });
  expect(moves(await plan({ cwd, selections: ['lamp@2.0.0'], workspace: 'old' }))).toEqual([
    'lamp 1.0.0 2.0.0 "2.0.0"',
  ]);
});

describe('two members that share a copy', () => {
  const member = (name) => ({ name, version: '1.0.0', dependencies: { lamp: '^1.0.0' } });
  const files = {
    'package.json': { private: true, workspaces: ['*'] },
    'a/package.json': member('a'),
    'b/package.json': member('b'),
  };

  test('move apart under npm', async () => {
    const cwd = await npmProject(registry, files);
    const result = await plan({ cwd, selections: ['a:lamp@1.1.0'] });
    expect(result).toMatchObject({ warnings: [], changes: [{ to: ['1.0.0', '1.1.0'] }] });
    expect(loadedVersion(await installPlan('npm11', contentsOf(cwd), result), 'b', 'lamp')).toBe('1.0.0');
  });

  test('move together under Yarn, and the plan shows it', async () => {
    const cwd = makeProject(await lockedFiles('yarn1', { ...registryFiles('yarn1', registry), ...files }));
    const { json } = await apm(cwd, ['plan', 'a:lamp@1.0.0', '--json'], using('yarn1'));
    expect(json.warnings).toEqual([
      { code: 'unselected-move', message: expect.stringContaining('lamp in b from 1.1.0 to 1.0.0') },
    ]);
  });
});

test('the default plan takes no major, edits nothing, and lets each range decide for itself', async () => {
  registry.publish({ wide: { '1.0.0': {} } });
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['*'], dependencies: { wide: '>=1.0.0' }, overrides: { 'held@1': '1.0.0' } },
    'a/package.json': { dependencies: { lamp: '^1.0.0', held: '^1.0.0' } },
    'b/package.json': { dependencies: { lamp: '1.0.0' } },
  });
  registry.publish({ wide: { '1.1.0': {}, '3.0.0': {} } });
  const result = await plan({ cwd });
  expect(moves(result)).toEqual(['lamp 1.0.0 1.1.0', 'wide 1.0.0 1.1.0']);
  expect(result).toMatchObject({
    status: 'ready',
    warnings: [{ code: 'left-out', message: expect.stringContaining('holds held at 1.0.0') }],
  });
});

test('a transitive target moves under an aliased parent, and a peer follows it', async () => {
  registry.publish({
    kit: { '1.0.0': { dependencies: { core: '^1.0.0', plug: '^1.0.0' } } },
    plug: { '1.0.0': { peerDependencies: { core: '^1.0.0' } } },
    core: { '1.0.0': {} },
  });
  const cwd = await npmProject(registry, { 'package.json': { dependencies: { k: 'npm:kit@^1.0.0', plug: '^1.0.0' } } });
  registry.publish({ core: { '1.1.0': {}, '1.2.0': {} } });
  expect((await plan({ cwd, selections: ['core@1.1.0'] })).changes).toEqual([
    { name: 'core', from: ['1.0.0'], to: ['1.1.0'] },
  ]);
});

test("a target's Node, its platforms and another member's peer range are warnings", async () => {
  registry.publish({ picky: { '1.0.0': {}, '2.0.0': { engines: { node: '>=22' }, os: ['!sunos'] } } });
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['*'], engines: { node: '>=18' } },
    'web/package.json': { dependencies: { picky: '^1.0.0' } },
    'ui/package.json': { peerDependencies: { picky: '^1.0.0' } },
  });
  const { warnings } = await plan({ cwd, selections: ['picky@2.0.0'] });
  expect(warnings.map(({ code }) => code)).toEqual(['needs-newer-node', 'outside-own-peer-range', 'platform-bound']);
});

test('a package that every install needs blocks where it refuses this machine, and an optional one does not', async () => {
  const foreign = { os: [`!${process.platform}`] };
  const needs = { dependencies: { hoof: '1.0.0' }, optionalDependencies: { horn: '1.0.0' } };
  registry.publish({
    mule: { '1.0.0': {}, '2.0.0': { ...needs, cpu: ['mips'] } },
    hoof: { '1.0.0': foreign },
    horn: { '1.0.0': foreign },
  });
  const cwd = await npmProject(registry, { 'package.json': { dependencies: { mule: '^1.0.0' } } });
  expect((await plan({ cwd, selections: ['mule@2.0.0'] })).blockers).toMatchObject([
    { code: 'unresolved-target', package: null, message: expect.stringMatching(/^hoof@1.0.0 installs only on !/) },
    { code: 'unresolved-target', package: 'mule', message: expect.stringMatching(/^mule@2.0.0 installs only on mips/) },
  ]);
});

test("a member's version that npm installs outside its range is no obstacle", async () => {
  registry.publish({ stray: { '1.0.0': {}, '2.0.0': {} }, tame: { '1.0.0': {}, '2.0.0': {} } });
  const cwd = await npmProject(registry, {
    'package.json': { workspaces: ['web'], dependencies: { tame: '^1.0.0' } },
    'web/package.json': { dependencies: { stray: '^2.0.0' } },
  });
  // As a bad merge leaves it: the manifest and the lock's copy of it agree, and the locked version does not.
  const merged = (path) => ({ [path]: read(cwd, path).replace('"stray": "^2.0.0"', '"stray": "1.0.0"') });
  writeFiles(cwd, merged('web/package.json'));
  expect((await plan({ cwd, selections: ['tame@2.0.0'] })).blockers).toMatchObject([{ code: 'unsupported-lock' }]);
  writeFiles(cwd, merged('package-lock.json'));
  expect(await plan({ cwd, selections: ['tame@2.0.0'] })).toMatchObject({ status: 'ready' });
});

test('a peer range, packageManager and the lock format stay, and an override follows', async () => {
  const manifest = {
    packageManager: 'npm@11.0.0+sha512.abc',
    devDependencies: { lamp: '^1.0.0' },
    peerDependencies: { lamp: '1.x' },
    dependencies: { rope: '^1.0.0' },
    overrides: { rope: '^1.0.0' },
  };
  const cwd = await npmProject(registry, { 'package.json': manifest }, { lockfileVersion: 2 });
  const result = await plan({ cwd, selections: ['lamp@2.0.0', 'rope@2.0.0'] });
  const [lock, written] = result.files.map(({ content }) => JSON.parse(content));
  expect(written).toEqual({
    ...manifest,
    devDependencies: { lamp: '2.0.0' },
    dependencies: { rope: '2.0.0' },
    overrides: { rope: '2.0.0' },
  });
  expect(lock).toMatchObject({ lockfileVersion: 2, name: JSON.parse(read(cwd, 'package-lock.json')).name });
  expect(result.warnings).toMatchObject([{ code: 'outside-own-peer-range' }]);
  expect(loadedVersion(await installPlan('npm11', contentsOf(cwd), result), '.', 'rope')).toBe('2.0.0');
});

test('a project with no lock gets one that keeps what is installed', async () => {
  const files = {
    '.npmrc': `registry=${registry.url}`,
    'package.json': { dependencies: { lamp: '^1.0.0', rope: '^1.0.0' } },
  };
  const result = await plan({
    cwd: makeProject({ ...files, 'node_modules/lamp/package.json': { version: '1.0.0' } }),
    selections: ['rope@2.0.0'],
  });
  expect(result.files).toMatchObject([{ path: 'package-lock.json', before: null }, { path: 'package.json' }]);
  expect(loadedVersion(await installPlan('npm11', files, result), '.', 'lamp')).toBe('1.0.0');
});

test('a nested root is planned with its own lock, and local dependencies outside it', async () => {
  const outer = makeProject({ 'package.json': {}, 'lib/package.json': { name: 'lib', version: '1.0.0' } });
  const sibling = makeProject({ 'package.json': { name: 'lib', version: '1.0.0' } });
  const name = sibling.split('/').pop();
  const inner = await npmProject(registry, {
    'package.json': { dependencies: { lamp: '^1.0.0', lib: `file:../${name}` } },
  });
  writeFiles(join(outer, 'docs'), contentsOf(inner));
  writeFiles(join(outer, name), contentsOf(sibling));
  const result = await plan({ cwd: outer, selections: ['lamp@2.0.0'] });
  expect(result).toMatchObject({
    root: 'docs',
    request: { selections: ['docs:lamp@2.0.0'] },
    changes: [{ name: 'lamp' }],
    warnings: [],
  });
  expect(result.files.map(({ path }) => path)).toEqual(['docs/package-lock.json', 'docs/package.json']);
});

test('selections in many roots are refused with the first few of those', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const roots = names.flatMap((name) => [
    [`${name}/package.json`, { dependencies: { lamp: '1.0.0' } }],
    [`${name}/package-lock.json`, lockOf({ 'node_modules/lamp': '1.0.0' })],
  ]);
  const cwd = makeProject({ 'package.json': {}, ...Object.fromEntries(roots) });
  await expect(
    plan({ cwd, registry: registry.url, selections: names.map((name) => `${name}:lamp@2.0.0`) }),
  ).rejects.toThrow('different install roots: lamp in a; lamp in b; lamp in c; lamp in d; and 2 more.');
});

test('transitive targets move together, under parents that are locked twice', async () => {
  const needs = (dependencies) => ({ dependencies });
  registry.publish({
    hull: { '1.0.0': needs({ plank: '^1.0.0' }), '2.0.0': needs({ plank: '^1.0.0' }) },
    boat: { '1.0.0': needs({ hull: '^1.0.0' }) },
    plank: { '1.0.0': needs({ peg: '^1.0.0' }) },
    peg: { '1.0.0': {} },
  });
  const cwd = await npmProject(registry, { 'package.json': needs({ boat: '^1.0.0', hull: '^2.0.0' }) });
  registry.publish({ plank: { '1.1.0': needs({ peg: '^1.0.0' }), '1.2.0': {} }, peg: { '1.1.0': {}, '1.2.0': {} } });
  expect((await plan({ cwd, selections: ['plank@1.1.0', 'peg@1.1.0'] })).changes).toEqual([
    { name: 'peg', from: ['1.0.0'], to: ['1.1.0'] },
    { name: 'plank', from: ['1.0.0'], to: ['1.1.0'] },
  ]);
});

test.each([[[]], [['staged']], [['staged@^1']]])(
  '%j stops at the latest tag, as an install does',
  async (selections) => {
    const tagged = await startRegistry({ staged: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {} } });
    tagged.tags.staged = { latest: '1.1.0' };
    const cwd = await pnpmProject(tagged, { 'package.json': { dependencies: { staged: '^1.0.0' } } });
    expect((await plan({ cwd, selections })).targets).toMatchObject([{ to: '1.1.0' }]);
  },
);

test('the keepOperator preference binds plan and fix, and a flag beats it', async () => {
  const cwd = await pnpmProject(registry, { 'package.json': { dependencies: { rope: '^1.0.0' } } });
  const env = { APM_CONFIG_DIR: makeProject({ 'config.json': { keepOperator: true } }) };
  const written = async (...args) => moves((await apm(cwd, [...args, '--json'], env)).json);
  expect(await written('plan', 'rope@2.0.0')).toEqual(['rope 1.0.0 2.0.0 "^2.0.0"']);
  expect(await written('plan', 'rope@2.0.0', '--no-keep-operator')).toEqual(['rope 1.0.0 2.0.0 "2.0.0"']);
  await apm(cwd, ['fix', 'rope', '--yes'], env);
  expect(JSON.parse(read(cwd, 'package.json')).dependencies).toEqual({ rope: '^2.0.0' });
});
