import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheDirectory } from '../host/directories.ts';
import { isInside } from '../host/files.ts';
import { shellWord } from '../host/plain-text.ts';
import { withScratchFolder } from '../host/scratch.ts';
import type { ManagerProgram } from '../plan/staging/manager-program.ts';

/**
 * Gives `work` a PATH on which `command` starts this program. Scripts call their manager by name, and one that apm
 * downloaded is not on the PATH.
 */
export function withManagerOnPath<T>(
  command: string,
  { file, args, env }: ManagerProgram,
  work: (path: string | undefined) => Promise<T>,
): Promise<T> {
  const words = [file, ...args];
  if (!words.some((word) => isInside(cacheDirectory(), word))) return work(env.PATH);
  return withScratchFolder((folder) => {
    writeFileSync(join(folder, command), `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`, { mode: 0o755 });
    writeFileSync(join(folder, `${command}.cmd`), `@${words.map((word) => `"${word}"`).join(' ')} %*\r\n`);
    return work(folder + delimiter + env.PATH);
  });
}
