import { peerMismatches } from '../inventory/peers.ts';
import { type Instance, type LockGraph, isPeer, labelOf } from '../managers/lock-graph.ts';
import { requirementsOf } from '../managers/manifest.ts';
import type { Baseline } from './baseline.ts';

/**
 * Whether the real manager must resolve this graph, because it has something that managers decide differently or by the
 * project's settings. With `unlessBlocked`, a new transitive package's peers don't count if a conflict between declared
 * packages blocks the upgrade anyway.
 */
export async function needsManager(
  { root, graph, registry }: Baseline,
  after: LockGraph,
  unlessBlocked: boolean = false,
): Promise<boolean> {
  const isFresh = ({ id }: Instance): boolean => !graph.instances.has(id);
  const fresh = [...after.instances.values()].filter(isFresh);
  const declared = new Set([...after.importers.values()].flat().map(({ to }) => to));
  const ruled = new Set([...root.settings.overrides, ...root.settings.patches].map(({ name }) => name));

  const isOpen = ({ name, edges }: Instance): boolean =>
    ruled.has(name) ||
    edges.some((edge) => ruled.has(edge.name) || (edge.to === null && ['dependency', 'peer'].includes(edge.kind)));
  if (fresh.some(isOpen)) return true;

  // A manager may move a peer that nobody declared, or give a new package a copy of its own.
  const mismatches = peerMismatches(after).filter(({ dependent, provider }) => isFresh(dependent) || isFresh(provider));
  const isBlocked = mismatches.some(
    ({ dependent, provider, incidental }) => !incidental && declared.has(dependent.id) && declared.has(provider.id),
  );
  const mayBeMended = mismatches.some(
    ({ dependent, provider }) =>
      !declared.has(provider.id) ||
      (isFresh(dependent) && !declared.has(dependent.id) && !(unlessBlocked && isBlocked)),
  );
  if (mayBeMended) return true;

  // A locked dependency that is not in the package's published manifest comes from a package extension, which may apply
  // to the new version too.
  const names = new Set(fresh.filter(({ id }) => declared.has(id)).map(({ name }) => name));
  const replaced = new Map(
    [...graph.instances.values()].filter(({ name }) => names.has(name)).map((one) => [labelOf(one), one]),
  );
  const extended = await Promise.all(
    [...replaced.values()].map(async ({ name, version, edges }) => {
      const manifest = await registry.manifest(name, version);
      const published = manifest.ok ? requirementsOf(manifest.value) : [];
      return edges.some((edge) => !isPeer(edge) && !published.some((one) => one.name === edge.name));
    }),
  );
  return extended.includes(true);
}
