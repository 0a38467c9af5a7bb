import { posix } from 'node:path';
import { ApmError } from '../host/errors.ts';
import { reachableFrom } from '../inventory/chains.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { type LockGraph, labelOf } from '../managers/lock-graph.ts';
import { withPeers } from '../plan/peers/published-peers.ts';
import { projectPath } from '../project/install-root.ts';
import { type Project, allWorkspaces } from '../project/project.ts';
import type { Registry } from '../registry/registry.ts';
import { type EarlierRoot, ancestryOf, earlierGraph } from './earlier-graph.ts';
import { type BranchUpgrade, upgradeBetween } from './upgrades.ts';

export interface RootChange {
  project: Project;
  inventory: Inventory;
  /** The base's root in the same folder, where it had one. */
  same: Inventory | null;
  /** The base's other roots, from which this one's workspaces may have come. */
  others: Inventory[];
  /** Whether the branch changed the lock's text. */
  isLockChanged: boolean;
  registry: Registry;
}

const OUT_OF_STEP = ['lock-out-of-step', 'missing-catalog-entry'];
const COMMIT_LOCK = 'apm compares locks. Update the lock and commit it, then run this again.';

/** What the branch did to one root. It throws if the locks don't show that. */
export async function compareRoot(change: RootChange): Promise<BranchUpgrade | null> {
  const { project, inventory, same, others, isLockChanged, registry } = change;
  const { root } = inventory;
  const graph = inventory.lock?.graph;
  const locked = [same, ...others].flatMap((one) =>
    one?.lock?.graph ? { inventory: one, graph: one.lock.graph } : [],
  );
  const hadLock = !same || ancestryOf(root, allWorkspaces(project), locked).size > 0;
  if (!graph || !hadLock) {
    if (!isLockChanged && declaredIn(inventory) === (same && declaredIn(same))) return null;
    throw lockless(graph && same ? same : inventory, Boolean(graph));
  }
  const known = new Set(same?.diagnostics.map(({ message }) => message));
  const fault = inventory.diagnostics.find(({ code, message }) => OUT_OF_STEP.includes(code) && !known.has(message));
  if (fault) throw new ApmError('lock-out-of-step', fault.message, { hint: COMMIT_LOCK });

  const between = (earlier: EarlierRoot[], after: LockGraph): BranchUpgrade => {
    const before = earlierGraph(root, after, ancestryOf(root, allWorkspaces(project), earlier));
    return upgradeBetween(inventory, before, after, registry);
  };
  const upgrade = between(locked, graph);
  if (!isLockChanged) refuseLeftovers(upgrade);
  if (upgrade.targets.length === 0 || [graph, ...locked.map((one) => one.graph)].every((one) => one.recordsPeers))
    return upgrade;
  const complete = await Promise.all(
    locked.map(async (one) => ({ ...one, ...(await withPeers(one.graph, registry)) })),
  );
  return between(complete, (await withPeers(graph, registry)).graph);
}

function declaredIn({ direct }: Inventory): string {
  return direct.map(({ declaration: { workspace, name, range } }) => `${workspace} ${name} ${range}`).join();
}

function lockless({ root, obstacle }: Inventory, isBase: boolean): ApmError {
  const cause = obstacle?.message ?? `${posix.join(root.path, 'package.json')} has no lock.`;
  return new ApmError('no-lock', `apm can't tell which versions moved. ${isBase ? 'At the base, ' : ''}${cause}`, {
    hint: 'Commit a lock that apm can read on both branches. Until then, run `apm check NAME@VERSION` on the base.',
    exitStatus: 3,
  });
}

/**
 * Throws if the lock still has a package that the manifest dropped. Some managers accept such a lock, and install the
 * package.
 */
function refuseLeftovers({ root, targets, after }: BranchUpgrade): void {
  const needed = new Set([...after.importers.keys()].flatMap((path) => [...reachableFrom(after, path)].map(labelOf)));
  const left = targets.find(
    ({ fate, packageName, from }) => fate === 'removed' && !needed.has(`${packageName}@${from}`),
  );
  if (!left) return;
  const [lock, manifest] = [
    projectPath(root, root.lockfile ?? ''),
    posix.join(left.workspaces[0] ?? '', 'package.json'),
  ];
  const message = `${lock} is out of step with ${manifest}: it still has ${left.name}. Run \`${root.managerName} install\` to mend it.`;
  throw new ApmError('lock-out-of-step', message, { hint: COMMIT_LOCK });
}
