import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../host/errors.ts';
import { lockFolder } from './location.ts';

/** A process id can be reused or linger as a zombie, so a claim also expires when it is not renewed. */
export const CLAIM_LIFETIME_MS = 60_000;

export interface Claim {
  /** An empty file, whose name starts with the process id. */
  file: string;
  pid: number;
  isLive: boolean;
}

/** The claims on a project's lock. */
export function claimsOn(directory: string): Claim[] {
  const folder = lockFolder(directory);
  return (existsSync(folder) ? readdirSync(folder) : []).map((name) => {
    const file = join(folder, name);
    const pid = Number.parseInt(name, 10);
    const renewedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return { file, pid, isLive: Date.now() - renewedAt < CLAIM_LIFETIME_MS && isRunning(pid) };
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
