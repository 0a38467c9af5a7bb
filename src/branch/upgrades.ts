import { groupBy, sortedBy, sortedUnique } from '../host/collections.ts';
import { firstFew } from '../host/plain-text.ts';
import { reachableFrom } from '../inventory/chains.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type Instance, type LockGraph, copyLoadedBy, labelOf, targetOf } from '../managers/lock-graph.ts';
import { baselineOf } from '../plan/baseline.ts';
import { blocker } from '../plan/blockers.ts';
import { packageChanges } from '../plan/lock-audit.ts';
import { type Conflict, conflictsIn, describeConflict } from '../plan/peers/conflicts.ts';
import type { Blocker, Target } from '../plan/resolution.schema.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Registry } from '../registry/registry.ts';
import { isLocal } from './earlier-graph.ts';

/** `replaced`: it comes from another source, or has other content under the same version. */
export type Fate = 'moved' | 'added' | 'removed' | 'replaced';

/** What a branch did to one install root. A target that is added or removed has its one version as `from` and `to`. */
export interface BranchUpgrade extends Upgrade {
  targets: (Target & { fate: Fate })[];
}

/** The targets whose release notes are read. */
export function directMoves(upgrade: BranchUpgrade): Target[] {
  return upgrade.targets.filter(({ fate, transitive }) => fate === 'moved' && !transitive);
}

/** An edge of the lock that leads to another version than it did. */
interface Shift {
  name: string;
  was: Instance | undefined;
  now: Instance | undefined;
  workspaces: string[];
  /** The package that has the edge. None where a workspace has it. */
  parent?: string;
}

export function upgradeBetween(
  inventory: Inventory,
  before: LockGraph,
  after: LockGraph,
  registry: Registry,
): BranchUpgrade {
  const { root } = inventory;
  const direct = directShifts(root, before, after);
  const named = new Set(direct.map(({ name }) => name));
  const indirect = indirectShifts(root, before, after).filter(({ name }) => !named.has(name));
  const targets = sortedBy(
    targetsOf([...direct, ...indirect]),
    ({ name }) => name,
    ({ from }) => from,
  );
  const { fresh } = conflictsIn(baselineOf(inventory, before, registry), after);
  return {
    root,
    targets,
    before,
    after,
    changes: packageChanges(before, after),
    resolution: 'manager',
    files: [],
    blockers: [...groupBy(fresh, describeConflict).values()].map(([conflict]) => blockerOf(conflict, targets)),
    warnings: [],
  };
}

function directShifts({ workspaces }: InstallRoot, before: LockGraph, after: LockGraph): Shift[] {
  return workspaces.flatMap(({ path, pathInRoot }) => {
    const edges = [before, after].flatMap(({ importers }) => importers.get(pathInRoot) ?? []);
    return sortedUnique(edges.map(({ name }) => name)).flatMap((name) => {
      const [was, now] = [before, after].map((graph) => copyLoadedBy(graph, pathInRoot, name));
      return fateOf(was, now) ? { name, was, now, workspaces: [path] } : [];
    });
  });
}

/** The transitive packages that moved although their parent did not. Any other one only moved along with its parent. */
function indirectShifts({ workspaces }: InstallRoot, before: LockGraph, after: LockGraph): Shift[] {
  const earlier = groupBy(before.instances.values(), labelOf);
  const shifts = [...after.instances.values()].flatMap((parent) =>
    parent.edges.flatMap((edge) => {
      const now = targetOf(after, edge);
      const olds = (earlier.get(labelOf(parent)) ?? []).flatMap(
        ({ edges }) =>
          targetOf(
            before,
            edges.find(({ name }) => name === edge.name),
          ) ?? [],
      );
      const isShifted = now && !now.bundled && olds.length > 0 && olds.every((was) => fateOf(was, now));
      return isShifted ? { name: now.name, was: olds[0], now, owner: parent } : [];
    }),
  );
  if (shifts.length === 0) return [];
  const reach = workspaces.map(({ path, pathInRoot }) => ({ path, reached: reachableFrom(after, pathInRoot) }));
  return shifts
    .map(({ owner, ...shift }) => ({
      ...shift,
      parent: owner.name,
      workspaces: reach.filter(({ reached }) => reached.has(owner)).map(({ path }) => path),
    }))
    .filter((shift) => shift.workspaces.length > 0);
}

function fateOf(was: Instance | undefined, now: Instance | undefined): Fate | undefined {
  if ([was, now].every((one) => !one || isLocal(one))) return undefined;
  if (!was || !now) return was ? 'removed' : 'added';
  if (was.version !== now.version || was.name !== now.name) return 'moved';
  if (was.source !== now.source) return 'replaced';
  if (was.source !== 'registry') return pinOf(was) === pinOf(now) ? undefined : 'replaced';
  // A lock may trade one kind of hash for another.
  const [old, fresh] = [was, now].map(({ integrity }) => /sha512-\S+/.exec(integrity ?? '')?.[0]);
  return old && fresh && old !== fresh ? 'replaced' : undefined;
}

/** Managers write one commit's address in different ways. */
function pinOf({ resolved }: Instance): string | null {
  return /\b[0-9a-f]{40}\b/.exec(resolved ?? '')?.[0] ?? resolved;
}

function targetsOf(shifts: Shift[]): BranchUpgrade['targets'] {
  const groups = groupBy(shifts, ({ name, was, now }) => [name, was && labelOf(was), now && labelOf(now)].join());
  return [...groups.values()].map((group) => {
    const [{ name, was, now, parent }] = group;
    const fate = fateOf(was, now) ?? 'moved';
    const parents = sortedUnique(group.flatMap((shift) => shift.parent ?? []));
    return {
      name,
      packageName: (now ?? was)?.name ?? name,
      from: (was ?? now)?.version ?? '',
      to: (now ?? was)?.version ?? '',
      workspaces: sortedUnique(group.flatMap(({ workspaces }) => workspaces)),
      transitive: parent !== undefined,
      origin: 'selected',
      requestedBy: null,
      reason: `${fate} on this branch${parent ? `, below ${firstFew(parents, 3)}` : ''}`,
      edits: [],
      fate,
    };
  });
}

function blockerOf(conflict: Conflict, targets: Target[]): Blocker {
  const { provider, dependent, name, routes } = conflict;
  const [route] = routes;
  const targetAmong = (instances: Instance[]): Target | undefined =>
    targets.find(({ packageName, to }) => instances.some((one) => one.name === packageName && one.version === to));
  const held = targetAmong([provider]);
  return blocker('peer-conflict', `${describeConflict(conflict)}.`, {
    package: (held ?? targetAmong(route?.path ?? [dependent]))?.name ?? null,
    // The second link is what has to move: the package that holds a peer back, or else the peer that is too old.
    chain: [
      route?.workspace ?? '.',
      ...(held ? (route?.path ?? [dependent]).map(labelOf) : [`${name}@${provider.version}`]),
    ],
  });
}
