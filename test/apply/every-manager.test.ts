import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { apply, plan as makePlan, undo, verify } from '../../src/index.ts';
import { lockedFiles, registryFiles, using } from '../support/locked-project.ts';
import { MANAGERS } from '../support/managers.ts';
import { makeProject, read } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';
import { ownFiles } from './shop.ts';

const BUILDS = { hasInstallScript: true, scripts: { postinstall: 'touch built' } };

test.each(Object.keys(MANAGERS))('%s applies, verifies and undoes a plan made in another checkout', async (manager) => {
  const registry = await startRegistry({ lamp: { '1.0.0': {} }, anvil: { '1.0.0': BUILDS } });
  const isPnpm = manager.startsWith('pnpm');
  const locked = await lockedFiles(manager, {
    ...registryFiles(manager, registry),
    ...(isPnpm && { 'pnpm-workspace.yaml': 'packages:\n  - web\ncatalog:\n  lamp: ^1.0.0 # shared\n' }),
    'package.json': {
      name: 'shop',
      private: true,
      workspaces: isPnpm ? undefined : ['web'],
      scripts: { postinstall: 'touch prepared', test: 'node -e "process.exit(require(\'lamp\').version[0] - 2)"' },
      dependencies: { anvil: '^1.0.0', lamp: isPnpm ? 'catalog:' : '^1.0.0' },
    },
    'web/package.json': { name: 'web', version: '1.0.0', dependencies: { lamp: '^1.0.0' } },
  });
  const { prepared: _ranWhileLocking, ...before } = locked;
  // Out of Yarn's own form, which it restores on every install.
  before['web/package.json'] = JSON.stringify(JSON.parse(before['web/package.json']));
  registry.publish({ lamp: { '2.0.0': BUILDS, '2.1.0': {} } });
  vi.stubEnv('PATH', using(manager).PATH);
  const plan = await makePlan({ cwd: makeProject(before), selections: ['lamp@2.0.0'] });
  const project = makeProject(before);
  const installedLamp = () => JSON.parse(read(project, 'node_modules/lamp/package.json')).version;

  expect(await apply(plan, { cwd: project })).toMatchObject({
    status: 'applied',
    install: { status: 'done', ranScripts: false, rebuildCommand: expect.stringContaining(MANAGERS[manager].command) },
    installScripts: {
      packages: [
        { name: 'anvil', version: '1.0.0', isNew: false },
        { name: 'lamp', version: '2.0.0', isNew: true },
      ],
      workspaces: ['.'],
      unknown: [],
    },
  });
  expect(ownFiles(project)).toEqual({ ...before, ...Object.fromEntries(plan.files.map((f) => [f.path, f.content])) });
  expect(installedLamp()).toBe('2.0.0');
  expect(existsSync(join(project, 'node_modules/lamp/built'))).toBe(false);

  const { checks } = await verify(plan, { cwd: project, scripts: ['test'] });
  expect(checks.filter(({ status }) => status !== 'passed')).toMatchObject([
    {
      name: 'installed',
      status: 'unknown',
      details: expect.arrayContaining([expect.stringContaining('own install scripts')]),
    },
  ]);

  expect(await undo({ cwd: project })).toMatchObject({ install: { status: 'done' } });
  expect(ownFiles(project)).toEqual(before);
  expect(installedLamp()).toBe('1.0.0');
});
