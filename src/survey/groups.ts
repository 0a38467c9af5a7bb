import { typesPackageOf } from '../candidates/flags.ts';
import { groupBy, remembered, sortedBy, sortedUnique } from '../host/collections.ts';
import { pathsTo } from '../inventory/chains.ts';
import { acceptsPeer } from '../inventory/peers.ts';
import { allEdges, isPeer, targetOf } from '../managers/lock-graph.ts';
import { homeOf, requirementsOf } from '../managers/manifest.ts';
import { scopeOf } from '../managers/specifier.ts';
import type { Baseline } from '../plan/baseline.ts';
import { BUILT_IN_PLANNERS } from '../plan/planners/built-in.ts';
import type { PlannerTarget } from '../plan/planners/planner.ts';
import { readPublished } from '../plan/planners/published.ts';
import type { Target } from '../plan/resolution.schema.ts';
import { labelOfChoice } from '../plan/targets/choice.ts';

/** Packages that must move together. */
export interface Group {
  /** The first name is the leader, which is the package that most of the others take as a peer. */
  names: [string, ...string[]];
  /** The leaders of the groups that must land first. */
  after: string[];
}

/** The first can't move unless the second does. */
type Need = [string, string];

/**
 * Sorts the targets into groups, from published manifests alone.
 *
 * 1. A package needs another where a peer range refuses one version and accepts the other: its own new range, or the
 *    locked range of what stays.
 * 2. A package and its types, a declared group, and a repository's packages on one version all need each other.
 * 3. Packages that need each other, however indirectly, are one group. Any other need orders two groups.
 */
export async function groupsOf(baseline: Baseline, targets: Target[]): Promise<Group[]> {
  const read = await Promise.all(targets.map((target) => readPublished(baseline.registry, target)));
  const published = read.map(({ target }) => target);
  const byName = groupBy(published, ({ name }) => name);
  const all = [
    ...(await requested(baseline, published)),
    ...heldBack(baseline, published),
    ...inStep(published),
    ...(await inStepToday(baseline, published)),
  ];
  const needs = groupBy(
    all.filter((pair) => pair.every((name) => byName.has(name))),
    ([name]) => name,
  );

  const reach = new Map<string, Set<string>>();
  const reachOf = (name: string): Set<string> =>
    remembered(reach, name, () => {
      const reached = new Set([name]);
      for (const one of reached) for (const [, other] of needs.get(one) ?? []) reached.add(other);
      return reached;
    });
  const peerCount = groupBy(
    published.flatMap(({ manifest }) => requirementsOf(manifest).filter(isPeer)),
    ({ name }) => name,
  );
  const membersOf = (name: string): Group['names'] =>
    sortedBy(
      [...reachOf(name)].filter((other) => reachOf(other).has(name)),
      (one) => Number(one.startsWith('@types/')),
      (one) => -(peerCount.get(one)?.length ?? 0),
      (one) => one.length,
      (one) => one,
    ) as Group['names'];

  return sortedUnique([...byName.keys()].map((name) => membersOf(name)[0])).map((leader) => {
    const names = membersOf(leader);
    const needed = names.flatMap((name) => needs.get(name) ?? []).map(([, other]) => membersOf(other)[0]);
    return { names, after: sortedUnique(needed).filter((other) => other !== leader) };
  });
}

/** The needs that arise where a new version requires another target's new version. */
async function requested({ graph }: Baseline, targets: PlannerTarget[]): Promise<Need[]> {
  const round = { round: 1, targets, before: graph, after: graph, signal: undefined };
  const requests = (await Promise.all(BUILT_IN_PLANNERS.map((planner) => planner.requests(round)))).flat();
  const [byName, byLabel] = [groupBy(targets, ({ name }) => name), groupBy(targets, labelOfChoice)];
  return requests.flatMap(({ name, range, strength, requestedBy, workspaces }) => {
    const isMetByMoving = byName
      .get(name)
      ?.some(
        (other) =>
          !acceptsPeer(range, other.from) &&
          acceptsPeer(range, other.to) &&
          other.workspaces.some((path) => path === '.' || (workspaces?.includes(path) ?? true)),
      );
    return (isMetByMoving ? (byLabel.get(requestedBy) ?? []) : []).flatMap((asker): Need[] =>
      strength === 'peer' ? [[asker.name, name]] : together([asker.name, name]),
    );
  });
}

/** The direct dependencies whose locked peers, their own or those below them, refuse a target. */
function heldBack({ graph }: Baseline, targets: PlannerTarget[]): Need[] {
  const byName = groupBy(targets, ({ name }) => name);
  const routesTo = pathsTo(graph);
  return allEdges(graph).flatMap(({ owner, edge }) => {
    const { range } = edge;
    if (typeof owner === 'string' || !isPeer(edge) || range === null) return [];
    const refused = byName
      .get(edge.name)
      ?.find(
        ({ from, to }) =>
          targetOf(graph, edge)?.version === from && acceptsPeer(range, from) && !acceptsPeer(range, to),
      );
    if (!refused) return [];
    // A package whose new version refuses it too is no way forward.
    const wouldAccept = ({ manifest }: PlannerTarget): boolean =>
      requirementsOf(manifest).every(
        (peer) => !isPeer(peer) || peer.name !== refused.name || acceptsPeer(peer.range, refused.to),
      );
    return routesTo(owner).flatMap(({ name }): Need[] =>
      byName.get(name)?.some(wouldAccept) ? [[refused.name, name]] : [],
    );
  });
}

function inStep(targets: PlannerTarget[]): Need[] {
  // The types of all packages share one repository, and not their versions.
  const released = groupBy(targets, ({ name, from, to, manifest }) => {
    const home = homeOf(manifest);
    return home && !name.startsWith('@types/') ? `${home} ${from} ${to}` : name;
  });
  // Private packages often name no repository. Those that are released together pin each other.
  const pinned = [
    ...groupBy(targets, ({ name, from, to }) => `${scopeOf(name) ?? name} ${from} ${to}`).values(),
  ].flatMap((same) =>
    same.flatMap(({ name, to, manifest }) =>
      requirementsOf(manifest)
        .filter((asked) => asked.range === to && same.some((other) => other.name === asked.name))
        .flatMap((asked) => together([name, asked.name])),
    ),
  );
  return [
    ...pinned.filter(([name]) => !name.startsWith('@types/')),
    ...[...released.values()].flatMap((same) => together(same.map(({ name }) => name))),
    ...targets.flatMap(({ name }) => together([name, typesPackageOf(name)])),
  ];
}

/** A part that was released with its package, and whose latest version is another, still goes as far as it can with it. */
async function inStepToday({ registry }: Baseline, targets: PlannerTarget[]): Promise<Need[]> {
  const homeToday = async (target: PlannerTarget): Promise<string | undefined> =>
    homeOf((await readPublished(registry, { ...target, to: target.from })).target.manifest);
  const pairs = targets.flatMap((whole) =>
    targets.filter((part) => isPartOf(part, whole) && part.to !== whole.to).map((part) => [whole, part]),
  );
  const needs = pairs.map(async (pair) => {
    const [own, other] = await Promise.all(pair.map(homeToday));
    return own && own === other ? together(pair.map(({ name }) => name)) : [];
  });
  return (await Promise.all(needs)).flat();
}

/** As `kit-compiler` is of `kit`, where both have one version today. */
export function isPartOf(part: Pick<Target, 'name' | 'from'>, whole: Pick<Target, 'name' | 'from'>): boolean {
  return part.from === whole.from && part.name.startsWith(`${whole.name}-`);
}

function together(names: string[]): Need[] {
  return names.map((name, index): Need => [name, names[(index + 1) % names.length] ?? name]);
}
