import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { isInside } from '../../host/files.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { withScratchFolder } from '../../host/scratch.ts';
import type { Task } from '../../host/task.ts';
import { manifestInFolder } from '../../managers/installed.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import { type InstallRoot, projectPath } from '../install-root.ts';
import { repositoryAround } from '../repository.ts';
import { trackedFiles } from '../tracked-files.ts';
import { copyBelow, linkTo, pathInCopy } from './file-copies.ts';
import { lendRepository } from './repository.ts';

export interface ProjectCopy {
  /** The copy of the project's folder. */
  directory: string;
  /** Holds the whole copy, with what the project reaches outside its folder. Its parent is scratch space too. */
  top: string;
  /** Writes a file by its path in the project. */
  write(path: string, text: string): void;
  /** The variables with every path into the project replaced by that of the copy. */
  environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** What a program printed, with the copy's paths made relative to the project. */
  withoutPaths(text: string): string;
}

export interface CopyOptions extends Task {
  /** Also copy what is installed in the root. */
  withInstall?: boolean;
}

/** A tool that found one of these would replay an old result. */
const TOOL_CACHE = /^\.(?:cache|turbo|nx|next|angular|parcel-cache|wireit|vite|\w+lintcache|apm-kept)$|\.tsbuildinfo$/;
/** Files that mark a folder as another language's build output or environment, which is not copied. */
const FOREIGN_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
const INSTALL_OF_ROOT = ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json', '.yarn/unplugged', '.yarn/install-state.gz'];
const GIT_LOCATION = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/**
 * Runs `work` on a copy of the project, and removes the copy whatever happens. The copy has the ignored files and the
 * installs of other roots, but not that of `root`. No link, local dependency or setting in it leads back to the
 * project.
 */
export function withProjectCopy<T>(
  directory: string,
  root: InstallRoot,
  options: CopyOptions,
  work: (copy: ProjectCopy) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    options.onProgress?.({ stage: 'copy', message: 'Copying the project' });
    const top = join(scratch, 'copy');
    await copyFiles(top, directory, root, options);
    const inProject = new RegExp(`(?<![\\w./-])${literalPattern(directory)}(?![\\w.-])`, 'g');
    const relocated = (text: string): string => text.replace(inProject, () => pathInCopy(top, directory));
    const withLocalSources = (text: string): string =>
      relocated(text.replace(/\b(file|link|portal):(?:\/\/)?(?=\/)/g, (_, protocol) => `${protocol}:${top}`));
    const settings = [
      ...[...root.manifests.values()].map(({ path }) => path),
      ...root.settings.configFiles,
      ...(root.lockfile === null ? [] : [root.lockfile]),
    ].map((path) => projectPath(root, path));

    const copy: ProjectCopy = {
      directory: pathInCopy(top, directory),
      top,
      write(path, text) {
        const file = resolve(copy.directory, path);
        mkdirSync(dirname(file), { recursive: true });
        rmSync(file, { force: true });
        writeFileSync(file, settings.includes(path) ? withLocalSources(text) : text);
      },
      environment: (env) =>
        Object.fromEntries(
          Object.entries(env).map(([name, value]) => [
            name,
            GIT_LOCATION.test(name) ? undefined : value && relocated(value),
          ]),
        ),
      withoutPaths: (text) =>
        text
          .replace(new RegExp(`(?:file://)?${literalPattern(copy.directory)}[\\\\/]`, 'g'), '')
          .replaceAll(copy.directory, '.')
          .replaceAll(top, '')
          .replaceAll(scratch, ''),
    };
    for (const path of settings.filter((each) => existsSync(resolve(copy.directory, each)))) {
      const text = readFileSync(resolve(copy.directory, path), 'utf8');
      if (withLocalSources(text) !== text) copy.write(path, text);
    }
    return work(copy);
  });
}

async function copyFiles(top: string, project: string, root: InstallRoot, options: CopyOptions): Promise<void> {
  const around = repositoryAround(project);
  const tracked = around === null ? [] : trackedFiles(around).map((path) => join(around, path));
  // A repository that tracks no file of the project, such as one in a home folder, does not belong to it.
  const isOurs = around === project || tracked.some((path) => isInside(project, path));
  const repositories = around !== null && isOurs ? [around] : [];
  const homes = [...root.manifests.keys()].map((workspace) => posix.join(workspace, 'node_modules'));
  const installed = options.withInstall ? [] : [...homes, ...INSTALL_OF_ROOT].map((path) => join(root.directory, path));
  const local = localSourcesOf(root).filter((path) => !isInside(project, path));
  const whole = local.map((path) => realpathSync(path)).filter((path) => !isInside(path, project));

  function leavesOut(path: string): boolean {
    if (basename(path) === '.git') return repositories.push(dirname(path)) > 0;
    if (path === dirname(top) || installed.includes(path) || TOOL_CACHE.test(basename(path))) return true;
    return !path.includes('node_modules') && FOREIGN_MARKS.some((mark) => existsSync(join(path, mark)));
  }
  await copyBelow(top, [project, ...whole, ...(isOurs ? tracked : [])], { ...options, project, leavesOut });
  for (const path of local.filter((each) => !existsSync(pathInCopy(top, each)))) {
    mkdirSync(dirname(pathInCopy(top, path)), { recursive: true });
    linkTo(pathInCopy(top, realpathSync(path)), pathInCopy(top, path), true);
  }
  for (const folder of new Set(repositories)) lendRepository(folder, pathInCopy(top, folder));
}

/** The members, settings, patches, local tarballs and local folders that an install reads, wherever they lie. */
function localSourcesOf({ directory, manifests, settings }: InstallRoot): string[] {
  const named = [...manifests.keys(), ...settings.configFiles, ...settings.patches.map(({ file }) => file)];
  const paths = new Set(named.map((path) => resolve(directory, path)));
  function follow(folder: string, { name, range }: { name: string; range: string }): void {
    const { kind } = parseSpecifier(name, range);
    if (kind === 'file' || kind === 'link') paths.add(resolve(folder, range.replace(/^(?:file|link|portal):/, '')));
  }
  for (const entry of [...settings.overrides, ...settings.catalogs]) follow(directory, entry);
  for (const folder of paths)
    for (const requirement of requirementsOf(manifestInFolder(folder, '.') ?? {})) follow(folder, requirement);
  return [...paths].filter((path) => existsSync(path));
}
