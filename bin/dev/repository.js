import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// Runs before anything is installed, so it imports nothing but Node's own modules.
export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** Runs a Node script and ends this process if it fails. Its output goes to stderr, which leaves stdout to apm. */
export function runOrExit(args, cwd = repository) {
  const { status } = spawnSync(process.execPath, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs a folder's locked dependencies, unless they are newer than its lock. */
export function ensureInstalled(folder) {
  const installed = join(folder, 'node_modules', '.package-lock.json');
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs)
    return;
  runOrExit([process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
}
