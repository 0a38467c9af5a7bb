import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { foldersUpFrom } from '../host/files.ts';

/** The top folder of the git working tree that holds this folder, or null where there is none. */
export function repositoryAround(directory: string): string | null {
  return foldersUpFrom(directory).find((folder) => existsSync(join(folder, '.git'))) ?? null;
}

/** Where git keeps a working tree's own data, and the data that all its worktrees share. */
export function gitFoldersOf(top: string): { own: string; common: string } {
  const own = followed(join(top, '.git'));
  return { own, common: existsSync(join(own, 'commondir')) ? followed(join(own, 'commondir')) : own };
}

/** In a worktree or a submodule, a file says where the folder is. */
function followed(path: string): string {
  if (!statSync(path).isFile()) return path;
  const pointer = readFileSync(path, 'utf8');
  return resolve(dirname(path), pointer.replace(/^gitdir:/, '').trim());
}
