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
  expect(scripts[0].output).toContain('***\nDB_PASSWORD=***\nREGION=far-away-north');
});
