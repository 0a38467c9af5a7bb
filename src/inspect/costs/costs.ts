import { labelOf } from '../../managers/lock-graph.ts';
import type { Element } from '../protocol.schema.ts';
import type { Costs, Measure } from '../report.schema.ts';
import { isLinked } from '../snapshot/draft.ts';
import { ownerId } from '../snapshot/element-ids.ts';
import type { Link, Package } from '../snapshot/snapshot.schema.ts';
import { type LaneReach, loadsHere } from './import-reach.ts';
import { UNAVAILABLE, estimatedIf, exact, sumOf } from './measures.ts';
import type { Scale } from './scale.ts';
import type { Dependency, SnapshotView } from './view.ts';

const NO_SIZES = { direct: UNAVAILABLE, inclusive: UNAVAILABLE, shared: UNAVAILABLE, marginal: UNAVAILABLE };
export const NO_COSTS: Costs = { ...NO_SIZES, unique: UNAVAILABLE, repeated: UNAVAILABLE, reached: UNAVAILABLE };

/** Each copy on disk. A package counts once per folder, and a folder that two lock entries share counts once. */
export function copiesOf(packages: Package[]): Package[] {
  const folders = new Set<string>();
  const copies: Package[] = [];
  for (const instance of packages) {
    if (instance.copies.length === 0) copies.push(instance);
    for (const folder of instance.copies) if (folders.size < folders.add(folder).size) copies.push(instance);
  }
  return copies;
}

/** What tells one payload from another. */
export function payloadOf(instance: Package): string {
  return instance.content ?? labelOf(instance);
}

/** The size on disk of the packages among some elements. A dependency that is not resolved has no known size. */
export function sizeOf(view: SnapshotView, scale: Scale, ids: Iterable<string>): Measure {
  const all = [...ids];
  return hasUnresolved(view, all) ? UNAVAILABLE : sizeOfCopies(view, scale, copiesOf(view.installed(all)));
}

export function hasUnresolved(view: SnapshotView, ids: string[]): boolean {
  return ids.some((id) => {
    const dependency = view.dependencies.get(id);
    return dependency?.to === null && dependency.kind !== 'optional';
  });
}

/** The dependencies in scope that are neither locked nor installed. */
export function unresolvedIn(view: SnapshotView): Dependency[] {
  return [...view.dependencies.values()].filter(({ id }) => view.inScope.has(id) && hasUnresolved(view, [id]));
}

function sizeOfCopies({ snapshot }: SnapshotView, scale: Scale, copies: Package[]): Measure {
  const isEstimate = copies.some(({ root }) => snapshot.estimatedRoots.includes(root));
  return estimatedIf(isEstimate, sumOf(copies.map(scale.ofPackage)));
}

/** For a workspace, a dependency or a package. */
export function diskCosts(view: SnapshotView, scale: Scale, id: string): Element['bytes'] {
  if (!view.isTraced || hasUnresolved(view, [id])) return NO_SIZES;
  const [all, alone] = [view.holding.heldBy([id]), view.holding.heldOnlyBy(id)];
  const [own] = view.installed([view.dependencies.get(id)?.to ?? id]);
  return {
    direct: own ? scale.ofPackage(own) : exact(0),
    inclusive: sizeOf(view, scale, all),
    shared: sizeOf(
      view,
      scale,
      [...all].filter((other) => !alone.has(other)),
    ),
    marginal: sizeOf(view, scale, alone),
  };
}

export function payloadCosts(view: SnapshotView, scale: Scale, ids: Set<string>): Pick<Costs, 'unique' | 'repeated'> {
  if (hasUnresolved(view, [...ids])) return { unique: UNAVAILABLE, repeated: UNAVAILABLE };
  const seen = new Set<string>();
  const [unique, repeated]: [Package[], Package[]] = [[], []];
  for (const copy of copiesOf(view.installed(ids)))
    (seen.size < seen.add(payloadOf(copy)).size ? unique : repeated).push(copy);
  return { unique: sizeOfCopies(view, scale, unique), repeated: sizeOfCopies(view, scale, repeated) };
}

/** The size of each thing that imports lead to. It is an estimate where an import in it could not be followed. */
export function reachedParts(view: SnapshotView, scale: Scale, reach: LaneReach): Map<string, Measure> {
  const parts = new Map<string, Measure>();
  for (const id of reach.keys()) {
    const file = view.fileAt(id);
    const gaps = view.gaps.get(id);
    const instance = view.packages.get(id);
    if (file) parts.set(id, estimatedIf(gaps !== undefined, scale.ofFile(file.entry)));
    else if (instance && gaps)
      parts.set(
        id,
        instance.content === null && !isLinked(instance) ? UNAVAILABLE : { value: 0, quality: 'estimated' },
      );
    else if (hasUnresolved(view, [id])) parts.set(id, UNAVAILABLE);
  }
  return parts;
}

export function costsOf(view: SnapshotView, scale: Scale, id: string): Costs {
  if (!view.isTraced) return NO_COSTS;
  const reach = view.imports.reach(linksInto(view, id), loadsHere);
  return {
    ...diskCosts(view, scale, id),
    ...payloadCosts(view, scale, view.holding.heldBy([id])),
    reached: estimatedIf(view.gaps.has(id), sumOf(reachedParts(view, scale, reach).values())),
  };
}

/**
 * The links that an element's reach starts from. A dependency that the project never imports may still be loaded by
 * another package.
 */
function linksInto(view: SnapshotView, id: string): Link[] {
  const dependency = view.dependencies.get(id);
  if (!dependency && !view.packages.has(id)) return view.imports.from(id);
  const reach = dependency ? view.imports.reachOfWorkspaces([dependency.workspace]) : view.reach;
  const owner = dependency ? dependency.to : id;
  const isLoaded = (from: string): boolean =>
    ownerId(from) === null || ['static', 'dynamic'].includes(reach.get(from)?.lane ?? '');
  return [
    ...view.imports.via(id),
    ...view.imports
      .intoPackage(owner ?? '')
      .filter(({ from, via }) => isLoaded(from) && !(dependency && ownerId(from) === null && via !== id)),
  ];
}
