import { posix } from 'node:path';
import { sortedUnique } from '../../host/collections.ts';
import { exists } from '../../host/files.ts';
import { stateFrom } from '../installed.ts';
import { differencesOnDisk } from '../load-paths.ts';
import type { LockGraph } from '../lock-graph.ts';
import type { InstalledState, Manager } from '../manager.ts';
import type { Manifest } from '../manifest.ts';
import { globMembers, workspacePatterns } from '../members.ts';
import { readBunLock } from './lock.ts';
import { readBunSettings } from './settings.ts';

export const bun: Manager = {
  findMembers,
  readSettings: readBunSettings,
  readLock: async (file, root) => readBunLock(file, root),
  readInstalled: async ({ directory }, { graph }) => readInstalled(directory, graph),
  loadResolver: async () => (await import('./resolver.ts')).bunResolver,
};

/** A `!` pattern applies wherever it is in the list, but only to globs. A folder that is listed by its path stays. */
async function findMembers(directory: string, manifest: Manifest): Promise<string[]> {
  const patterns = workspacePatterns(manifest);
  const exclude = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const include = patterns.filter((pattern) => !pattern.startsWith('!'));
  const isGlob = (pattern: string): boolean => /[*?[{]/.test(pattern);
  const listed = include
    .filter((path) => !isGlob(path) && exists(directory, posix.join(path, 'package.json')))
    .map((path) => posix.dirname(posix.join(path, 'package.json')));
  const matched = await globMembers(directory, include.filter(isGlob), exclude);
  return sortedUnique([...listed, ...matched]).filter((folder) => folder !== '.');
}

/** Bun keeps no record of an install, so the folders themselves are compared. */
function readInstalled(directory: string, graph: LockGraph | null): InstalledState {
  if (!exists(directory, 'node_modules')) return { state: 'absent', diagnostics: [] };
  return graph ? stateFrom(differencesOnDisk(directory, graph)) : { state: 'unknown', diagnostics: [] };
}
