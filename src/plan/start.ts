import satisfies from 'semver/functions/satisfies.js';
import { isFromRegistry } from '../candidates/dependency-rows.ts';
import { uniqueBy } from '../host/collections.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { DirectMove } from '../managers/resolver.ts';
import { siteKey } from '../project/edited-root.ts';
import type { Registry } from '../registry/registry.ts';
import { type Baseline, baselineOf } from './baseline.ts';
import { blocker } from './blockers.ts';
import { estimate } from './estimate.ts';
import { withPeers } from './peers/published-peers.ts';
import type { Blocker } from './resolution.schema.ts';
import type { Staging } from './staging/staging.ts';

/** Why a root can't be planned at all. */
export function rootBlockers({ obstacle, support }: Inventory): Blocker[] {
  return obstacle
    ? [blocker(support === 'conflicting' ? 'conflicting-locks' : 'unsupported-lock', obstacle.message)]
    : [];
}

/** The baseline of a root that can be planned. Without a lock, the manager makes one that keeps what is installed. */
export async function lockedBaseline(
  inventory: Inventory,
  registry: Registry,
  staging: Staging,
): Promise<Baseline | Blocker[]> {
  const graph = inventory.lock?.graph;
  const start = graph
    ? { inventory, graph }
    : await staging.resolve(inventory, { direct: installedPins(inventory), transitive: [] });
  return Array.isArray(start)
    ? start
    : baselineOf(start.inventory, (await withPeers(start.graph, registry)).graph, registry);
}

/** The baseline of any root, for analysis: what its lock has, and the rest from published manifests. */
export async function estimatedBaseline(inventory: Inventory, registry: Registry): Promise<Baseline> {
  const start = await estimate(inventory, { direct: [], transitive: [] }, registry);
  return baselineOf(start.inventory, start.graph, registry);
}

function installedPins({ root, direct }: Inventory): DirectMove[] {
  const pins = direct.filter(isFromRegistry).flatMap(({ declaration, version }): DirectMove[] => {
    const { name, specifier, site, range, catalog, workspace } = declaration;
    const isOverridden = root.settings.overrides.some((override) => override.name === name);
    if (version === null || isOverridden || !satisfies(version, specifier.range)) return [];
    const workspaces = root.workspaces.filter(({ path }) => path === workspace).map(({ pathInRoot }) => pathInRoot);
    const role = catalog === null ? 'declaration' : 'catalog';
    return [
      {
        name,
        packageName: specifier.packageName,
        version,
        site,
        role,
        workspaces,
        before: range,
        pinned: specifier.prefix + version,
        after: range,
      },
    ];
  });
  return uniqueBy(pins, ({ site }) => siteKey(site));
}
