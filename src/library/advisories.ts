import type { DependencyAdvisories } from '../advisories/advisories.schema.ts';
import { gravestFirst } from '../advisories/advisory.ts';
import { routeFinder, usedBy } from '../advisories/chains.ts';
import { type Exposure, exposureOf } from '../advisories/locked.ts';
import type { AdvisoryOptions } from '../advisories/service.ts';
import { groupBy, sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import type { LockGraph } from '../managers/lock-graph.ts';
import type { InstallRoot } from '../project/install-root.ts';
import { type Context, type ProjectOptions, openContext } from './context.ts';

/** The advisories on what is locked, by direct dependency. It takes one request to each registry, and seeks no cure. */
export async function advisories(options: ProjectOptions = {}): Promise<DependencyAdvisories> {
  return advisoriesIn(await openContext(options));
}

export async function advisoriesIn(context: Context, asking?: AdvisoryOptions): Promise<DependencyAdvisories> {
  const { exposed, unknown } = await exposedRoots(context, asking);
  const dependencies = exposed.flatMap(({ root, graph, vulnerabilities }) => {
    const routesTo = routeFinder(root, graph);
    const routes = vulnerabilities.flatMap((one) =>
      routesTo(one).map(({ workspace, name, path }) => ({ one, workspace, name, version: path[0]?.version ?? '' })),
    );
    return [...groupBy(routes, ({ name, version }) => `${name}@${version}`).values()].map((same) => ({
      root: root.path,
      name: same[0].name,
      version: same[0].version,
      workspaces: sortedUnique(same.map(({ workspace }) => workspace)),
      advisories: gravestFirst(new Set(same.map(({ one }) => one))),
    }));
  });
  return {
    availability: unknown.length === 0 ? 'known' : 'unknown',
    dependencies: sortedBy(dependencies, ({ root, name, version }) => `${root}\0${name}\0${version}`),
    total: exposed.flatMap(({ vulnerabilities }) => vulnerabilities).length,
    unknown,
    freshness: context.lookups.freshness(),
  };
}

export interface ExposedRoot extends Exposure {
  root: InstallRoot;
  /** The part of its lock that is in scope. */
  graph: LockGraph;
}

/**
 * The advisories on each lock in scope. A missing lock makes the result unknown, but for a nested root, such as an
 * example, it is only a warning.
 */
export async function exposedRoots(
  context: Context,
  asking?: AdvisoryOptions,
): Promise<{ exposed: ExposedRoot[]; unknown: Diagnostic[]; unlocked: Diagnostic[] }> {
  context.task.onProgress?.({ stage: 'advisories', message: 'Asking for advisories' });
  const inventories = await Promise.all(context.roots.map(context.inventoryOf));
  const roots = inventories.map(async ({ root, lock }): Promise<ExposedRoot[]> => {
    if (!lock?.graph) return [];
    const graph = usedBy(root, lock.graph, context.workspace);
    const exposure = await exposureOf(await context.registryOf(root), lock.graph, graph.instances.values(), asking);
    return [{ ...exposure, root, graph }];
  });
  const exposed = (await Promise.all(roots)).flat();
  const unreadable = inventories.flatMap(
    ({ root, lock }) => root.conflict ?? ((!lock?.graph && lock?.unsupported) || []),
  );
  const unlocked = inventories
    .filter(({ root, lock, direct }) => !root.conflict && !lock && direct.length > 0)
    .map(({ root }) => root.path);
  const notes = unlocked.map((path) => ({
    code: 'no-lock',
    message: `${path === '.' ? 'The project' : path} has no lock, so its versions are unknown. Install once to make one.`,
  }));
  const unknown = uniqueBy([...unreadable, ...exposed.flatMap((one) => one.unknown)], ({ message }) => message);
  return exposed.length > 0 && !unlocked.includes('.')
    ? { exposed, unknown, unlocked: notes }
    : { exposed, unknown: [...unknown, ...notes], unlocked: [] };
}
