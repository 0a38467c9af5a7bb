import { posix } from 'node:path';
import { sortedBy, uniqueBy } from '../../../host/collections.ts';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { wordsIn } from './likeness.ts';
import { renamedFileOf } from './moved-files.ts';
import type { Entry, PackageSurface } from './package-surface.ts';
import type { Successor } from './successors.ts';

/** Something to import. `name` is an export, `default`, or `*` for the module as a whole. */
export interface Place {
  subpath: string;
  name: string;
  /** The subpath fails to load, though the new version may have a file there. */
  isGone?: boolean;
}

export interface Destination extends Place {
  evidence: string;
  doubt?: string | undefined;
}

export interface BothVersions {
  /** The name that the source imports it by. */
  name: string;
  before: PackageSurface;
  after: PackageSurface;
}

/**
 * Where the new version may export what the old one had at `place`, likeliest first. A check must confirm it. `members`
 * lists what is read from a module that is imported whole, if nothing else is done with it.
 */
export function destinationsOf(
  place: Place,
  versions: BothVersions,
  successors: Successor[],
  members: string[] = [],
): Destination[] {
  const isWhole = place.name === 'default' || place.name === '*';
  const moved = underMovedSubpath(place, versions, members);
  const named = isWhole ? asNamedExport(place, versions) : inOtherEntry(place, versions);
  const otherForm = isWhole ? inOtherForm(place, versions, members) : [];
  // A module that is called or passed on can't be replaced by one that only has named exports.
  const isValue = ({ subpath }: Place): boolean => members.length > 0 || !named.some((one) => one.subpath === subpath);
  const found = [
    ...otherForm.filter(({ name }) => name === '*' && members.length > 0),
    // Without an exports map, a namesake may be any file inside the package.
    ...moved.filter(
      (one) => isValue(one) && (isWhole || versions.after.isEncapsulated || segmentsOf(one.subpath).length <= 1),
    ),
    ...named.filter(
      (one) =>
        members.length === 0 ||
        !members.every((each) => versions.after.entry(one.subpath)?.names.has(each)) ||
        otherForm.length === 0,
    ),
    ...moved,
    ...successors.flatMap(({ name, evidence, doubt }) => {
      const renamed = { subpath: place.subpath, name };
      const homes = versions.after.entry(place.subpath)?.names.has(name) ? [renamed] : inOtherEntry(renamed, versions);
      return homes.map((home) => ({ ...home, evidence, doubt }));
    }),
    ...otherForm,
  ];
  return uniqueBy(found, ({ subpath, name }) => `${subpath} ${name}`);
}

export function specifierOf({ name }: BothVersions, subpath: string): string {
  return name + subpath.slice(1);
}

/**
 * The new subpaths that lead to the same file as the old one, or the old subpath with the extension that it now needs.
 */
export function samePathsOf(subpath: string, { before, after }: BothVersions): string[] {
  const isCode = (file: string): boolean => !isDeclarationFile(file);
  const own = after.filesAt(subpath).filter(isCode);
  if (own.length > 0) return after.isEncapsulated ? [] : own.filter((file) => file !== subpath);
  const old = before.filesAt(subpath).filter(isCode);
  const isNear = (home: string): boolean =>
    !/\.[cm]?js$/.test(old[0] ?? '') || segmentsOf(home).at(-1) === segmentsOf(subpath).at(-1);
  return after.isEncapsulated
    ? after.subpaths().filter((home) => isNear(home) && after.filesAt(home).some((file) => old.includes(file)))
    : [];
}

function underMovedSubpath({ subpath, name, isGone }: Place, versions: BothVersions, members: string[]): Destination[] {
  const { before, after } = versions;
  if (after.entry(subpath) && !isGone) return [];
  const old = before.entry(subpath);
  const needed = name !== '*' ? [name] : members.length > 0 ? members : [...(old?.names.keys() ?? [])];
  const hasAll = (home: string): boolean =>
    needed.length > 0 &&
    needed.every((each) => after.entry(home)?.names.has(each) && !differs(old, before.entry(home), each));
  // A CommonJS module or an asset is its own default, and an outer entry's default is something else.
  const homes = [
    ...namesakesOf(subpath, versions).filter((home) => name === '*' || name === 'default' || hasAll(home)),
    ...outerSubpaths(subpath).filter((home) => !needed.includes('default') && hasAll(home)),
  ];
  if (homes.length === 0) homes.push(...renamedFileOf(subpath, versions));
  const gone = specifierOf(versions, subpath);
  return homes.map((home) => ({
    subpath: home,
    name,
    evidence: `${gone} is gone, and the new version has the same at ${specifierOf(versions, home)}`,
  }));
}

/** Looks for the old default export as a named export, by its name in the source or else by its module's name. */
function asNamedExport({ subpath, isGone }: Place, versions: BothVersions): Destination[] {
  const { before, after } = versions;
  const own = before.entry(subpath)?.defaultNames ?? [];
  // If an outer entry's own default had that name, its export of that name is something else.
  const isOpen = (home: string): boolean =>
    !before.entry(home)?.defaultNames.some((name) => own.includes(name) && name !== posix.basename(subpath));
  const homes =
    after.entry(subpath) && !isGone
      ? [subpath]
      : [...namesakesOf(subpath, versions), ...outerSubpaths(subpath).filter(isOpen)];
  const moduleName = segmentsOf(specifierOf(versions, subpath)).at(-1)?.replace(/[-_.]/g, '').toLowerCase();
  return homes.flatMap((home) => {
    const names = [...(after.entry(home)?.names.keys() ?? [])];
    // If the default still exists, an export named like the module is something else, such as its class.
    const namesakes = names.includes('default') ? [] : names.filter((each) => each.toLowerCase() === moduleName);
    const name = own.find((each) => names.includes(each)) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
    if (name === undefined) return home === '.' ? [] : asInMainEntry(home, names, own, versions);
    const link = own.includes(name)
      ? `the old version calls its default export ${name}`
      : `${name} is named after the module`;
    const evidence = `${link}, and ${specifierOf(versions, home)} now exports it by name`;
    // A function's signature shows whether it gives a promise, and a class's does not.
    const hasTwin = /^[A-Z]/.test(name) && names.includes(`${name}Sync`);
    return [
      {
        subpath: home,
        name,
        evidence,
        doubt: hasTwin ? `${name}Sync may be the one that works as it did.` : undefined,
      },
    ];
  });
}

/** Another flavour of the main entry, such as an asynchronous one, names its old default as that does. */
function asInMainEntry(home: string, names: string[], own: string[], versions: BothVersions): Destination[] {
  const { after } = versions;
  // A default with a name of its own was something else, and so is an export that the main entry passes on.
  const isApart = !after
    .filesAt(home)
    .some((file) => after.entry('.')?.files.includes(posix.normalize(file)) && !isDeclarationFile(file));
  const isFlavour =
    own.length === 0 &&
    isApart &&
    !names.includes('default') &&
    names.every((name) => after.entry('.')?.names.has(name));
  return (isFlavour ? asNamedExport({ subpath: '.', name: 'default' }, versions) : [])
    .filter(({ name }) => names.includes(name))
    .map((one) => ({ ...one, subpath: home, evidence: `${one.evidence}, and so does ${specifierOf(versions, home)}` }));
}

/** A name that left an entry, where exactly one other public entry has it. */
function inOtherEntry({ subpath, name }: Place, versions: BothVersions): Destination[] {
  const { before, after } = versions;
  if (after.serves(subpath, name)) return [];
  const main = after.entry(subpath) ? subpath : '.';
  const mainNames = [...(after.entry(main)?.names.keys() ?? [])];
  const homes = after
    .subpaths()
    .filter((home) => (after.isEncapsulated || segmentsOf(home).length <= 1) && after.mayExport(home, name))
    .filter((home) => {
      const names = after.entry(home)?.names;
      if (!names || !after.serves(home, name) || differs(before.entry(subpath), before.entry(home), name)) return false;
      return home === main || !isParallel([...names.keys()], mainNames);
    });
  // Of several, the one that the old entry passed on has the very same thing.
  const passedOn = homes.filter((each) =>
    before.filesAt(each).some((file) => before.entry(subpath)?.files.includes(posix.normalize(file))),
  );
  const [home, other] = homes.includes('.')
    ? ['.']
    : uniqueBy(passedOn.length > 0 ? passedOn : homes, (each) => segmentsOf(each).join('/'));
  if (home === undefined) return asDefaultOfEntry(name, versions);
  if (other !== undefined) return [];
  return [{ subpath: home, name, evidence: `the new version exports ${name} from ${specifierOf(versions, home)}` }];
}

/** A name that got a new entry of its own, and is the default there. */
function asDefaultOfEntry(name: string, versions: BothVersions): Destination[] {
  const { before, after } = versions;
  const isHome = (home: string): boolean =>
    before.filesAt(home).length === 0 && after.mayExport(home, name) && after.entry(home)?.defaultNames[0] === name;
  const [home, other] = after.subpaths().filter((one) => segmentsOf(one).length === 1 && isHome(one));
  if (home === undefined || other !== undefined) return [];
  return [
    {
      subpath: home,
      name: 'default',
      evidence: `${name} is the default export of the new ${specifierOf(versions, home)}`,
    },
  ];
}

/** `require` of what is now an ES module gives its namespace, and a default that only held the exports is that namespace. */
function inOtherForm({ subpath, name }: Place, { after }: BothVersions, members: string[]): Destination[] {
  const names = after.entry(subpath)?.names;
  if (!names || names.has('default') !== (name === '*')) return [];
  const isHeld = (member: string): boolean =>
    names.has(member) ||
    after.code.named(member).some(({ owner }) => after.entry(subpath)?.defaultNames.includes(owner ?? ''));
  // The module alone mends nothing then, but it lets the check see each member, which a further edit can rename.
  const isRenamed = (member: string): boolean =>
    [...names.keys()].some((one) => wordsIn(one).join().includes(wordsIn(member).join()));
  const areNamed = members.map((member) => names.has(member));
  if (
    members.length > 0 &&
    (name === '*'
      ? (areNamed.some(Boolean) && !members.every(isHeld)) || areNamed.every(Boolean)
      : !areNamed.some(Boolean) && !members.every(isRenamed))
  )
    return [];
  return name === '*'
    ? [{ subpath, name: 'default', evidence: "the module's value is now its default export" }]
    : [{ subpath, name: '*', evidence: 'the module has no default any more, and exports its members by name' }];
}

/** The new subpaths that end as the old one did, the closest first. */
function namesakesOf(subpath: string, { before, after }: BothVersions): string[] {
  const old = segmentsOf(subpath);
  const all = after.subpaths();
  const namesIn = (folder: string): string[] =>
    all.filter((each) => posix.dirname(each) === folder).map((each) => posix.basename(each));
  const onlyDrops = (home: string): boolean => segmentsOf(home).every((segment) => old.includes(segment));
  const homes = all
    .filter((home) => home !== subpath && old.length > 0 && segmentsOf(home).at(-1) === old.at(-1) && after.entry(home))
    .filter((home) => onlyDrops(home) || !before.entry(home))
    .filter((home) => onlyDrops(home) || !isParallel(namesIn(posix.dirname(home)), namesIn('.')));
  const shared = (home: string): number => segmentsOf(home).filter((segment) => old.includes(segment)).length;
  return sortedBy(
    homes,
    (home) => -shared(home),
    (home) => home.length,
  ).slice(0, homes.some(onlyDrops) ? 1 : 2);
}

function outerSubpaths(subpath: string): string[] {
  return subpath === '.' ? [] : [posix.dirname(subpath), ...outerSubpaths(posix.dirname(subpath))];
}

function segmentsOf(subpath: string): string[] {
  const segments = subpath.replace(/\.[cm]?js$/, '').split('/');
  return segments.filter((segment) => segment !== '.' && segment !== 'index');
}

/**
 * Whether the old version declared the name differently in the two entries. A promise of the same result does not
 * count, since an edit can await it.
 */
function differs(left: Entry | null, right: Entry | null, name: string): boolean {
  const [own = [], others = []] = [left?.names.get(name), right?.names.get(name)];
  return (
    others.length > 0 &&
    own.some(
      (declaration) =>
        !others.includes(declaration.replace(/^([^=]*\):)Promise<(.*)>$/, '$1$2')) && !others.includes(declaration),
    )
  );
}

/** Many of the same names mean a second flavour of the whole API, such as a curried one or an older major. */
function isParallel(names: string[], mainNames: string[]): boolean {
  const main = new Set(mainNames);
  const shared = names.filter((name) => main.has(name)).length;
  return shared >= 3 && shared * 3 >= names.length;
}
