import { posix } from 'node:path';
import { typesPackageOf } from '../../candidates/flags.ts';
import { packageNameOf } from '../../modules/specifiers.ts';
import { declarationOf, keySites } from '../build/option-errors.ts';
import type { Symptom } from '../detection.ts';
import { targetsOf } from '../movers.ts';
import { type Compilation, isBuilt } from './compilation.ts';
import { untracedError } from './error-causes.ts';
import type { TypedProgram } from './typed-program.ts';

const NO_TYPE_DEFINITION = 2688;

/**
 * The packages of types that the compiler loads unasked or by the `types` option, and no longer finds. That fails the
 * build in no file. It happens when an `@types` package becomes an empty stub, or is no longer brought along.
 */
export function lostTypeEntries(compilation: Compilation): Symptom[] {
  const { workspace, config, programs } = compilation;
  const { path } = config;
  if (path === undefined || !isBuilt(compilation)) return [];
  const unfoundIn = ({ program }: TypedProgram): string[] =>
    program
      .getProgramDiagnostics()
      .flatMap(({ code, text }) => (code === NO_TYPE_DEFINITION ? (/'(.+)'/.exec(text)?.[1] ?? []) : []));
  const unfound = unfoundIn(programs.after);
  const standing = unfound.length > 0 ? unfoundIn(programs.before) : [];
  return unfound.flatMap((entry): Symptom[] => {
    const name = packageNameOf(entry) ?? entry;
    const mover = workspace.moverOf(typesPackageOf(name)) ?? workspace.moverOf(name);
    const [target] = mover ? [mover.target] : targetsOf(workspace.job.movers);
    if (target === undefined || standing.includes(entry)) return [];
    const listed = config.options.types?.includes(entry) ? keySites(workspace, path, ['compilerOptions', 'types']) : [];
    const site = listed[0] ?? declarationOf(workspace, posix.dirname(path), target) ?? workspace.siteAt(path, 0);
    const proof = listed[0]
      ? 'The tsconfig lists it in `types`, and the new install has no such types.'
      : 'The compiler loads every package in node_modules/@types, and this one now has no types.';
    const change = untracedError(NO_TYPE_DEFINITION, `Cannot find type definition file for '${entry}'.`);
    return [{ target, level: 'breaking', basis: 'build', change, proof, sites: [site] }];
  });
}
