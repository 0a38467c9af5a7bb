import { SOURCE_CHANGED, sourceChange } from '../candidates/source-change.ts';
import { sortedBy, uniqueBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import {
  type Instance,
  type LockGraph,
  arrivalsIn,
  copiesIn,
  copiesOf,
  isFetched,
  labelOf,
} from '../managers/lock-graph.ts';
import { scopeOf } from '../managers/specifier.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import type { Blocker } from './resolution.schema.ts';
import { type Choice, type Choosing, choosing } from './targets/choice.ts';

type Moving = Pick<Choice, 'name' | 'packageName' | 'from'>;

/** Blocks the packages whose next version would come from another publisher than the locked one. */
export async function changedSources(baseline: Baseline, moving: Moving[]): Promise<Choosing> {
  const checks = moving.flatMap(({ name, packageName, from }) =>
    copiesOf(baseline.graph, { name: packageName, version: from })
      .filter(isFetched)
      .map((copy) => judged(baseline, name, copy, name)),
  );
  return merged(await Promise.all(checks));
}

/**
 * Like `changedSources`, for everything that a resolution brings in. A new copy is judged by the locked copies that it
 * replaces or joins. A new name is judged by a locked package of its scope, because the missing setting would be the
 * scope's registry.
 */
export async function changedSourcesIn(baseline: Baseline, after: LockGraph): Promise<Choosing> {
  const { graph } = baseline;
  const isIn = (side: LockGraph, one: Instance): boolean =>
    copiesOf(side, one).some(
      (copy) => isFetched(copy) && (copy.checksum ?? copy.integrity) === (one.checksum ?? one.integrity),
    );
  const lockedIn = (scope: string): Instance[] =>
    [...graph.instances.values()].filter((one) => one.name.startsWith(`${scope}/`) && isFetched(one));

  const added = arrivalsIn(graph, after).filter((one) => isFetched(one) && !isIn(graph, one));
  const checks = uniqueBy(sortedBy(added, labelOf), ({ name }) => name).flatMap((instance) => {
    const scope = scopeOf(instance.name);
    const isUnbound = scope !== null && !baseline.registry.config[`${scope}:registry`];
    const own = copiesIn(graph).get(instance.name)?.filter(isFetched) ?? [];
    const copies = sortedBy(own.length === 0 && isUnbound ? lockedIn(scope) : own, labelOf).slice(0, own.length || 1);
    const replaced = copies.filter((copy) => !isIn(after, copy));
    return (replaced.length > 0 ? replaced : copies).map((copy) => judged(baseline, instance.name, copy, null));
  });
  return merged(await Promise.all(checks));
}

/**
 * Throws for this one blocker. An analysis can go on despite the others, but here it would describe someone else's
 * package.
 */
export function refuseChangedSource(blockers: Blocker[]): void {
  const changed = blockers.find(({ code }) => code === SOURCE_CHANGED);
  if (changed) throw new ApmError(changed.code, changed.message, { exitStatus: 1 });
}

async function judged(
  { inventory, registry }: Baseline,
  name: string,
  locked: Instance,
  target: string | null,
): Promise<Partial<Choosing>> {
  const change = await sourceChange(inventory, registry, locked);
  if (!change.ok) {
    const message = `it is unknown whether the registry has the locked ${labelOf(locked)}: ${change.message}`;
    return { unknown: [{ name, code: change.code, message }] };
  }
  if (!change.value) return {};
  const message = `${name} can't be taken from this registry: ${change.value.message}.`;
  return { blockers: [blocker(SOURCE_CHANGED, message, { package: target })] };
}

function merged(parts: Partial<Choosing>[]): Choosing {
  const all = choosing(...parts);
  return { ...all, blockers: uniqueBy(all.blockers, ({ message }) => message) };
}
