import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { uniqueBy } from '../../host/collections.ts';
import type { SpecifierSite } from '../../managers/manager.ts';
import { parseSpecifier } from '../../managers/specifier.ts';
import type { SpecifierEdit, Target } from '../../plan/resolution.schema.ts';
import { withMovesWritten } from '../../plan/staging/edits.ts';
import { siteKey } from '../../project/edited-root.ts';
import { type InstallRoot, projectPath } from '../../project/install-root.ts';
import type { FileOnDisk } from './on-disk.ts';
import { unsafePlan } from './refusals.ts';

/** Throws unless the manifests and catalog files are the project's own text with the targets' specifiers changed. */
export async function refuseOtherEdits(root: InstallRoot, targets: Target[], files: FileOnDisk[]): Promise<void> {
  const moves = targets.flatMap((target) =>
    target.edits.map((edit) => {
      const site = siteOf(root, edit);
      if (isSpecifierOf(root, target, site, edit.before) && movesTo(target, edit)) return { ...edit, site };
      throw unsafePlan(
        `its edit of ${edit.keys.join(' > ')} in ${edit.file} is not a move of ${target.name} to ${target.to}`,
      );
    }),
  );
  const { rewrites } = await withMovesWritten(
    root,
    uniqueBy(moves, ({ site }) => siteKey(site)),
  );
  const derived = new Map(rewrites.map(({ path, text }) => [projectPath(root, path), text]));
  const planned = new Map(files.filter(({ role }) => role !== 'lock').map((file) => [file.path, file.replacement]));
  for (const path of [...planned.keys(), ...derived.keys()])
    if (planned.get(path) !== derived.get(path)) throw unsafePlan(`it changes ${path} beyond its listed targets`);
}

export function siteOf(root: InstallRoot, { file, keys }: SpecifierEdit): SpecifierSite {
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

/** The same package from the same place, in a range that holds the target's version. */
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
