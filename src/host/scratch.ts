import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';

/** Runs `work` in a new folder, which is removed afterwards, and also if the process exits or is signalled. */
export async function withScratchFolder<T>(
  work: (folder: string) => Promise<T>,
  parent: string = tmpdir(),
): Promise<T> {
  mkdirSync(parent, { recursive: true });
  const folder = realpathSync.native(mkdtempSync(join(parent, 'apm-')));
  const remove = (): void => {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // On Windows a virus scanner can hold a file open, and the work is no less done for that.
    }
  };
  // Last, so that the children which write there are already dead.
  const forget = onExit(remove, { alwaysLast: true });
  try {
    return await work(folder);
  } finally {
    forget();
    remove();
  }
}
