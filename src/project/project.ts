import { readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { sortedUnique } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import { exists, portablePath } from '../host/files.ts';
import { didYouMean } from '../host/suggestion.ts';
import { ROOT_FILES } from '../managers/known-managers.ts';
import { findProjectDirectory, isRootFolder } from './find-root.ts';
import { type InstallRoot, type Workspace, readInstallRoot } from './install-root.ts';
import { locksIn } from './manager-choice.ts';
import { otherEcosystemsIn } from './other-ecosystems.ts';
import { type ProjectFiles, listProjectFiles } from './project-files.ts';

export interface Project extends ProjectFiles {
  /** Absolute, with no symbolic link in it. Every reported path is relative to it. */
  directory: string;
  /** The project's own root comes first, where it has one. */
  roots: InstallRoot[];
  /** Roots that apm can't read: those of other ecosystems, and nested packages with a broken manifest. */
  unreadRoots: UnreadRoot[];
}

export interface UnreadRoot {
  path: string;
  ecosystem: string;
  diagnostic: Diagnostic;
}

export async function openProject(cwd: string): Promise<Project> {
  const directory = await findProjectDirectory(cwd);
  const roots = isRootFolder(directory) ? [await readInstallRoot(directory, '.')] : [];
  const claimed = new Set(roots.flatMap(({ workspaces }) => workspaces.map(({ path }) => path)));
  // Without a manifest, only a repository is searched: a home folder is not a project.
  const isSearched = roots.length > 0 || exists(directory, '.git') || hasPackageChild(directory);
  const found = isSearched ? listProjectFiles(directory, [...claimed]) : { files: [], leftOut: {}, unreadable: [] };
  const unreadRoots = otherEcosystemsIn(found.files).map(({ ecosystem, file }): UnreadRoot => {
    const message = `${file} declares ${ecosystem} dependencies, which apm does not check.`;
    return { path: posix.dirname(file), ecosystem, diagnostic: { code: 'other-ecosystem', message } };
  });

  const packages = found.files
    .filter((file) => ROOT_FILES.includes(file.slice(file.lastIndexOf('/') + 1)))
    .map((file) => posix.dirname(file));
  for (const path of sortedUnique(packages)) {
    if (claimed.has(path) || locksIn(resolve(directory, path)).length === 0) continue;
    try {
      const root = await readInstallRoot(directory, path);
      roots.push(root);
      for (const workspace of root.workspaces) claimed.add(workspace.path);
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      unreadRoots.push({ path, ecosystem: 'JavaScript', diagnostic: { code: error.code, message: error.message } });
    }
  }
  if (roots.length === 0 && unreadRoots.length === 0) throw noManifest(cwd);
  return { directory, roots, unreadRoots, ...found };
}

function hasPackageChild(directory: string): boolean {
  return readdirSync(directory).some((child) => exists(directory, `${child}/package.json`));
}

export function noManifest(cwd: string): ApmError {
  return new ApmError('no-manifest', `There is no package.json in ${resolve(cwd)} or in any folder above it.`, {
    hint: 'Run apm inside a JavaScript project, or pass its folder to --cwd.',
  });
}

export function allWorkspaces({ roots }: Project): Workspace[] {
  return roots.flatMap(({ workspaces }) => workspaces);
}

/** The workspace with this path or package name. */
export function findWorkspace(project: Project, pathOrName: string): Workspace {
  const workspaces = allWorkspaces(project);
  const path = portablePath(project.directory, resolve(project.directory, pathOrName));
  const atPath = workspaces.filter((workspace) => workspace.path === path);
  const [match, other] = atPath.length > 0 ? atPath : workspaces.filter(({ name }) => name === pathOrName);
  if (match && other) {
    throw new ApmError('ambiguous-workspace', `Both ${match.path} and ${other.path} are named "${pathOrName}".`, {
      hint: 'Name the workspace by its path.',
    });
  }
  if (match) return match;
  const known = workspaces.flatMap((workspace) => [workspace.path, workspace.name ?? workspace.path]);
  throw new ApmError('unknown-workspace', `This project has no workspace "${pathOrName}".`, {
    hint: didYouMean(pathOrName, known) ?? '`apm status` lists the workspaces.',
  });
}

/** Gives the deepest workspace that holds a file. */
export function ownerFinder(project: Project): (file: string) => Workspace | undefined {
  const byPath = new Map(allWorkspaces(project).map((workspace) => [workspace.path, workspace]));
  const ownerOf = (path: string): Workspace | undefined => {
    const folder = posix.dirname(path);
    return byPath.get(folder) ?? (folder === posix.dirname(folder) ? undefined : ownerOf(folder));
  };
  return ownerOf;
}
