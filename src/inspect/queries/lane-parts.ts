import { labelOf } from '../../managers/lock-graph.ts';
import { copiesOf, reachedParts, unresolvedIn } from '../costs/costs.ts';
import { UNAVAILABLE, estimatedIf } from '../costs/measures.ts';
import { byteScale } from '../costs/scale.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { Lane, Measure } from '../report.schema.ts';
import { isLinked } from '../snapshot/draft.ts';
import { ownerId } from '../snapshot/element-ids.ts';

/** One term of a snapshot's totals. Parts with the same key, in any snapshots, have the same size. */
export interface LanePart {
  key: string;
  lane: Lane;
  size: Measure;
}

export interface LaneCopy extends LanePart {
  name: string;
  version: string;
  content: string | null;
}

/** Each copy on disk, in its package's lane. A dependency that is not resolved is one of unknown size. */
export function copiesIn(view: SnapshotView): LaneCopy[] {
  const scale = byteScale(view);
  const installed = copiesOf(view.installed(view.inScope)).filter((instance) => !isLinked(instance));
  return [
    ...installed.map((instance): LaneCopy => {
      const { root, name, version, content } = instance;
      const size = estimatedIf(view.snapshot.estimatedRoots.includes(root), scale.ofPackage(instance));
      return { key: labelOf(instance), name, version, content, lane: view.laneOfPackage(instance), size };
    }),
    ...unresolvedIn(view).map((dependency): LaneCopy => {
      const { id, name } = dependency;
      return {
        key: id,
        name,
        version: 'unknown',
        content: null,
        lane: view.laneOfDependency(dependency),
        size: UNAVAILABLE,
      };
    }),
  ];
}

/**
 * If an imported package's content is missing, the lanes below it are guessed from the lock. Then no lane's figure is
 * exact.
 */
export function hasSupposedLanes({ snapshot, reach }: SnapshotView): boolean {
  return snapshot.gaps.some(({ at, cause }) => cause === 'no-content' && reach.has(at));
}

/** Each file that imports lead to, in its own lane. */
export function reachedIn(view: SnapshotView): LanePart[] {
  return [...reachedParts(view, byteScale(view), view.reach)].map(([id, size]) => {
    const owner = view.packages.get(ownerId(id) ?? '');
    const key = owner ? `${labelOf(owner)} ${view.fileAt(id)?.entry.join() ?? ''}` : id;
    return { key, lane: view.reach.get(id)?.lane ?? 'on-demand', size };
  });
}
