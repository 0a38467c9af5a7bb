import { groupBy, oncePer } from '../host/collections.ts';
import { type Instance, type LockGraph, changedNames, copiesIn, copiesOf, labelOf } from '../managers/lock-graph.ts';
import type { Registry } from '../registry/registry.ts';
import type { AdvisoryChanges, Vulnerability } from './advisories.schema.ts';
import { flawOf } from './advisory.ts';
import { carrierFinder } from './chains.ts';
import { exposureOf, isPublished } from './locked.ts';
import type { AdvisoryOptions } from './service.ts';

interface Scope extends AdvisoryOptions {
  /** Ask only about the names whose versions differ, which is all that `cleared` and `brought` need. */
  changedOnly?: boolean;
}

/** What a new lock does to the advisories of the old one. A registry that gives no answer is not waited for twice. */
export async function advisoryChanges(
  registry: Registry,
  before: LockGraph,
  after: LockGraph,
  { changedOnly = false, ...asking }: Scope = {},
): Promise<AdvisoryChanges> {
  const [old, now] = [sideOf(before), sideOf(after)];
  const copiesNamed = (name: string): Instance[] =>
    [before, after].flatMap((graph) => copiesIn(graph).get(name)?.filter(isPublished) ?? []);
  const asked = changedOnly
    ? changedNames(before, after)
        .map(copiesNamed)
        .filter((copies) => copies.some((one) => !old.has(one) || !now.has(one)))
        .flat()
    : [before, after].flatMap(({ instances }) => [...instances.values()].filter(isPublished));
  const { vulnerabilities, answered, unknown } = await exposureOf(registry, before, asked, asking);

  const unanswered = new Set(asked.filter((one) => !answered.has(labelOf(one))).map(({ name }) => name));
  const ofFlaw = groupBy(vulnerabilities, flawOf);
  /**
   * Whether the vulnerable version is only on this side, and brings its flaw to a direct dependency that lacks it on
   * the other.
   */
  const isOnlyOn = (side: Side, other: Side, one: Vulnerability): boolean => {
    if (other.has(one)) return false;
    const there = (ofFlaw.get(flawOf(one)) ?? []).filter(other.has);
    const carriers = new Set(there.flatMap(other.carriersOf));
    return there.length === 0 || side.carriersOf(one).some((carrier) => !carriers.has(carrier));
  };
  const brought = vulnerabilities.filter((one) => isOnlyOn(now, old, one));
  return {
    availability: unknown.length === 0 ? 'known' : 'unknown',
    cleared: vulnerabilities.filter((one) => !unanswered.has(one.name) && isOnlyOn(old, now, one)),
    brought,
    remaining: vulnerabilities.filter((one) => now.has(one) && !brought.includes(one)),
    unknown,
  };
}

interface Side {
  has(one: Pick<Instance, 'name' | 'version'>): boolean;
  carriersOf(one: Vulnerability): string[];
}

/** A survey compares every group with the same lock. */
const sideOf = oncePer((graph: LockGraph): Side => ({
  has: (one) => copiesOf(graph, one).some(isPublished),
  carriersOf: carrierFinder(graph),
}));
