import { chmodSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { isInside } from '../../host/files.ts';
import { type Program, findProgram } from '../../host/processes.ts';
import type { Task } from '../../host/task.ts';
import type { ProgramRequirement } from '../../managers/resolver.ts';
import type { Lookups } from '../../registry/lookups.ts';
import { readNpmrc } from '../../registry/npmrc.ts';
import { Registry } from '../../registry/registry.ts';
import { versionOf } from './program-version.ts';

export interface ManagerProgram extends Program {
  version: string;
  /** The whole environment to run it in. */
  env: NodeJS.ProcessEnv;
}

export interface ProgramSearch extends Task {
  projectDirectory: string;
  lookups: Lookups;
  /** The user's `--registry`. */
  registry: string | null;
}

// Corepack's shims would otherwise download and run whatever the project's `packageManager` names.
const NO_COREPACK_SWITCH = {
  COREPACK_ENABLE_PROJECT_SPEC: '0',
  COREPACK_ENABLE_AUTO_PIN: '0',
  COREPACK_ENABLE_NETWORK: '0',
  COREPACK_ENV_FILE: '0',
};

/**
 * Finds a suitable release of the manager on PATH, or else fetches one into the cache. If both fail, it says what to
 * install.
 */
export async function findManagerProgram(
  requirement: ProgramRequirement,
  search: ProgramSearch,
): Promise<ManagerProgram | { missing: string }> {
  const { command, accepts, preferred, distribution } = requirement;
  // A program in the project's own node_modules/.bin is the project's code.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isProjectFolder(folder, search));
  const env = { ...process.env, PATH: folders.join(delimiter), ...NO_COREPACK_SWITCH, ...requirement.env };

  const file = await findProgram(command, folders);
  const onPath = file && (await versionOf({ file, args: [] }, distribution, { ...search, env }));
  if (file && onPath && satisfies(onPath, accepts, { includePrerelease: true }))
    return { file, args: [], version: onPath, env };

  search.onProgress?.({ stage: 'manager', message: `Fetching ${command} ${preferred}` });
  const fetched = await fetchProgram(requirement, search);
  if ('file' in fetched && (await versionOf(fetched, distribution, { ...search, env }))) return { ...fetched, env };
  const cause =
    'cause' in fetched
      ? `can't be fetched: ${fetched.cause}`
      : `${fetched.version} does not start on Node ${process.versions.node}`;
  const have = onPath ? `PATH has ${onPath}` : 'it is not on PATH';
  return {
    missing: `This project needs ${command} ${accepts}, but ${have}, and ${distribution.packageName} ${cause}. Install ${command} ${preferred} and try again.`,
  };
}

function isProjectFolder(folder: string, { projectDirectory }: ProgramSearch): boolean {
  return (
    isInside(projectDirectory, folder) &&
    /[\\/](?:node_modules|\.yarn)[\\/]/.test(`${folder.slice(projectDirectory.length)}/`)
  );
}

/**
 * Fetches from the user's own registry. A registry that the project names could serve any program under the manager's
 * name.
 */
async function fetchProgram(
  { preferred, distribution }: ProgramRequirement,
  search: ProgramSearch,
): Promise<(Program & { version: string }) | { cause: string }> {
  const config = { ...(await readNpmrc(null)), ...(search.registry === null ? {} : { registry: search.registry }) };
  const registry = new Registry(config, null, search.lookups.withoutSource());
  const name = distribution.packageName;
  const index = await registry.releases(name);
  if (!index.ok) return { cause: index.message };
  const version = index.value.releases.findLast((release) => satisfies(release.version, preferred))?.version;
  if (!version) return { cause: `the registry has no version ${preferred}` };

  const { unpack } = await import('../../registry/package-store.ts');
  const folder = await unpack(registry, { name, version });
  if (!folder.ok) return { cause: folder.message };
  const entry = join(folder.value, distribution.entry);
  if (!distribution.native) return { file: process.execPath, args: [entry], version };
  // Changing the mode needlessly would invalidate the cached folder's stamp.
  if ((statSync(entry).mode & 0o100) === 0) chmodSync(entry, 0o755);
  return { file: entry, args: [], version };
}
