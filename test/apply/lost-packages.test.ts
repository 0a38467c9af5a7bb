import { expect, test } from 'vitest';
import { lostPackages } from '../../src/apply/fix/lost-packages.ts';
import { openContext } from '../../src/library/context.ts';
import { resolveUpgrade } from '../../src/library/upgrade.ts';
import { npmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

test('a lost package only crosses a major with a target from its own repository, and each workspace keeps its version', async () => {
  const from = (repository) => ({ '1.0.0': { repository }, '2.0.0': { repository }, '3.0.0': { repository } });
  const bringing = (name, repository) => ({
    '1.0.0': { repository, dependencies: { [name]: '1' } },
    '2.0.0': { repository, dependencies: { [name]: '2' } },
    '3.0.0': { repository },
  });
  const registry = await startRegistry({
    lamp: bringing('bulb', 'github:acme/lamp'),
    bulb: from('github:acme/lamp'),
    desk: bringing('drawer', 'github:acme/desk'),
    drawer: from('github:other/drawer'),
  });
  const cwd = await npmProject(registry, {
    'package.json': { name: 'shop', workspaces: ['a', 'b'] },
    'a/package.json': { name: 'a', dependencies: { lamp: '1', desk: '1' } },
    'b/package.json': { name: 'b', dependencies: { desk: '2' } },
  });
  const context = await openContext({ cwd });
  const upgrade = await resolveUpgrade(context, { selections: ['lamp', 'desk'] }, 'latest');
  const needs = { bulb: ['lamp', 'a/x.js'], drawer: ['desk', 'a/x.js', 'b/x.js'] };
  const findings = Object.entries(needs).map(([id, [target, ...files]]) => ({
    id,
    package: target,
    level: 'breaking',
    sites: files.map((file) => ({ file, line: 1 })),
  }));
  const changes = new Map(Object.keys(needs).map((name) => [name, { kind: 'dependency-missing', name }]));
  const repairs = await lostPackages({ findings, changes, upgrade }, await context.registryOf(upgrade.root));
  expect(repairs.map(({ file, packages: [{ name, range }] }) => `${file} ${name}@${range}`)).toEqual([
    'a/x.js bulb@^3.0.0',
    'a/x.js drawer@^1.0.0',
    'b/x.js drawer@^2.0.0',
  ]);
});
