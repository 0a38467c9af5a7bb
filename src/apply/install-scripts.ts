import { sortedBy, sortedUnique } from '../host/collections.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { WORKSPACE_SCRIPTS, scriptsAmong } from '../managers/build-rules.ts';
import { installsHere } from '../managers/installed.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import type { Registry } from '../registry/registry.ts';
import type { InstallScripts } from './apply.schema.ts';
import type { InstalledTree } from './builds/installed-tree.ts';
import { lockedPackages } from './builds/survey.ts';
import type { Checkout } from './checkout.ts';

export const NO_INSTALL_SCRIPTS: InstallScripts = { packages: [], workspaces: [], unknown: [], moving: [] };

/** The install scripts that `planned` has. It asks the lock first, then node_modules, then the registry. */
export async function installScriptsOf(
  planned: Inventory,
  { inventory, registry }: Checkout,
  { copies }: InstalledTree,
): Promise<Omit<InstallScripts, 'moving'>> {
  const old = lockedPackages(inventory);
  const instances = [...lockedPackages(planned).values()].filter(installsHere);
  const installed = new Map(copies.map((copy) => [labelOf(copy), copy.hasScript]));
  const answers = await Promise.all(
    instances.map(
      (instance) =>
        instance.hasInstallScript ?? installed.get(labelOf(instance)) ?? hasInstallScript(instance, registry),
    ),
  );
  const answering = (answer: boolean | null): Instance[] => instances.filter((_, index) => answers[index] === answer);
  const workspaces = planned.root.workspaces.filter(
    ({ manifest }) => scriptsAmong(WORKSPACE_SCRIPTS, manifest.data).length > 0,
  );
  return {
    packages: sortedBy(answering(true), ({ name }) => name, labelOf).map(({ name, version }) => ({
      name,
      version,
      isNew: !old.has(labelOf({ name, version })),
    })),
    workspaces: sortedUnique(workspaces.map(({ path }) => path)),
    unknown: sortedUnique(answering(null).map(labelOf)),
  };
}

/** Asks the lock, and then the registry. Null if neither knows. */
export async function hasInstallScript(instance: Instance, registry: Registry): Promise<boolean | null> {
  if (instance.hasInstallScript !== null || instance.source !== 'registry') return instance.hasInstallScript;
  const manifest = await registry.manifest(instance.name, instance.version);
  return manifest.ok ? manifest.value.hasInstallScript === true : null;
}
