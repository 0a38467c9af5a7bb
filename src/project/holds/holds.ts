import { remembered, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { type InstallRoot, projectPath } from '../install-root.ts';
import { CONFIG_FILE, readConfig } from './config.ts';
import { type HeldPackage, type Hold, describeHold, holdWithin } from './hold.ts';
import { otherToolsHolds } from './other-tools.ts';
import { wildcard } from './patterns.ts';

export { type Hold, describeHold };

/** An entry of apm.config.json. Its name may have a `*`. */
export interface OwnHold extends Hold {
  name: string;
  hasRunOut: boolean;
}

export interface Holds {
  own: OwnHold[];
  /** The holds in force on a package, apm's own first. All of them bind. */
  on(subject: HeldPackage): Hold[];
  /** The rules and files of other tools that could not be read. */
  unread: Diagnostic[];
}

const known = new WeakMap<InstallRoot, Promise<Holds>>();

export function holdsOf(root: InstallRoot): Promise<Holds> {
  return remembered(known, root, () => readHolds(root));
}

/** The hold that forbids a move, if one does. Without `workspaces`, it is about every declaration of the name. */
export async function holdForbidding(
  root: InstallRoot,
  move: { name: string; packageName?: string; workspaces?: string[]; from: string; to: string },
): Promise<Hold | null> {
  const { name, packageName = name, workspaces, from, to } = move;
  const declarations = root.workspaces
    .filter(({ path }) => workspaces?.includes(path) ?? true)
    .flatMap((workspace) => workspace.declarations)
    .filter((each) => each.name === name && each.field !== 'peerDependencies');
  const holds = from === to ? [] : (await holdsOf(root)).on({ name, packageName, from, declarations });
  return holds.find((hold) => !hold.allows(to)) ?? null;
}

/** A clause, to follow the package's name. */
export function describeRunOut({ until, source, reason }: OwnHold): string {
  return `its hold in ${source}${reason === null ? '' : ` (${reason})`} ran out on ${until}, and no longer applies`;
}

async function readHolds(root: InstallRoot): Promise<Holds> {
  const source = projectPath(root, CONFIG_FILE);
  const today = new Date().toISOString().slice(0, 10);
  const own = Object.entries(readConfig(root).holds ?? {}).map(([name, { range = null, reason, until }]) => ({
    ...holdWithin(range, { source, reason, until }),
    name,
    hasRunOut: typeof until === 'string' && until < today,
  }));
  const { finders, unread } = await otherToolsHolds(root);
  const keys = new Set(root.workspaces.flatMap(({ declarations }) => declarations.map(({ name }) => name)));
  // A hold on an alias's published name applies to the alias too, unless another dependency is declared under that
  // name.
  const namesOf = ({ name, packageName }: HeldPackage): string[] =>
    keys.has(packageName) ? [name] : [name, packageName];
  return {
    own,
    on: (subject) => [
      ...own.filter(({ name, hasRunOut }) => !hasRunOut && namesOf(subject).some(wildcard(name))),
      ...uniqueBy(
        finders.flatMap((finder) => finder(subject)),
        describeHold,
      ),
    ],
    unread: uniqueBy(unread, ({ message }) => message),
  };
}
