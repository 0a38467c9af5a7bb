import lt from 'semver/functions/lt.js';
import { groupBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { workspaceInWords } from '../../host/plain-text.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { type LockGraph, allEdges, isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Baseline } from '../baseline.ts';
import { blocker } from '../blockers.ts';
import type { Blocker } from '../resolution.schema.ts';
import { type Choice, labelOfChoice, plannedVersion } from '../targets/choice.ts';
import { selectionsOf } from '../targets/selection-text.ts';
import { offerOf } from '../targets/versions.ts';
import type { Conflict } from './conflicts.ts';
import { RemedySearch } from './remedy.ts';

export interface PeerVerdict {
  blockers: Blocker[];
  /** The choices behind the blockers' remedies. */
  companions: Choice[];
}

/** One blocker for each conflict. Those that one selection causes share its whole remedy and its fallback. */
export async function judgeConflicts(
  baseline: Baseline,
  choices: Choice[],
  conflicts: Conflict[],
  after: LockGraph,
): Promise<PeerVerdict> {
  const verdict: PeerVerdict = { blockers: [], companions: [] };
  for (const [cause, caused] of groupBy(conflicts, (conflict) => causeOf(conflict, choices, after))) {
    const search = cause && new RemedySearch(baseline, choices, cause);
    const companions = (await search?.companionsFor(caused)) ?? [];
    const remedy = selectionsOf(baseline, companions);
    const fallback = cause && search ? await fallbackFor(baseline, choices, cause, caused, search.deadEnds) : null;
    const deadEnds = sortedUnique(search?.deadEnds.map(({ holder }) => holder) ?? []);
    const nextStep = (conflict: Conflict): string =>
      remedy.length === 0 && fallback === null ? ` ${lastResort(conflict, cause)}` : '';
    verdict.companions.push(...companions);
    verdict.blockers.push(
      ...caused.map((conflict) =>
        blocker('peer-conflict', messageOf(conflict, choices, deadEnds) + nextStep(conflict), {
          package: cause?.name ?? null,
          chain: chainOf(conflict),
          remedy,
          fallback,
        }),
      ),
    );
  }
  const companions = uniqueBy(
    verdict.companions,
    ({ name, from, declarations }) => `${name} ${from} ${declarations.map(({ workspace }) => workspace)}`,
  );
  return { blockers: uniqueBy(verdict.blockers, ({ message }) => message), companions };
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
  const dependents = groupBy(cause ? [] : allEdges(after), ({ edge }) => edge.to);
  for (const id of above) {
    for (const { owner } of dependents.get(id) ?? []) {
      if (typeof owner === 'string') continue;
      cause ??= chosen(labelOf(owner));
      above.add(owner.id);
    }
  }
  for (const seen = new Set<Choice>(); cause && !seen.has(cause); cause = chosen(cause.requestedBy) ?? cause)
    seen.add(cause);
  return cause;
}

function chainOf({ routes: [route], dependent }: Conflict): string[] {
  return route ? [route.workspace, ...route.path.map(labelOf)] : [labelOf(dependent)];
}

function messageOf(conflict: Conflict, choices: Choice[], deadEnds: string[]): string {
  const { dependent, name, range, provider } = conflict;
  const isMoving = choices.some((choice) => labelOfChoice(choice) === labelOf(provider));
  const outcome = isMoving ? `which holds ${labelOf(provider)} back` : `and the project has ${provider.version}`;
  const isSelected = choices.some(
    (choice) => labelOfChoice(choice) === labelOf(dependent) && choice.origin === 'selected',
  );
  const deadEnd =
    deadEnds.includes(dependent.name) && !isSelected
      ? ` No release of ${dependent.name} that can be taken accepts it.`
      : '';
  const chain = chainOf(conflict).map(workspaceInWords);
  return `${labelOf(dependent)} needs ${name} ${range}, ${outcome} (${chain.join(' → ')} → peer ${name}).${deadEnd}`;
}

/** What is left to do where neither a companion nor a lower version lifts a conflict. */
function lastResort({ dependent, name }: Conflict, cause: Choice | undefined): string {
  const without = !cause
    ? `Declare ${name} at a version in that range`
    : cause.origin === 'default'
      ? `Name the packages to plan, without ${cause.name}`
      : `Leave ${cause.name} out`;
  return `${without}, or replace ${dependent.name}.`;
}

/** The highest version below the target that needs no companion, or failing that, one that companions can free. */
async function fallbackFor(
  baseline: Baseline,
  choices: Choice[],
  cause: Choice,
  conflicts: Conflict[],
  deadEnds: { name: string; range: string }[],
): Promise<string | null> {
  const manifests = await baseline.registry.manifests(cause.packageName);
  if (!manifests.ok) return null;
  const usersOwn = choices.filter(({ requestedBy }) => requestedBy === null);
  const workspace = cause.declarations[0]?.workspace ?? baseline.root.path;
  const lower = (await offerOf(baseline.registry, cause)).newer().filter(({ version }) => lt(version, cause.to));
  const isInside = (limits: { name: string; range: string }[], version: string): boolean =>
    limits.every(({ name, range }) => name !== cause.name || acceptsPeer(range, version));
  // Where the conflict is over one of its own peers, the version must do with that peer as it stands.
  const contested = new Set(conflicts.map(({ name }) => name));
  const needsNoContestedMove = (version: string): boolean =>
    requirementsOf(manifests.value[version] ?? {})
      .filter(isPeer)
      .every(({ name, range }) => {
        const standing =
          plannedVersion(baseline, usersOwn, workspace, name) ??
          conflicts.find((conflict) => conflict.name === name)?.provider.version;
        return !contested.has(name) || standing === undefined || acceptsPeer(range, standing);
      });

  const isExplained =
    conflicts.some(({ name }) => name === cause.name) ||
    requirementsOf(manifests.value[cause.to] ?? {}).some((peer) => isPeer(peer) && contested.has(peer.name));
  const highestInside = (limits: { name: string; range: string }[]): string | undefined =>
    lower.find(({ version }) => isInside(limits, version) && needsNoContestedMove(version))?.version;
  const to = isExplained
    ? (highestInside([...conflicts, ...standingRanges(baseline, cause, usersOwn)]) ??
      (deadEnds.length > 0 ? highestInside(deadEnds) : undefined))
    : undefined;
  return to === undefined ? null : (selectionsOf(baseline, [{ ...cause, to, range: null }])[0] ?? null);
}

/** The peer ranges that accept a package where it is now, of the dependents that stay. */
function standingRanges(
  { graph }: Baseline,
  { name, from }: Choice,
  moving: Choice[],
): { name: string; range: string }[] {
  return [...graph.instances.values()]
    .filter((dependent) => !moving.some(({ packageName }) => packageName === dependent.name))
    .flatMap(({ edges }) =>
      edges.filter((edge) => isPeer(edge) && edge.name === name && targetOf(graph, edge)?.version === from),
    )
    .flatMap(({ range }) => (range !== null && acceptsPeer(range, from) ? [{ name, range }] : []));
}
