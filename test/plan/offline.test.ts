import { expect, test } from 'vitest';
import { registryFiles } from '../support/locked-project.ts';
import { planWith } from '../support/managed-project.ts';
import { makeProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

test.each([
  ['npm11', 'npm@11.0.0'],
  ['pnpm12', 'pnpm@12.0.0'],
  ['yarn1', 'yarn@1.22.22'],
  ['yarn4', 'yarn@4.19.0'],
  ['bun', 'bun@1.4.0'],
])("what is not in %s's cache makes an offline plan unknown, and not blocked", async (manager, packageManager) => {
  const registry = await startRegistry({ uncached: { '1.0.0': {} } });
  const cwd = makeProject({
    ...registryFiles(manager, registry),
    'package.json': { name: 'shop', packageManager, dependencies: { uncached: '^1.0.0' } },
  });
  await expect(planWith(manager, cwd, [], { offline: true })).rejects.toMatchObject({
    code: 'offline',
    message: expect.stringContaining('all that the manager needs'),
  });
  expect(registry.requests).toEqual([]);
});
