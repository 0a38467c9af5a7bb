import { typesPackageOf } from '../../candidates/flags.ts';
import { sortedUnique } from '../../host/collections.ts';
import { acceptsPeer } from '../../inventory/peers.ts';
import { isPeer } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { Baseline } from '../baseline.ts';
import type { Blocker } from '../resolution.schema.ts';
import { type Choice, firstCause } from './choice.ts';

/**
 * Extends each blocker's `without`. Leaving a package out also means leaving out its types, and the packages that would
 * bring it back.
 */
export async function withWhatFollows(
  { registry }: Baseline,
  choices: Choice[],
  blockers: Blocker[],
): Promise<Blocker[]> {
  if (blockers.every(({ without }) => without.length === 0)) return blockers;
  const followers = await Promise.all(
    choices.map(async (choice) => {
      const manifest = await registry.manifest(choice.packageName, choice.to);
      const peers = requirementsOf(manifest.ok ? manifest.value : {}).filter(isPeer);
      const follows = ({ name, from }: Choice): boolean =>
        choice.name === typesPackageOf(name) ||
        peers.some((peer) => peer.name === name && !acceptsPeer(peer.range, from));
      return { choice, follows };
    }),
  );
  return blockers.map((blocker) => {
    const leaving = new Set(choices.filter(({ name }) => blocker.without.includes(name)));
    for (const choice of leaving) {
      leaving.add(firstCause(choices, choice));
      for (const each of followers) if (each.follows(choice)) leaving.add(each.choice);
    }
    const asked = [...leaving].filter(({ requestedBy }) => requestedBy === null);
    return { ...blocker, without: sortedUnique(asked.map(({ name }) => name)) };
  });
}
