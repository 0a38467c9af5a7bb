import { cpSync, mkdtempSync, rmSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureInstalled, repository, runOrExit } from './repository.js';

ensureInstalled(repository);
runOrExit(['bin/dev/build.js']);

// npm runs scripts in the repository; a relative --cwd means the folder where the user typed the command.
process.chdir(process.env.INIT_CWD ?? repository);

const args = process.argv.slice(2);
if (!args.some((arg) => arg === '--cwd' || arg.startsWith('--cwd='))) args.push('--cwd', copyOfDemo());

process.argv.splice(2, Infinity, ...args);
await import('../apm.js');

function copyOfDemo() {
  const demo = join(repository, 'test/demo');
  const copy = mkdtempSync(join(tmpdir(), 'apm-demo-'));
  cpSync(demo, copy, { recursive: true });
  process.on('exit', () => {
    const userSavedSomething = readdirSync(copy).length > readdirSync(demo).length;
    if (userSavedSomething) console.error(`The demo project is kept in ${copy}`);
    else rmSync(copy, { recursive: true, force: true });
  });
  return copy;
}
