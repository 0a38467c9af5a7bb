import type { Node } from '@babel/types';
import type { Change } from '../../../impact/change.ts';
import type { Finding, Site } from '../../../impact/findings.schema.ts';
import { calleeName } from '../../../usage/syntax/tree.ts';
import type { Clues } from '../clues.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import type { Repair } from '../repair.schema.ts';
import { type SourceFile, touches } from '../syntax/source-file.ts';
import type { NameUse } from '../syntax/uses.ts';

/** One finding in one file. */
export interface Spot {
  finding: Finding;
  change: Change;
  /** The last word of what it is about. */
  name: string;
  file: SourceFile;
  sites: Site[];
  clues: Clues;
  /** For a deprecation, both are the new version. */
  versions: BothVersions | null;
  /** The project's own file that a file imports, where apm may edit it. */
  openImport(importer: SourceFile, specifier: string): SourceFile | null;
}

/** One way to mend a finding at some of its lines. With a doubt, it is only suggested. */
export interface Draft extends Partial<Pick<Repair, 'splices' | 'moves' | 'imports' | 'packages'>> {
  lines: number[];
  /** The file that it edits, where that may be another than the finding's. */
  edited?: SourceFile | undefined;
  evidence: string[];
  doubt?: string | undefined;
  /** Its evidence shows the break, even where the finding is only a lead. */
  provesBreak?: boolean;
  /** The module that it loads in a new way. */
  reloads?: string;
  /** The exported variables that it gives a narrower type. */
  retypes?: string[];
}

export type Mender = (spot: Spot) => Draft[] | Promise<Draft[]>;

/** The lines of the sites that lie in these nodes. */
export function linesAt({ sites }: Spot, ...nodes: Node[]): number[] {
  return sites.map(({ line }) => line).filter((line) => nodes.some((node) => touches(node, [line])));
}

/** What the owner of a name may be called in the package, likeliest first. */
export function ownersOf({ change }: Pick<Spot, 'change'>, use?: NameUse): string[] {
  const isExport = use
    ? use.origin !== null && (!use.receiver || /^(?:\*|default)$/.test(use.origin.taken.name))
    : change.kind === 'export-removed';
  const own = 'owner' in change && (!use || change.name === calleeName(use.path.node)) ? change.owner : null;
  return [own, isExport ? 'exports' : null, use?.receiver && calleeName(use.receiver)].filter(
    (name) => typeof name === 'string',
  );
}

/** The definitions of what an entry exports under a name. */
export function exportedBy(surface: PackageSurface, subpath: string, name: string): Definition[] {
  const entry = surface.entry(subpath);
  const isWhole = name === '*' || name === 'default';
  const files = (isWhole ? entry?.defaultFiles : entry?.files) ?? [];
  const names = isWhole ? (entry?.defaultNames ?? []) : [name];
  const isIt = (one: Definition): boolean =>
    (names.includes(one.name) && (one.owner === 'exports' || (isWhole && one.owner === null))) ||
    (isWhole && (one.name === 'default' || (one.name === 'exports' && one.owner === 'module')));
  // Other entries may have something else of the same name.
  const near = files
    .filter((path) => isWhole || surface.code.textAt(path)?.includes(name))
    .flatMap((path) => surface.code.inFile(path))
    .filter(isIt);
  const far = (isType: boolean): Definition[] =>
    names
      .flatMap((each) => (isWhole ? surface.code.named(each).filter(isIt) : surface.code.on(['exports'], each)))
      .filter((one) => one.isType === isType);
  const isReal = (one: Definition): boolean => !/^(?:Identifier|Import|Member)/.test(implementationOf(one).node.type);
  return [true, false].flatMap((isType) => {
    const all = near.filter((one) => one.isType === isType);
    // An exports map may give one entry the types of another, so those in the entry's own folder come first.
    const inside = all.filter(({ file }) => `./${file.path}`.startsWith(`${subpath}/`));
    const own = inside.some(isReal) ? inside : all;
    return own.some(isReal) ? own : [...own, ...far(isType)];
  });
}

export function definitionsOf(spot: Spot, use: NameUse, surface: PackageSurface): Definition[] {
  const { origin, receiver, path } = use;
  const name = calleeName(path.node) ?? spot.name;
  const subpath = `.${origin?.load.specifier.slice(spot.versions?.name.length)}`;
  if (origin && !receiver) return exportedBy(surface, subpath, origin.taken.name);
  // A package may ship several APIs with the same names, and an entry's namespace has only its own.
  const isOfEntry =
    origin &&
    surface.entry(subpath)?.names.has(name) &&
    (origin.taken.form === 'namespace' || surface.namespacesWith(subpath, name).includes(origin.taken.name));
  return isOfEntry ? exportedBy(surface, subpath, name) : surface.code.on(ownersOf(spot, use), name);
}
