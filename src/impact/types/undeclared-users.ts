import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { typesPackageOf } from '../../candidates/flags.ts';
import { groupBy } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isCompatible } from '../configs/versions.ts';
import type { Symptom } from '../detection.ts';
import type { Compilation } from './compilation.ts';
import { sourcePathOf } from './compiler.ts';

/**
 * Finds adapters that stay as they are while the package that they adapt crosses a major. Their types import it, and
 * their manifest gives no range for it, so no peer conflict warns of what their code expects.
 */
export function undeclaredUsers({ workspace, programs: { after }, files }: Compilation): Symptom[] {
  const { mounts, job, imports } = workspace;
  const sources = files.map((file) => sourcePathOf(file, after.mount));
  const folder = posix.dirname(sources[0] ?? job.project);
  const majors = Object.entries(job.movers).flatMap(([name, { relation, target }]) => {
    const [from, to] = [mounts.before, mounts.after].map((mount) => mount.packageSeenFrom(folder, name)?.version);
    // An import of `events` or `buffer` means Node's own module, whatever package of that name is installed.
    return relation === 'itself' && !isBuiltin(name) && from && to && !isCompatible(from, to)
      ? { name, target, to }
      : [];
  });
  if (majors.length === 0) return [];

  return [...groupBy(after.files, (file) => after.mount.packageAt(file))].flatMap(([user, declarations]) => {
    const importers = user ? sources.filter((file) => imports.packages.get(file)?.includes(user.name)) : [];
    if (!user || importers.length === 0 || workspace.moverOf(user.name)) return [];
    const manifest = after.mount.manifestIn(after.mount.folderOf(user)) ?? {};
    const declared = requirementsOf(manifest).flatMap(({ name, kind }) => (kind === 'dev' ? [] : name));
    return majors.flatMap(({ name, target, to }): Symptom | [] => {
      const tested = objectOf(manifest.devDependencies)[name];
      if (declared.includes(name) || declared.includes(typesPackageOf(name))) return [];
      if (typeof tested === 'string' && satisfies(to, tested)) return [];
      const file = declarations.find((one) => after.mount.derived(one, importedPackages).includes(name));
      if (!file) return [];
      const made = typeof tested === 'string' ? `was developed with ${tested}` : 'declares no range for it';
      return {
        target,
        level: 'possible',
        basis: 'data',
        change: { kind: 'undeclared-use', name: user.name },
        proof: `${after.mount.withoutLocations(file)} imports ${name}. ${user.name} ${user.version} ${made}.`,
        sites: importers.flatMap((path) => {
          const offset = (after.mount.read(path) ?? '').search(new RegExp(quoted(user.name)));
          return offset < 0 ? [] : workspace.siteAt(path, offset);
        }),
      };
    });
  });
}

function importedPackages(declarations: string): (string | null)[] {
  const imports = declarations.matchAll(/^(?:import|export)\b[^;'"]*\bfrom ['"]([^'"]+)/gm);
  return structuredClone([...imports].map(([, specifier = '']) => packageNameOf(specifier)));
}

/** The start of a specifier that leads into a package. */
function quoted(packageName: string): string {
  return `['"]${literalPattern(packageName)}['"/]`;
}
