import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { dirname, join, parse, posix, resolve } from 'node:path';
import { groupBy } from '../../host/collections.ts';
import { isInside } from '../../host/files.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { allEdges, labelOf } from '../../managers/lock-graph.ts';
import { editsBetween, isPatchedByManager } from './edits.ts';
import { type InstalledCopy, type InstalledTree, packageNamesIn, readInstalledTree } from './installed-tree.ts';
import type { KeptInstall } from './kept-install.ts';
import { mirror } from './mirror.ts';
import { type BuildSite, editsOf, hasProjectScripts, lockedPackages } from './survey.ts';

/**
 * Pairs each installed copy with the old copy of the same version. It prefers the same folder, and then a folder that
 * the package has left.
 */
export function predecessors(old: InstalledTree, { copies }: InstalledTree): Map<InstalledCopy, InstalledCopy> {
  const byLabel = groupBy(old.copies, labelOf);
  const staying = new Set(copies.map((copy) => `${copy.folder} ${labelOf(copy)}`));
  return new Map(
    copies.flatMap((copy) => {
      const same = byLabel.get(labelOf(copy)) ?? [];
      const found =
        same.find(({ folder }) => folder === copy.folder) ??
        same.find((each) => !staying.has(`${each.folder} ${labelOf(each)}`)) ??
        same[0];
      return found ? [[copy, found] as const] : [];
    }),
  );
}

/**
 * After an install, restores the built files of each package that kept its version, and the files that scripts had
 * generated beside the packages. `earlier` has the lock from before the install.
 */
export async function carryOver(
  kept: Pick<KeptInstall, 'survey' | 'pathOf'>,
  earlier: Inventory,
  site: BuildSite,
  ranScripts: boolean,
): Promise<void> {
  const { root } = site.inventory;
  const tree = readInstalledTree(root, site.rules);
  const isOurs = (folder: string): boolean =>
    tree.places.some((place) => isInside(resolve(root.directory, place), resolve(root.directory, folder)));
  const pairs = [...predecessors(kept.survey, tree)].filter(([copy]) => isOurs(copy.folder));
  const [before, after] = [lockedPackages(earlier), lockedPackages(site.inventory)];
  const homes = kept.survey.homes.map((home): [string, string] => [home, home]);

  for (const [copy, old] of pairs) {
    const [was, is] = [before.get(labelOf(copy)), after.get(labelOf(copy))];
    const [from, to] = [kept.pathOf(old.folder), resolve(root.directory, copy.folder)];
    const isPublished = (is?.source ?? 'registry') === 'registry';
    if (!existsSync(from) || (!isPublished && was?.resolved !== is?.resolved)) continue;
    // A local folder, a git commit or a patched package can change without a new version, so its new files must not be
    // overwritten.
    const isFixed = isPublished ? !isPatchedByManager(root, copy) : is?.source !== 'file' && hasProjectScripts(site);
    // Files that scripts have just written must not be overwritten either.
    const takesAll =
      isFixed && (!ranScripts || (editsBetween(to, from) === 'changed' && (await editsOf(site, copy)) === 'none'));
    await mirror(from, to, { except: 'node_modules', onlyMissing: !takesAll });
    homes.push([posix.join(old.folder, 'node_modules'), posix.join(copy.folder, 'node_modules')]);
    if (old.slot && copy.slot) homes.push([old.slot, copy.slot]);
  }
  await restoreLooseEntries(kept, homes, tree, [earlier, site.inventory], site);
}

/** Restores whatever was in a node_modules and is in no lock, such as generated clients, caches and commands. */
async function restoreLooseEntries(
  kept: Pick<KeptInstall, 'survey' | 'pathOf'>,
  homes: [from: string, to: string][],
  tree: InstalledTree,
  inventories: Inventory[],
  { inventory: { root }, rules }: BuildSite,
): Promise<void> {
  const graphs = inventories.map(({ lock }) => lock?.graph);
  const managed = new Set([
    ...graphs.flatMap((graph) => (graph ? allEdges(graph).map(({ edge }) => edge.name) : [])),
    ...root.workspaces.map(({ name }) => name),
    // Without a lock, a generated package can't be told from an installed one.
    ...(graphs.every(Boolean) ? [] : kept.survey.copies.map(({ name }) => name)),
  ]);
  const installed = new Set(tree.copies.map(labelOf));
  const goneCommands = new Set(kept.survey.copies.flatMap((old) => (installed.has(labelOf(old)) ? [] : old.commands)));
  const isStore = (path: string): boolean => kept.survey.copies.some(({ slot }) => slot?.startsWith(`${path}/`));

  for (const [from, to] of homes) {
    const names = packageNamesIn(kept.pathOf(from)).filter((name) => !managed.has(name) && name !== '.bin');
    const loose = names.filter((name) => `${from}/${name}` !== rules.record && !isStore(`${from}/${name}`));
    const commands = packageNamesIn(kept.pathOf(`${from}/.bin`)).filter(
      (name) => !goneCommands.has(name) && !goneCommands.has(parse(name).name),
    );
    for (const name of [...loose, ...commands.map((command) => join('.bin', command))]) {
      const [source, target] = [join(kept.pathOf(from), name), resolve(root.directory, to, name)];
      const wouldDangle =
        lstatSync(source).isSymbolicLink() && !existsSync(resolve(dirname(target), readlinkSync(source)));
      if (!wouldDangle) await mirror(source, target, { onlyMissing: true });
    }
  }
}
