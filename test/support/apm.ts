import { fileURLToPath } from 'node:url';
import { execute } from './execute.ts';

export const BIN = fileURLToPath(new URL('../../bin/apm.js', import.meta.url));

/** Runs the built program in a folder, without a terminal. */
export async function apm(cwd: string, args: string[], env = {}) {
  const result = await execute(process.execPath, [BIN, ...args], { cwd, env });
  return {
    ...result,
    get json() {
      return JSON.parse(result.stdout);
    },
  };
}
