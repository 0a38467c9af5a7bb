import lt from 'semver/functions/lt.js';
import { limitsOn, within } from '../../candidates/limits.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { isPeer, targetOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Baseline } from '../baseline.ts';
import { type Choice, plannedVersion } from '../targets/choice.ts';
import { selectionsOf } from '../targets/selection-text.ts';
import { offerOf } from '../targets/versions.ts';
import type { Conflict } from './conflicts.ts';

/**
 * The highest version below the target that needs no companion. If there is none, the highest that companions can
 * unblock.
 */
export async function fallbackFor(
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
  const offer = await offerOf(baseline.registry, cause);
  const bounds = cause.origin === 'selected' ? [] : await limitsOn(baseline, cause, offer);
  const lower = within(offer, bounds)
    .newer()
    .filter(({ version }) => lt(version, cause.to));
  const isInside = (limits: { name: string; range: string }[], version: string): boolean =>
    limits.every(({ name, range }) => name !== cause.name || acceptsPeer(range, version));
  // If the conflict is about one of the package's own peers, the version must accept that peer as it is.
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
