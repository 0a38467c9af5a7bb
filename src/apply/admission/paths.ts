import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ApmError } from '../../host/errors.ts';
import { isInside } from '../../host/files.ts';
import type { PlannedFile } from '../../plan-file/plan.schema.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import { unsafePlan } from './refusals.ts';

/** Throws unless the path is in its plain form, inside the project, and reached through no symbolic link. */
export function refuseUnsafePath(directory: string, path: string): void {
  if (path !== posix.normalize(path) || /[\\\0]|^\//.test(path) || !isInside(directory, path))
    throw unsafePlan(`${path} is not a plain path inside the project`);
  refuseLinks(directory, path);
}

export function refuseLinks(directory: string, path: string): void {
  let reached = '';
  for (const part of path.split('/')) {
    reached = posix.join(reached, part);
    const stats = lstatSync(join(directory, reached), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) {
      throw new ApmError('symbolic-link', `${reached} is a symbolic link, and apm writes through none.`, {
        hint: 'Put the real file in its place, then try again.',
      });
    }
    if (!stats?.isDirectory()) return;
  }
}

/** The only files that a plan may write, each with its role. They come from the project, never from the plan. */
export async function writableFiles(root: InstallRoot): Promise<Map<string, PlannedFile['role']>> {
  const { catalogs, overrides } = root.settings;
  const lockfile = root.lockfile ?? (await root.manager.loadResolver()).defaultLockfile;
  return new Map([
    ...[...catalogs, ...overrides].map(({ site }) => [projectPath(root, site.file), 'catalog'] as const),
    ...[...root.manifests.values()].map(({ path }) => [projectPath(root, path), 'manifest'] as const),
    [projectPath(root, lockfile), 'lock'],
  ]);
}
