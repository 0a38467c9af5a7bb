import { uniqueBy } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { exists, readTextFile } from '../../host/files.ts';
import { LIMITS } from '../../host/limits.ts';
import { type Difference, stateFrom } from '../installed.ts';
import { differencesOnDisk } from '../load-paths.ts';
import { type Edge, type LockGraph, labelOf, targetOf } from '../lock-graph.ts';
import type { InstalledState, ManagedRoot } from '../manager.ts';
import { readInstallRecord } from './install-record.ts';
import { graphIn, parseLock } from './lock.ts';

/** pnpm keeps the lock of what it installed in the virtual store. */
export function readPnpmInstalled(root: ManagedRoot, graph: LockGraph | null): InstalledState {
  const { directory } = root;
  if (!exists(directory, 'node_modules')) return { state: 'absent', diagnostics: [] };
  if (!graph) return { state: 'unknown', diagnostics: [] };

  const record = readInstallRecord(directory);
  const installed = installedGraph(root, record?.lockPath ?? 'node_modules/.pnpm/lock.yaml');
  const hasFolders = record?.linker !== 'pnp' && record?.linker !== 'loaded';
  if (!installed && !hasFolders) {
    const message = 'The virtual store has no readable lock.yaml, so what is installed is unknown.';
    return { state: 'unknown', diagnostics: [{ code: 'installed-unknown', message }] };
  }
  // Another tool may have changed node_modules since, so the workspaces' own links are checked too.
  const onDisk = hasFolders ? differencesOnDisk(directory, graph, installed ? 1 : Infinity) : [];
  const differences = [...onDisk, ...(installed ? differencesBetween(graph, installed) : [])];
  return stateFrom(uniqueBy(differences, ({ name, locked }) => `${name}@${locked}`));
}

function installedGraph(root: ManagedRoot, path: string): LockGraph | null {
  try {
    const file = readTextFile(root.directory, path, LIMITS.lockBytes);
    return file && graphIn(parseLock(file), root);
  } catch (error) {
    if (error instanceof ApmError) return null;
    throw error;
  }
}

/** Walks both graphs in step, starting from the workspaces. */
function differencesBetween(locked: LockGraph, installed: LockGraph): Difference[] {
  const differences: Difference[] = [];
  const visited = new Set<string>();
  const queue = [...locked.importers].map(([path, edges]): [Edge[], Edge[]] => [
    edges,
    installed.importers.get(path) ?? [],
  ]);
  for (const [wantedEdges, foundEdges] of queue) {
    for (const edge of wantedEdges) {
      const wanted = targetOf(locked, edge);
      const found = targetOf(
        installed,
        foundEdges.find(({ name }) => name === edge.name),
      );
      if (!wanted || (!found && edge.kind.startsWith('optional'))) continue;
      if (!found || labelOf(found) !== labelOf(wanted)) {
        differences.push({ name: wanted.name, locked: wanted.version, installed: found?.version ?? null });
      } else if (!visited.has(wanted.id)) {
        visited.add(wanted.id);
        queue.push([wanted.edges, found.edges]);
      }
    }
  }
  return differences;
}
