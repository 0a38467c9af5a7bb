import { evidentSourceChange } from '../candidates/assessment.ts';
import { dependencyRows } from '../candidates/dependency-rows.ts';
import type { VersionsReport } from '../candidates/list.schema.ts';
import { compareVersions } from '../candidates/ranking.ts';
import { groupBy, sortedBy } from '../host/collections.ts';
import { Offer } from '../candidates/targets.ts';
import { lookupError } from '../registry/lookup.ts';
import { isPrerelease } from '../registry/packument.ts';
import { type ProjectOptions, mainRoot, openContext } from './context.ts';

/** Every published version of a dependency, direct or transitive, with its date. */
export async function versions(name: string, options: ProjectOptions = {}): Promise<VersionsReport> {
  const context = await openContext(options);
  const inventories = await Promise.all(context.roots.map(context.inventoryOf));
  const rows = inventories
    .flatMap((inventory) => dependencyRows(inventory, context.workspace))
    .filter((row) => row.name === name);
  const packageName = rows[0]?.packageName ?? name;
  const registry = await context.registryOf(rows[0]?.inventory.root ?? mainRoot(context));
  const dated = await registry.releases(packageName, { times: true });
  const index =
    dated.ok || !options.offline ? dated : await registry.releases(packageName, { times: false, prereleases: false });
  if (!index.ok) throw lookupError(packageName, index);

  const foreign = rows[0] && (await evidentSourceChange(rows[0], registry, { download: true }));
  if (foreign) throw lookupError(packageName, foreign);

  const offer = new Offer(packageName, index.value, null, registry.releaseAge);
  const specifiers = rows.flatMap(({ declarations }) => declarations.map(({ specifier }) => specifier));
  const tags = Object.entries(index.value.tags);
  const all = index.value.releases.toReversed().map((release) => ({
    version: release.version,
    tags: tags
      .filter(([, version]) => version === release.version)
      .map(([tag]) => tag)
      .sort(),
    publishedAt: release.time ?? null,
    deprecated: release.deprecated ?? null,
    node: release.node ?? null,
    inRange: specifiers.length > 0 && specifiers.every((specifier) => offer.allows(specifier, release.version)),
    prerelease: isPrerelease(release.version),
    withheld: offer.isTooYoung(release),
  }));
  return { schemaVersion: 1, name, packageName, versions: all, freshness: context.lookups.freshness() };
}

/** The packages in the lock that no workspace declares, each with its locked versions. A selection can name them. */
export async function transitivePackages(
  options: ProjectOptions = {},
): Promise<{ name: string; versions: string[] }[]> {
  const context = await openContext(options);
  const { lock, direct } = await context.inventoryOf(mainRoot(context));
  const declared = new Set(direct.map(({ declaration }) => declaration.name));
  const instances = [...(lock?.graph?.instances.values() ?? [])].filter(
    ({ name, source, bundled }) => source === 'registry' && !bundled && !declared.has(name),
  );
  return sortedBy(
    groupBy(instances, ({ name }) => name),
    ([name]) => name,
  ).map(([name, copies]) => ({
    name,
    versions: [...new Set(copies.map(({ version }) => version))].sort(compareVersions),
  }));
}
