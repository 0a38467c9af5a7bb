import { uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { ApmError } from '../host/errors.ts';
import type { Placement } from '../inspect/report.schema.ts';
import type { RootGraph } from '../inspect/snapshot/outline.ts';
import { withDeclarations } from '../inspect/what-if/manifest-edits.ts';
import { MetadataRegistry } from '../inspect/what-if/metadata-registry.ts';
import { type Inventory, inventoryOf } from '../inventory/inventory.ts';
import type { Plan } from '../plan-file/plan.schema.ts';
import { plannedUpgrade } from '../plan-file/planned-upgrade.ts';
import type { Baseline } from '../plan/baseline.ts';
import { blocker } from '../plan/blockers.ts';
import { estimate } from '../plan/estimate.ts';
import type { Blocker } from '../plan/resolution.schema.ts';
import type { Staging } from '../plan/staging/staging.ts';
import { estimatedBaseline, lockedBaseline, rootBlockers } from '../plan/start.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import type { Registry } from '../registry/registry.ts';
import { type Context, rootAt } from './context.ts';
import { type SelectionOptions, openStaging, placeSelections } from './selections.ts';
import { resolveUpgrade } from './upgrade.ts';

export interface ChangeOptions extends SelectionOptions {
  /** Such as `zod`, `zod@^4` or `apps/web:zod@4.1.0`. Without a workspace, the root's manifest gets it. */
  add?: string[];
  /** Such as `lodash` or `apps/web:lodash`. */
  remove?: string[];
  /** Suppose that the project loads these packages in these lanes. */
  place?: Placement[];
}

/** One install root before and after a change. */
export interface ChangedRoot {
  before: RootGraph;
  after: RootGraph;
  blockers: Blocker[];
  warnings: Diagnostic[];
}

const NO_MOVES = { direct: [], transitive: [] };

/** Removals and additions go through staging first, and the selections start from their result. */
export async function resolveChange(context: Context, options: ChangeOptions): Promise<ChangedRoot> {
  const { selections = [], trustProject = false } = options;
  const [add, remove] = [[...new Set(options.add)], [...new Set(options.remove)]];
  const { root, selections: placed } = placeSelections(context, [...add, ...remove, ...selections]);
  const [today, registry] = [await context.inventoryOf(root), await context.registryOf(root)];
  const staging = openStaging(context, registry, trustProject);
  const { baseline, estimated: isEstimate, blockers } = await bestBaseline(today, registry, staging);
  const before: RootGraph = { root, graph: baseline.graph, estimated: isEstimate, diagnostics: [] };
  const change: ChangedRoot = { before, after: before, blockers, warnings: [] };
  let inventory: Inventory = before.estimated ? today : baseline.inventory;

  if (add.length + remove.length > 0) {
    const [added, removed] = [placed.slice(0, add.length), placed.slice(add.length, add.length + remove.length)];
    const edited = await withDeclarations(inventory.root, added, removed, registry);
    const start = inventoryOf(edited, baseline.inventory.lockFile, baseline.inventory.lock);
    context.task.onProgress?.({ stage: 'resolve', message: 'Resolving the change in staging' });
    const staged = before.estimated ? [] : await staging.resolve(start, NO_MOVES);
    const resolved = Array.isArray(staged) ? await estimate(start, NO_MOVES, registry) : staged;
    if (Array.isArray(staged)) blockers.push(...staged);
    if (resolved.peerRefusal !== null) blockers.push(blocker('peer-conflict', resolved.peerRefusal));
    change.after = { ...before, root: edited, graph: resolved.graph, estimated: resolved !== staged };
    inventory = resolved === staged ? resolved.inventory : start;
  }
  if (selections.length === 0 && !isDefaultUpgrade(options)) return change;

  const upgrade = await resolveUpgrade(
    { ...context, inventoryOf: async () => inventory, registryOf: async () => new MetadataRegistry(registry) },
    options,
    'wanted',
  );
  const estimated = change.after.estimated || upgrade.warnings.some(({ code }) => code === 'estimated-resolution');
  return {
    before,
    after: { ...change.after, graph: upgrade.after, estimated },
    blockers: uniqueBy([...blockers, ...upgrade.blockers], ({ message }) => message),
    warnings: upgrade.warnings,
  };
}

/** A root without a lock, as an install would make it now. */
export async function graphOnceInstalled(context: Context, root: InstallRoot): Promise<RootGraph> {
  const registry = await context.registryOf(root);
  const staging = openStaging(context, registry, false);
  const { baseline } = await bestBaseline(await context.inventoryOf(root), registry, staging);
  const message = `${projectPath(root, 'package.json')} has no lock, so the versions are those that an install would choose now.`;
  return { root, graph: baseline.graph, estimated: true, diagnostics: [{ code: 'no-lock', message }] };
}

/** The baseline from the lock or the manager. If neither can give one, it is estimated from published manifests. */
async function bestBaseline(
  today: Inventory,
  registry: Registry,
  staging: Staging,
): Promise<{ baseline: Baseline; estimated: boolean; blockers: Blocker[] }> {
  const obstacles = rootBlockers(today);
  const locked = obstacles.length === 0 ? await lockedBaseline(today, registry, staging) : obstacles;
  return Array.isArray(locked)
    ? { baseline: await estimatedBaseline(today, registry), estimated: true, blockers: locked }
    : { baseline: locked, estimated: false, blockers: [] };
}

/** With nothing asked for, a preview is of the default plan. */
function isDefaultUpgrade({ add = [], remove = [], place = [] }: ChangeOptions): boolean {
  return add.length + remove.length + place.length === 0;
}

export async function plannedChange(context: Context, plan: Plan): Promise<ChangedRoot> {
  const root = rootAt(context, plan.root);
  if (plan.status !== 'ready')
    throw new ApmError('blocked-plan', 'A blocked plan has nothing to preview.', { exitStatus: 1 });
  const inventory = await context.inventoryOf(root);
  const upgrade = await plannedUpgrade(plan, inventory, await context.registryOf(root));
  return {
    before: { root, graph: upgrade.before, estimated: !inventory.lock?.graph, diagnostics: [] },
    after: { root, graph: upgrade.after, estimated: false, diagnostics: [] },
    blockers: [],
    warnings: [],
  };
}
