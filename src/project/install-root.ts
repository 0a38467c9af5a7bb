import { posix, resolve } from 'node:path';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { DEFAULT_MANAGER, MANAGERS } from '../managers/known-managers.ts';
import type { ManagedRoot, Manager, ManagerName } from '../managers/manager.ts';
import { type Manifest, NO_MANIFEST, readManifest } from '../managers/manifest.ts';
import { type Declaration, declarationsOf } from './declarations.ts';
import { chooseManager, locksIn } from './manager-choice.ts';

export interface Workspace {
  /** Relative to the project. */
  path: string;
  /** Relative to the install root, as locks write it. */
  pathInRoot: string;
  name: string | null;
  manifest: Manifest;
  declarations: Declaration[];
}

/** A folder that one run of a package manager installs. */
export interface InstallRoot extends ManagedRoot {
  /** Relative to the project. */
  path: string;
  /** Null where nothing in the project names one. */
  managerName: ManagerName | null;
  /** The named manager, else the default one. */
  manager: Manager;
  /** The root itself comes first. */
  workspaces: Workspace[];
  conflict: Diagnostic | null;
  diagnostics: Diagnostic[];
}

/** Reads the root at `path` below the project's folder. */
export async function readInstallRoot(projectDirectory: string, path: string): Promise<InstallRoot> {
  const directory = resolve(projectDirectory, path);
  const manifestOf = (folder: string): Manifest => {
    const file = posix.join(folder, 'package.json');
    return { ...(readManifest(projectDirectory, posix.join(path, file)) ?? NO_MANIFEST), path: file };
  };

  const rootManifest = manifestOf('.');
  const choice = chooseManager(directory, rootManifest);
  const manager = await MANAGERS[choice.name ?? DEFAULT_MANAGER].load();
  const members = await manager.findMembers(directory, rootManifest);
  const manifests = new Map([['.', rootManifest], ...members.map((member) => [member, manifestOf(member)] as const)]);
  const folder = { directory, manifests, lockfile: choice.lockfile, pinnedVersion: choice.pinnedVersion };
  const settings = await manager.readSettings(folder);

  const workspaces = [...manifests].map(([pathInRoot, manifest]): Workspace => {
    const workspace = posix.join(path, pathInRoot);
    const declarations = declarationsOf(workspace, manifest, settings.catalogs);
    return { path: workspace, pathInRoot, name: manifest.name, manifest, declarations };
  });
  const memberLocks = members.flatMap((member) =>
    locksIn(resolve(directory, member)).map(({ lockfile }) => ({
      code: 'ignored-lock',
      message: `${posix.join(path, member, lockfile)} is ignored, because its package is a workspace member.`,
    })),
  );
  return {
    ...folder,
    settings: { ...settings, unsupported: choice.unsupported ?? settings.unsupported },
    path,
    managerName: choice.name,
    manager,
    workspaces,
    conflict: choice.conflict,
    diagnostics: [...choice.diagnostics, ...memberLocks],
  };
}

/** A path below the root, as reports write it. */
export function projectPath(root: InstallRoot, pathInRoot: string): string {
  return posix.join(root.path, pathInRoot);
}

/** The absolute folder of the project that the root belongs to. */
export function projectDirectoryOf({ directory, path }: InstallRoot): string {
  return resolve(directory, posix.relative(`/${path}`, '/'));
}
