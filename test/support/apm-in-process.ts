import { createRequire } from 'node:module';
import pLimit from 'p-limit';
import { vi } from 'vitest';
import { withJson } from './apm.ts';

const { runCommand } = createRequire(import.meta.url)('../../dist/chunk-loader.cjs').loadChunk('cli.cjs');

// A process has one folder, one environment and one stdout.
const inTurn = pLimit(1);

/** Like apm.ts, without the cost of starting a process. Not for signals, Node's own variables or runs that overlap. */
export function apm(cwd: string, args: string[], env = {}) {
  return inTurn(async () => {
    const [home, inherited] = [process.cwd(), { ...process.env }];
    const printed = { stdout: '', stderr: '' };
    const spies = Object.keys(printed).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((printed[stream] += text))),
    );
    try {
      process.chdir(cwd);
      Object.assign(process.env, env);
      await runCommand(args.map(String));
      return withJson({ status: process.exitCode ?? 0, ...printed });
    } finally {
      for (const spy of spies) spy.mockRestore();
      for (const name of Object.keys(env)) delete process.env[name];
      Object.assign(process.env, inherited);
      process.exitCode = undefined;
      process.chdir(home);
    }
  });
}
