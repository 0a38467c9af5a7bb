import { posix } from 'node:path';
import { sortedUnique } from '../../../host/collections.ts';
import type { Diagnostic } from '../../../host/diagnostic.schema.ts';
import type { JsonObject } from '../../../host/json.ts';
import { catalogEntries, namedCatalogEntries } from '../../catalogs.ts';
import type { CatalogEntry, Manager, ManagerSettings, RootFolder } from '../../manager.ts';
import { type Manifest, readManifest } from '../../manifest.ts';
import { globMembers, workspacePatterns } from '../../members.ts';
import { DEFAULT_CATALOG } from '../../specifier.ts';
import { BERRY_RC } from '../generation.ts';
import { ageGateOf } from './age-gate.ts';
import { LINKERS, linkerOf, readBerryInstalled } from './installed.ts';
import { readBerryLock } from './lock.ts';
import { patchesOf } from './patches.ts';
import { isOff, readBerryRc, readRcFile } from './rc.ts';
import { berryRegistryConfig } from './registries.ts';
import { projectRelease } from './releases.ts';
import { overrideOf, resolutionsOf } from './resolutions.ts';

export const berry: Omit<Manager, 'loadResolver'> = {
  findMembers,
  readSettings: async (root) => readSettings(root),
  readLock: async (file, root) => readBerryLock(file, root),
  readInstalled: async ({ directory }, { graph }) => readBerryInstalled(directory, graph),
};

/** A member may have workspaces of its own. */
async function findMembers(directory: string, manifest: Manifest): Promise<string[]> {
  const workspaces = new Map([['.', manifest]]);
  for (const [parent, parentManifest] of workspaces) {
    for (const found of await matching(posix.join(directory, parent), workspacePatterns(parentManifest))) {
      const folder = posix.join(parent, found);
      const member = workspaces.has(folder) ? null : readManifest(directory, posix.join(folder, 'package.json'));
      if (member) workspaces.set(folder, member);
    }
  }
  return sortedUnique(workspaces.keys()).filter((folder) => folder !== '.');
}

/**
 * A `!` pattern applies wherever it is in the list. One that ends in a plain name also keeps `**` out of that folder.
 */
async function matching(directory: string, patterns: string[]): Promise<string[]> {
  const include = patterns.filter((pattern) => !pattern.startsWith('!'));
  const exclude = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const closed = exclude
    .filter((pattern) => !/[*?[{(]/.test(posix.basename(pattern)))
    .map((pattern) => `${pattern}/**`);
  const isDeep = (pattern: string): boolean => pattern.includes('**');
  return [
    ...(await globMembers(
      directory,
      include.filter((pattern) => !isDeep(pattern)),
      exclude,
    )),
    ...(await globMembers(directory, include.filter(isDeep), [...exclude, ...closed])),
  ];
}

function readSettings(root: RootFolder): ManagerSettings {
  const rc = readBerryRc(root.directory);
  const catalogs = catalogsIn(readRcFile(root.directory, BERRY_RC));
  return {
    catalogs,
    overrides: resolutionsOf(root).map((resolution) => overrideOf(resolution, root)),
    patches: patchesOf(root, catalogs),
    configFiles: [BERRY_RC],
    linksMembersByRange: !isOff(rc.enableTransparentWorkspaces),
    locksByRange: true,
    hoists: linkerOf(rc) === 'node-modules',
    registryConfig: (npmrc) => berryRegistryConfig(rc, npmrc),
    registrySetting: (scope, url) =>
      `${scope ? `npmScopes.${scope.slice(1)}.` : ''}npmRegistryServer to ${url} in ${BERRY_RC}`,
    checksumOf: async (...args) => (await import('./checksum.ts')).zipChecksum(...args),
    releaseAge: () => ageGateOf(root, rc),
    unsupported: unsupportedIn(root, rc),
  };
}

function catalogsIn({ catalog, catalogs }: JsonObject): CatalogEntry[] {
  return [
    ...catalogEntries(DEFAULT_CATALOG, catalog, { file: BERRY_RC, keys: ['catalog'] }),
    ...namedCatalogEntries(catalogs, { file: BERRY_RC, keys: ['catalogs'] }),
  ];
}

function unsupportedIn(root: RootFolder, rc: JsonObject): Diagnostic | null {
  const linker = linkerOf(rc);
  if (!LINKERS.has(linker)) {
    return {
      code: 'unknown-linker',
      message: `Yarn's nodeLinker is "${linker}". apm plans with ${[...LINKERS.keys()].join(', ')}.`,
    };
  }
  const release = projectRelease(root, rc);
  if (release === null || /^[14]\./.test(release)) return null;
  const remedy = Number.parseInt(release) < 4 ? ' Upgrade it with: yarn set version stable && yarn install' : '';
  return {
    code: 'unsupported-lock',
    message: `The project uses Yarn ${release}, and apm plans with Yarn 1 and 4.${remedy}`,
  };
}
