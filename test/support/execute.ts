import { execFile } from 'node:child_process';

/** Never synchronous: the loopback registry lives in this process, and must go on answering. */
export function execute(
  file: string,
  args: string[],
  { cwd, env = {}, input = '' }: { cwd?: string; env?: object; input?: string } = {},
) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      file,
      args,
      { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 },
      (_error, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on('error', () => undefined).end(input);
  });
}
