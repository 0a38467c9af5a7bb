import { groupBy } from '../../host/collections.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { SnapshotDraft } from '../snapshot/draft.ts';
import type { Package } from '../snapshot/snapshot.schema.ts';

/**
 * Copies what is already known into the outline of a changed project: the imports, and the content of unchanged
 * packages.
 */
export function carriedOver(outline: SnapshotDraft, today: SnapshotDraft): SnapshotDraft {
  const keyOf = (instance: Package): string =>
    JSON.stringify([instance.root, labelOf(instance), instance.integrity, instance.patched]);
  const known = groupBy(today.packages, keyOf);
  const packages = outline.packages.map((instance): Package => {
    const same = known.get(keyOf(instance));
    if (!same) return instance;
    const inPlace = same.find(({ id }) => id === instance.id);
    const { skipped, home, content, unpackedSize } = inPlace ?? same[0];
    return { ...instance, skipped, home, content, unpackedSize, copies: inPlace?.copies ?? [] };
  });
  const stages = [...outline.stages, ...today.stages.filter(({ name }) => name === 'source')];
  return { ...outline, packages, contents: today.contents, imports: today.imports, gaps: today.gaps, stages };
}
