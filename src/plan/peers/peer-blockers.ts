import { groupBy, remembered, sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { listed, workspaceInWords } from '../../host/plain-text.ts';
import { type LockGraph, dependentsIn, labelOf } from '../../managers/lock-graph.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import type { Blocker } from '../resolution.schema.ts';
import { type Choice, companionOf, firstCause, labelOfChoice, plannedVersion } from '../targets/choice.ts';
import { selectionsOf } from '../targets/selection-text.ts';
import type { Conflict } from './conflicts.ts';
import { fallbackFor } from './fallback.ts';
import { type Caused, type DeadEnd, RemedySearch } from './remedy.ts';

export interface PeerVerdict {
  blockers: Blocker[];
  /** The choices behind the blockers' remedies. */
  companions: Choice[];
}

/** One direct dependency that stands in the way, at one version. */
interface Obstacle {
  holder: string;
  /** From a workspace to the nearest package that has a conflict. */
  chain: string[];
  /** What it needs and does not get, as the end of a sentence about the chain's last package. */
  trouble: string;
  peer: string;
  causes: Choice[];
  deadEnd: DeadEnd | undefined;
}

/**
 * One blocker for each direct dependency that is in the way, however many packages below it have a conflict. Blockers
 * that the same selections cause share one complete remedy. A dead end has no remedy, and does not affect those of the
 * others.
 */
export async function judgeConflicts(
  baseline: Baseline,
  choices: Choice[],
  found: Conflict[],
  after: LockGraph,
): Promise<PeerVerdict> {
  const conflicts = found.map((conflict): Caused => ({ ...conflict, cause: causeOf(conflict, choices, after) }));
  const first = conflicts.find(({ cause }) => cause)?.cause;
  const search = first && new RemedySearch(baseline, choices, first);
  const companions = (await search?.companionsFor(conflicts)) ?? [];
  const deadEnds = search?.deadEnds ?? [];
  const present = obstaclesOf(conflicts, choices, deadEnds);
  // A companion can bring a conflict of its own, which no resolution has shown yet.
  const foreseen = deadEnds.filter(({ holder }) => !present.some((each) => each.holder === holder));
  const obstacles = [
    ...present,
    ...uniqueBy(foreseen, ({ holder }) => holder).map((each) => foreseenObstacle(baseline, choices, each)),
  ];

  const fallbacks = new Map<Choice, Promise<string | null>>();
  // Dead ends come first, so that a screen with room for only one blocker shows one that has no remedy.
  const blockers = sortedBy(obstacles, ({ deadEnd }) => Number(!deadEnd)).map(async (obstacle) => {
    const { holder, chain, causes, deadEnd } = obstacle;
    const cause = deadEnd?.cause ?? causes[0];
    const linked = linkedCauses(obstacle, obstacles).map(labelOfChoice);
    const remedy = deadEnd ? [] : companions.filter(({ requestedBy }) => linked.includes(requestedBy ?? ''));
    const fallback = await (cause &&
      remembered(fallbacks, cause, () =>
        fallbackFor(
          baseline,
          choices,
          cause,
          conflicts.filter((each) => each.cause === cause),
          deadEnds.filter((each) => each.cause === cause),
        ),
      ));
    const isStuck = deadEnd !== undefined && deadEnd.held.length === 0 && deadEnd.instead === undefined;
    const lacksRelease = isStuck && cause?.name !== holder;
    const sentences = [
      describe(obstacle),
      ...(lacksRelease ? [`No newer release of ${holder} allows it.`] : []),
      ...(deadEnd?.instead ? [`Select ${holder}@${deadEnd.instead} instead, which allows it.`] : []),
      ...(deadEnd?.held.slice(0, 1) ?? []).map(
        ({ name, to, why }) => `${name} would have to move, but ${why}. Select ${name}@${to} to override the hold.`,
      ),
      ...(remedy.length === 0 && !fallback && (isStuck || !deadEnd) ? [lastResort(obstacle, cause)] : []),
    ];
    return blocker('peer-conflict', sentences.join(' '), {
      package: cause?.name ?? null,
      chain,
      holder,
      heldBackBy: lacksRelease ? [holder] : [],
      remedy: selectionsOf(baseline, remedy),
      companions: sortedBy(
        uniqueBy(remedy.map(companionOf), (each) => JSON.stringify(each)),
        ({ name }) => name,
        ({ from }) => from,
      ),
      fallback: fallback ?? null,
      without: causes.map(({ name }) => name),
    });
  });
  return { blockers: await Promise.all(blockers), companions };
}

function obstaclesOf(conflicts: Caused[], choices: Choice[], deadEnds: DeadEnd[]): Obstacle[] {
  const ways = sortedBy(
    conflicts.flatMap((conflict) => conflict.routes.map((route) => ({ ...conflict, route }))),
    ({ route }) => route.path.length,
    ({ name }) => name,
    ({ route }) => route.workspace,
  );
  return [...groupBy(ways, ({ route }) => `${route.name} ${route.path[0]?.version}`).values()].map((same) => {
    const holder = same[0].route.name;
    const deadEnd = deadEnds.find(
      (each) => each.holder === holder && same.some(({ route }) => route.workspace === each.workspace),
    );
    const { route, name, range, provider } =
      same.find((way) => way.name === deadEnd?.name && way.range === deadEnd.range) ?? same[0];
    const moving = sortedUnique(same.map((way) => labelOf(way.provider))).filter((label) =>
      choices.some((choice) => labelOfChoice(choice) === label),
    );
    const outcome = moving.includes(labelOf(provider))
      ? `which holds ${listed(moving)} back`
      : `and the project has ${provider.version}`;
    return {
      holder,
      chain: [route.workspace, ...route.path.map(labelOf)],
      trouble: `needs ${name} ${range}, ${outcome}`,
      peer: name,
      causes: [...new Set(same.flatMap(({ cause }) => cause ?? []))],
      deadEnd,
    };
  });
}

function foreseenObstacle(baseline: Baseline, choices: Choice[], deadEnd: DeadEnd): Obstacle {
  const { workspace, holder, name, range, cause } = deadEnd;
  return {
    holder,
    chain: [workspace, `${holder}@${plannedVersion(baseline, choices, workspace, holder)}`],
    trouble: `needs ${name} ${range}, which the companions of ${labelOfChoice(cause)} would not leave it`,
    peer: name,
    causes: [cause],
    deadEnd,
  };
}

/** Two selections that one package holds back have one remedy. */
function linkedCauses({ causes }: Obstacle, all: Obstacle[]): Choice[] {
  const linked = new Set(causes);
  for (const cause of linked) {
    for (const other of all.filter((each) => each.causes.includes(cause)))
      for (const each of other.causes) linked.add(each);
  }
  return [...linked];
}

function describe({ chain, trouble, peer }: Obstacle): string {
  const way =
    chain.length > 2 || chain[0] !== '.' ? ` (${chain.map(workspaceInWords).join(' → ')} → peer ${peer})` : '';
  return `${chain.at(-1)} ${trouble}${way}.`;
}

/** The choice of the user's, or of the default plan, from which a conflict follows. */
function causeOf({ provider, routes }: Conflict, choices: Choice[], after: LockGraph): Choice | undefined {
  const chosen = (label: string | null): Choice | undefined =>
    choices.find((choice) => labelOfChoice(choice) === label);
  let cause = [provider, ...routes.flatMap(({ path }) => path)]
    .map((instance) => chosen(labelOf(instance)))
    .find((choice) => choice !== undefined);
  // A peer that the manager installs by itself moves with no choice of its own, but under one.
  const above = new Set([provider.id]);
  for (const id of above) {
    for (const { owner } of dependentsIn(after).get(id) ?? []) {
      if (typeof owner === 'string') continue;
      cause ??= chosen(labelOf(owner));
      above.add(owner.id);
    }
  }
  return cause && firstCause(choices, cause);
}

/** What is left to do where neither a companion nor a lower version lifts a conflict. */
function lastResort({ holder, peer }: Obstacle, cause: Choice | undefined): string {
  const without = cause ? `Leave ${cause.name} out` : `Declare ${peer} at a version in that range`;
  return `${without}, or replace ${holder}.`;
}
