import { posix } from 'node:path';
import { specifierSiteOf, withPlannedMoves } from '../apply/admission/specifier-edits.ts';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { readTextFile } from '../host/files.ts';
import type { DirectMove } from '../managers/resolver.ts';
import { identitiesOf, plannedFiles, stepsFor } from '../plan-file/plan-document.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedInventory } from '../plan-file/planned-upgrade.ts';
import type { AddedPackage } from '../plan-file/repairs.schema.ts';
import { withPlannedRepairs } from '../plan-file/repairs.ts';
import { baselineOf } from '../plan/baseline.ts';
import { changedSourcesIn } from '../plan/changed-sources.ts';
import { packageChanges, unknownSources } from '../plan/lock-audit.ts';
import { conflictsIn, describeConflict } from '../plan/peers/conflicts.ts';
import { withPeers } from '../plan/peers/published-peers.ts';
import type { Rewrite } from '../plan/staging/edits.ts';
import type { Upgrade } from '../plan/upgrade.ts';
import type { InstallRoot } from '../project/install-root.ts';
import type { Context } from './context.ts';
import { openStaging } from './selections.ts';

/**
 * A copy of the plan in which exactly these packages are added to the manifests and the lock. It throws if they can't
 * be added.
 */
export async function withAddedPackages(
  context: Context,
  { root, before }: Upgrade,
  plan: Plan,
  packages: AddedPackage[],
  trustProject: boolean,
): Promise<Plan> {
  const [inventory, registry] = [await context.inventoryOf(root), await context.registryOf(root)];
  const next = withPlannedRepairs(plan, { ...plan.repairs, packages });
  const rewrites = await rewritesOf(next, root);
  const declaring = plannedFiles(inventory, { rewrites, inventory });
  const lock = plan.files.filter(({ role }) => role === 'lock');
  const start = await plannedInventory({ ...next, files: [...declaring, ...lock] }, inventory);
  const staging = openStaging(context, registry, trustProject);
  const resolved = await staging.resolve(start, { direct: movesInSettings(plan, root), transitive: [] });
  const refusal = (cause: string): ApmError =>
    new ApmError(
      'cannot-add',
      `${sortedUnique(packages.map(({ name }) => name)).join(', ')} can't join the plan. ${cause}`,
      { exitStatus: 1 },
    );
  if (Array.isArray(resolved)) throw refusal(resolved.map(({ message }) => message).join(' '));

  const baseline = baselineOf(inventory, before, registry);
  const { graph } = await withPeers(resolved.graph, registry);
  const [fault] = [
    ...[...unknownSources(baseline, graph), ...(await changedSourcesIn(baseline, graph)).blockers].map(
      ({ message }) => message,
    ),
    ...conflictsIn(baseline, graph).fresh.map((conflict) => `${describeConflict(conflict)}.`),
    ...(resolved.peerRefusal === null ? [] : [resolved.peerRefusal]),
  ];
  if (fault) throw refusal(fault);
  const files = plannedFiles(inventory, { rewrites, inventory: resolved.inventory });
  const steps = stepsFor(files, root.path, plan.executor.manager);
  return { ...next, files, steps, changes: packageChanges(before, graph), graph: identitiesOf(graph) };
}

/** The manifests and catalog files as they are on disk now, with what the plan moves and adds. */
export function rewritesOf(plan: Plan, root: InstallRoot): Promise<Rewrite[]> {
  const sites = [...plan.targets.flatMap(({ edits }) => edits), ...plan.repairs.packages];
  return Promise.all(
    sortedUnique(sites.map(({ file }) => file)).map(async (file) => {
      const path = posix.relative(root.path, file);
      const original = readTextFile(root.directory, path)?.text ?? '';
      return { path, original, text: await withPlannedMoves(plan, { path: file, text: original }) };
    }),
  );
}

/** Staging reads the manager's settings from disk, so the plan's moves in catalogs and overrides must be made again. */
function movesInSettings({ targets }: Plan, root: InstallRoot): DirectMove[] {
  return targets.flatMap(({ name, packageName, to, workspaces, edits }) =>
    edits
      .filter(({ file }) => posix.basename(file) !== 'package.json')
      .map((edit) => ({
        name,
        packageName,
        version: to,
        site: specifierSiteOf(root, edit),
        role: edit.keys[0] === 'overrides' ? 'override' : 'catalog',
        workspaces: root.workspaces.filter(({ path }) => workspaces.includes(path)).map(({ pathInRoot }) => pathInRoot),
        before: edit.before,
        pinned: packageName === name ? to : `npm:${packageName}@${to}`,
        after: edit.after,
      })),
  );
}
