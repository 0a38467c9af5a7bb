import { posix } from 'node:path';
import { type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import { sortedUnique } from '../../host/collections.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import { ownErrorsIn } from '../build/second-opinion.ts';
import { UNNAMEABLE, WITH_DECLARATIONS } from '../build/tsc.ts';
import type { Symptom } from '../detection.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Compilation } from './compilation.ts';
import { portable, untracedError } from './error-causes.ts';
import type { TypedProgram } from './typed-program.ts';

/** The new errors that only show as the project's build writes declaration files. */
export function declarationErrors(compilation: Compilation): Symptom[] {
  if (!compilation.config.path || !compilation.config.writesDeclarations) return [];
  const { workspace, config, programs } = compilation;
  const errorsIn = (typed: TypedProgram, files: string[]): readonly Diagnostic[] =>
    files.length > 0 ? typed.program.getDeclarationDiagnostics(files) : [];
  const filesOf = (errors: Diagnostic[]): string[] => sortedUnique(errors.map(({ fileName }) => String(fileName)));
  const placeOf = ({ fileName, pos }: Diagnostic): string => `${fileName}@${pos}`;

  const sources = compilation.files.filter(
    (file) => config.files.has(file) && isTypeScriptFile(file) && !isDeclarationFile(file),
  );
  const errors = errorsIn(programs.after, sources).filter((error) => !isCuredByHoisting(compilation, error));
  const saved = filesOf(errors).filter((file) => !workspace.isEdited(file));
  const old = errorsIn(programs.before, saved).filter((error) => !isCuredByHoisting(compilation, error));
  const fresh = errors.filter((error) => !old.some((one) => placeOf(one) === placeOf(error)));
  const own = ownErrorsIn(compilation, workspace.mounts.after, filesOf(fresh), WITH_DECLARATIONS);
  return fresh
    .filter(({ fileName, pos }) => own?.some(({ file, start }) => file === fileName && start === pos) ?? true)
    .flatMap((error) => symptomsOf(compilation, error));
}

/** The package of the file that a type can't be named from. */
function packageIn({ programs }: Compilation, { text }: Diagnostic): MountedPackage | undefined {
  const { mount } = programs.after;
  const [inStore] = /\.apm\/\d+\//.exec(text) ?? [];
  return inStore ? mount.packageAt(`${mount.layout.root}/node_modules/${inStore}`) : undefined;
}

/** The mount isolates packages as pnpm does. Other managers hoist most of them, which avoids this error. */
function isCuredByHoisting(compilation: Compilation, error: Diagnostic): boolean {
  const owner = UNNAMEABLE.includes(error.code) && packageIn(compilation, error);
  if (!owner) return false;
  const { before, after } = compilation.workspace.mounts;
  const mount = [after, before].find((one) => {
    const seen = one.packageSeenFrom(posix.dirname(String(error.fileName)), owner.name);
    return seen && one.folderOf(seen) === after.folderOf(owner);
  });
  const isHoisted = mount !== undefined && mount.kindOf(`${mount.layout.root}/pnpm-lock.yaml`) === null;
  return isHoisted && mount.manifestIn(after.folderOf(owner))?.exports === undefined;
}

function symptomsOf(compilation: Compilation, error: Diagnostic): Symptom[] {
  const { workspace } = compilation;
  const { code, pos, end } = error;
  const file = String(error.fileName);
  const message =
    portable(flattenDiagnosticMessage(error, '\n'), workspace.mounts.after)
      .replace(/\.apm\/\d+\/node_modules\//g, '')
      .split('\n')[0] ?? '';
  const named = workspace.moverOf(packageIn(compilation, error)?.name);
  const targets = named && named.relation !== 'above' ? [named.target] : workspace.suspectsFor(file);
  // A file that a direct dependency does not export has no name under any manager.
  const isByLayout = UNNAMEABLE.includes(code) && packageIn(compilation, error) !== undefined;
  return targets.map((target) => ({
    target,
    level: isByLayout || targets.length > 1 ? 'possible' : 'breaking',
    basis: 'build',
    change: untracedError(code, message),
    proof:
      `The compiler writes this declaration today, and with the new version it reports TS${code}: ${message}` +
      (isByLayout ? ' That also depends on how node_modules is laid out.' : ''),
    sites: [workspace.siteAt(file, pos, end)],
  }));
}
