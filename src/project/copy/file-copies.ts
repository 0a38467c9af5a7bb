import {
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { codeOf } from '../../host/errors.ts';
import { isInside } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';

export interface Copying extends Task {
  /** The project's folder. A folder above it is never copied whole. */
  project: string;
  leavesOut(path: string): boolean;
}

/** Where an absolute path lies in a copy. The whole path is repeated below `top`, so that every `../` still works. */
export function pathInCopy(top: string, path: string): string {
  return join(top, path.replace(/^(\w):/, '$1'));
}

/** Copies files and folders to their places below `top`. What a link leads to is copied too, and the link leads there. */
export async function copyBelow(top: string, paths: string[], how: Copying): Promise<void> {
  const queue = new Set(paths);

  function copy(path: string): void {
    const target = pathInCopy(top, path);
    const stats = lstatSync(path);
    if (stats.isDirectory()) {
      mkdirSync(target, { recursive: true });
      for (const entry of readdirSync(path).map((name) => join(path, name)))
        if (!isInside(top, entry) && !how.leavesOut(entry)) queue.add(entry);
      return;
    }
    mkdirSync(dirname(target), { recursive: true });
    if (stats.isFile()) return copyFileSync(path, target, constants.COPYFILE_FICLONE);
    if (!stats.isSymbolicLink()) return;
    const written = resolve(dirname(path), readlinkSync(path));
    // A link into node_modules must lead to the copy's new install, so it is not resolved through today's.
    const end = isInside(how.project, written) || !existsSync(path) ? written : realpathSync(path);
    if (!isInside(how.project, end) && !isInside(end, how.project) && existsSync(end)) queue.add(end);
    const found = statSync(path, { throwIfNoEntry: false });
    if (found?.isCharacterDevice()) symlinkSync(end, target);
    else linkTo(pathInCopy(top, end), target, found?.isDirectory() ?? false);
  }

  await forEachInSlices(queue, how, (path) => {
    try {
      copy(path);
    } catch (error) {
      // A running tool may drop a file meanwhile, and a container may own a folder that the user can't read either.
      if (!['ENOENT', 'EACCES', 'ELOOP', 'EEXIST'].includes(codeOf(error) ?? '')) throw error;
    }
  });
}

export function linkTo(end: string, path: string, isFolder: boolean): void {
  symlinkSync(relative(dirname(path), end) || '.', path, isFolder ? 'junction' : 'file');
}
