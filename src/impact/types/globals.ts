import { posix } from 'node:path';
import { typedPackageOf } from '../../candidates/flags.ts';
import { remembered } from '../../host/collections.ts';
import { stringOf } from '../../host/json.ts';
import { wholeName } from '../../host/plain-text.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Mover } from '../movers.ts';
import { moverIn } from '../source/affected-files.ts';
import type { Config } from '../source/configs.ts';
import { declaresGlobals, reachesOthers } from '../source/global-syntax.ts';
import type { Workspace } from '../workspace.ts';
import type { Compilation } from './compilation.ts';
import { isStandardFile } from './compiler.ts';
import type { TypedProgram } from './typed-program.ts';

/** What a package adds to its own files only reaches those who import it. */
const OWN_AUGMENTATION = /\bdeclare module ['"]\./g;

/** `types` and `include` load packages that no file imports. */
export function mayLoadGlobals({ job, mounts }: Workspace, { options: { types = [] }, files }: Config): boolean {
  const moving = Object.entries(job.movers).flatMap(([name, { relation }]) => (relation === 'above' ? [] : name));
  const names = [...moving, ...Object.keys(job.relays), ...(mounts.after.layout.changedTypes ?? [])];
  const isLoaded = (entry: string): boolean =>
    names.some((name) => (entry === '*' ? name.startsWith('@types/') : `${entry}/`.startsWith(`${name}/`)));
  const isIncluded = (file: string): boolean => moving.some((name) => file.includes(`/node_modules/${name}/`));
  return (files.size > 0 && types.some(isLoaded)) || [...files].some(isIncluded);
}

export function isLoadedUnasked(name: string, { options: { types = [] } }: Config): boolean {
  return name.startsWith('@types/') && types.some((entry) => entry === '*' || entry === typedPackageOf(name));
}

/** A guess at `moverWithGlobals`, which spares a program of only the importing files. */
export function expectsGlobals({ job, mounts: { after } }: Workspace, config: Config): boolean {
  const { path } = config;
  return Object.entries(job.movers).some(([name, { relation }]) => {
    const isMoving = path && relation === 'itself' && isLoadedUnasked(name, config);
    const owner = isMoving && after.packageSeenFrom(posix.dirname(path), name);
    const entry = owner && `${after.folderOf(owner)}/index.d.ts`;
    return entry && after.kindOf(entry) && after.derived(entry, globalsIn).isGlobal;
  });
}

/** An upgraded package that declares globals in either version. The `others`, which do not import it, can use those. */
export function moverWithGlobals({ workspace, config, programs }: Compilation, others: string[]): Mover | undefined {
  const { before, after } = programs;
  // A namespace for scripts only reaches the files that name it.
  const isNamed = (name: string): boolean => {
    const word = wholeName(name);
    return (
      JSON.stringify(config.options).includes(`"${name}.`) ||
      [...others, ...[...config.files].filter(isDeclarationFile)].some((file) =>
        word.test(after.mount.read(file) ?? ''),
      )
    );
  };
  const named = new Map<string, boolean>();
  const hasGlobals = (mount: Mount, file: string): boolean => {
    const { isGlobal, namespace } = mount.derived(file, globalsIn);
    return isGlobal || (namespace !== undefined && remembered(named, namespace, () => isNamed(namespace)));
  };
  const loadedIn = ({ files, mount }: TypedProgram): Mover | undefined => {
    // What `include` names keeps the path of its link.
    const real = files.map((file) => (config.files.has(file) && mount.isInModules(file) ? mount.realpath(file) : file));
    const declaring = real.find(
      (file) => moves(workspace, mount.packageAt(file)) && isDeclarationFile(file) && hasGlobals(mount, file),
    );
    return workspace.moverOf(mount.packageAt(declaring ?? '')?.name);
  };
  return loadedIn(after) ?? (mayHaveGlobalsToday(workspace, after, hasGlobals) ? loadedIn(before) : undefined);
}

/** A target that another workspace imports, where that workspace declares globals here. */
export function relayWithGlobals({ workspace: { job }, programs: { after } }: Compilation): Mover | undefined {
  const { mount } = after;
  const own = new Set(job.files);
  const isRelaying = Object.keys(job.relays).length > 0;
  const foreign = isRelaying ? after.files.filter((file) => !own.has(file) && !mount.isInModules(file)) : [];
  const names = foreign.flatMap((file) => {
    const { home } = mount.originOf(file);
    return home && mount.derived(file, reachesOthers) ? (stringOf(mount.manifestIn(home)?.name) ?? []) : [];
  });
  return moverIn(job, names);
}

/** Reading all that the old versions declare costs far less than making today's program. */
function mayHaveGlobalsToday(
  workspace: Workspace,
  after: TypedProgram,
  hasGlobals: (mount: Mount, file: string) => boolean,
): boolean {
  const mount = workspace.mounts.before;
  const { packages } = mount.layout;
  const loaded = new Set(after.files.map((file) => after.mount.packageAt(file)?.name));
  const mayBeLoaded = ({ name }: MountedPackage): boolean =>
    loaded.has(name) || name.startsWith('@types/') || workspace.moverOf(name)?.relation === 'itself';
  const reached = new Set(packages.filter((one) => moves(workspace, one) && mayBeLoaded(one)));
  for (const owner of reached) {
    const below = Object.entries(owner.links).filter(([, index]) => moves(workspace, packages[index]));
    for (const file of declarationsBelow(mount, mount.folderOf(owner))) {
      if (hasGlobals(mount, file)) return true;
      const text = (below.length > 0 && mount.read(file)) || '';
      for (const [name, index] of below) if (text.includes(name)) reached.add(packages[index] as MountedPackage);
    }
  }
  return false;
}

function* declarationsBelow(mount: Mount, folder: string): Generator<string> {
  const { files, directories } = mount.list(folder);
  for (const name of files.filter(isDeclarationFile)) yield `${folder}/${name}`;
  for (const name of directories) yield* declarationsBelow(mount, `${folder}/${name}`);
}

function moves(workspace: Workspace, mounted: MountedPackage | undefined): boolean {
  return mounted?.folder === null && (workspace.moverOf(mounted.name)?.relation ?? 'above') !== 'above';
}

export function filesWithReach({ files, mount }: TypedProgram): string[] {
  return files.filter((file) => !isStandardFile(file, mount) && mount.derived(file, reachesOthers));
}

function globalsIn(text: string): { isGlobal: boolean; namespace: string | undefined } {
  return {
    isGlobal: declaresGlobals(text.replace(OWN_AUGMENTATION, "module '")),
    namespace: structuredClone(/\bexport as namespace ([\w$]+)/.exec(text)?.[1]),
  };
}
