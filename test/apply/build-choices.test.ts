import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { hasWorkingScript } from '../../src/apply/builds/script-effects.ts';
import { apply, plan as makePlan, previewApply, undo } from '../../src/index.ts';
import { apm } from '../support/apm-in-process.ts';
import { apm as apmProcess } from '../support/apm.ts';
import { execute } from '../support/execute.ts';
import { lockedAgainst } from '../support/managed-project.ts';
import { pathWith, runManager } from '../support/managers.ts';
import { makeProject, read, writeFiles } from '../support/project.ts';
import { TRACELESS, forge, installedCheck, native } from './forge.ts';
import { managerThatRuns, onTerminal, ownFiles, saved } from './shop.ts';

const AS_INSTALLED = '1.0.0, plain 1.0.0, patched 1.0.0';

describe('the commands', () => {
  let shop;
  beforeAll(async () => {
    shop = await forge('pnpm12');
  });

  test('--yes is no answer, and both flags are a wrong call', async () => {
    const [file, cwd] = [saved(await shop.plan('anvil@1.1.0')), await shop.installed()];
    const before = ownFiles(cwd);
    for (const call of [
      ['apply', file],
      ['fix', 'anvil@1.1.0'],
    ]) {
      const refused = await apm(cwd, [...call, '--yes']);
      expect(refused).toMatchObject({ status: 2, stdout: '' });
      expect(refused.stderr).toMatch(/anvil 1\.0\.0 → 1\.1\.0[^]*--run-scripts[^]*--ignore-scripts/);
      expect(await apm(cwd, [...call, '--yes', '--run-scripts', '--ignore-scripts'])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('cannot be used with'),
      });
    }
    expect(ownFiles(cwd)).toEqual(before);
    expect(await apm(cwd, ['apply', file, '--yes', '--no-install'])).toMatchObject({ status: 0 });
    expect(await apm(cwd, ['undo'])).toMatchObject({ status: 0 });

    const fixed = await apm(cwd, ['fix', 'anvil@1.1.0', '--yes', '--ignore-scripts']);
    expect(fixed).toMatchObject({ status: 1, stdout: expect.stringContaining('Left unbuilt: anvil@1.1.0.') });
    // What it goes back to was built, although what it leaves is not.
    expect(await apm(cwd, ['undo', '--yes'])).toMatchObject({ status: 2 });
    expect(await apm(cwd, ['undo', '--ignore-scripts'])).toMatchObject({ status: 0 });
  });

  test('on a terminal they ask, with --yes too, and enter alone is no answer', async () => {
    const [file, cwd] = [saved(await shop.plan('anvil@1.1.0')), await shop.installed()];
    expect(await onTerminal(cwd, ['apply', file, '--yes'], ['\x03'])).toMatchObject({ status: 1 });
    expect(await onTerminal(cwd, ['apply', file, '--yes'], ['\ry\r'])).toMatchObject({ status: 0 });
    expect(await shop.start(cwd)).toBe('1.1.0, plain 1.0.0, patched 1.0.0');
    expect(await onTerminal(cwd, ['undo'], ['y\r'])).toMatchObject({ status: 0 });
    expect(await shop.start(cwd)).toBe(AS_INSTALLED);
  });

  test('a package that gains a script goes ahead unbuilt, and stays so through later applies until scripts run', async () => {
    const [plan, cwd] = [await shop.plan('lamp@1.1.0'), await shop.installed()];
    expect(await apply(plan, { cwd })).toMatchObject({ install: { unbuilt: ['lamp@1.1.0'] } });
    expect(await apm(cwd, ['verify', saved(plan)])).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('lamp@1.1.0 is not built'),
    });
    const next = (selection) => makePlan({ cwd, selections: [selection] });
    expect(await apply(await next('banned@1.1.0'), { cwd })).toMatchObject({ install: { unbuilt: ['lamp@1.1.0'] } });
    expect(await apply(await next('banner@1.1.0'), { cwd, runScripts: true })).toMatchObject({
      install: { unbuilt: [] },
    });
    expect(await shop.start(cwd)).toBe('1.0.0, 1.1.0, patched 1.0.0');
  });

  test.each([
    ['fails, and so does the next', 'exit 1', null],
    ['is interrupted', 'kill -INT $PPID; sleep 100', null],
    ['is killed, and undone', 'kill -9 $PPID', (cwd) => undo({ cwd })],
    ['is killed, and finished', 'kill -9 $PPID', (cwd, plan) => apply(plan, { cwd })],
  ])('the builds outlast an install that wipes them and %s', async (_, ending, recover) => {
    const [plan, cwd] = [await shop.plan('banned@1.1.0'), await shop.installed()];
    const wiping = managerThatRuns(`rm -rf node_modules web/node_modules; ${ending}`, '12.30.1', 'pnpm');
    expect((await apmProcess(cwd, ['apply', saved(plan), '--yes'], wiping)).status).toBe(recover ? null : 1);
    await recover?.(cwd, plan);
    expect([await shop.start(cwd), existsSync(join(cwd, '.apm-kept'))]).toEqual([AS_INSTALLED, false]);
  });
});

/** An installed project, and a plan for it. */
async function installedWith(manager, old, newer, manifest, selections, more = {}) {
  const { files } = await lockedAgainst(
    manager,
    old,
    { 'package.json': { name: 'shop', ...manifest }, ...more.files },
    newer,
  );
  const cwd = makeProject({ ...files, '.npmrc': files['.npmrc'] + (more.npmrc ?? '') });
  vi.stubEnv('HOME', makeProject());
  vi.stubEnv('PATH', pathWith(manager));
  await runManager(manager, cwd, ['install']);
  return { cwd, plan: await makePlan({ cwd, selections }) };
}

test.each(['npm11', 'yarn1', 'bun'])('%s: a package that changes its folder takes its build along', async (manager) => {
  const old = {
    anvil: { '1.0.0': native('1.0.0'), '2.0.0': native('2.0.0') },
    left: { '1.0.0': { dependencies: { anvil: '1.0.0' } } },
    right: { '1.0.0': { dependencies: { anvil: '2.0.0' } } },
  };
  const newer = {
    left: { '2.0.0': { dependencies: { anvil: '2.0.0' } } },
    right: { '2.0.0': { dependencies: { anvil: '1.0.0' } } },
  };
  const manifest = { dependencies: { anvil: '1.0.0', left: '1.0.0', right: '1.0.0' }, trustedDependencies: ['anvil'] };
  const { cwd, plan } = await installedWith(manager, old, newer, manifest, ['left@2.0.0', 'right@2.0.0']);
  await apply(plan, { cwd });
  expect(read(cwd, 'node_modules/left/node_modules/anvil/built.js')).toContain('2.0.0');
  expect(read(cwd, 'node_modules/anvil/built.js')).toContain('1.0.0');
});

test.each([false, true])(
  'what was made by hand, and a command that a script made, stay with scripts: %s',
  async (runScripts) => {
    const tool = { hasInstallScript: true, bin: { tool: 'made.js' }, scripts: { preinstall: 'touch made.js' } };
    const old = { lamp: { '1.0.0': { bin: { lamp: 'index.js' } } }, rope: { '1.0.0': {} }, tool: { '1.0.0': tool } };
    const dependencies = { lamp: '1.0.0', rope: '1.0.0', tool: '1.0.0' };
    const { cwd, plan } = await installedWith('npm11', old, { lamp: { '2.0.0': {} } }, { dependencies }, [
      'lamp@2.0.0',
    ]);
    const byHand = { 'node_modules/rope/index.js': 'edited', 'node_modules/.prisma/client/index.js': 'generated' };
    writeFiles(cwd, byHand);
    await apply(plan, { cwd, runScripts });
    expect(Object.keys(byHand).map((path) => read(cwd, path))).toEqual(['edited', 'generated']);
    expect(['tool', 'lamp'].map((name) => existsSync(join(cwd, 'node_modules/.bin', name)))).toEqual([true, false]);
  },
);

test("a client that the project's script generates in a package's own slot is at stake when that package moves", async () => {
  const scripts = { postinstall: 'cd -P node_modules/client && mkdir -p ../.client' };
  const [old, newer] = ['1.0.0', '2.0.0'].map((version) => ({ client: { [version]: TRACELESS } }));
  const manifest = { dependencies: { client: '1.0.0' }, scripts, pnpm: { ignoredBuiltDependencies: ['client'] } };
  const { cwd, plan } = await installedWith('pnpm10', old, newer, manifest, ['client@2.0.0']);
  await expect(apply(plan, { cwd })).rejects.toMatchObject({ code: 'scripts-undecided' });
  const { install } = await apply(plan, { cwd, runScripts: false });
  expect(await installedCheck(plan, cwd)).toMatchObject({ status: 'failed' });
  await execute('sh', ['-c', install.rebuildCommand], { cwd });
  expect(existsSync(join(cwd, 'node_modules/.pnpm/client@2.0.0/node_modules/.client'))).toBe(true);
  expect(await installedCheck(plan, cwd)).toMatchObject({ status: 'passed' });
});

test("pnpm's allow-list may be a file, and a broken one is named", async () => {
  const manifest = { dependencies: { anvil: '1.0.0' }, pnpm: { onlyBuiltDependenciesFile: 'built.json' } };
  const [old, newer] = ['1.0.0', '2.0.0'].map((version) => ({ anvil: { [version]: TRACELESS } }));
  const { cwd, plan } = await installedWith('pnpm10', old, newer, manifest, ['anvil@2.0.0'], {
    files: { 'built.json': ['anvil'] },
  });
  expect((await previewApply(plan, { cwd })).installScripts.moving).toHaveLength(1);
  writeFiles(cwd, { 'built.json': '["anvil",]' });
  await expect(previewApply(plan, { cwd })).rejects.toThrow(/built\.json.*JSON list/);
});

test('an allow-list that names only the old version leaves the new one unbuilt, and says so', async () => {
  const manifest = { dependencies: { anvil: '1.0.0' }, pnpm: { onlyBuiltDependencies: ['anvil@1.0.0'] } };
  const [old, newer] = ['1.0.0', '2.0.0'].map((version) => ({ anvil: { [version]: native(version) } }));
  const { cwd, plan } = await installedWith('pnpm10', old, newer, manifest, ['anvil@2.0.0']);
  expect(await apply(plan, { cwd, runScripts: true })).toMatchObject({ install: { unbuilt: ['anvil@2.0.0'] } });
  expect(await installedCheck(plan, cwd)).toMatchObject({
    status: 'failed',
    details: [expect.stringContaining('allow its scripts')],
  });
});

test.each([
  ['npm11', 'anvil', 'ignore-scripts=true\n', 0],
  ['pnpm10', 'anvil', '', 0],
  ['bun', 'anvil', '', 0],
  ['bun', 'esbuild', '', 1],
])('%s with no allow-list, for %s and the settings %j, has %i builds at stake', async (manager, name, npmrc, count) => {
  const [old, newer] = ['1.0.0', '2.0.0'].map((version) => ({ [name]: { [version]: TRACELESS } }));
  const { cwd, plan } = await installedWith(
    manager,
    old,
    newer,
    { dependencies: { [name]: '1.0.0' } },
    [`${name}@2.0.0`],
    { npmrc },
  );
  expect((await previewApply(plan, { cwd })).installScripts.moving).toHaveLength(count);
  expect((await apply(plan, { cwd, runScripts: false })).install.unbuilt).toHaveLength(count);
});

test("npm's hint reaches `prepare`, and a rebuild that fails halfway verifies nothing", async () => {
  const flaky = (version) => ({
    anvil: { [version]: { hasInstallScript: true, scripts: { postinstall: 'touch half && test ! -e ../../broken' } } },
  });
  const manifest = { dependencies: { anvil: '1.0.0' }, scripts: { prepare: 'printf x >> prepared' } };
  const { cwd, plan } = await installedWith('npm11', flaky('1.0.0'), flaky('2.0.0'), manifest, ['anvil@2.0.0']);
  await apply(plan, { cwd, runScripts: false });
  writeFiles(cwd, { broken: '', prepared: '' });
  expect(await apm(cwd, ['apply', saved(plan), '--yes', '--run-scripts'])).toMatchObject({ status: 1 });
  expect(await installedCheck(plan, cwd)).toMatchObject({ status: 'failed' });
  rmSync(join(cwd, 'broken'));
  expect(await apm(cwd, ['apply', saved(plan), '--yes', '--run-scripts'])).toMatchObject({ status: 0 });
  expect([read(cwd, 'prepared'), (await installedCheck(plan, cwd)).status]).toEqual(['x', 'passed']);
});

test.each([
  ['echo "Thanks & goodbye"', false],
  ['exit 0', false],
  [`node -e "console.log('thanks')"`, false],
  ['node thanks.js', false],
  ['node build.js', true],
  ['node missing.js', true],
  ['echo 1 > built', true],
  ['echo "$(touch built)"', true],
  ['echo building && make', true],
])('the script %s may build: %s', (postinstall, mayBuild) => {
  const folder = makeProject({
    'thanks.js': '\ufeffconsole.log("thanks");\r\n',
    'build.js': "console.log('x'); require('./make')",
  });
  expect(hasWorkingScript(folder, { scripts: { postinstall } }, ['postinstall'])).toBe(mayBuild);
});
