import {
  type BigIntStats,
  constants,
  copyFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { codeOf } from '../../host/errors.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';

export interface Mirroring extends Task {
  /** Add what the target lacks, and change nothing that it has. */
  onlyMissing?: boolean;
  /** A name directly in the folder, which is left alone on both sides. */
  except?: string;
}

/**
 * Managers rewrite their own records and shims in place. That would change a hard link too, so these files are copied.
 */
const WRITTEN_IN_PLACE = /[\\/]\.[^\\/]+(?:[\\/][^\\/]+)?$/;

/** Makes `to` the same as `from`, by hard links where the disk has them. It follows no link, and writes into no file. */
export async function mirror(from: string, to: string, how: Mirroring = {}): Promise<void> {
  mkdirSync(dirname(to), { recursive: true });
  const queue = [{ source: from, target: to, except: how.except }];
  await forEachInSlices(queue, how, ({ source, target, except }) => {
    try {
      for (const name of mirrorEntry(source, target, how.onlyMissing ?? false))
        if (name !== except) queue.push({ source: join(source, name), target: join(target, name), except: undefined });
    } catch (error) {
      // A running tool may drop a file of its cache meanwhile, and another user's cache may be closed.
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EACCES') throw error;
    }
  });
}

/** Mirrors one entry. For a folder, it returns the names inside that are still to be mirrored. */
function mirrorEntry(source: string, target: string, onlyMissing: boolean): Iterable<string> {
  const [wanted, found] = [statOf(source), statOf(target)];
  if (wanted?.isDirectory() && found?.isDirectory()) return new Set([...readdirSync(source), ...readdirSync(target)]);
  if (found && (onlyMissing || (found.ino === wanted?.ino && found.dev === wanted.dev))) return [];
  if (found) rmSync(target, { recursive: true, force: true });
  if (wanted?.isDirectory()) {
    mkdirSync(target);
    return readdirSync(source);
  }
  if (wanted?.isSymbolicLink()) {
    const link = readlinkSync(source);
    symlinkSync(link, target, isAbsolute(link) ? 'junction' : undefined);
  } else if (wanted?.isFile() && (WRITTEN_IN_PLACE.test(source) || !hardLink(source, target))) {
    copyFileSync(source, target, constants.COPYFILE_FICLONE);
  }
  return [];
}

function hardLink(source: string, target: string): boolean {
  try {
    linkSync(source, target);
    return true;
  } catch {
    return false;
  }
}

function statOf(path: string): BigIntStats | undefined {
  return lstatSync(path, { bigint: true, throwIfNoEntry: false });
}
