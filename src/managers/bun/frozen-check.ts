import { exists } from '../../host/files.ts';
import { type JsonObject, objectOf } from '../../host/json.ts';
import { type LockGraph, allEdges } from '../lock-graph.ts';
import type { CatalogEntry, ManagedRoot } from '../manager.ts';
import { type Mismatch, sectionMismatches } from '../out-of-step.ts';
import { rulesIn } from './overrides.ts';
import { catalogsIn } from './settings.ts';
import { nearestKey, requirementsIn, workspaceDetails, workspaceKey } from './tree.ts';

/**
 * What Bun's frozen install would refuse, beyond a missing package or one outside its range. It compares trees, so it
 * accepts a new range that the locked version fits, a move between fields, and a checkout that lacks some members.
 */
export function mismatchesIn(lock: JsonObject, graph: LockGraph, root: ManagedRoot): Mismatch[] {
  const manifest = root.manifests.get('.')?.data ?? {};
  const catalogOf = (entries: CatalogEntry[]): Map<string, string> =>
    new Map(entries.map(({ catalog, name, range }) => [`${name} (${catalog})`, range]));
  return [
    ...memberMismatches(lock, root),
    ...leftovers(lock, graph, root),
    ...sectionMismatches(
      'catalog entry',
      'package.json',
      catalogOf(root.settings.catalogs),
      catalogOf(catalogsIn(lock)),
    ),
    ...overrideMismatches(lock, manifest),
  ];
}

function memberMismatches(lock: JsonObject, { directory, manifests }: ManagedRoot): Mismatch[] {
  const added = [...manifests]
    .filter(([path, { name }]) => name !== null && workspaceKey(lock, path) === null)
    .map(([path, manifest]) => ({ file: manifest.path, cause: `it lacks the member ${path}` }));
  const dropped = Object.keys(objectOf(lock.workspaces))
    .filter((path) => !manifests.has(path || '.') && exists(directory, `${path}/package.json`))
    .map((path) => ({ file: 'package.json', cause: `it still has the member ${path}` }));
  return [...added, ...dropped];
}

/** Packages that a workspace no longer declares, and that nothing else needs. */
function leftovers(lock: JsonObject, graph: LockGraph, { manifests }: ManagedRoot): Mismatch[] {
  const needed = new Set(allEdges(graph).map(({ edge }) => edge.to));
  return [...manifests].flatMap(([path, manifest]) => {
    const from = workspaceKey(lock, path);
    if (from === null) return [];
    return requirementsIn(workspaceDetails(lock, path)).flatMap(({ name }) => {
      const key = nearestKey(graph.instances, from, name);
      const isLeft = key !== null && !needed.has(key) && graph.instances.get(key)?.source !== 'workspace';
      return isLeft ? { file: manifest.path, cause: `it still has ${name}` } : [];
    });
  });
}

/** Only plain names: a Bun that doesn't know parents and ranges leaves those rules out of the lock. */
function overrideMismatches(lock: JsonObject, manifest: JsonObject): Mismatch[] {
  const plainRules = (data: JsonObject): [string, string][] =>
    rulesIn(data).flatMap(({ selectors: [name = '', child], range }) =>
      child || name.includes('@', 1) ? [] : [[name, range]],
    );
  // The lock has what a reference gave.
  const written = plainRules(manifest).map(
    ([name, range]) => [name, /^(?:\$|catalog:)/.test(range) ? null : range] as const,
  );
  return sectionMismatches('override', 'package.json', new Map(written), new Map(plainRules(lock)));
}
