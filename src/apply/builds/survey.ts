import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { sortedUnique } from '../../host/collections.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import type { BuildRules } from '../../managers/build-rules.ts';
import { type Instance, labelOf } from '../../managers/lock-graph.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { Registry } from '../../registry/registry.ts';
import { type Edits, editsSincePublishing, hasGeneratedFolder, isPatchedByManager } from './edits.ts';
import { type InstalledCopy, type InstalledTree, readInstalledTree } from './installed-tree.ts';
import type { KeptInstall } from './kept-install.ts';
import { type BuildNote, readNotes } from './notes.ts';
import { hasWorkingScript } from './script-effects.ts';

/** The label of the project's own install scripts. */
export const PROJECT = '.';

/** An install root with one particular lock. */
export interface BuildSite {
  inventory: Inventory;
  registry: Registry;
  rules: BuildRules;
}

/** What the records say about one build. The package's files may show more. */
export interface PackageBuild extends Pick<BuildNote, 'label' | 'folder' | 'state' | 'byProject' | 'leavesFiles'> {
  /** The manager recorded it as failed or waiting after apm left it unbuilt, so its folder may hold half a build. */
  isPending: boolean;
}

export interface BuildState extends InstalledTree {
  /** None for a package whose scripts the manager never runs. */
  builds: PackageBuild[];
}

/** What is installed, and what of it is built. It reads only, and asks no registry. */
export async function readBuildState(site: BuildSite): Promise<BuildState> {
  const { inventory, rules } = site;
  const tree = readInstalledTree(inventory.root, rules);
  const notes = readNotes(inventory.root.directory);
  const locked = lockedPackages(inventory);
  const builds: (PackageBuild | null)[] = [];
  for (const copy of tree.copies) {
    const label = labelOf(copy);
    const note = notes.find((each) => each.folder === copy.folder && each.label === label);
    if (!note && (!copy.needsBuild || locked.get(label)?.bundled)) continue;
    builds.push(buildOf(site, label, copy, note, note?.byProject || (await rules.allows(copy))));
  }
  // The project's own scripts have no folder to stamp, so their note uses that of some installed package.
  const own = notes.find(({ label }) => label === PROJECT);
  const witness = tree.copies.find(({ folder }) => folder === own?.folder);
  if (witness && hasProjectScripts(site)) builds.push(buildOf(site, PROJECT, witness, own, true));
  return { ...tree, builds: builds.filter((build) => build !== null) };
}

function buildOf(
  site: BuildSite,
  label: string,
  copy: InstalledCopy,
  note: BuildNote | undefined,
  isAllowed: boolean,
): PackageBuild | null {
  const { byProject = false, leavesFiles = false } = note ?? {};
  const hasRun = site.rules.hasRun(byProject ? null : copy);
  const isPending = note !== undefined && hasRun === false && isAllowed && !byProject;
  const being = (state: PackageBuild['state']): PackageBuild => ({
    label,
    folder: copy.folder,
    state,
    byProject,
    leavesFiles,
    isPending,
  });

  if (note?.folderStamp === copy.stamp && (note.state === 'built' || note.recordStamp === recordStamp(site)))
    return being(note.state);
  if (!isAllowed) return leavesFiles && note?.state === 'unbuilt' ? being('unbuilt') : null;
  if (hasRun !== null) return being(hasRun ? 'built' : 'unbuilt');
  // The package was installed again since. If its build leaves no files, that is the only sign of a build there can be.
  const isSignless = note && !leavesFiles && (note.state === 'built' || site.rules.record === null);
  return being(isSignless ? 'built' : 'unknown');
}

/**
 * The builds that are missing, or may be. Many scripts leave no sign that they ran. So a build in an unknown state only
 * counts if it should have left files, or if the package is `fresh`, which means that the plan brought it.
 */
export async function missingBuilds(
  site: BuildSite,
  { builds, copies }: BuildState,
  fresh: Set<string>,
): Promise<PackageBuild[]> {
  const doubted = builds.filter(
    ({ state, leavesFiles, label }) =>
      state === 'unbuilt' || (state === 'unknown' && (leavesFiles || fresh.has(label))),
  );
  const answers = await Promise.all(
    doubted.map(({ label, folder, isPending }) => {
      const copy = copies.find((each) => each.folder === folder);
      return copy && label !== PROJECT && !isPending ? showsBuild(site, copy) : false;
    }),
  );
  return doubted.filter((_, index) => !answers[index]);
}

export function broughtBy({ changes }: Plan): Set<string> {
  return new Set(
    changes.flatMap(({ name, from, to }) =>
      to.filter((version) => !from.includes(version)).map((version) => labelOf({ name, version })),
    ),
  );
}

export function labelsOf(builds: PackageBuild[]): string[] {
  return sortedUnique(builds.map(({ label }) => label));
}

/** Whether something has added to the published files, or changed them. */
export async function showsBuild(site: BuildSite, copy: InstalledCopy): Promise<boolean> {
  return ((await editsOf(site, copy)) ?? 'none') !== 'none';
}

/**
 * How a copy differs from its published files. With `kept`, it looks in that backup. A folder that was generated beside
 * the package in a store counts as added.
 */
export async function editsOf(
  { inventory, registry }: BuildSite,
  copy: InstalledCopy,
  kept?: KeptInstall | null,
): Promise<Edits | null> {
  const { name, version, folder, slot } = copy;
  const locate = (path: string): string => kept?.pathOf(path) ?? resolve(inventory.root.directory, path);
  const published = lockedPackages(inventory).get(labelOf(copy)) ?? { name, version };
  const edits = isPatchedByManager(inventory.root, copy)
    ? null
    : await editsSincePublishing(locate(folder), published, registry);
  return edits !== 'changed' && slot !== null && hasGeneratedFolder(locate(slot)) ? 'added' : edits;
}

export function hasProjectScripts({ inventory: { root }, rules }: BuildSite): boolean {
  return [...root.manifests].some(([path, { data }]) =>
    hasWorkingScript(resolve(root.directory, path), data, rules.workspaceScripts),
  );
}

export function recordStamp({ inventory, rules: { record } }: BuildSite): string {
  const stats = record && statSync(resolve(inventory.root.directory, record), { bigint: true, throwIfNoEntry: false });
  return stats ? String(stats.mtimeNs) : '';
}

export function lockedPackages({ lock }: Inventory): Map<string, Instance> {
  const instances = [...(lock?.graph?.instances.values() ?? [])].filter(({ source }) => source !== 'workspace');
  return new Map(instances.map((instance) => [labelOf(instance), instance]));
}
