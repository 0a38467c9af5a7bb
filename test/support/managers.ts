import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execute } from './execute.ts';

const installed = (path) => fileURLToPath(new URL(`managers/node_modules/${path}`, import.meta.url));
const script = (path) => [process.execPath, installed(path)];
const bunArchitecture = process.arch === 'arm64' ? 'aarch64' : process.arch;

/** The real package managers: each one's name on PATH, and how to start it. */
export const MANAGERS = {
  npm11: { command: 'npm', start: script('npm11/bin/npm-cli.js') },
  pnpm10: { command: 'pnpm', start: script('pnpm10/bin/pnpm.cjs') },
  pnpm12: { command: 'pnpm', start: [installed(`@pnpm/exe.${process.platform}-${process.arch}/pnpm`)] },
  yarn1: { command: 'yarn', start: script('yarn1/bin/yarn.js') },
  yarn4: { command: 'yarn', start: script('yarn4/bin/yarn.js') },
  bun: { command: 'bun', start: [installed(`@oven/bun-${process.platform}-${bunArchitecture}/bin/bun`)] },
};
export type TestManager = keyof typeof MANAGERS;

/** A PATH on which this manager comes first. */
export function pathWith(manager: TestManager) {
  const { command, start } = MANAGERS[manager];
  const folder = mkdtempSync(join(tmpdir(), 'path-'));
  writeFileSync(join(folder, command), `#!/bin/sh\nexec ${start.map((word) => `'${word}'`).join(' ')} "$@"\n`, {
    mode: 0o755,
  });
  return folder + delimiter + process.env.PATH;
}

/** Runs a manager, and throws with its output where it fails. */
export async function runManager(manager: TestManager, cwd: string, args: string[], env = {}) {
  const [file, ...first] = MANAGERS[manager].start;
  const result = await execute(file, [...first, ...args], { cwd, env });
  if (result.status !== 0) throw new Error(`${manager} ${args.join(' ')} failed:\n${result.stdout}${result.stderr}`);
  return result;
}
