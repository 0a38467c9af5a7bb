import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensureInstalled, repository, runOrExit } from './repository.js';

ensureInstalled(repository);
ensureInstalled(join(repository, 'test/support/managers'));
runOrExit(['bin/dev/build.js', '--types']);

const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/vitest.config.ts', ...process.argv.slice(2)];
process.exit(spawnSync(process.execPath, vitest, { cwd: repository, stdio: 'inherit' }).status ?? 1);
