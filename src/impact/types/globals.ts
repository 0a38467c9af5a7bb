import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Sides } from '../job.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Mover } from '../movers.ts';
import { AUGMENTATION } from '../source/reaching-files.ts';
import type { Workspace } from '../workspace.ts';
import type { TypedProgram } from './typed-program.ts';

const MODULE_SYNTAX = /^\s*(?:import|export)\b/m;

/** An upgraded package that declares globals in either version. Files can use those without an import. */
export function moverWithGlobals(workspace: Workspace, { before, after }: Sides<TypedProgram>): Mover | undefined {
  const moverIn = ({ files, mount }: TypedProgram): Mover | undefined => {
    const declaring = files.find(
      (file) =>
        moves(workspace, mount.packageAt(file)) && isDeclarationFile(file) && hasGlobals(mount.read(file) ?? ''),
    );
    return workspace.moverOf(mount.packageAt(declaring ?? '')?.name);
  };
  return moverIn(after) ?? (mayHaveGlobalsToday(workspace, after) ? moverIn(before) : undefined);
}

/** Reading all that the old versions declare costs far less than making today's program. */
function mayHaveGlobalsToday(workspace: Workspace, after: TypedProgram): boolean {
  const mount = workspace.mounts.before;
  const { packages } = mount.layout;
  const loaded = new Set(after.files.map((file) => after.mount.packageAt(file)?.name));
  const mayBeLoaded = ({ name }: MountedPackage): boolean =>
    loaded.has(name) || name.startsWith('@types/') || workspace.moverOf(name)?.relation === 'itself';
  const reached = new Set(packages.filter((one) => moves(workspace, one) && mayBeLoaded(one)));
  for (const owner of reached) {
    const below = Object.entries(owner.links).filter(([, index]) => moves(workspace, packages[index]));
    for (const text of declarationsBelow(mount, mount.folderOf(owner))) {
      if (hasGlobals(text)) return true;
      for (const [name, index] of below) if (text.includes(name)) reached.add(packages[index] as MountedPackage);
    }
  }
  return false;
}

function* declarationsBelow(mount: Mount, folder: string): Generator<string> {
  const { files, directories } = mount.list(folder);
  for (const name of files.filter(isDeclarationFile)) yield mount.read(`${folder}/${name}`) ?? '';
  for (const name of directories) yield* declarationsBelow(mount, `${folder}/${name}`);
}

function moves(workspace: Workspace, mounted: MountedPackage | undefined): boolean {
  return mounted?.folder === null && (workspace.moverOf(mounted.name)?.relation ?? 'above') !== 'above';
}

function hasGlobals(text: string): boolean {
  return AUGMENTATION.test(text) || !MODULE_SYNTAX.test(text) || text.includes('export as namespace');
}
