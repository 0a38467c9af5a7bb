import { compareVersions } from '../candidates/ranking.ts';
import { Offer } from '../candidates/targets.ts';
import { groupBy, oncePer, sortedBy, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { firstFew, withoutCredentials } from '../host/plain-text.ts';
import {
  type Instance,
  type LockGraph,
  arrivalsIn,
  changedNames,
  copiesIn,
  copiesOf,
  importerEdge,
  isPeer,
  labelOf,
  targetOf,
} from '../managers/lock-graph.ts';
import type { Moves } from '../managers/resolver.ts';
import { canonicalAddress } from '../managers/public-registry.ts';
import { projectPath } from '../project/install-root.ts';
import { registryOf } from '../registry/npmrc.ts';
import type { Baseline } from './baseline.ts';
import { blocker } from './blockers.ts';
import type { Blocker, PackageChange, Target } from './resolution.schema.ts';

// Managers often exit with 0 although the lock is wrong, so only the lock itself proves a resolution.

export function missedTargets(graph: LockGraph, { direct, transitive }: Moves): Blocker[] {
  const miss = (name: string, version: string, locked: string | undefined, where: string): Blocker[] =>
    locked === version
      ? []
      : [
          blocker(
            'resolver-failed',
            `The resolver locked ${name} at ${locked ?? 'another version or none'} ${where}, and not at ${version}.`,
            { package: name },
          ),
        ];
  const instances = groupBy(graph.instances.values(), labelOf);
  const missed = [
    ...direct.flatMap(({ name, version, workspaces }) =>
      workspaces.flatMap((workspace) =>
        miss(
          name,
          version,
          targetOf(graph, importerEdge(graph, workspace, name))?.version,
          `in ${workspace === '.' ? 'the root' : workspace}`,
        ),
      ),
    ),
    ...transitive.flatMap(({ packageName: name, version }) =>
      instances.has(labelOf({ name, version })) ? [] : miss(name, version, undefined, 'for its new parents'),
    ),
    // A parent that another target has moved is no longer in the lock, and so is not checked.
    ...transitive.flatMap(({ version, parents }) =>
      parents.flatMap(({ parent, name }) =>
        (instances.get(labelOf(parent)) ?? []).flatMap(({ edges }) =>
          miss(
            name,
            version,
            targetOf(
              graph,
              edges.find((edge) => edge.name === name),
            )?.version,
            `for ${labelOf(parent)}`,
          ),
        ),
      ),
    ),
  ];
  return uniqueBy(missed, ({ message }) => message);
}

/** New artifacts that come neither from a registry that the project uses nor from a host that its lock already has. */
export function unknownSources({ graph, registry }: Baseline, after: LockGraph): Blocker[] {
  const identity = ({ name, version, source, resolved }: Instance): string =>
    source === 'registry' ? `${name} ${version} ${hostOf(resolved)}` : `${name} ${resolved}`;
  const isKnown = (one: Instance): boolean =>
    (copiesIn(graph).get(one.name) ?? []).some((old) => identity(old) === identity(one));
  const isTrusted = ({ name, source, resolved, bundled }: Instance): boolean => {
    const host = hostOf(resolved);
    return (
      bundled ||
      source === 'workspace' ||
      (source === 'registry' &&
        (host === null || host === hostOf(registryOf(registry.config, name)) || hostsIn(graph).has(host)))
    );
  };
  const unknown = uniqueBy(
    arrivalsIn(graph, after).filter((instance) => !isTrusted(instance) && !isKnown(instance)),
    identity,
  );
  // A mirror that keeps another host's addresses is one cause, however many packages it affects.
  const byCause = groupBy(sortedBy(unknown, labelOf), (one) =>
    one.source === 'registry' ? hostOf(one.resolved) : identity(one),
  );
  return [...byCause.values()].map(([instance, ...others]) => {
    const alike = others.length > 0 ? ` The same host would serve ${firstFew(others.map(labelOf), 3)}.` : '';
    const origin = withoutCredentials(instance.resolved?.replace(/\?.*/, '') ?? `a ${instance.source} source`);
    return blocker(
      'unknown-source',
      `${labelOf(instance)} would be new in the lock, and comes from ${origin} and not from the project's registry.${alike} Select a version that does without it, or if you trust that source, make this upgrade with the package manager itself.`,
    );
  });
}

const hostsIn = oncePer(
  ({ instances }: LockGraph) =>
    new Set([...instances.values()].flatMap(({ source, resolved }) => (source === 'registry' ? hostOf(resolved) : []))),
);

function hostOf(url: string | null): string | null {
  return (url && URL.parse(canonicalAddress(url))?.host) || null;
}

/** Direct dependencies that the resolver moved, and that no target names. */
export function unselectedMoves({ root, graph }: Baseline, after: LockGraph, targets: Target[]): Diagnostic[] {
  return [...graph.importers].flatMap(([pathInRoot, edges]) => {
    const workspace = projectPath(root, pathInRoot);
    return edges.flatMap((edge) => {
      const from = targetOf(graph, edge)?.version;
      const to = targetOf(after, importerEdge(after, pathInRoot, edge.name))?.version;
      const isTarget = targets.some(
        ({ name, workspaces, transitive }) => name === edge.name && !transitive && workspaces.includes(workspace),
      );
      if (isPeer(edge) || from === to || isTarget) return [];
      const where = workspace === '.' ? '' : ` in ${workspace}`;
      return [
        {
          code: 'unselected-move',
          message: `The resolver also moved ${edge.name}${where} from ${from ?? 'nothing'} to ${to ?? 'nothing'}, which nobody selected.`,
        },
      ];
    });
  });
}

/** New packages under the age limit. Some managers have no such limit to pass it to. */
export async function tooYoung({ graph, registry }: Baseline, after: LockGraph): Promise<Diagnostic[]> {
  const limit = registry.releaseAge;
  if (!limit) return [];
  const added = arrivalsIn(graph, after).filter(
    (one) => one.source === 'registry' && copiesOf(graph, one).length === 0,
  );
  const warnings = uniqueBy(added, labelOf).map(async ({ name, version }) => {
    const index = await registry.releases(name);
    const offer = index.ok ? new Offer(name, index.value, null, limit) : undefined;
    const release = offer?.release(version);
    if (!release || !offer?.isTooYoung(release)) return [];
    return [
      { code: 'too-young', message: `The resolver took ${name}@${version}, which is too recent for ${limit.setting}.` },
    ];
  });
  return (await Promise.all(warnings)).flat();
}

export function packageChanges(before: LockGraph, after: LockGraph): PackageChange[] {
  const versionsIn = (graph: LockGraph, name: string): string[] =>
    [
      ...new Set(
        copiesIn(graph)
          .get(name)
          ?.map(({ version }) => version),
      ),
    ].sort(compareVersions);
  return changedNames(before, after)
    .map((name) => ({ name, from: versionsIn(before, name), to: versionsIn(after, name) }))
    .filter(({ from, to }) => from.join() !== to.join());
}
