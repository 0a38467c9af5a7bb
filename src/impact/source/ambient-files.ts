import { posix } from 'node:path';
import { isRelative } from '../../modules/specifiers.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import type { Mover } from '../movers.ts';
import type { Workspace } from '../workspace.ts';
import { moverIn } from './affected-files.ts';
import type { Config } from './configs.ts';
import { isAmbient, reachesOthers } from './global-syntax.ts';

/** The project's files that each program of a config needs, since others may use them without an import. */
export function ambientFilesOf({ configs, mounts: { before: mount } }: Workspace, config: Config): string[] {
  const textOf = (file: string): string => mount.skim(file) ?? '';
  const listed = [...config.files].filter((file) => isAmbient(file, textOf(file)));
  if (config.path === undefined) return listed;
  const walked = [...config.files].filter((file) => configs.leads.has(file));
  const reached = configs.leadsBelow([...listed, ...walked, ...ownTypeEntries(mount, config.path, config)]).keys();
  const isCompiled = (file: string): boolean => isTypeScriptFile(file) && !mount.isInModules(file);
  const unlisted = [...reached].filter((file) => !config.files.has(file) && isCompiled(file));
  return [...listed, ...unlisted.filter((file) => reachesOthers(textOf(file)))];
}

/** A package that moves, and whose types the project's own globals may be made of. */
export function moverBehind({ job, configs, imports, mounts }: Workspace, ambient: string[]): Mover | undefined {
  const reaching = ambient.filter((file) => reachesOthers(mounts.before.skim(file) ?? ''));
  for (const [file, leads] of configs.leadsBelow(reaching)) {
    const names = leads.flatMap(({ requests }) => requests.map(({ name }) => name));
    const mover = imports.affected.get(file) ?? moverIn(job, names);
    if (mover) return mover;
  }
  return undefined;
}

/** What `types` and `typeRoots` load from outside node_modules. */
function ownTypeEntries(mount: Mount, path: string, { options: { types = [], typeRoots = [] } }: Config): string[] {
  const roots = typeRoots.filter((root) => !mount.isInModules(root));
  const placesOf = (entry: string): string[] =>
    isRelative(entry)
      ? [posix.join(posix.dirname(path), entry)]
      : roots.flatMap((root) =>
          (entry === '*' ? mount.list(root).directories : [entry]).map((one) => `${root}/${one}`),
        );
  return types
    .flatMap(placesOf)
    .flatMap((place) => [place, `${place}.d.ts`, `${place}/index.d.ts`])
    .filter((file) => isDeclarationFile(file) && mount.kindOf(file) === 'file');
}
