import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import { installsOn } from '../../managers/installed.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { reachedParts } from '../costs/costs.ts';
import { loadsHere } from '../costs/import-reach.ts';
import { sumOf } from '../costs/measures.ts';
import { byteScale } from '../costs/scale.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { InspectReport } from '../report.schema.ts';
import { workspaceId } from '../snapshot/element-ids.ts';
import type { Package } from '../snapshot/snapshot.schema.ts';

type OtherContext = InspectReport['otherContexts'][number];

/**
 * The packages installed on each other platform, and the files reached under each other condition. These are never
 * summed.
 */
export function otherContexts(view: SnapshotView): OtherContext[] {
  return sortedBy(
    [...otherInstalls(view), ...otherConditions(view)],
    ({ by }) => by,
    ({ when }) => when,
  );
}

function otherInstalls(view: SnapshotView): OtherContext[] {
  const isAbsent = (instance: Package): boolean => !view.holding.present.has(instance);
  const absentTargets = (edges: { to: string | null }[]): Package[] =>
    edges.flatMap(({ to }) => view.packages.get(to ?? '') ?? []).filter(isAbsent);
  const skipped = absentTargets(
    [...view.inScope].flatMap((id) => view.dependencies.get(id) ?? view.packages.get(id)?.edges ?? []),
  );
  const isOptional = (instance: Package): boolean => installsOn(view.snapshot.context, instance);
  const groups = groupBy(skipped, (instance) =>
    isOptional(instance) ? labelOf(instance) : `${instance.os.join(',') || 'any'}/${instance.cpu.join(',') || 'any'}`,
  );
  return [...groups].map(([when, heads]) => {
    const added = new Set(heads);
    for (const { edges } of added) for (const next of absentTargets(edges)) if (!next.skipped) added.add(next);
    return {
      by: isOptional(heads[0]) ? 'optional' : 'platform',
      when,
      packages: sortedUnique([...added].map(labelOf)),
      bytes: sumOf([...added].map(byteScale(view).ofPackage)),
    };
  });
}

function otherConditions(view: SnapshotView): OtherContext[] {
  const starts = view.workspaces.flatMap(({ path }) => view.imports.from(workspaceId(path)));
  const here = view.imports.reach(starts, loadsHere);
  return sortedUnique(view.snapshot.links.flatMap(({ condition }) => condition ?? [])).flatMap((when) => {
    const reach = view.imports.reach(starts, (link) => loadsHere(link) || link.condition === when);
    const added = new Map([...reach].filter(([id]) => !here.has(id)));
    const packages = sortedUnique([...added.keys()].flatMap((id) => view.fileAt(id)?.instance ?? []).map(labelOf));
    const bytes = sumOf(reachedParts(view, byteScale(view), added).values());
    return packages.length > 0 ? [{ by: 'condition', when, packages, bytes }] : [];
  });
}
