import { sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { hasUnresolved } from '../costs/costs.ts';
import { UNAVAILABLE, sumOf } from '../costs/measures.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { InspectReport, Preparation } from '../report.schema.ts';
import { downloadOf } from '../snapshot/content.ts';
import { lacksContent } from '../snapshot/draft.ts';
import type { Package } from '../snapshot/snapshot.schema.ts';

export function statusOf(view: SnapshotView, ids: Set<string>): InspectReport['status'] {
  return hasUnresolved(view, [...ids]) || view.installed(ids).some(lacksContent) ? 'needs-preparation' : 'ready';
}

/** What it would take to have the content of all these packages. */
export function preparationOf(packages: Package[]): Preparation {
  const missing = packages.filter((instance) => lacksContent(instance) && !instance.bundled);
  const downloads = sortedBy(uniqueBy(missing.filter(downloadOf), labelOf), labelOf).map(
    ({ name, version, unpackedSize }) => ({
      name,
      version,
      unpackedSize,
    }),
  );
  return {
    downloads,
    estimate: sumOf(
      downloads.map(({ unpackedSize: value }) => (value === null ? UNAVAILABLE : { value, quality: 'estimated' })),
    ),
    unobtainable: sortedUnique(missing.filter((instance) => !downloadOf(instance)).map(labelOf)),
  };
}
