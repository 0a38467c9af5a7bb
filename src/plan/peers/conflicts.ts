import { groupBy, sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { pathsTo } from '../../inventory/chains.ts';
import { type PeerConflict, acceptsPeer, peerMismatches } from '../../inventory/peers.ts';
import {
  type Edge,
  type Instance,
  type LockGraph,
  allEdges,
  copiesIn,
  copiesOf,
  importerEdge,
  labelOf,
} from '../../managers/lock-graph.ts';
import { splitDescriptor } from '../../managers/specifier.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import type { Baseline } from '../baseline.ts';

/** How a workspace comes to have a package: the direct dependency `name`, then the path from it down to the package. */
export interface Route {
  workspace: string;
  name: string;
  path: Instance[];
}

export interface Conflict extends PeerConflict {
  routes: Route[];
}

const CONFLICTS_NAMED = 3;

/** Cached, because every round of a plan is compared with the same baseline. */
const conflictsToday = new WeakMap<LockGraph, Conflict[]>();

/**
 * The peer conflicts that a resolution brings. Those that the project already had, and those of optional peers that
 * nobody provides, are only warnings.
 */
export function conflictsIn(
  { root, graph }: Baseline,
  after: LockGraph,
): { fresh: Conflict[]; inherited: Diagnostic[]; incidental: Diagnostic[] } {
  const keyOf = ({ dependent, name }: PeerConflict): string => `${labelOf(dependent)} ${name}`;
  // A package that moves and has the very same mismatch brings nothing new either.
  const mismatchOf = ({ dependent, range, provider }: PeerConflict): string =>
    `${dependent.name} ${range} ${labelOf(provider)}`;
  const marksOf = (conflict: Conflict, workspace: string): string[] =>
    [keyOf(conflict), mismatchOf(conflict)].map((key) => `${workspace} ${key}`);
  const before = conflictsToday.get(graph) ?? routedConflicts(root, graph);
  conflictsToday.set(graph, before);
  const old = new Set(
    before.flatMap((conflict) => conflict.routes.flatMap(({ workspace }) => marksOf(conflict, workspace))),
  );

  const all = sortedBy(routedConflicts(root, after), keyOf, ({ provider }) => provider.version);
  const byOverridden = groupBy(all, (conflict) => isOverridden(root, conflict));
  const judged = (byOverridden.get(false) ?? []).map((conflict) => ({
    ...conflict,
    routes: conflict.routes.filter(({ workspace }) => !marksOf(conflict, workspace).some((mark) => old.has(mark))),
  }));
  const kept = uniqueBy(
    judged.filter(({ routes, secondCopy }) => routes.length === 0 && !secondCopy),
    keyOf,
  );
  const allowed = (byOverridden.get(true) ?? []).map((conflict) => ({
    code: 'overridden-peer',
    message: `${describeConflict(conflict)}, which an override allows.`,
  }));
  const arisen = judged.filter(({ routes }) => routes.length > 0);
  return {
    fresh: arisen.filter(({ incidental }) => !incidental),
    incidental: arisen.filter(({ incidental }) => incidental).map(incidentalWarning),
    inherited: [...inheritedWarnings(kept, graph), ...allowed],
  };
}

/** Each conflict with the workspaces that have it: a shared package meets another provider in each. */
function routedConflicts(root: InstallRoot, graph: LockGraph): Conflict[] {
  const routesTo = pathsTo(graph);
  return peerMismatches(graph).map((conflict) => {
    const all = routesTo(conflict.dependent);
    const providing = all.filter(
      ({ workspace }) =>
        (importerEdge(graph, workspace, conflict.name)?.to ?? conflict.provider.id) === conflict.provider.id,
    );
    const routes = (providing.length > 0 ? providing : all).map((route) => ({
      ...route,
      workspace: projectPath(root, route.workspace),
    }));
    return { ...conflict, routes };
  });
}

/** The project itself has put another range in place of this package's. */
function isOverridden({ settings }: InstallRoot, { dependent, name, provider }: PeerConflict): boolean {
  return settings.overrides.some(
    (override) =>
      override.name === name &&
      acceptsPeer(override.range, provider.version) &&
      (override.scoped
        ? override.site.keys.some((key) => splitDescriptor(key).name === dependent.name)
        : override.range.startsWith('$')),
  );
}

export function describeConflict({ dependent, name, range, provider }: PeerConflict): string {
  return `${labelOf(dependent)} needs ${name} ${range} and gets ${provider.version}`;
}

/** npm 11 drops a copy that only an optional peer asks for on any install, and so uncovers the one next to it. */
function incidentalWarning({ dependent, name, range, provider }: PeerConflict): Diagnostic {
  const message = `${labelOf(dependent)} can use ${name} ${range} as an optional peer, and the manager leaves it with another package's ${provider.version}. If you use the two together, declare ${name} in that range. An older release of the manager may refuse this lock: to plan with that one, name it in "packageManager".`;
  return { code: 'optional-peer-mismatch', message };
}

/** One warning for each conflict whose peer moves, and one for all the rest. */
function inheritedWarnings(conflicts: PeerConflict[], before: LockGraph): Diagnostic[] {
  const byMoved = groupBy(conflicts, ({ provider }) => copiesOf(before, provider).length === 0);
  const untouched = byMoved.get(false) ?? [];
  const more = untouched.length > CONFLICTS_NAMED ? `; and ${untouched.length - CONFLICTS_NAMED} more` : '';
  const messages = [
    ...(byMoved.get(true) ?? []).map(
      (conflict) => `${describeConflict(conflict)}. It was in conflict before this plan too.`,
    ),
    ...(untouched.length > 0
      ? [
          `Peer conflicts that were already there: ${untouched.slice(0, CONFLICTS_NAMED).map(describeConflict).join('; ')}${more}.`,
        ]
      : []),
  ];
  return messages.map((message) => ({ code: 'existing-peer-conflict', message }));
}

/** Required peers that nothing provides, and that were not missing before. Yarn installs no peer by itself. */
export function missingPeers({ graph }: Baseline, after: LockGraph): Diagnostic[] {
  const lacks = ({ edges }: Instance, peer: string): boolean =>
    edges.some(({ kind, name }) => kind === 'peer' && name === peer) &&
    edges.every(({ name, to }) => name !== peer || to === null);
  const isNews = (dependent: Instance, { kind, name, to }: Edge): boolean =>
    kind === 'peer' &&
    to === null &&
    lacks(dependent, name) &&
    !copiesIn(graph)
      .get(dependent.name)
      ?.some((old) => lacks(old, name));
  return allEdges(after)
    .flatMap(({ owner, edge }) => (typeof owner !== 'string' && isNews(owner, edge) ? { dependent: owner, edge } : []))
    .map(({ dependent, edge }) => ({
      code: 'missing-peer',
      message: `${labelOf(dependent)} needs ${edge.name} ${edge.range} as a peer, and nothing provides it. Add it to the project.`,
    }));
}
