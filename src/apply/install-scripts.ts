import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sortedBy, sortedUnique, uniqueBy } from '../host/collections.ts';
import { type JsonObject, objectOf } from '../host/json.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { installsHere, manifestInFolder } from '../managers/installed.ts';
import { type Instance, labelOf } from '../managers/lock-graph.ts';
import type { InstallScripts } from './apply.schema.ts';
import type { Checkout } from './checkout.ts';

const PACKAGE_SCRIPTS = ['preinstall', 'install', 'postinstall'];
const WORKSPACE_SCRIPTS = [...PACKAGE_SCRIPTS, 'prepare'];

export const NO_INSTALL_SCRIPTS: InstallScripts = { packages: [], workspaces: [], unknown: [] };

/** What an install of `planned` would run with scripts on: by its lock, or else by node_modules, or else by the registry. */
export async function installScriptsOf(planned: Inventory, { inventory, registry }: Checkout): Promise<InstallScripts> {
  const instancesOf = ({ lock }: Inventory): Instance[] => [...(lock?.graph?.instances.values() ?? [])];
  const old = new Set(instancesOf(inventory).map(labelOf));
  const instances = uniqueBy(
    instancesOf(planned).filter((instance) => instance.source !== 'workspace' && installsHere(instance)),
    labelOf,
  );
  const isLockSilent = instances.some(({ hasInstallScript }) => hasInstallScript === null);
  const installed = new Map(isLockSilent ? installedBelow(planned.root.directory) : []);

  async function hasScript(instance: Instance): Promise<boolean | null> {
    const known = instance.hasInstallScript ?? installed.get(labelOf(instance)) ?? null;
    if (known !== null || instance.source !== 'registry') return known;
    const manifest = await registry.manifest(instance.name, instance.version);
    return manifest.ok ? manifest.value.hasInstallScript === true : null;
  }
  const answers = await Promise.all(instances.map(hasScript));
  const answering = (answer: boolean | null): Instance[] => instances.filter((_, index) => answers[index] === answer);
  const workspaces = planned.root.workspaces.filter(({ manifest }) => hasAny(manifest.data, WORKSPACE_SCRIPTS));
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

function hasAny(manifest: JsonObject, scripts: string[]): boolean {
  return scripts.some((name) => objectOf(manifest.scripts)[name]);
}

/** Each installed package's label, and whether it has a script. A folder such as `.pnpm` is a store of further trees. */
function* installedBelow(folder: string): Generator<[string, boolean]> {
  for (const { name, path } of subfolders(join(folder, 'node_modules'))) {
    for (const child of /^[@.]/.test(name) ? subfolders(path) : [{ path }]) {
      const manifest = manifestInFolder(child.path, '.') ?? {};
      // A native addon is built on install even where no script says so.
      const hasScript = hasAny(manifest, PACKAGE_SCRIPTS) || existsSync(join(child.path, 'binding.gyp'));
      if (manifest.name) yield [`${manifest.name}@${manifest.version}`, hasScript];
      yield* installedBelow(child.path);
    }
  }
}

function subfolders(folder: string): { name: string; path: string }[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return entries.map(({ name }) => ({ name, path: join(folder, name) }));
  } catch {
    return [];
  }
}
