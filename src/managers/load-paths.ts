import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { remembered } from '../host/collections.ts';
import { portablePath } from '../host/files.ts';
import { type Difference, lookupFolders, versionInFolder } from './installed.ts';
import { type Edge, type Instance, type LockGraph, isPeer, labelOf, targetOf } from './lock-graph.ts';

/**
 * Follows the lock's edges through node_modules as Node would, links included, so that it holds for any layout.
 * A depth of 1 looks only at what the workspaces load themselves.
 */
export function differencesOnDisk(directory: string, graph: LockGraph, depth: number = Infinity): Difference[] {
  const versions = new Map<string, string | null>();
  const versionIn = (folder: string): string | null =>
    remembered(versions, folder, () => versionInFolder(directory, folder));
  const differences = new Map<string, Difference>();
  const visited = new Set<string>();
  const queue = [...graph.importers].map(([folder, edges]) => ({ folder, edges, level: 1 }));

  for (const { folder, edges, level } of queue) {
    for (const edge of edges) {
      const instance = targetOf(graph, edge);
      if (instance?.source !== 'registry' || instance.bundled || isPeer(edge)) continue;
      const found = lookupFolders(folder, edge.name).find((candidate) => versionIn(candidate) !== null);
      const installed = found === undefined ? null : versionIn(found);
      if (found === undefined || installed?.replace(/^v|\+.*/g, '') !== instance.version) {
        const difference = { name: instance.name, locked: instance.version, installed };
        if (installed !== null || !mayBeLeftOut(edge, instance)) differences.set(labelOf(instance), difference);
      } else if (level < depth && !visited.has(instance.id)) {
        visited.add(instance.id);
        const real = portablePath(directory, realpathSync(join(directory, found)));
        queue.push({ folder: real, edges: instance.edges, level: level + 1 });
      }
    }
  }
  return [...differences.values()];
}

/** An install leaves out what is for another platform, and an optional package that fails to build. */
function mayBeLeftOut({ kind }: Edge, { os, cpu }: Instance): boolean {
  return kind === 'optional' || os.length + cpu.length > 0;
}
