import { posix } from 'node:path';
import ltr from 'semver/ranges/ltr.js';
import validRange from 'semver/ranges/valid.js';
import { isStringLiteral } from 'typescript/ast';
import { typedPackageOf } from '../../candidates/flags.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { objectOf, stringOf } from '../../host/json.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { ownErrorsIn } from '../build/second-opinion.ts';
import type { Diagnosis } from '../build/tsc.ts';
import { isCompatible } from '../configs/versions.ts';
import { type Symptom, lineOf } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Compilation } from './compilation.ts';
import { givesOtherTypes, mayNotParse } from './compiler-needs.ts';
import { calleesAround, declaredAt, specifierOf } from './declarations.ts';
import { portable, untracedError } from './error-causes.ts';

/**
 * The new errors that only the project's own TypeScript has. A package can give an older compiler other types, or none,
 * and such a compiler may misread new syntax, or work a computed type out differently.
 */
export function ownCompilerErrors(compilation: Compilation): Symptom[] {
  const { workspace, config, programs } = compilation;
  const { mount } = programs.after;
  const doubted = [...groupBy(programs.after.files, (file) => mount.packageAt(file))].flatMap(([owner, files]) => {
    const mover = workspace.moverOf(owner?.name);
    if (!owner || !mover || mover.relation === 'above') return [];
    const differs =
      givesOtherTypes(mount, owner, config.version) ||
      files.some((file) => mayNotParse(mount, file, config.version)) ||
      (isMadeForLater(compilation, owner) && files.some((file) => /\binfer\s/.test(mount.read(file) ?? '')));
    return differs ? typedPackageOf(owner.name) : [];
  });
  const targetsIn = (file: string): string[] =>
    sortedUnique(
      (workspace.imports.packages.get(file) ?? []).flatMap((name) =>
        doubted.includes(name) ? (workspace.moverOf(name)?.target ?? []) : [],
      ),
    );
  const sources = compilation.files.filter(
    (file) => config.files.has(file) && (config.checksJs || isTypeScriptFile(file)) && targetsIn(file).length > 0,
  );

  const keyOf = ({ file, start, code }: Diagnosis): string => `${file} ${start} ${code}`;
  const errors = (ownErrorsIn(compilation, mount, sources) ?? []).flatMap(({ file, ...rest }) =>
    file === null ? [] : { file, ...rest },
  );
  if (errors.length === 0) return [];
  const ours = programs.after.errorsIn(sortedUnique(errors.map(({ file }) => file)));
  const told = new Set(ours.map(({ fileName, pos }) => lineOf(workspace.siteAt(String(fileName), pos))));
  const untold = errors.filter(({ file, start }) => !told.has(lineOf(workspace.siteAt(file, start))));
  const failing = sortedUnique(untold.map(({ file }) => file));
  const today = ownErrorsIn(compilation, workspace.mounts.before, failing);
  const standing = new Set(today?.map(keyOf));

  return untold
    .filter((error) => !standing.has(keyOf(error)))
    .flatMap(({ file, start, code, message: whole }) => {
      const owner = packageAt(compilation, file, start);
      const own = owner !== undefined && doubted.includes(owner) ? workspace.moverOf(owner)?.target : undefined;
      const targets = own ? [own] : targetsIn(file);
      const message = portable(whole, mount).split('\n')[0] ?? '';
      // An error that apm's compiler has elsewhere in the file may be the same one, with another cause.
      const isSure = today && targets.length === 1 && !ours.some(({ fileName }) => fileName === file);
      return targets.map((target): Symptom => ({
        target,
        level: isSure ? 'breaking' : 'possible',
        basis: 'build',
        change: untracedError(code, message),
        proof: `With the new version, the project's TypeScript ${config.version} reports TS${code}: ${message} A newer TypeScript accepts this.`,
        sites: [workspace.siteAt(file, start)],
      }));
    });
}

/** The package that a position imports, or that declares the name or the call there today. */
function packageAt({ programs: { before } }: Compilation, file: string, position: number): string | undefined {
  const token = before.tokenAt(file, position);
  if (token && isStringLiteral(token) && specifierOf(token) === token) return packageNameOf(token.text) ?? undefined;
  const declared = declaredAt(before, token) ?? declaredAt(before, calleesAround(token, 'function')[0]);
  return declared && typedPackageOf(declared.packageName);
}

/** A new major that was developed with a later release of TypeScript than the project has. */
function isMadeForLater({ workspace: { mounts }, config }: Compilation, owner: MountedPackage): boolean {
  const today = mounts.before.packageSeenFrom(posix.dirname(config.path ?? ''), owner.name);
  if (!today || isCompatible(today.version, owner.version)) return false;
  const manifest = mounts.after.manifestIn(mounts.after.folderOf(owner));
  const range = validRange(stringOf(objectOf(manifest?.devDependencies).typescript) ?? '*');
  return range !== null && ltr(config.version, range);
}
