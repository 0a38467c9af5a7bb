import compare from 'semver/functions/compare.js';
import gt from 'semver/functions/gt.js';
import satisfies from 'semver/functions/satisfies.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { sortedUnique } from '../../host/collections.ts';
import { type LockGraph, isPeer, labelOf, targetOf } from '../lock-graph.ts';
import type { TransitiveMove } from '../resolver.ts';

/**
 * Before 12, pnpm resolves an undeclared peer to the highest version in the lock, even if that is out of range. This
 * returns the specifiers to add to the lock: for each new package, the lowest part of its peer range above what it got.
 */
export function missingPeerVersions(before: LockGraph, after: LockGraph, selected: TransitiveMove[]): string[] {
  const known = new Set([...before.instances.values()].map(labelOf));
  const declared = new Set([...after.importers.values()].flat().map(({ to }) => to));
  const added = [...after.instances.values()].filter((instance) => !known.has(labelOf(instance)));
  const specifiers = added
    .flatMap(({ edges }) => edges.filter((edge) => isPeer(edge) && !declared.has(edge.to)))
    .flatMap((edge) => {
      const provider = targetOf(after, edge);
      const range = validRange(edge.range, { loose: true });
      if (provider?.source !== 'registry' || range === null || satisfies(provider.version, range)) return [];
      const wanted =
        selected.find(({ packageName, version }) => packageName === provider.name && satisfies(version, range))
          ?.version ?? lowestAbove(provider.version, range);
      return wanted === undefined ? [] : `npm:${provider.name}@${wanted}`;
    });
  return sortedUnique(specifiers);
}

function lowestAbove(version: string, range: string): string | undefined {
  const floorOf = (part: string): string => minVersion(part)?.version ?? version;
  return range
    .split('||')
    .filter((part) => gt(floorOf(part), version))
    .sort((a, b) => compare(floorOf(a), floorOf(b)))[0];
}
