import satisfies from 'semver/functions/satisfies.js';
import { groupBy, remembered, sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { didYouMean } from '../../host/suggestion.ts';
import { isPeer, labelOf } from '../../managers/lock-graph.ts';
import { splitDescriptor } from '../../managers/specifier.ts';
import { unresolvedIn } from '../costs/costs.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { WhyReport } from '../report.schema.ts';
import type { Package } from '../snapshot/snapshot.schema.ts';

/** A workspace's path, or a package. */
type Owner = string | Package;
type Chains = Pick<WhyReport, 'chains' | 'truncated'>;

export const DEFAULT_CHAINS = 1000;
/** Cycles lead the search into dead ends, so its steps are bounded too. */
const STEPS_PER_CHAIN = 200;

const ownerIndexes = new WeakMap<SnapshotView, Map<string | null, Owner[]>>();

/** The chains to every package with this name, or alias. `name@range` narrows it to some versions. */
export function whyReport(view: SnapshotView, written: string, limit: number = DEFAULT_CHAINS): WhyReport {
  const { name, rest } = splitDescriptor(written);
  const { packages } = view.snapshot;
  const edges = [...view.dependencies.values(), ...packages.flatMap((instance) => instance.edges)];
  const aliased = new Set(edges.filter((edge) => edge.name === name).map(({ to }) => to));
  const named = packages.filter((instance) => instance.name === name || aliased.has(instance.id));
  const targets = named.filter(({ version }) => rest === null || satisfies(version, rest));
  const found = chainsTo(view, targets, limit);
  if (found.chains.length > 0) return { schemaVersion: 1, name: written, ...found };
  throw noChain(view, written, name, named);
}

function noChain(view: SnapshotView, written: string, name: string, named: Package[]): ApmError {
  const unresolved = unresolvedIn(view);
  const unknown = unresolved.find((each) => each.name === name) ?? unresolved[0];
  const names = [...view.dependencies.values(), ...view.snapshot.packages].map((each) => each.name);
  const nearest = names.includes(name) ? undefined : didYouMean(name, names);
  if (unknown) {
    const cause = `${unknown.name} is declared, and neither locked nor installed`;
    const message = unknown.name === name ? `${cause}.` : `No chain to ${written} is known: ${cause}.`;
    return new ApmError('unresolved-package', message, {
      hint: nearest ?? 'Install the project, then try again.',
      exitStatus: 3,
    });
  }
  const versions = sortedUnique(named.filter(({ id }) => view.inScope.has(id)).map(labelOf));
  return new ApmError('unknown-package', `Nothing in ${view.snapshot.scope ?? 'this project'} depends on ${written}.`, {
    hint: versions.length > 0 ? `It has ${versions.join(', ')}.` : nearest,
  });
}

/** Chains can be exponentially many. Past the limit, the shortest through each direct dependency is still given. */
export function chainsTo(view: SnapshotView, targets: Package[], limit: number): Chains {
  const owners = ownerIndexes.get(view) ?? ownersIn(view);
  ownerIndexes.set(view, owners);
  const ownersOf = ({ id }: Package): Owner[] => owners.get(id) ?? [];
  const chains = targets.flatMap((target) => shortestChains(target, ownersOf));
  const known = new Set(chains.map(String));

  let truncated = false;
  const pending = targets.map((target): [Package, ...Package[]] => [target]);
  for (let steps = limit * STEPS_PER_CHAIN, path = pending.pop(); path && !truncated; path = pending.pop()) {
    truncated = steps-- === 0;
    for (const owner of ownersOf(path[0])) {
      if (typeof owner !== 'string') {
        if (!path.includes(owner)) pending.push([owner, ...path]);
        continue;
      }
      const chain = [owner, ...path.map(labelOf)];
      if (known.has(String(chain))) continue;
      truncated ||= known.size >= limit;
      if (!truncated) chains.push(chain);
      known.add(String(chain));
    }
  }
  return { chains: sortedBy(uniqueBy(chains, String), (chain) => chain.join('\0')), truncated };
}

function shortestChains(target: Package, ownersOf: (instance: Package) => Owner[]): string[][] {
  const chains: string[][] = [];
  const paths = new Map([[target, [labelOf(target)]]]);
  for (const [instance, path] of paths) {
    for (const owner of ownersOf(instance)) {
      if (typeof owner === 'string') chains.push([owner, ...path]);
      else remembered(paths, owner, () => [labelOf(owner), ...path]);
    }
  }
  return chains;
}

/** A chain starts at a workspace in scope, and passes through the link to any other. */
function ownersIn({ snapshot, workspaces }: SnapshotView): Map<string | null, Owner[]> {
  const others = new Map(
    snapshot.workspaces.filter((each) => !workspaces.includes(each)).map((each) => [each.path, each]),
  );
  const edges = [
    ...workspaces.flatMap(({ path, dependencies }) => dependencies.map((edge) => ({ owner: path as Owner, edge }))),
    ...snapshot.packages.flatMap((owner) => {
      const linked = others.get(owner.workspace ?? '')?.dependencies.filter(({ kind }) => kind !== 'dev') ?? [];
      return [...owner.edges, ...linked].map((edge) => ({ owner, edge }));
    }),
  ];
  return new Map(
    [...groupBy(edges, ({ edge }) => edge.to)].map(([to, all]) => {
      // A peer edge counts only for a package that nothing else brings in.
      const owning = all.filter(({ edge }) => !isPeer(edge));
      return [to, [...new Set((owning.length > 0 ? owning : all).map(({ owner }) => owner))]];
    }),
  );
}
