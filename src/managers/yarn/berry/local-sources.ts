import { posix } from 'node:path';
import { exists } from '../../../host/files.ts';
import type { LockGraph } from '../../lock-graph.ts';
import type { ManagedRoot } from '../../manager.ts';
import { requirementsOf } from '../../manifest.ts';
import type { Stage } from '../../resolver.ts';
import { parseSpecifier } from '../../specifier.ts';

/** A specifier, and the folder from which a path in it starts. */
export interface Asked {
  name: string;
  range: string;
  folder: string;
}

/** Every specifier that the project writes, those in its local packages included. */
export function specifiersOf({ manifests, settings }: ManagedRoot, graph: LockGraph | null): Asked[] {
  const local = [...(graph?.instances.values() ?? [])].filter(({ source }) => source === 'file' || source === 'link');
  return [
    ...[...manifests].flatMap(([folder, { data }]) =>
      requirementsOf(data).map(({ name, range }) => ({ name, range, folder })),
    ),
    ...[...settings.overrides, ...settings.catalogs].map(({ name, range }) => ({ name, range, folder: '.' })),
    ...local.flatMap(({ edges, resolved }) =>
      edges.map(({ name, range }) => ({ name, range: range ?? '', folder: resolved ?? '.' })),
    ),
  ];
}

/** Yarn hashes all of a `file:` folder into the lock, and reads the generator of an `exec:` package. */
export function stageLocalSources(stage: Stage): void {
  const { root, graph } = stage;
  const manifests = [...root.manifests.values()].map(({ path }) => [path, stage.read(path) ?? ''] as const);
  const lock = stage.read(stage.lockfile);
  for (const { name, range, folder } of specifiersOf(root, graph)) {
    if (parseSpecifier(name, range).kind !== 'file' && !range.startsWith('exec:')) continue;
    const path = posix.join(folder, range.replace(/^(?:file|exec):/, ''));
    if (exists(root.directory, path)) stage.copy(path);
  }
  // A folder may hold workspaces, or be the root itself.
  for (const [path, text] of manifests) stage.write(path, text);
  if (lock !== null) stage.write(stage.lockfile, lock);
}
