import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { apply, undo } from '../../src/index.ts';
import { MANAGERS } from '../support/managers.ts';
import { makeProject, read } from '../support/project.ts';
import { forge, installedCheck } from './forge.ts';
import { ownFiles } from './shop.ts';

const AS_INSTALLED = '1.0.0, plain 1.0.0, patched 1.0.0';
const PASSED = { name: 'installed', status: 'passed', details: [] };
const UNDECIDED = { code: 'scripts-undecided', exitStatus: 2 };

const LAYOUTS = [
  ...Object.keys(MANAGERS).map((manager) => [manager, '']),
  ['pnpm12', 'hoisted'],
  ['yarn4', 'pnp'],
  ['yarn4', 'pnpm'],
  ['bun', 'isolated'],
];

describe.each(LAYOUTS)('%s %s', (manager, linker) => {
  let shop;
  beforeAll(async () => {
    shop = await forge(manager, linker);
  });

  test('a patch of another package and its undo keep every build, and run no script', async () => {
    const [plan, cwd] = [await shop.plan('lamp@1.0.1'), await shop.installed()];
    const runs = read(cwd, 'runs.log');
    expect(await apply(plan, { cwd })).toMatchObject({ status: 'applied', install: { unbuilt: [] } });
    expect(await shop.start(cwd)).toBe('1.0.0, plain 1.0.1, patched 1.0.0');
    expect(await installedCheck(plan, cwd)).toEqual(PASSED);

    expect(await undo({ cwd })).toMatchObject({ install: { status: 'done', unbuilt: [] } });
    expect(await shop.start(cwd)).toBe(AS_INSTALLED);
    expect([read(cwd, 'runs.log'), existsSync(join(cwd, '.apm-kept'))]).toEqual([runs, false]);
  });

  test('built and patched packages move only on an answer, and are verified only after the rebuild', async () => {
    const plan = await shop.plan('anvil@1.1.0', 'banned@1.1.0', 'banner@1.1.0', 'rope@1.1.0');
    const cwd = await shop.installed();
    const before = ownFiles(cwd);
    await expect(apply(plan, { cwd })).rejects.toMatchObject(UNDECIDED);
    expect(ownFiles(cwd)).toEqual(before);

    const { install, installScripts } = await apply(plan, { cwd, runScripts: false });
    // Yarn Classic has no allow-list.
    const names = ['anvil', ...(manager === 'yarn1' ? ['banned'] : []), 'banner', 'rope'];
    expect(installScripts.moving).toEqual(
      names.map((name) => ({ name, from: '1.0.0', to: ['1.1.0'], isEdited: name === 'rope' })),
    );
    expect(install.unbuilt).toEqual(names.map((name) => `${name}@1.1.0`));
    const { status, details } = await installedCheck(plan, cwd);
    expect([status, details.length]).toEqual(['failed', names.length]);
    expect(details[0]).toBe(`anvil@1.1.0 is not built: run \`${install.rebuildCommand}\``);

    await shop.shell(cwd, install.rebuildCommand);
    expect(await shop.start(cwd)).toBe('1.1.0, plain 1.0.0, patched 1.1.0');
    expect(await installedCheck(plan, cwd)).toEqual(PASSED);

    const applied = ownFiles(cwd);
    await expect(undo({ cwd })).rejects.toMatchObject(UNDECIDED);
    expect(ownFiles(cwd)).toEqual(applied);
    expect(await undo({ cwd, runScripts: true })).toMatchObject({ install: { status: 'done', unbuilt: [] } });
    expect(await shop.start(cwd)).toBe(AS_INSTALLED);
  });

  test('with nothing installed it asks nothing, and verifies once the hint is followed', async () => {
    const [plan, cwd] = [await shop.plan('lamp@1.0.1'), makeProject(shop.files)];
    const { install } = await apply(plan, { cwd });
    expect(install.unbuilt).toEqual(expect.arrayContaining(['.', 'anvil@1.0.0', 'client@1.0.0']));
    expect(await installedCheck(plan, cwd)).toMatchObject({ status: 'unknown' });
    await shop.shell(cwd, install.rebuildCommand);
    expect(await shop.start(cwd)).toBe('1.0.0, plain 1.0.1, patched 1.0.0');
    expect(await installedCheck(plan, cwd)).toEqual(PASSED);
  });

  test.skipIf(linker)(
    'another checkout is verified where it is built, and a second apply builds the rest',
    async () => {
      const plan = await shop.plan('anvil@1.1.0');
      expect(await installedCheck(plan, await shop.installed(plan))).toEqual(PASSED);
      const cwd = await shop.installed(plan, true);
      expect((await installedCheck(plan, cwd)).details).toContainEqual(expect.stringContaining('anvil@1.1.0'));
      expect(await apply(plan, { cwd })).toMatchObject({ install: { status: 'skipped' } });
      expect(await apply(plan, { cwd, runScripts: true })).toMatchObject({
        status: 'already-applied',
        install: { status: 'done' },
      });
      expect(await shop.start(cwd)).toBe('1.1.0, plain 1.0.0, patched 1.0.0');
      expect(await installedCheck(plan, cwd)).toEqual(PASSED);
    },
  );

  test.skipIf(linker)('a build that fails is rolled back to the old builds', async () => {
    const [plan, cwd] = [await shop.plan('anvil@1.2.0'), await shop.installed()];
    expect(await apply(plan, { cwd, runScripts: true })).toMatchObject({
      status: 'rolled-back',
      reinstall: { status: 'done', unbuilt: [] },
    });
    expect(await shop.start(cwd)).toBe(AS_INSTALLED);
  });
});
