import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { sortedBy, sortedUnique } from '../../host/collections.ts';
import { attempt } from '../../host/errors.ts';
import { portablePath } from '../../host/files.ts';
import { stringOf } from '../../host/json.ts';
import { type BuildRules, type InstalledPackage, PACKAGE_SCRIPTS, scriptsAmong } from '../../managers/build-rules.ts';
import { manifestInFolder } from '../../managers/installed.ts';
import type { ManagedRoot } from '../../managers/manager.ts';
import { commandsIn } from '../../managers/manifest.ts';
import { hasWorkingScript } from './script-effects.ts';

/** One folder that holds an installed package. */
export interface InstalledCopy extends InstalledPackage {
  hasScript: boolean;
  /** The script may do more than print. */
  needsBuild: boolean;
  commands: string[];
  /** For a package in a store, the node_modules folder that links its dependencies. Code generators write there too. */
  slot: string | null;
  /** Changes when the folder is created again. */
  stamp: string;
}

/** What is installed in a root. Paths are relative to it, and have no symbolic link in them. */
export interface InstalledTree {
  /** The folders and files that an install may replace. */
  places: string[];
  /** The workspaces' own node_modules. */
  homes: string[];
  copies: InstalledCopy[];
}

/** Follows links as Node does. That works for any layout, and skips what a store keeps from older installs. */
export function readInstalledTree({ directory, manifests }: ManagedRoot, rules: BuildRules): InstalledTree {
  const real = (paths: string[]): string[] => paths.flatMap((path) => realPathOf(resolve(directory, path)) ?? []);
  const relative = (path: string): string => portablePath(directory, path);
  const homes = real([...manifests.keys()].map((workspace) => join(workspace, 'node_modules')));
  const stores = real(rules.stores ?? []);
  const slots = stores.flatMap((store) => folderEntries(store).map(({ name }) => join(store, name, 'node_modules')));
  const queue = new Set([...homes, ...slots]);
  const copies = new Map<string, InstalledCopy>();

  for (const home of queue) {
    for (const name of packageNamesIn(home).filter((each) => !each.startsWith('.'))) {
      const folder = realPathOf(join(home, name));
      if (folder === null || copies.has(folder)) continue;
      const isLinked = folder !== join(home, name);
      // Any other link leads to a workspace, or to a folder of the user's.
      if (isLinked && !relative(folder).split('/').includes('node_modules')) continue;
      const installed = packageIn(folder);
      if (!installed) continue;
      const slot = isLinked ? slotOf(folder, homes) : slots.includes(home) ? home : null;
      copies.set(folder, { ...installed, folder: relative(folder), slot: slot && relative(slot) });
      queue.add(join(folder, 'node_modules')).add(slot ?? home);
    }
  }
  return {
    places: sortedUnique([...homes, ...stores, ...real(rules.stateFiles ?? [])].map(relative)),
    homes: homes.map(relative),
    copies: sortedBy(copies.values(), ({ folder }) => folder),
  };
}

/** The entries of a node_modules, with each scope opened. */
export function packageNamesIn(home: string): string[] {
  return folderEntries(home).flatMap(({ name }) =>
    name.startsWith('@') ? folderEntries(join(home, name)).map((inner) => `${name}/${inner.name}`) : [name],
  );
}

export function folderEntries(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

function packageIn(folder: string): Omit<InstalledCopy, 'folder' | 'slot'> | null {
  const manifest = manifestInFolder(folder, '.');
  const [name, version] = [stringOf(manifest?.name), stringOf(manifest?.version)];
  if (!manifest || name === null || version === null) return null;
  const { ino, birthtimeNs } = statSync(folder, { bigint: true });
  // A native addon is built on install even where no script says so.
  const isAddon = manifest.gypfile !== false && existsSync(join(folder, 'binding.gyp'));
  return {
    name,
    version: version.replace(/^v|\+.*/g, ''),
    hasScript: isAddon || scriptsAmong(PACKAGE_SCRIPTS, manifest).length > 0,
    needsBuild: isAddon || hasWorkingScript(folder, manifest, PACKAGE_SCRIPTS),
    commands: commandsIn(manifest.bin, name),
    stamp: `${ino} ${birthtimeNs}`,
  };
}

/** The node_modules folder that holds a stored package's dependencies. The package lies either in it or beside it. */
function slotOf(folder: string, homes: string[]): string | null {
  const parent = basename(dirname(folder)).startsWith('@') ? dirname(dirname(folder)) : dirname(folder);
  if (homes.includes(parent)) return null;
  return basename(parent) === 'node_modules' ? parent : join(parent, 'node_modules');
}

function realPathOf(path: string): string | null {
  return attempt(() => realpathSync(path)) ?? null;
}
