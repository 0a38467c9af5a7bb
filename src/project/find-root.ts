import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { exists, portablePath } from '../host/files.ts';
import { DEFAULT_MANAGER, MANAGERS } from '../managers/known-managers.ts';
import { readManifest } from '../managers/manifest.ts';
import { chooseManager } from './manager-choice.ts';

/**
 * The project that `cwd` is in: the nearest folder with a manifest, or the workspace root that has that folder as a
 * member. Where no folder above has a manifest, `cwd` itself.
 */
export async function findProjectDirectory(cwd: string): Promise<string> {
  if (!statSync(resolve(cwd), { throwIfNoEntry: false })?.isDirectory()) {
    throw new ApmError('no-such-folder', `${cwd} is not a folder.`, { hint: "Pass the project's folder to --cwd." });
  }
  const start = realpathSync(resolve(cwd));
  const [nearest, ...above] = ancestorsOf(start).filter((folder) => exists(folder, 'package.json'));
  if (nearest === undefined) return start;
  for (const folder of above) {
    if ((await membersOf(folder)).includes(portablePath(folder, nearest))) return folder;
  }
  return nearest;
}

function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

async function membersOf(folder: string): Promise<string[]> {
  try {
    const manifest = readManifest(folder, 'package.json');
    if (!manifest) return [];
    const manager = await MANAGERS[chooseManager(folder, manifest).name ?? DEFAULT_MANAGER].load();
    return await manager.findMembers(folder, manifest);
  } catch (error) {
    // As in npm, a broken manifest further up claims no members.
    if (error instanceof ApmError) return [];
    throw error;
  }
}
