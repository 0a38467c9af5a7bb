import { presentPackages } from '../snapshot/draft.ts';
import { dependencyId, workspaceId } from '../snapshot/element-ids.ts';
import type { Package, Snapshot, SnapshotEdge } from '../snapshot/snapshot.schema.ts';
import { dominatorTree } from './dominators.ts';

const TOP = '';

/** What keeps what installed, by element id: workspaces hold their dependencies, and those hold packages. */
export class HoldingGraph {
  readonly present: Set<Package>;
  readonly #holds = new Map<string, string[]>();
  readonly #dominated: Map<string, string[]>;

  constructor(snapshot: Snapshot) {
    this.present = presentPackages(snapshot);
    const ids = new Set([...this.present].map(({ id }) => id));
    const targets = (edges: SnapshotEdge[]): string[] =>
      edges.flatMap(({ to }) => (to !== null && ids.has(to) ? to : []));
    const workspaces = new Map(snapshot.workspaces.map((workspace) => [workspace.path, workspace.dependencies]));

    this.#holds.set(TOP, [...workspaces.keys()].map(workspaceId));
    for (const [path, dependencies] of workspaces) {
      this.#holds.set(
        workspaceId(path),
        dependencies.map(({ name }) => dependencyId(path, name)),
      );
      for (const edge of dependencies) this.#holds.set(dependencyId(path, edge.name), targets([edge]));
    }
    for (const { id, workspace, edges } of this.present) {
      const linked = (workspaces.get(workspace ?? '') ?? []).filter(({ kind }) => kind !== 'dev');
      this.#holds.set(id, [
        ...linked.map(({ name }) => dependencyId(workspace ?? '', name)),
        ...targets(edges.filter(({ kind }) => kind !== 'optional-peer')),
      ]);
    }
    // An optional peer edge only counts for a package that nothing else keeps installed.
    const held = this.heldBy([TOP]);
    for (const { id, edges } of this.present)
      this.#holds.get(id)?.push(...targets(edges).filter((to) => !held.has(to)));
    this.#dominated = dominatorTree(TOP, (id) => this.#holds.get(id) ?? []);
  }

  /** The elements themselves, and all that they lead to. */
  heldBy(ids: string[]): Set<string> {
    return spread(ids, this.#holds);
  }

  /** The element itself, and everything that would be removed with it. */
  heldOnlyBy(id: string): Set<string> {
    return spread([id], this.#dominated);
  }
}

function spread(starts: string[], next: Map<string, string[]>): Set<string> {
  const found = new Set(starts);
  for (const id of found) for (const other of next.get(id) ?? []) found.add(other);
  return found;
}
