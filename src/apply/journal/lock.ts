import { randomInt, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApmError } from '../../host/errors.ts';
import { unwritable } from '../replace-files.ts';
import { CLAIM_LIFETIME_MS, type Claim, claimsOn } from './holders.ts';
import { lockFolder } from './location.ts';
import { makePrivateFolder } from './store.ts';

const ATTEMPTS = 4;

/**
 * Runs `work` while no other apply or undo runs in the project. Each process first writes a claim, and then looks for
 * other claims, so two can never both find none. The claim of a dead process is ignored, so no stale lock is ever left.
 */
export async function withProjectLock<T>(directory: string, work: () => Promise<T>): Promise<T> {
  const file = await claim(directory);
  const renew = (): Promise<void> => utimes(file, new Date(), new Date()).catch(() => undefined);
  const renewal = setInterval(renew, CLAIM_LIFETIME_MS / 12).unref();
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    rmSync(file, { force: true });
  }
}

/** A preview takes no lock. It refuses a busy project, because it would describe a state that is about to change. */
export function refuseBusyProject(directory: string): void {
  const holder = claimsOn(directory).find(({ isLive }) => isLive);
  if (holder) throw busy(holder);
}

async function claim(directory: string, attempt: number = 1): Promise<string> {
  const file = join(lockFolder(directory), `${process.pid}-${randomUUID()}`);
  makePrivateFolder(lockFolder(directory));
  try {
    writeFileSync(file, '');
  } catch (cause) {
    throw unwritable(file, cause);
  }
  const others = claimsOn(directory).filter((other) => other.file !== file);
  const holder = others.find(({ isLive }) => isLive);
  for (const lapsed of holder ? [{ file }] : others) rmSync(lapsed.file, { force: true });
  if (!holder) return file;
  if (attempt === ATTEMPTS) throw busy(holder);
  // If two processes start together, both withdraw. A pause of random length lets one of them through next time.
  await sleep(randomInt(10, 60));
  return claim(directory, attempt + 1);
}

function busy({ pid }: Claim): ApmError {
  return new ApmError('project-busy', `Another apm (process ${pid}) is already changing this project.`, {
    hint: 'Wait for it to end, then try again.',
    exitStatus: 1,
  });
}
