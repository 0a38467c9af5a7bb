import { posix } from 'node:path';
import type { Diagnostic } from 'typescript/sync';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import type { Config } from '../source/configs.ts';
import type { Compilation } from '../types/compilation.ts';
import { givesOtherTypes } from '../types/compiler-needs.ts';
import { rootOf } from '../types/error-causes.ts';
import { filesWithReach, isLoadedUnasked } from '../types/globals.ts';
import type { TypedProgram } from '../types/typed-program.ts';
import { ownCompiler } from './own-compiler.ts';
import { type Diagnosis, type Run, type Tsc, TYPES_ONLY } from './tsc.ts';

/** Errors on which all releases agree: a missing module, export or member, or a wrong number of arguments. */
const PLAIN = [1192, 2304, 2305, 2307, 2339, 2459, 2551, 2554, 2613, 2614, 2694, 2724];
const UNKNOWN_KEY = [2353, 2561];

/** Questions about one install that follow each other share a program. */
const lastAsked = new WeakMap<Compilation['programs'], { mount: Mount; tsc: Tsc | undefined }>();

/** What the project's own TypeScript reports in some files of a compilation. Undefined where it can't be asked. */
export function ownErrorsIn(
  compilation: Compilation,
  mount: Mount,
  files: string[],
  how: Pick<Run, 'flags'> = TYPES_ONLY,
): Diagnosis[] | undefined {
  const { workspace, config, programs } = compilation;
  if (config.path === undefined || files.length === 0) return undefined;
  const folder = posix.dirname(config.path);
  const last = lastAsked.get(programs);
  const tsc = last?.mount === mount ? last.tsc : ownCompiler(mount, folder);
  lastAsked.set(programs, { mount, tsc });
  if (!tsc) return undefined;
  const typed = mount === workspace.mounts.before ? programs.before : programs.after;
  const loaded = new Set(typed.files);
  const all = [...config.files].filter((file) => loaded.has(file) || isDeclarationFile(file));
  const roots = fewRootsFor(files, typed, config) ?? all;
  return tsc.run({
    folder,
    config: config.path,
    ...how,
    flags: [...(config.flags ?? []), ...how.flags],
    roots,
    files,
    skipsGeneral: true,
  }).errors;
}

/**
 * The project's compiler is slow, so it only gets the files in question and those that declare globals. Undefined where
 * it might choose other declarations than apm's compiler did.
 */
function fewRootsFor(files: string[], typed: TypedProgram, config: Config): string[] | undefined {
  if (!files.every((file) => config.files.has(file))) return undefined;
  const { mount } = typed;
  const roots = new Set(files);
  const inPackages: string[] = [];
  for (const file of filesWithReach(typed)) {
    const owner = mount.packageAt(file);
    if (config.files.has(file)) roots.add(file);
    else if (!owner || !isDeclarationFile(file)) return undefined;
    else if (!givesOtherTypes(mount, owner, config.version)) inPackages.push(file);
    else if (!isLoadedUnasked(owner.name, config)) return undefined;
  }
  return [...[...config.files].filter((file) => roots.has(file) || isDeclarationFile(file)), ...inPackages];
}

export function isPlain(error: Diagnostic, { allowsUnknownKeys }: Config): boolean {
  const codes = allowsUnknownKeys ? PLAIN : [...PLAIN, ...UNKNOWN_KEY];
  return [error, rootOf(error)].some(({ code }) => codes.includes(code));
}

/** Releases infer and compare types a little differently, so the project's own has the last word on such errors. */
export function confirmed(
  errors: readonly Diagnostic[],
  compilation: Compilation,
  isSure: (error: Diagnostic) => boolean,
): readonly Diagnostic[] {
  const { workspace, config } = compilation;
  const fileOf = ({ fileName }: Diagnostic): string => String(fileName);
  const isDoubted = (error: Diagnostic): boolean =>
    !isSure(error) && config.files.has(fileOf(error)) && (config.checksJs || /\.[cm]?tsx?$/.test(fileOf(error)));
  const own = ownErrorsIn(compilation, workspace.mounts.after, sortedUnique(errors.filter(isDoubted).map(fileOf)));
  if (!own) return errors;
  const lineOf = (file: string | null, start: number): string => `${file}:${workspace.siteAt(file ?? '', start).line}`;
  const ours = groupBy(errors, (error) => lineOf(fileOf(error), error.pos));
  const theirs = groupBy(own, ({ file, start }) => lineOf(file, start));
  // If the project's compiler has an error on another line of the file, it may be the same one.
  const disputed = new Set([...theirs].flatMap(([line, [{ file }]]) => (ours.has(line) ? [] : file)));
  return errors.filter(
    (error) => !isDoubted(error) || theirs.has(lineOf(fileOf(error), error.pos)) || disputed.has(fileOf(error)),
  );
}
