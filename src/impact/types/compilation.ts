import type { Diagnostic } from 'typescript/sync';
import type { Site } from '../findings.schema.ts';
import type { Sides } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import { ambientFilesOf, moverBehind } from '../source/ambient-files.ts';
import type { Config } from '../source/configs.ts';
import type { Workspace } from '../workspace.ts';
import { sourcePathOf } from './compiler.ts';
import { lacksGlobals, namelessEntriesOf } from './foreign-globals.ts';
import { expectsGlobals, mayLoadGlobals, moverWithGlobals, relayWithGlobals } from './globals.ts';
import { mayHideBreak } from './missing-packages.ts';
import { stricterGuestsOf } from './relays.ts';
import { TypedProgram } from './typed-program.ts';

/** The files of one config, compiled against both locks. */
export interface Compilation {
  workspace: Workspace;
  config: Config;
  programs: Sides<TypedProgram>;
  /** The files to report on, as the compiler names them. */
  files: string[];
  /** The errors of some of the files with another set of packages, or with edited package files. */
  errorsOn(mount: Mount, files: string[], edited?: Map<string, string>): readonly Diagnostic[];
}

/** Compiles those of a config's files that the upgrade can reach. Null where there are none. */
export function compile(workspace: Workspace, config: Config, all: string[]): Compilation | null {
  const { compiler, mounts, imports } = workspace;
  const affected = all.filter((file) => imports.affected.has(file));
  const ambient = ambientFilesOf(workspace, config);
  const passedOn = config.path === undefined && affected.length === 0 ? undefined : moverBehind(workspace, ambient);
  if (affected.length === 0 && !passedOn && !mayLoadGlobals(workspace, config)) return null;
  const compilationOf = (sources: string[], made?: TypedProgram, beside: string[] = []): Compilation => {
    const files = sources.map((file) => compiler.compiledPathOf(file));
    const given = [...ambient, ...beside.map((file) => compiler.compiledPathOf(file))];
    const roots = [...new Set([...given, ...files])];
    workspace.prefetchImportsOf(sources);
    if (!made)
      compiler.foresee(mounts.after, workspace.requestsBelow([...ambient, ...beside, ...sources]), config, workspace);
    const after =
      made ?? new TypedProgram(mounts.after, () => compiler.createProgram(mounts.after, roots, config)).made();
    const loaded = (): string[] => after.files.filter((file) => !mounts.after.packageAt(file));
    const before = new TypedProgram(mounts.before, () =>
      compiler.createProgram(mounts.before, roots, config, loaded()),
    );
    return {
      workspace,
      config,
      files: [...files, ...stricterGuestsOf(workspace, config, after)],
      programs: { before, after },
      errorsOn: (mount, some, edited) =>
        compiler.errorsOn(mount, [...new Set([...given, ...some])], some, config, edited),
    };
  };

  const { missing, dependsOnMissing } = workspace;
  // Packages that were already missing before this compilation were needed by another detector.
  for (const label of missing.keys()) if (!dependsOnMissing.has(label)) dependsOnMissing.set(label, true);
  // Globals and augmentations reach files that import nothing. In JavaScript that no config includes, they prove nothing.
  const reached = all.filter((file) => imports.affected.has(file) || config.files.has(file));
  const others = reached.filter((file) => !imports.affected.has(file));
  const narrow = affected.length > 0 ? affected : all.slice(0, 1);
  const isWide = others.length > 0 && (passedOn !== undefined || expectsGlobals(workspace, config));
  const narrowly = (): Compilation => {
    const small = compilationOf(narrow, undefined, namelessEntriesOf(workspace, config, others));
    return lacksGlobals(small, ambient, others) ? compilationOf(narrow, undefined, others) : small;
  };
  const first = isWide ? compilationOf(reached) : narrowly();
  const global = (affected.length < all.length || missing.size > 0) && moverWithGlobals(first, others);
  for (const [label, mounted] of missing)
    dependsOnMissing.set(
      label,
      dependsOnMissing.get(label) || Boolean(global) || mayHideBreak(first, ambient, mounted),
    );
  const reaching = global || passedOn || relayWithGlobals(first);
  if (!reaching) return isWide ? narrowly() : first;
  for (const file of others) workspace.reachedByGlobals.set(file, reaching);
  if (others.length === 0 || isWide) return first;
  // A file that augments a module often imports the whole project, and then the program is the same.
  const { after } = first.programs;
  const loaded = new Set(after.files);
  const isSame = others.every((file) => loaded.has(compiler.compiledPathOf(file)));
  return isSame ? compilationOf([...new Set([...narrow, ...others])], after) : compilationOf(reached);
}

/** Whether the project's own build compiles some of these files. A jsconfig that checks nothing only serves the editor. */
export function isBuilt({ config, files }: Compilation): boolean {
  const isForEditor = config.path?.endsWith('/jsconfig.json') && !config.checksJs;
  return !isForEditor && files.some((file) => config.files.has(file));
}

/** The compiler's name for the file of a site, where that is among those to report on. */
export function compiledFileOf({ workspace, programs, files }: Compilation, { file }: Site): string | undefined {
  return files.find((one) => sourcePathOf(one, programs.after.mount) === workspace.pathOf(file));
}
