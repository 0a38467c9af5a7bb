import { posix, resolve } from 'node:path';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { catalogEntries, namedCatalogEntries } from '../catalogs.ts';
import type { CatalogEntry, ManagerSettings, Patch, RootFolder } from '../manager.ts';
import { DEFAULT_CATALOG, splitDescriptor } from '../specifier.ts';
import { type PnpmConfig, readPnpmConfig, settingOf, valueOf } from './config.ts';
import { overridesOf } from './overrides.ts';
import { registryConfig, releaseAge } from './registries.ts';
import { WORKSPACE_FILE, isLocalSource } from './workspace-file.ts';

export interface PnpmSettings extends ManagerSettings {
  config: PnpmConfig;
}

export function readPnpmSettings(root: RootFolder): PnpmSettings {
  const config = readPnpmConfig(root);
  const files = config.layers.map(({ file }) => file).filter((file) => file !== 'package.json');
  return {
    config,
    catalogs: catalogsOf(config),
    overrides: overridesOf(root, config),
    patches: patchesOf(config),
    configFiles: [...new Set(['.npmrc', ...files, ...pnpmfilesOf(config)])],
    linksMembersByRange: Boolean(valueOf(config, 'linkWorkspacePackages')),
    hoists: linkerOf(config) === 'hoisted' || valueOf(config, 'shamefullyHoist') === true,
    registryConfig: (npmrc) => registryConfig(root.directory, config, npmrc),
    releaseAge: (npmrc) => releaseAge(config, npmrc),
    unsupported: obstacleIn(root, config),
  };
}

/** A root's settings always come from its own manager. */
export function configOf({ settings }: { settings: ManagerSettings }): PnpmConfig {
  return (settings as PnpmSettings).config;
}

/** The hook files that pnpm looks for. They need not exist. */
export function pnpmfilesOf(config: PnpmConfig): string[] {
  const named = [valueOf(config, 'pnpmfile')].flat().filter((file) => typeof file === 'string');
  if (named.length > 0) return named.map((file) => posix.normalize(file));
  return config.majors.some((major) => major >= 11) ? ['.pnpmfile.mjs', '.pnpmfile.cjs'] : ['.pnpmfile.cjs'];
}

/** Where the settings send the lock, if that is not the root. */
export function otherLockFolder({ directory }: RootFolder, config: PnpmConfig): string | null {
  const folder = stringOf(valueOf(config, 'lockfileDir') ?? objectOf(valueOf(config, 'lockfile')).dir);
  return folder !== null && resolve(directory, folder) !== directory ? folder : null;
}

export function hasLockPerMember({ manifests }: RootFolder, config: PnpmConfig): boolean {
  return manifests.size > 1 && valueOf(config, 'sharedWorkspaceLockfile') === false;
}

function catalogsOf(config: PnpmConfig): CatalogEntry[] {
  const [unnamed, named] = [settingOf(config, 'catalog', 'entries'), settingOf(config, 'catalogs')];
  return [
    ...(unnamed ? catalogEntries(DEFAULT_CATALOG, unnamed.value, unnamed) : []),
    ...(named ? namedCatalogEntries(named.value, named) : []),
  ];
}

function patchesOf(config: PnpmConfig): Patch[] {
  const setting = settingOf(config, 'patchedDependencies');
  return Object.entries(objectOf(setting?.value)).flatMap(([selector, entry]) => {
    const path = stringOf(entry) ?? stringOf(objectOf(entry).path);
    const isOption = selector === 'unused' && /^(?:error|warn|ignore)$/.test(path ?? '');
    if (path === null || isOption) return [];
    const { name, rest } = splitDescriptor(selector);
    return { name, range: rest, file: posix.join(posix.dirname(setting?.file ?? '.'), path) };
  });
}

function linkerOf(config: PnpmConfig): string {
  const linker = valueOf(config, 'nodeLinker');
  return stringOf(linker) ?? stringOf(objectOf(linker).type) ?? 'isolated';
}

function obstacleIn(root: RootFolder, config: PnpmConfig): Diagnostic | null {
  const lockFolder = otherLockFolder(root, config);
  const foreign = Object.keys(objectOf(config.workspace.include)).find((source) => !isLocalSource(source));
  const linkerName = linkerOf(config);
  const causes = [
    config.majors.every((major) => major < 9) &&
      `"packageManager" names pnpm ${root.pinnedVersion}, and apm plans with pnpm 9 or later`,
    hasLockPerMember(root, config) && 'sharedWorkspaceLockfile is off, so each member has a lock of its own',
    valueOf(config, 'gitBranchLockfile') === true && 'gitBranchLockfile is on, so the lock depends on the branch',
    valueOf(config, 'lockfile') === false && 'lockfile is off, so pnpm would ignore a planned lock',
    root.lockfile === null && lockFolder !== null && `lockfileDir keeps the lock in ${lockFolder}`,
    foreign !== undefined && `${WORKSPACE_FILE} takes settings from ${foreign}, which is outside the project`,
    !['isolated', 'hoisted', 'pnp', 'loaded'].includes(linkerName) && `apm doesn't know the linker "${linkerName}"`,
  ];
  const cause = causes.find((found) => found !== false);
  return cause ? { code: 'unsupported-lock', message: `This pnpm project is listed and not planned: ${cause}.` } : null;
}
