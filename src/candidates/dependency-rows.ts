import valid from 'semver/functions/valid.js';
import { groupBy, sortedBy, sortedUnique } from '../host/collections.ts';
import type { DirectDependency, Inventory } from '../inventory/inventory.ts';
import type { Instance } from '../managers/lock-graph.ts';
import type { RegistrySpecifier } from '../managers/specifier.ts';
import type { Declaration } from '../project/declarations.ts';
import type { ListReport } from './list.schema.ts';

export interface RegistryDeclaration extends Declaration {
  specifier: RegistrySpecifier;
}

/** One package at one version in one install root, before the registry is asked. */
export interface DependencyRow {
  inventory: Inventory;
  name: string;
  packageName: string;
  current: string | null;
  currentSource: 'lock' | 'installed' | null;
  /** The lock's copy. */
  instance: Instance | null;
  declarations: [RegistryDeclaration, ...RegistryDeclaration[]];
}

type RegistryDependency = DirectDependency & { declaration: RegistryDeclaration };

export function isFromRegistry(dependency: DirectDependency): dependency is RegistryDependency {
  return dependency.source === 'registry' && dependency.declaration.specifier.kind === 'registry';
}

export function dependencyRows(inventory: Inventory, workspace: string | null): DependencyRow[] {
  const dependencies = inScope(inventory, workspace).filter(isFromRegistry);
  // Without a locked or installed version, each range gets its own row, because it may resolve differently.
  const groups = groupBy(
    dependencies,
    ({ declaration: { name, specifier }, version }) =>
      `${name}\0${specifier.packageName}\0${version ?? `\0${specifier.range}`}`,
  );
  return [...groups.values()].map(([first, ...rest]) => ({
    inventory,
    name: first.declaration.name,
    packageName: first.declaration.specifier.packageName,
    current: valid(first.version, { loose: true }) ?? first.version,
    currentSource: first.versionSource,
    instance: first.instance,
    declarations: [first.declaration, ...rest.map(({ declaration }) => declaration)],
  }));
}

const SKIP_REASONS = {
  git: 'git dependency',
  tarball: 'tarball URL',
  file: 'file dependency',
  link: 'link dependency',
  workspace: 'workspace dependency',
  unknown: 'a specifier that apm does not know',
  registry: 'a specifier that apm does not know',
};

export function skippedIn(inventories: Inventory[], workspace: string | null): ListReport['skipped'] {
  const skipped = inventories.flatMap((inventory) =>
    inScope(inventory, workspace).filter((dependency) => !isFromRegistry(dependency)),
  );
  const groups = groupBy(skipped, ({ declaration, source }) => `${declaration.name} ${source}`);
  const entries = [...groups.values()].map((group) => ({
    name: group[0].declaration.name,
    reason: SKIP_REASONS[group[0].source],
    workspaces: sortedUnique(group.map(({ declaration }) => declaration.workspace)),
  }));
  return sortedBy(
    entries,
    ({ name }) => name,
    ({ reason }) => reason,
  );
}

function inScope({ direct }: Inventory, workspace: string | null): DirectDependency[] {
  return workspace === null ? direct : direct.filter(({ declaration }) => declaration.workspace === workspace);
}
