import { labelOf } from '../../managers/lock-graph.ts';
import { copiesOf, hasUnresolved, reachedParts } from '../costs/costs.ts';
import { UNAVAILABLE, estimatedIf } from '../costs/measures.ts';
import { byteScale } from '../costs/scale.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { Lane, Measure } from '../report.schema.ts';
import { isLinked } from '../snapshot/draft.ts';
import { ownerId } from '../snapshot/element-ids.ts';

/** One term of a snapshot's totals. Parts with the same key, in any snapshots, have the same size. */
export interface Part {
  key: string;
  lane: Lane;
  size: Measure;
}

export interface Copy extends Part {
  name: string;
  version: string;
  content: string | null;
  /** Its lane was supposed from the lock, since the content of what imports it is missing. */
  isSupposed: boolean;
}

/** Each copy on disk, in its package's lane. A dependency that is not resolved is one of unknown size. */
export function copiesIn(view: SnapshotView): Copy[] {
  const scale = byteScale(view);
  const installed = copiesOf(view.installed(view.inScope)).filter((instance) => !isLinked(instance));
  const unresolved = [...view.dependencies.values()].filter(
    ({ id }) => view.inScope.has(id) && hasUnresolved(view, [id]),
  );
  return [
    ...installed.map((instance): Copy => {
      const { id, root, name, version, content } = instance;
      const size = estimatedIf(view.snapshot.estimatedRoots.includes(root), scale.ofPackage(instance));
      const isSupposed =
        view.gaps.get(view.reach.get(id)?.link.from ?? '')?.some(({ cause }) => cause === 'no-content') ?? false;
      return { key: labelOf(instance), name, version, content, lane: view.laneOfPackage(instance), size, isSupposed };
    }),
    ...unresolved.map((dependency): Copy => {
      const { id, name } = dependency;
      return {
        key: id,
        name,
        version: 'unknown',
        content: null,
        lane: view.laneOfDependency(dependency),
        size: UNAVAILABLE,
        isSupposed: false,
      };
    }),
  ];
}

/** A copy's size as a term of its lane's figure. */
export function sizeInLane({ isSupposed, size }: Copy): Measure {
  return estimatedIf(isSupposed, size);
}

/** Each file that imports lead to, in its own lane. */
export function reachedIn(view: SnapshotView): Part[] {
  return [...reachedParts(view, byteScale(view), view.reach)].map(([id, size]) => {
    const owner = view.packages.get(ownerId(id) ?? '');
    const key = owner ? `${labelOf(owner)} ${view.fileAt(id)?.entry.join() ?? ''}` : id;
    return { key, lane: view.reach.get(id)?.lane ?? 'on-demand', size };
  });
}
