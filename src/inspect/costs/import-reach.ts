import { groupBy, remembered } from '../../host/collections.ts';
import type { Lane } from '../report.schema.ts';
import { dependencyId, ownerId, workspaceId } from '../snapshot/element-ids.ts';
import type { Link, Snapshot } from '../snapshot/snapshot.schema.ts';

export const LANES: Lane[] = ['static', 'dynamic', 'conditional', 'on-demand'];

/** The lane of each file, package and dependency that some imports lead to, and the link by which each was first met. */
export type LaneReach = Map<string, { lane: Lane; link: Link }>;

/** Walks a snapshot's links. */
export class TracedGraph {
  readonly #into: Map<string | null, Link[]>;
  readonly #via: Map<string | null, Link[]>;
  readonly #from: Map<string, Link[]>;
  readonly #reaches = new Map<string, LaneReach>();

  constructor({ links, packages, workspaces }: Snapshot) {
    this.#into = groupBy(links, ({ to }) => ownerId(to));
    this.#via = groupBy(links, ({ via }) => via);
    this.#from = groupBy(links, ({ from }) => from);
    // Importing a workspace's package loads what that workspace imports, except its dev dependencies.
    const shipped = new Set(
      workspaces.flatMap(({ path, dependencies }) =>
        dependencies.filter(({ kind }) => kind !== 'dev').map(({ name }) => dependencyId(path, name)),
      ),
    );
    for (const { id, workspace } of packages) {
      if (workspace === null) continue;
      const own = this.from(workspaceId(workspace)).filter(
        ({ via }) => via?.startsWith(dependencyId(workspace, '')) && shipped.has(via),
      );
      this.#from.set(
        id,
        own.map((link) => ({ ...link, from: id })),
      );
    }
  }

  from(id: string): Link[] {
    return this.#from.get(id) ?? [];
  }

  /** The links to a package or to any of its files. */
  intoPackage(id: string): Link[] {
    return this.#into.get(id) ?? [];
  }

  /** The project's imports that name a dependency. */
  via(id: string): Link[] {
    return this.#via.get(id) ?? [];
  }

  /** What the imports of these workspaces lead to. */
  reachOfWorkspaces(paths: string[]): LaneReach {
    return remembered(this.#reaches, paths.join('\0'), () =>
      this.reach(paths.flatMap((path) => this.from(workspaceId(path)))),
    );
  }

  /** A path takes the latest lane among its links. An element takes the earliest lane among its paths. */
  reach(starts: Link[], follows: (link: Link) => boolean = () => true): LaneReach {
    const reach: LaneReach = new Map();
    const followed = new Set<string>();
    const queues: Link[][] = [[], [], []];
    const enqueue = (links: Link[], rank: number): void => {
      for (const link of links) if (follows(link)) queues[Math.max(rank, rankOf(link))]?.push(link);
    };
    enqueue(starts, 0);
    queues.forEach((queue, rank) => {
      for (const link of queue) {
        for (const id of [link.to, link.via, ownerId(link.to)]) {
          if (id !== null && !reach.has(id)) reach.set(id, { lane: LANES[rank] as Lane, link });
        }
        if (!followed.has(link.to)) enqueue(this.from(link.to), rank);
        followed.add(link.to);
      }
    });
    return reach;
  }
}

/** Whether the link loads its target in the snapshot's own context. */
export function loadsHere(link: Link): boolean {
  return rankOf(link) <= LANES.indexOf('dynamic');
}

function rankOf({ loading, condition }: Link): number {
  return LANES.indexOf(loading === 'types' ? 'on-demand' : condition === null ? loading : 'conditional');
}
