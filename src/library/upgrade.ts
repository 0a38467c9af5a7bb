import { uniqueBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import type { Moves } from '../managers/resolver.ts';
import type { Baseline } from '../plan/baseline.ts';
import { refuseChangedSource } from '../plan/changed-sources.ts';
import { needsManager } from '../plan/estimate-limits.ts';
import { estimateWarnings } from '../plan/estimate-warnings.ts';
import { estimateFrom } from '../plan/estimate.ts';
import { settle } from '../plan/fixed-point.ts';
import { packageChanges } from '../plan/lock-audit.ts';
import type { Resolved } from '../plan/staging/staging.ts';
import { estimatedBaseline, lockedBaseline, rootBlockers } from '../plan/start.ts';
import { type Choosing, choosing } from '../plan/targets/choice.ts';
import { chooseUpTo } from '../plan/targets/levels.ts';
import { chooseSelected } from '../plan/targets/selected.ts';
import type { BareName } from '../plan/targets/versions.ts';
import { type Upgrade, isEstimated } from '../plan/upgrade.ts';
import { type InstallRoot, projectPath } from '../project/install-root.ts';
import type { Context } from './context.ts';
import { type SelectionOptions, openStaging, placeSelections, searchSettings } from './selections.ts';

export type { SelectionOptions };

/**
 * Resolves selections for analysis. Blockers are part of the result, and if one keeps the manager from running, the
 * graph is estimated. It only throws for a selection that matches no version. `bareName` says which version a name
 * alone means.
 */
export async function resolveUpgrade(
  context: Context,
  options: SelectionOptions,
  bareName: BareName,
): Promise<Upgrade> {
  const { resolver, chosen } = await chooseUpgrade(context, options, bareName);
  return resolver.upgradeOf(chosen);
}

/** The versions that selections stand for, before they are resolved. */
export async function chooseUpgrade(
  context: Context,
  options: SelectionOptions,
  bareName: BareName,
): Promise<{ resolver: UpgradeResolver; chosen: Choosing }> {
  const { root, selections, warnings } = placeSelections(context, options.selections ?? []);
  const resolver = await openResolver(context, root, options);
  const { baseline } = resolver;

  const chosen =
    selections.length > 0
      ? await chooseSelected(baseline, selections, bareName)
      : await chooseUpTo(baseline, 'range', context.workspace);
  refuseChangedSource(chosen.blockers);
  const [refusal] = chosen.blockers;
  if (refusal) throw new ApmError(refusal.code, refusal.message, { hint: 'Select a version that exists and fits.' });

  return { resolver, chosen: choosing({ warnings }, chosen) };
}

/** Resolves any number of choices from one baseline. */
export interface UpgradeResolver {
  baseline: Baseline;
  upgradeOf(chosen: Choosing, how?: Resolving): Promise<Upgrade>;
}

interface Resolving {
  /**
   * How the graph is made. By default the manager runs. With `metadata` it is worked out from published manifests, and the manager only runs where
   * those don't decide it. With `estimate` the manager never runs.
   */
  by?: 'manager' | 'metadata' | 'estimate';
  withCompanions?: boolean;
  /** Called each time the manager starts. A stored resolution needs no run. */
  onManagerRun?: () => unknown;
}

export async function openResolver(
  context: Context,
  root: InstallRoot,
  options: SelectionOptions,
): Promise<UpgradeResolver> {
  const inventory = await context.inventoryOf(root);
  const registry = await context.registryOf(root);
  const staging = openStaging(context, registry, options.trustProject ?? false);
  const unplannable = rootBlockers(inventory);
  const locked =
    inventory.lock?.graph && unplannable.length === 0 ? await lockedBaseline(inventory, registry, staging) : [];
  const baseline = Array.isArray(locked) ? await estimatedBaseline(inventory, registry) : locked;
  const settings = searchSettings(context, options);

  async function upgradeOf(
    chosen: Choosing,
    { by = 'manager', withCompanions = settings.withCompanions, onManagerRun }: Resolving = {},
  ): Promise<Upgrade> {
    const obstacles = [...unplannable];
    let resolution: Upgrade['resolution'] = baseline !== locked ? 'estimate' : by === 'manager' ? by : 'metadata';
    async function resolve(moves: Moves): Promise<Resolved> {
      if (resolution === 'metadata') {
        const worked = await estimateFrom(baseline, moves);
        if (!(await needsManager(baseline, worked.graph, true))) return worked;
        resolution = by === 'estimate' ? by : 'manager';
      }
      if (resolution !== 'manager') return estimateFrom(baseline, moves);
      const result = await staging.resolve(baseline.inventory, moves, onManagerRun);
      if (!Array.isArray(result)) return result;
      obstacles.push(...result);
      resolution = staging.lacksCache ? 'offline' : 'estimate';
      return estimateFrom(baseline, moves);
    }
    // Foreseeing companions takes an estimate, which only pays where it spares a run of the manager.
    const foresees = settings.foresees && (resolution === 'manager' || (resolution === 'metadata' && !withCompanions));
    const settled =
      chosen.choices.length > 0
        ? await settle(baseline, chosen.choices, {
            ...settings,
            withCompanions,
            foresees,
            resolve,
            despiteSettings: true,
          })
        : null;
    refuseChangedSource(settled?.blockers ?? []);

    const after = settled?.resolved?.graph ?? baseline.graph;
    const lockfile = root.lockfile ?? (await root.manager.loadResolver()).defaultLockfile;
    const rewritten = (settled?.resolved?.rewrites ?? []).map(({ path }) => ({
      path: projectPath(root, path),
      isNew: false,
    }));
    const unknown = [...chosen.unknown, ...(settled?.unknown ?? [])].map(({ name, code, message }) => ({
      code,
      message: `${name}: ${message}.`,
    }));
    return {
      root,
      targets: settled?.targets ?? [],
      before: baseline.graph,
      after,
      changes: packageChanges(baseline.graph, after),
      resolution,
      files: settled ? [...rewritten, { path: projectPath(root, lockfile), isNew: root.lockfile === null }] : [],
      blockers: uniqueBy([...obstacles, ...(settled?.blockers ?? [])], ({ message }) => message),
      warnings: [
        ...chosen.warnings,
        ...(settled?.warnings ?? []),
        ...unknown,
        ...(isEstimated({ resolution }) ? estimateWarnings(after) : []),
      ],
    };
  }
  return { baseline, upgradeOf };
}
