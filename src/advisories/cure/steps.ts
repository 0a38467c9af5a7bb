import satisfies from 'semver/functions/satisfies.js';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import type { RegistryDeclaration } from '../../candidates/dependency-rows.ts';
import { newestInRange } from '../../candidates/targets.ts';
import { groupBy, remembered, sortedUnique } from '../../host/collections.ts';
import { type Instance, allEdges, isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import type { Baseline } from '../../plan/baseline.ts';
import { parentsOf, rangeOf } from '../../plan/targets/transitive.ts';
import { lookupError } from '../../registry/lookup.ts';
import type { Vulnerability } from '../advisories.schema.ts';
import { flawOf } from '../advisory.ts';
import { isPublished } from '../locked.ts';
import type { Successors } from './successors.ts';
import type { PackageVersion } from '../service.ts';

/** One move, either of a declaration or of the copy that one parent uses. */
export type CureStep = { from: PackageVersion; to: string } & (
  { declaration: RegistryDeclaration } | { parent: Instance }
);

export interface CureSearch {
  /** Its graph and rows may be those of one workspace. */
  baseline: Baseline;
  successors: Successors;
  allows(from: PackageVersion, to: string): boolean;
  /**
   * Also accept a parent's release that merely allows a good version, although the manager would keep the locked one.
   */
  makesRoom?: boolean;
}

/** A parent that keeps a version in the lock. A null range allows no other version, as for a bundled package. */
interface Holder {
  parent: Instance;
  name: string;
  range: string | null;
  /** The range in the release that the parent moves to. */
  nextRange?: string;
}

/** A version that must leave the lock, with the releases that would do in its place, the smallest step first. */
interface Leaver {
  locked: PackageVersion;
  good: string[];
}

/**
 * The smallest steps that take some vulnerable versions out of a lock, or the direct dependency that no release frees.
 *
 * 1. Each vulnerable version must leave. Its good releases have none of those flaws, and no new one.
 * 2. A parent whose range admits none of them must leave too. Its good releases drop the child, or lead to a good one.
 * 3. Once that has settled, each parent that stays and each declaration takes the first good release that it admits.
 *    A declaration that admits none takes the first of all.
 */
export async function stepsAway(
  search: CureSearch,
  goals: Vulnerability[],
): Promise<CureStep[] | { stuckAt: PackageVersion }> {
  const { baseline, successors } = search;
  const leavers = new Map<string, Leaver>();
  for (const [label, same] of groupBy(goals, labelOf)) {
    const locked = { name: same[0].name, version: same[0].version };
    leavers.set(label, { locked, good: await usable(search, locked, same.map(flawOf)) });
  }
  const holders = new Map<string, Promise<Holder[]>>();
  const holdersOf = ({ locked }: Leaver): Promise<Holder[]> =>
    remembered(holders, labelOf(locked), () => holdersIn(baseline, locked));

  // The lists only shrink, so this ends in a graph with cycles too.
  const pending = new Set(leavers.values());
  for (const child of pending) {
    pending.delete(child);
    for (const holder of await holdersOf(child)) {
      const { parent } = holder;
      if (child.good.some((version) => admits(holder, version))) continue;
      const known = leavers.get(labelOf(parent));
      const leaver = known ?? { locked: parent, good: isPublished(parent) ? await usable(search, parent, []) : [] };
      const good = await freeing(search, leaver, holder.name, child);
      if (known?.good.length === good.length) continue;
      leavers.set(labelOf(parent), Object.assign(leaver, { good }));
      pending.add(leaver);
    }
  }

  const declared: CureStep[] = [];
  for (const leaver of leavers.values()) {
    const { locked: from, good } = leaver;
    const declarations = declarationsLocking(baseline, from);
    if ((await holdersOf(leaver)).length + declarations.length === 0) return { stuckAt: from };
    for (const declaration of declarations) {
      const { range, isTag } = declaration.specifier;
      const allowed = isTag ? (await successors.offerOf(from)).index.tags[range] : range;
      const to = good.find((version) => allowed && satisfies(version, allowed, { loose: true })) ?? good[0];
      if (to === undefined) return { stuckAt: from };
      declared.push({ from, to, declaration });
    }
  }

  const inLock: CureStep[] = [];
  for (const leaver of leavers.values()) {
    const all = await Promise.all((await holdersOf(leaver)).map((one) => afterMove(search, one, leaver, declared)));
    const keeping = all.filter(({ parent, nextRange }) => nextRange !== undefined || !leavers.has(labelOf(parent)));
    if (keeping.length > 0) inLock.push(...stepsUnder(leaver, keeping, all, versionsTaken(declared, leaver.locked)));
  }
  return [...declared, ...inLock];
}

/**
 * Picks one version for all the parents that can share it, so that no second copy is installed. A parent that is itself
 * replaced gets a step too, because its next release may have the same range, which Yarn would not resolve again.
 */
function stepsUnder({ locked: from, good }: Leaver, keeping: Holder[], all: Holder[], taken: string[]): CureStep[] {
  const firsts = new Set([...taken, ...keeping.map((holder) => good.find((version) => admits(holder, version)))]);
  const shared = good.filter((version) => firsts.has(version));
  const admitting = (version: string): number => keeping.filter((holder) => admits(holder, version)).length;
  return all.flatMap((holder) => {
    const [to] = shared.filter((version) => admits(holder, version)).sort((a, b) => admitting(b) - admitting(a));
    return to ? { from, to, parent: holder.parent } : [];
  });
}

/** A declared parent that moves for another reason keeps the child, where its new range still admits that. */
async function afterMove(
  { baseline }: CureSearch,
  holder: Holder,
  child: Leaver,
  declared: CureStep[],
): Promise<Holder> {
  const { parent, name } = holder;
  const [to] = versionsTaken(declared, parent);
  const manifest = to === undefined ? null : await baseline.registry.manifest(parent.name, to);
  const nextRange = requirementsOf(manifest?.ok ? manifest.value : {}).find((one) => one.name === name)?.range;
  const keeps = nextRange !== undefined && admits({ ...holder, range: nextRange }, child.locked.version);
  return keeps ? { ...holder, nextRange } : holder;
}

function versionsTaken(steps: CureStep[], locked: PackageVersion): string[] {
  return steps.filter(({ from }) => labelOf(from) === labelOf(locked)).map(({ to }) => to);
}

async function usable({ successors, allows }: CureSearch, locked: PackageVersion, flaws: string[]): Promise<string[]> {
  return (await successors.of(locked))
    .filter((one) => !one.bringsAnother && !one.withheldBy && !flaws.some((flaw) => one.flaws.has(flaw)))
    .map(({ version }) => version)
    .filter((version) => allows(locked, version));
}

/**
 * The parent's good releases with which the manager would drop the vulnerable child. A manager keeps a locked version
 * that still fits.
 */
async function freeing(search: CureSearch, { locked, good }: Leaver, name: string, child: Leaver): Promise<string[]> {
  const { graph, registry } = search.baseline;
  if (good.length === 0) return [];
  const manifests = await registry.manifests(locked.name);
  if (!manifests.ok) throw lookupError(locked.name, manifests);
  const offer = child.good.length > 0 ? await search.successors.offerOf(child.locked) : null;
  const present = sortedUnique(
    [...graph.instances.values()].flatMap((one) => (one.name === child.locked.name ? one.version : [])),
  );
  const frees = (written: string): boolean => {
    const specifier = parseSpecifier(name, written);
    if (specifier.kind !== 'registry' || specifier.packageName !== child.locked.name) return true;
    const range = rangeOf({ name, range: written });
    if (!offer || search.makesRoom) return child.good.some((version) => satisfies(version, range, { loose: true }));
    if (satisfies(child.locked.version, range, { loose: true })) return false;
    const taken =
      maxSatisfying(present, range, { loose: true }) ??
      newestInRange(child.locked.name, offer.index, specifier, registry.releaseAge);
    return taken !== null && child.good.includes(taken);
  };
  const verdicts = new Map<string, boolean>();
  return good.filter((version) => {
    const manifest = manifests.value[version];
    const asked = requirementsOf(manifest ?? {}).find((one) => one.name === name && one.kind !== 'optional-peer');
    return manifest && (!asked || remembered(verdicts, asked.range, () => frees(asked.range)));
  });
}

function admits({ name, range, nextRange }: Holder, version: string): boolean {
  const fits = (written: string): boolean => satisfies(version, rangeOf({ name, range: written }), { loose: true });
  return range !== null && fits(range) && (nextRange === undefined || fits(nextRange));
}

export function declarationsLocking({ rows }: Baseline, { name, version }: PackageVersion): RegistryDeclaration[] {
  return rows.filter((row) => row.packageName === name && row.current === version).flatMap((row) => row.declarations);
}

async function holdersIn(baseline: Baseline, locked: PackageVersion): Promise<Holder[]> {
  const { graph } = baseline;
  const edges = allEdges(graph).flatMap(({ owner, edge }) => {
    const child = targetOf(graph, edge);
    const isOwn = child?.name === locked.name && child.version === locked.version;
    return isOwn && typeof owner !== 'string' ? [{ parent: owner, edge, child }] : [];
  });
  // A peer range does not keep a version in the lock, unless nothing else depends on it.
  const isOwned = declarationsLocking(baseline, locked).length > 0 || edges.some(({ edge }) => !isPeer(edge));
  const holding = edges.filter(({ edge }) => !isOwned || !isPeer(edge));
  const ranged = await parentsOf(baseline, locked.name, new Set(holding.map(({ parent }) => parent)));
  return holding.map(({ parent, edge: { name } }) => ({
    parent,
    name,
    range: ranged.find((one) => one.parent === parent && one.name === name)?.range ?? null,
  }));
}
