import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import which from 'which';
import { execute } from './execute.ts';

const installed = (path) => fileURLToPath(new URL(`managers/node_modules/${path}`, import.meta.url));
const bunArchitecture = process.arch === 'arm64' ? 'aarch64' : process.arch;
const PACKED_BUN = installed(`@oven/bun-${process.platform}-${bunArchitecture}/bin/bun`);
const NODE = which.sync('node');
const WARM_START = fileURLToPath(new URL('warm-start.cjs', import.meta.url));

/** The real package managers: each one's name on PATH, and its program. */
export const MANAGERS = {
  npm11: { command: 'npm', program: installed('npm11/bin/npm-cli.js') },
  pnpm10: { command: 'pnpm', program: installed('pnpm10/bin/pnpm.cjs') },
  pnpm12: { command: 'pnpm', program: installed(`@pnpm/exe.${process.platform}-${process.arch}/pnpm`) },
  yarn1: { command: 'yarn', program: installed('yarn1/bin/yarn.js') },
  yarn4: { command: 'yarn', program: installed('yarn4/bin/yarn.js') },
  // Where its install script has run, that has moved the program.
  bun: { command: 'bun', program: existsSync(PACKED_BUN) ? PACKED_BUN : installed('bun/bin/bun.exe') },
};

/** With the releases that run only the tests of what is peculiar to them. */
const RELEASES = {
  ...MANAGERS,
  'npm11.13': { command: 'npm', program: installed('npm11.13/bin/npm-cli.js') },
  npm12: { command: 'npm', program: installed('npm12/bin/npm-cli.js') },
};
export type TestManager = keyof typeof RELEASES;

/** A PATH on which this manager comes first. It tells its version without starting, since apm asks before every plan. */
export function pathWith(manager: TestManager) {
  const { version } = JSON.parse(readFileSync(installed(`${manager}/package.json`), 'utf8'));
  const start = startOf(manager).map((word) => `'${word}'`);
  const script = `#!/bin/sh\n[ "$*" = --version ] && echo ${version} && exit\nexec ${start.join(' ')} "$@"\n`;
  const folder = mkdtempSync(join(tmpdir(), 'path-'));
  writeFileSync(join(folder, RELEASES[manager].command), script, { mode: 0o755 });
  return folder + delimiter + process.env.PATH;
}

/** A script is run as its own first line says, by the Node on PATH. */
function startOf(manager: TestManager) {
  const { program } = RELEASES[manager];
  return /\.c?js$/.test(program) ? [NODE, WARM_START, program] : [program];
}

/** Runs a manager, and throws with its output where it fails. */
export async function runManager(manager: TestManager, cwd: string, args: string[], env = {}) {
  const [file, ...first] = startOf(manager);
  const result = await execute(file, [...first, ...args], { cwd, env });
  if (result.status !== 0) throw new Error(`${manager} ${args.join(' ')} failed:\n${result.stdout}${result.stderr}`);
  return result;
}

/** What `npm install --package-lock-only` does, by npm's own library and with no process to start. */
export async function lockWithNpm(path: string, options: object) {
  const Arborist = createRequire(MANAGERS.npm11.program)('@npmcli/arborist');
  const cache = mkdtempSync(join(tmpdir(), 'npm-cache-'));
  await new Arborist({ path, cache, packageLockOnly: true, ignoreScripts: true, audit: false, ...options }).reify();
}
