import type { Inventory } from '../../inventory/inventory.ts';
import { requiredPackages } from '../../managers/installed.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { InstallResult } from '../apply.schema.ts';
import type { Installer } from '../installer.ts';
import type { LostBuild } from '../journal/journal.schema.ts';
import { carryOver, predecessors } from './carry-over.ts';
import { type InstalledCopy, readInstalledTree } from './installed-tree.ts';
import type { KeptInstall } from './kept-install.ts';
import { type BuildNote, writeNotes } from './notes.ts';
import {
  type BuildSite,
  type BuildState,
  PROJECT,
  type PackageBuild,
  editsOf,
  hasProjectScripts,
  labelsOf,
  lockedPackages,
  missingBuilds,
  readBuildState,
  recordStamp,
  showsBuild,
} from './survey.ts';

/** An install, and what it replaces. */
export interface Reinstall {
  /** With the lock that is to be installed. */
  site: BuildSite;
  /** With the lock of what is installed. */
  earlier: Inventory;
  /** Null where nothing is installed. */
  kept: KeptInstall | null;
  lost: LostBuild[];
}

type Finding = Pick<PackageBuild, 'state' | 'byProject' | 'leavesFiles'>;

/** Installs the lock that is on disk, keeps the builds of all that stays, and notes what is left unbuilt. */
export async function installKeeping(
  installer: Installer,
  succession: Reinstall,
  runScripts: boolean,
): Promise<InstallResult> {
  const { site, earlier, kept } = succession;
  const result = await installer.install(runScripts);
  if (result.status !== 'done') return result;
  if (kept) await carryOver(kept, earlier, site, runScripts);
  await noteBuilds(succession, runScripts);
  const missing = await missingBuilds(site, await readBuildState(site), new Set());
  // An install builds only what it changes, and an earlier one may have left more.
  if (runScripts && missing.length > 0) {
    const rebuilt = await rebuild(installer, site);
    return rebuilt.status === 'done' ? { ...rebuilt, command: result.command } : rebuilt;
  }
  return {
    ...result,
    unbuilt: labelsOf(missing),
    rebuildCommand: runScripts ? null : await installer.rebuildLine(site.rules),
  };
}

/** Runs the scripts that earlier installs skipped. */
export async function rebuild(installer: Installer, site: BuildSite): Promise<InstallResult> {
  const before = await readBuildState(site);
  const result = await installer.rebuild(site.rules);
  if (result.status !== 'done') return result;
  const notes: BuildNote[] = [];
  for (const copy of readInstalledTree(site.inventory.root, site.rules).copies) {
    const build = before.builds.find(({ label, folder }) => folder === copy.folder && label === labelOf(copy));
    if (!build) continue;
    const hasRun = build.byProject || (await site.rules.allows(copy));
    notes.push(noteOn(site, copy, hasRun ? await justBuilt(site, copy, build) : build));
  }
  writeNotes(site.inventory.root.directory, notes);
  return { ...result, unbuilt: labelsOf(await missingBuilds(site, await readBuildState(site), new Set())) };
}

/** Restores the backup after an install that did not finish. */
export async function putBack(site: BuildSite, kept: KeptInstall, unfinished: InstallResult): Promise<InstallResult> {
  await kept.putBack();
  await noteBuilds({ site, earlier: site.inventory, kept, lost: [] }, false);
  return { ...unfinished, isPutBack: true };
}

async function noteBuilds(succession: Reinstall, ranScripts: boolean): Promise<void> {
  const { site, kept } = succession;
  const tree = readInstalledTree(site.inventory.root, site.rules);
  const pairs = kept ? predecessors(kept.survey, tree) : new Map<InstalledCopy, InstalledCopy>();
  const locked = lockedPackages(site.inventory);
  const notes: BuildNote[] = [];
  for (const copy of tree.copies.filter((each) => locked.get(labelOf(each))?.bundled === false)) {
    const old = pairs.get(copy);
    const finding =
      kept && old
        ? await stayed(site, kept.survey, old, copy, ranScripts)
        : await arrived(succession, copy, ranScripts);
    if (!finding) continue;
    const isBuilt = finding.state === 'unbuilt' && (await showsBuild(site, copy));
    notes.push(noteOn(site, copy, isBuilt ? { ...finding, state: 'built', leavesFiles: true } : finding));
  }

  const [witness] = tree.copies;
  const wasUnbuilt = !kept || kept.survey.builds.some(({ label, state }) => label === PROJECT && state === 'unbuilt');
  if (witness && wasUnbuilt && !ranScripts && hasProjectScripts(site))
    notes.push({ ...noteOn(site, witness, { state: 'unbuilt', byProject: true, leavesFiles: false }), label: PROJECT });
  writeNotes(site.inventory.root.directory, notes);
}

async function stayed(
  site: BuildSite,
  before: BuildState,
  old: InstalledCopy,
  copy: InstalledCopy,
  ranScripts: boolean,
): Promise<Finding | null> {
  const build = before.builds.find(({ folder, label }) => folder === old.folder && label !== PROJECT);
  if (!build) return null;
  const isRedone =
    ranScripts &&
    (build.byProject || ((await site.rules.allows(copy)) && (site.rules.hasRun(copy) ?? old.stamp !== copy.stamp)));
  return isRedone && build.state !== 'built' ? justBuilt(site, copy, build) : build;
}

async function arrived(
  { site, earlier, kept, lost }: Reinstall,
  copy: InstalledCopy,
  ranScripts: boolean,
): Promise<Finding | null> {
  const former = lost.filter(({ name }) => name === copy.name);
  const leavesFiles = former.some((build) => build.leavesFiles);
  const unbuilt: Finding = { state: 'unbuilt', byProject: false, leavesFiles };
  if (!copy.needsBuild || !(await site.rules.allows(copy))) {
    // This holds even if scripts ran, because a manager may see no reason to run the project's own scripts again.
    if (former.some(({ isEdited }) => isEdited)) return { ...unbuilt, byProject: true };
    // If an allow-list names only the old version, the new one loses a build that the project has today.
    return copy.needsBuild && leavesFiles ? unbuilt : null;
  }
  if (ranScripts) return justBuilt(site, copy, unbuilt);
  return kept && wasLeftOut(earlier, copy) ? null : unbuilt;
}

/** An optional package that the last install dropped, since it doesn't build here. */
function wasLeftOut(earlier: Inventory, copy: InstalledCopy): boolean {
  const graph = earlier.lock?.graph;
  const label = labelOf(copy);
  return !!graph && lockedPackages(earlier).has(label) && !requiredPackages(graph).map(labelOf).includes(label);
}

/** Notes whether the build left any files. If it did, their absence later shows that the build is gone. */
async function justBuilt(site: BuildSite, copy: InstalledCopy, { byProject }: Finding): Promise<Finding> {
  return { state: 'built', byProject, leavesFiles: (await editsOf(site, copy)) !== 'none' };
}

function noteOn(site: BuildSite, copy: InstalledCopy, { state, byProject, leavesFiles }: Finding): BuildNote {
  const { folder, stamp } = copy;
  return {
    label: labelOf(copy),
    folder,
    state,
    byProject,
    leavesFiles,
    folderStamp: stamp,
    recordStamp: recordStamp(site),
  };
}
