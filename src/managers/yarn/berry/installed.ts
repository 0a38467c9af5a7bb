import { posix } from 'node:path';
import { groupBy } from '../../../host/collections.ts';
import { exists, readTextFile } from '../../../host/files.ts';
import { type JsonObject, objectOf, parseJsonObject, stringOf, stringsOf } from '../../../host/json.ts';
import { LIMITS } from '../../../host/limits.ts';
import { type Difference, requiredPackages, stateFrom, versionInFolder } from '../../installed.ts';
import { differencesOnDisk } from '../../load-paths.ts';
import type { LockGraph } from '../../lock-graph.ts';
import type { InstalledState } from '../../manager.ts';
import { splitDescriptor } from '../../specifier.ts';
import { parseYamlObject } from '../../yaml.ts';
import { unknownState } from '../unknown-state.ts';
import { parseReference, underlyingLocator } from './descriptors.ts';
import { isOff, readBerryRc } from './rc.ts';

const MODULES_STATE = 'node_modules/.yarn-state.yml';
const PNP_DATA = '.pnp.data.json';
const ABSENT: InstalledState = { state: 'absent', diagnostics: [] };

type Reader = (directory: string, graph: LockGraph, rc: JsonObject) => InstalledState;

export const LINKERS = new Map<string, Reader>([
  ['node-modules', readModulesState],
  ['pnp', readPnpData],
  ['pnpm', readFolders],
]);

export function linkerOf(rc: JsonObject): string {
  return stringOf(rc.nodeLinker) ?? 'pnp';
}

export function readBerryInstalled(directory: string, graph: LockGraph | null): InstalledState {
  const rc = readBerryRc(directory);
  const read = LINKERS.get(linkerOf(rc));
  return read && graph ? read(directory, graph, rc) : { state: 'unknown', diagnostics: [] };
}

/**
 * The state file lists each package's folders. It goes stale when another tool installs, so the folders are checked
 * too.
 */
function readModulesState(directory: string, graph: LockGraph): InstalledState {
  const file = readTextFile(directory, MODULES_STATE, LIMITS.lockBytes);
  if (!file) return readFolders(directory, graph);
  const installed = Object.entries(parseYamlObject(file)).flatMap(([locator, entry]) =>
    stringsOf(objectOf(entry).locations).flatMap((folder) => {
      const version = versionInFolder(directory, posix.normalize(folder));
      return version === null ? [] : [{ id: underlyingLocator(locator), version: version.replace(/^v/, '') }];
    }),
  );
  return stateFrom(differencesFrom(graph, installed));
}

function readPnpData(directory: string, graph: LockGraph, rc: JsonObject): InstalledState {
  const file = isOff(rc.pnpEnableInlining) ? readTextFile(directory, PNP_DATA, LIMITS.lockBytes) : null;
  if (!file) {
    if (!exists(directory, '.pnp.cjs') && !exists(directory, '.pnp.js')) return ABSENT;
    return unknownState(
      'its map is inside .pnp.cjs, which apm does not run. Set pnpEnableInlining to false to have it read',
    );
  }
  // The map is a list of pairs: each name, with its own pairs of a reference and the details.
  const locators = pairsIn(parseJsonObject(file).packageRegistryData).flatMap(([name, copies]) =>
    pairsIn(copies).map(([reference]) => underlyingLocator(`${name}@${reference}`)),
  );
  const installed = locators.map((id) => ({
    id,
    version: graph.instances.get(id)?.version ?? parseReference(id).source,
  }));
  return stateFrom(differencesFrom(graph, installed));
}

function pairsIn(list: unknown): unknown[][] {
  return Array.isArray(list) ? list.filter((pair) => Array.isArray(pair) && pair[0] !== null) : [];
}

function readFolders(directory: string, graph: LockGraph): InstalledState {
  return exists(directory, 'node_modules') ? stateFrom(differencesOnDisk(directory, graph)) : ABSENT;
}

/** A missing package and a stray one of the same name are one difference. */
function differencesFrom(graph: LockGraph, installed: { id: string; version: string }[]): Difference[] {
  const isLocked = ({ id, version }: { id: string; version: string }): boolean => {
    const instance = graph.instances.get(id);
    return instance !== undefined && (instance.source !== 'registry' || instance.version === version);
  };
  const present = new Set(installed.filter(isLocked).map(({ id }) => id));
  const missing = requiredPackages(graph).filter(({ id }) => !present.has(id));
  const strays = groupBy(
    installed.filter((copy) => !isLocked(copy)),
    ({ id }) => splitDescriptor(id).name,
  );
  const strayOf = (name: string): string | null => strays.get(name)?.[0].version ?? null;
  const unexpected = [...strays.keys()].filter((name) => !missing.some((instance) => instance.name === name));
  return [
    ...missing.map(({ name, version }) => ({ name, locked: version, installed: strayOf(name) })),
    ...unexpected.map((name) => ({ name, locked: null, installed: strayOf(name) })),
  ];
}
