import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import type { TextFile } from '../../host/files.ts';
import type { SpecifierSite } from '../../managers/manager.ts';
import { withDependency, withSpecifier } from '../../managers/specifier-edit.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { AddedPackage } from '../../plan-file/repairs.schema.ts';
import type { SpecifierEdit, Target } from '../../plan/resolution.schema.ts';
import { siteKey } from '../../project/edited-root.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import type { FileOnDisk } from './on-disk.ts';
import { unsafePlan } from './refusals.ts';

/**
 * Throws unless the manifests and catalog files are the project's own text, with the targets' specifiers changed and
 * the listed packages added.
 */
export async function refuseOtherEdits(root: InstallRoot, plan: Plan, files: FileOnDisk[]): Promise<void> {
  const edits = plan.targets.flatMap((target) =>
    target.edits.map((edit) => {
      if (isSpecifierOf(root, target, specifierSiteOf(root, edit), edit.before) && movesTo(target, edit)) return edit;
      throw unsafePlan(
        `its edit of ${edit.keys.join(' > ')} in ${edit.file} is not a move of ${target.name} to ${target.to}`,
      );
    }),
  );
  const { packages } = plan.repairs;
  const stray = packages.find((added) => !isNewDependency(root, added));
  if (stray)
    throw unsafePlan(`${stray.name}@${stray.range} is not a new dependency of ${stray.file} from the registry`);

  const declaring = new Map(files.filter(({ role }) => role !== 'lock').map((file) => [file.path, file]));
  const moved = [...edits.filter(({ before, after }) => before !== after), ...packages].map(({ file }) => file);
  for (const path of new Set([...declaring.keys(), ...moved])) {
    const { text, replacement } = declaring.get(path) ?? {};
    if (!text || replacement !== (await withPlannedMoves(plan, { path, text })))
      throw unsafePlan(`it changes ${path} beyond its listed targets`);
  }
}

/** Writes the plan's new specifiers and added packages into the given text of a manifest or a catalog file. */
export async function withPlannedMoves({ targets, repairs }: Plan, { path, text }: TextFile): Promise<string> {
  let result = text;
  for (const { file, keys, before, after } of targets.flatMap(({ edits }) => edits))
    if (file === path && before !== after) result = await withSpecifier({ path, text: result }, keys, after);
  for (const { file, section, name, range } of repairs.packages)
    if (file === path) result = withDependency({ path, text: result }, section, name, range);
  return result;
}

function isNewDependency(root: InstallRoot, { name, range, file }: AddedPackage): boolean {
  const workspace = root.workspaces.find(({ manifest }) => projectPath(root, manifest.path) === file);
  return validRange(range) !== null && workspace?.declarations.every((other) => other.name !== name) === true;
}

export function specifierSiteOf(root: InstallRoot, { file, keys }: SpecifierEdit): SpecifierSite {
  return { file: posix.relative(root.path, file), keys };
}

function isSpecifierOf(root: InstallRoot, target: Target, site: SpecifierSite, text: string): boolean {
  const declarations = root.workspaces
    .filter(({ path }) => target.workspaces.includes(path))
    .flatMap((workspace) => workspace.declarations);
  return [...declarations, ...root.settings.overrides].some(
    (entry) => entry.name === target.name && entry.range === text && siteKey(entry.site) === siteKey(site),
  );
}

/** Whether the edit keeps the package and its source, and gives a range that contains the target's version. */
function movesTo({ name, packageName, to }: Target, edit: SpecifierEdit): boolean {
  const [before, after] = [parseSpecifier(name, edit.before), parseSpecifier(name, edit.after)];
  return (
    before.kind === 'registry' &&
    after.kind === 'registry' &&
    before.packageName === packageName &&
    edit.after === before.prefix + after.range &&
    satisfies(to, after.range, { loose: true, includePrerelease: true })
  );
}
