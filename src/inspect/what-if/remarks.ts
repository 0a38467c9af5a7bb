import { sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { counted } from '../../host/plain-text.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { Dependency, SnapshotView } from '../costs/view.ts';

/** What the figures of a change would hide: a removal that the source still imports, and an addition that costs nothing here. */
export function remarksOn(before: SnapshotView, after: SnapshotView): Diagnostic[] {
  const onlyIn = (view: SnapshotView, other: SnapshotView): Dependency[] =>
    [...view.dependencies.values()].filter(({ id }) => !other.dependencies.has(id));
  const imported = onlyIn(before, after).flatMap(({ id, name }) => {
    const files = sortedUnique(before.imports.via(id).flatMap(({ site }) => site?.file ?? []));
    const message = `${name} is still imported in ${counted(files.length, 'file')}, such as ${files[0]}.`;
    return files.length > 0 ? [{ code: 'still-imported', message }] : [];
  });
  const { os, cpu } = after.snapshot.context;
  const skipped = onlyIn(after, before).flatMap(({ instance }) =>
    instance?.skipped
      ? [{ code: 'other-platform', message: `${labelOf(instance)} does not install on ${os}/${cpu}.` }]
      : [],
  );
  return [...imported, ...skipped];
}
