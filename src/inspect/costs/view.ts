import { groupBy, remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import type { Lane } from '../report.schema.ts';
import { packagesById } from '../snapshot/draft.ts';
import { dependencyId, ownerId, pathIn, workspaceId } from '../snapshot/element-ids.ts';
import type {
  FileEntry,
  Package,
  Snapshot,
  SnapshotEdge,
  SnapshotWorkspace,
  TraceGap,
} from '../snapshot/snapshot.schema.ts';
import { HoldingGraph } from './holding-graph.ts';
import { LANES, type LaneReach, TracedGraph } from './import-reach.ts';

export interface Dependency extends SnapshotEdge {
  id: string;
  workspace: string;
  instance: Package | undefined;
}

/** A snapshot with the indexes that queries share. */
export class SnapshotView {
  readonly snapshot: Snapshot;
  readonly packages: Map<string, Package>;
  readonly dependencies: Map<string, Dependency>;
  readonly holding: HoldingGraph;
  readonly imports: TracedGraph;
  readonly gaps: Map<string, TraceGap[]>;
  /** The workspaces that it is about. */
  readonly workspaces: SnapshotWorkspace[];
  /** The ids of those workspaces, and of all that they hold. */
  readonly inScope: Set<string>;
  /** What their imports lead to. */
  readonly reach: LaneReach;
  /** False for an outline. */
  readonly isTraced: boolean;
  readonly #required: Set<string>;
  readonly #files = new Map<string, Map<string, FileEntry>>();

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.packages = packagesById(snapshot);
    this.isTraced = snapshot.stages.some(({ name }) => name === 'imports');
    const dependencies = snapshot.workspaces.flatMap(({ path, dependencies: edges }) =>
      edges.map((edge) => ({
        ...edge,
        id: dependencyId(path, edge.name),
        workspace: path,
        instance: this.packages.get(edge.to ?? ''),
      })),
    );
    this.dependencies = new Map(dependencies.map((dependency) => [dependency.id, dependency]));
    this.holding = new HoldingGraph(snapshot);
    this.imports = new TracedGraph(snapshot);
    this.gaps = groupBy(snapshot.gaps, ({ at }) => at);
    this.workspaces = snapshot.workspaces.filter(({ path }) => path === (snapshot.scope ?? path));
    this.inScope = this.holding.heldBy(this.workspaces.map(({ path }) => workspaceId(path)));
    this.reach = this.imports.reachOfWorkspaces(this.workspaces.map(({ path }) => path));

    const required = (edges: SnapshotEdge[]): string[] =>
      edges.flatMap(({ kind, to }) => (kind.startsWith('optional') ? [] : (to ?? [])));
    this.#required = new Set(required(dependencies));
    for (const id of this.#required)
      for (const to of required(this.packages.get(id)?.edges ?? [])) this.#required.add(to);
  }

  refuseIfOutline(use: string): void {
    if (this.isTraced) return;
    throw new ApmError('invalid-request', `An outline has no sizes or lanes to ${use}.`, {
      hint: 'Capture without `outline`.',
    });
  }

  dependenciesOf({ path, dependencies }: SnapshotWorkspace): Dependency[] {
    return dependencies.flatMap(({ name }) => this.dependencies.get(dependencyId(path, name)) ?? []);
  }

  /** Those of the ids that are packages which this context installs. */
  installed(ids: Iterable<string>): Package[] {
    const found: Package[] = [];
    for (const id of ids) {
      const instance = this.packages.get(id);
      if (instance && this.holding.present.has(instance)) found.push(instance);
    }
    return found;
  }

  filesOf({ content }: Package): FileEntry[] {
    return this.snapshot.contents[content ?? ''] ?? [];
  }

  /** The file that a file's or an export's id lies in. */
  fileAt(id: string): { instance: Package; entry: FileEntry } | null {
    const [instance, path] = [this.packages.get(ownerId(id) ?? ''), pathIn(id)];
    if (!instance?.content || path === null) return null;
    const files = remembered(
      this.#files,
      instance.content,
      () => new Map(this.filesOf(instance).map((each) => [each[0], each])),
    );
    const entry = files.get(path);
    return entry ? { instance, entry } : null;
  }

  laneOfPackage(instance: Package, reach: LaneReach = this.reach): Lane {
    if (!this.holding.present.has(instance)) return 'conditional';
    const isConditional = !this.#required.has(instance.id) || instance.os.length + instance.cpu.length > 0;
    return reach.get(instance.id)?.lane ?? (isConditional ? 'conditional' : 'on-demand');
  }

  /**
   * A dependency's lane comes from the imports that name it, and from any other import in its workspace that reaches
   * its package.
   */
  laneOfDependency({ id, workspace, kind, instance }: Dependency): Lane {
    if (instance && !this.holding.present.has(instance)) return 'conditional';
    const lanes = [
      this.reach.get(id)?.lane,
      instance && this.laneOfPackage(instance, this.imports.reachOfWorkspaces([workspace])),
      kind === 'optional' && 'conditional',
    ];
    return LANES.find((lane) => lanes.includes(lane)) ?? 'on-demand';
  }
}
