import { expect, test, vi } from 'vitest';
import { plan, verify } from '../../src/index.ts';
import { pnpmProject } from '../support/project.ts';
import { startRegistry } from '../support/registry.ts';

test("a script that fails in verify shows neither the environment's credentials nor those of .env", async () => {
  const cwd = await pnpmProject(await startRegistry(), {
    'package.json': { scripts: { test: 'echo "$DEPLOY_TOKEN"; cat .env; exit 1' } },
    '.env': 'DB_PASSWORD=from-the-file\nREGION=far-away-north\n',
  });
  vi.stubEnv('DEPLOY_TOKEN', 'from-the-environment');
  const { scripts } = await verify(await plan({ cwd }), { cwd, scripts: ['test'], install: false });
  // pnpm writes its own lines to another pipe, so they may arrive in between.
  const lines = scripts[0].output.split('\n');
  expect(lines).toEqual(expect.arrayContaining(['***', 'DB_PASSWORD=***', 'REGION=far-away-north']));
  expect(scripts[0].output).not.toContain('from-the-');
});
