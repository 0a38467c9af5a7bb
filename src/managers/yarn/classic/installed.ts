import { uniqueBy } from '../../../host/collections.ts';
import { exists, readTextFile } from '../../../host/files.ts';
import { parseJsonObject, stringEntriesOf } from '../../../host/json.ts';
import { LIMITS } from '../../../host/limits.ts';
import { type Difference, requiredPackages, stateFrom } from '../../installed.ts';
import { differencesOnDisk } from '../../load-paths.ts';
import type { LockGraph } from '../../lock-graph.ts';
import type { InstalledState } from '../../manager.ts';
import { unknownState } from '../unknown-state.ts';
import { withoutChecksum } from './lock.ts';

export const RECORD = 'node_modules/.yarn-integrity';

/** Yarn's record of its last install covers every package. The direct ones are also looked at on disk. */
export function readClassicInstalled(directory: string, graph: LockGraph | null): InstalledState {
  if (exists(directory, '.pnp.js')) return unknownState('.pnp.js is a program, which apm does not run');
  if (!exists(directory, 'node_modules')) return { state: 'absent', diagnostics: [] };
  if (!graph) return { state: 'unknown', diagnostics: [] };

  const record = readTextFile(directory, RECORD, LIMITS.lockBytes);
  if (!record) return stateFrom(differencesOnDisk(directory, graph));

  const direct = differencesOnDisk(directory, graph, 1);
  const fetched = new Set(
    stringEntriesOf(parseJsonObject(record).lockfileEntries).map(([, url]) => withoutChecksum(url)),
  );
  const missing = requiredPackages(graph)
    .filter(({ source, resolved }) => source !== 'file' && resolved !== null && !fetched.has(withoutChecksum(resolved)))
    .map(({ name, version }): Difference => ({ name, locked: version, installed: null }));
  return stateFrom(uniqueBy([...direct, ...missing], ({ name, locked }) => `${name}@${locked}`));
}
