import { posix } from 'node:path';
import { groupBy } from '../../host/collections.ts';
import { type ToolingUse as Use, UNKNOWN_FOLDER } from '../../usage/usage-index.ts';
import type { Site } from '../findings.schema.ts';
import type { Workspace } from '../workspace.ts';
import type { Run } from './tsc.ts';

/** One way in which the project runs the compiler. */
export interface Build extends Run {
  /** The commands that start it, and its config. */
  uses: [Use, ...Use[]];
  /** Why this may not be everything that those commands do. */
  doubt?: string;
  /** True if nothing shows that the project really runs the compiler this way. */
  isGuess?: boolean;
  /** It also builds the configs that its own references. */
  isBuildMode?: boolean;
}

const BUILD_MODE = /^(?:-b|--build)$/i;
const PROJECT = /^(?:-p|--project)$/i;
const COMPILES_NOTHING = /^(?:-[vh?]|--(?:version|help|init|showConfig|clean|dry|listFilesOnly))$/i;
const SOURCE = /\.[cm]?[jt]sx?$/;
const PATH_FLAG = /^--(?:outDir|outFile|rootDir|declarationDir|baseUrl|typeRoots|tsBuildInfoFile)$/i;

export function isCompilerUse({ name, by, isOwn, command }: Use): boolean {
  return (
    name === 'typescript' && (by === 'config' ? isOwn === true : /(?:^|\/)tsc(?:\.js)?$/.test(command?.program ?? ''))
  );
}

/**
 * Whether a config has the usual name of a build. A shared package can keep bases under any name, and those build
 * nothing.
 */
export function isNamedAsBuild(config: string): boolean {
  return /\/tsconfig[^/]*\.json$/.test(config);
}

/** The compiler can't read these by itself. */
export function hasComponents({ job }: Workspace, folder: string): boolean {
  return job.files.some((file) => file.startsWith(`${folder}/`) && /\.(?:vue|svelte|astro)$/.test(file));
}

export function siteOf({ file, line, column, by }: Use): Site {
  return { file, line, column, via: by };
}

/**
 * One build for each `tsc` command, and one for each config that no command builds. A base is only checked through the
 * configs that extend it.
 */
export function buildsOf(workspace: Workspace, uses: Use[]): Build[] {
  const commands = uses.filter(({ command }) => command).flatMap((use) => buildsOfCommand(workspace, use));
  const commanded = new Set(commands.flatMap(({ config, files }) => (files ? [] : config)));
  const configs = uses.filter(({ command }) => !command).map((use) => ({ use, config: workspace.pathOf(use.file) }));
  const isBase = baseFinder(
    workspace,
    configs.map(({ config }) => config),
  );
  const alone = configs
    .filter(({ config }) => !commanded.has(config) && !isBase(config))
    .map(({ use, config }): Build => ({
      folder: posix.dirname(config),
      config,
      flags: [],
      uses: [use],
      isGuess: !isNamedAsBuild(config),
    }));
  // Where `tsc` only checks, a loader or a test runner may emit with the same config.
  const emitting = commands.flatMap((build): Build[] => {
    const { config, flags } = build;
    const { outDir, outFile, declarationDir } = config ? workspace.configs.tsconfigs.at(config).options : {};
    const isOnlyChecked = commands.every((other) => other.config !== config || other.flags.includes('--noEmit'));
    const others = flags.filter((flag) => flag !== '--noEmit');
    return config && isOnlyChecked && (outDir || outFile || declarationDir)
      ? [{ ...build, flags: others, files: [config], isGuess: true }]
      : [];
  });
  const alike = groupBy([...commands, ...alone, ...emitting], (build) =>
    JSON.stringify({ ...build, uses: null, isBuildMode: null }),
  );
  return [...alike.values()].map(([first, ...others]) => ({
    ...first,
    isBuildMode: [first, ...others].some(({ isBuildMode }) => isBuildMode),
    uses: [
      ...first.uses,
      ...others.flatMap((one) => one.uses),
      ...configs.flatMap(({ use, config }) => (config === first.config ? use : [])),
    ],
  }));
}

function buildsOfCommand(workspace: Workspace, use: Use): Build[] {
  const mount = workspace.mounts.after;
  const { folder: entered = '.' } = use.command ?? {};
  const isGuess = entered === UNKNOWN_FOLDER || undefined;
  const folder = workspace.pathOf(posix.join(use.workspace, isGuess ? '.' : entered)).replace(/\/$/, '');
  const absolute = (path: string): string => posix.join(folder, path).replace(/\/$/, '');
  const words = use.command?.words.map(({ text }) => text) ?? [];
  const isBuildMode = BUILD_MODE.test(words[0] ?? '');
  const [flags, projects, roots]: [string[], string[], string[]] = [[], [], []];
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1] ?? '';
    if (BUILD_MODE.test(word) || PROJECT.test(word)) continue;
    if (PATH_FLAG.test(previous)) flags.push(word === 'null' ? word : word.split(',').map(absolute).join());
    else if (word.startsWith('-')) flags.push(...(isBuildMode && word.length === 2 ? [] : [word]));
    else if (PROJECT.test(previous) || (isBuildMode && mount.kindOf(absolute(word)))) projects.push(absolute(word));
    else if (SOURCE.test(word) && previous !== '--out') roots.push(absolute(word));
    else flags.push(word);
  }
  const build: Build = { folder, flags, uses: [use], isGuess, isBuildMode };
  const onlyFlags = (doubt?: string): Build => ({ ...build, files: [], doubt });
  if (words.some((word) => COMPILES_NOTHING.test(word))) return [onlyFlags()];
  if (words.some((word) => /[$*`]|^@[^/]*$/.test(word)))
    return [{ ...onlyFlags('Some of its arguments are only known when it runs.'), flags: withoutVariables(flags) }];
  if (roots.length > 0) return [{ ...build, roots }];
  const configs =
    projects.length > 0
      ? projects.map((path) => (mount.kindOf(path) === 'directory' ? `${path}/tsconfig.json` : path))
      : [configAround(workspace, folder) ?? ''];
  return configs.map((config) =>
    mount.kindOf(config) === 'file' ? { ...build, config } : onlyFlags('The config that it builds was not found.'),
  );
}

function withoutVariables(flags: string[]): string[] {
  return flags.filter((word, index) => !/[$`]/.test(`${word}${flags[index + 1] ?? ''}`));
}

export function configAround({ mounts, job }: Workspace, folder: string): string | undefined {
  for (let at = folder; at.length >= job.project.length; at = posix.dirname(at))
    if (mounts.after.kindOf(`${at}/tsconfig.json`) === 'file') return `${at}/tsconfig.json`;
  return undefined;
}

/**
 * Tells which configs are only bases. A config that lists no files includes everything below it, although it may only
 * exist to share options.
 */
function baseFinder({ mounts, configs: { tsconfigs } }: Workspace, own: string[]): (config: string) => boolean {
  const inWorkspaces = Object.keys(mounts.before.layout.importers).flatMap((folder) => tsconfigs.pathsIn(folder));
  const all = [...new Set([...own, ...inWorkspaces])];
  return (config) => {
    if (tsconfigs.at(config).listsFiles && isNamedAsBuild(config)) return false;
    const heirs = all.filter(
      (other) => other !== config && tsconfigs.at(other).chain.some(({ path }) => path === config),
    );
    return posix.basename(config) === 'tsconfig.json'
      ? heirs.some((heir) => posix.dirname(heir) !== posix.dirname(config))
      : heirs.length > 0;
  };
}
