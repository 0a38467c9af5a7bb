import { fileURLToPath } from 'node:url';
import { execute } from './execute.ts';

export const BIN = fileURLToPath(new URL('../../bin/apm.js', import.meta.url));

/** Runs the built program in a folder, without a terminal. */
export async function apm(cwd: string, args: string[], env = {}) {
  return withJson(await execute(process.execPath, [BIN, ...args], { cwd, env }));
}

/** Where permissions count. Root keeps its name and its files, and loses the right to ignore their modes. */
export async function apmUnprivileged(cwd: string, args: string[], env = {}) {
  if (process.getuid?.() !== 0) return apm(cwd, args, env);
  const drop = '--bounding-set=-dac_override,-dac_read_search';
  return withJson(await execute('setpriv', [drop, process.execPath, BIN, ...args], { cwd, env }));
}

export function withJson(result: { status: unknown; stdout: string; stderr: string }) {
  return {
    ...result,
    get json() {
      return JSON.parse(result.stdout);
    },
  };
}
