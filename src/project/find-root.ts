import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { exists, portablePath, foldersUpFrom } from '../host/files.ts';
import { DEFAULT_MANAGER, MANAGERS, ROOT_FILES } from '../managers/known-managers.ts';
import { NO_MANIFEST, readManifest } from '../managers/manifest.ts';
import { chooseManager, locksIn } from './manager-choice.ts';

/**
 * The project that `cwd` is in: the nearest folder with a manifest, or the workspace root that has that folder as a
 * member. Where no folder above has a manifest, `cwd` itself.
 */
export async function findProjectDirectory(cwd: string): Promise<string> {
  if (!statSync(resolve(cwd), { throwIfNoEntry: false })?.isDirectory()) {
    throw new ApmError('no-such-folder', `${cwd} is not a folder.`, { hint: "Pass the project's folder to --cwd." });
  }
  const start = realpathSync(resolve(cwd));
  const [nearest, ...above] = foldersUpFrom(start).filter(isRootFolder);
  if (nearest === undefined) return start;
  let root = nearest;
  for (const folder of above) {
    // Workspaces nest in Yarn, so a root without a lock may itself be a member.
    if (root !== nearest && locksIn(root).length > 0) break;
    if ((await membersOf(folder)).includes(portablePath(folder, nearest))) root = folder;
  }
  return root;
}

export function isRootFolder(folder: string): boolean {
  return ROOT_FILES.some((file) => exists(folder, file));
}

async function membersOf(folder: string): Promise<string[]> {
  try {
    const manifest = readManifest(folder, 'package.json') ?? NO_MANIFEST;
    const manager = await MANAGERS[chooseManager(folder, manifest).name ?? DEFAULT_MANAGER].load();
    return await manager.findMembers(folder, manifest);
  } catch (error) {
    // As in npm, a broken manifest further up claims no members.
    if (error instanceof ApmError) return [];
    throw error;
  }
}
