import { digestOfValue, stableId } from '../../host/digest.ts';
import type { FileEntry, Package, Snapshot } from './snapshot.schema.ts';

/** A snapshot that stages are still adding to. Each stage gives a new one. */
export type SnapshotDraft = Omit<Snapshot, 'snapshotId'>;

/** A stage that runs again replaces its record, so that equal results get the same id. */
export function withStage(draft: SnapshotDraft, name: string, message: string): SnapshotDraft {
  const index = draft.stages.findIndex((stage) => stage.name === name);
  const record = { name, message };
  return { ...draft, stages: index < 0 ? [...draft.stages, record] : draft.stages.with(index, record) };
}

export function sealed(draft: SnapshotDraft): Snapshot {
  return { ...draft, snapshotId: snapshotIdOf(draft) };
}

/** File lists are left out. Packages refer to them by digest, which covers them. */
export function snapshotIdOf(draft: SnapshotDraft): string {
  return digestOfValue({ ...draft, snapshotId: undefined, contents: undefined });
}

export function contentIdOf(files: FileEntry[]): string {
  return stableId(JSON.stringify(files));
}

/** A workspace or a linked folder: the project's own files, which an install does not copy. */
export function isLinked({ source }: Package): boolean {
  return source === 'workspace' || source === 'link';
}

export function packagesById({ packages }: Pick<SnapshotDraft, 'packages'>): Map<string, Package> {
  return new Map(packages.map((instance) => [instance.id, instance]));
}

/** The packages that an install in the snapshot's context has: all but the skipped, and those that only they need. */
export function presentPackages(draft: SnapshotDraft): Set<Package> {
  const byId = packagesById(draft);
  const present = new Set<Package>();
  const edges = draft.workspaces.flatMap(({ dependencies }) => dependencies);
  for (const { to } of edges) {
    const instance = byId.get(to ?? '');
    if (!instance || instance.skipped || present.has(instance)) continue;
    present.add(instance);
    edges.push(...instance.edges);
  }
  return present;
}

export function lacksContent(instance: Package): boolean {
  return instance.content === null && !isLinked(instance);
}
