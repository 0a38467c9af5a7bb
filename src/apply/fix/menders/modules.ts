import { posix } from 'node:path';
import { sortedBy } from '../../../host/collections.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Path, calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { implementationOf } from '../evidence/definitions.ts';
import {
  type Destination,
  type Place,
  type BothVersions,
  destinationsOf,
  samePathsOf,
  specifierOf,
} from '../evidence/destinations.ts';
import { areDescribedAlike, kinshipOf } from '../evidence/likeness.ts';
import { sourcesOf } from '../evidence/moved-files.ts';
import { firstImported, importedInItsPlace, isImportedInReadme } from '../evidence/readmes.ts';
import { isCautious } from '../evidence/rename-wording.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { type Successor, wordsOn } from '../evidence/successors.ts';
import { WHOLE, takeTheSame, twinsOf } from '../evidence/twins.ts';
import { type Load, type Taken, loadsIn } from '../syntax/loads.ts';
import { braced, itemText } from '../syntax/rename-taken.ts';
import { type SourceFile, type Splice, endOf, inserting, lineAt, replacing, textOf } from '../syntax/source-file.ts';
import { importsAt, isAt } from '../syntax/uses.ts';
import { statementsOn } from '../work.ts';
import { adjustedUses } from './calls.ts';
import { successorsOf } from './names.ts';
import { type Draft, type Spot, exportedBy, linesAt } from './spot.ts';

/** Repairs an import with another subpath or another name. Everything in one import statement moves together. */
export async function moveImports(spot: Spot): Promise<Draft[]> {
  const drafts: Draft[] = [];
  if (spot.change.kind === 'module-format' && spot.change.now === 'es-module') return [];
  for (const load of loadsIn(spot.file)) {
    const packageName = packageNameOf(load.specifier);
    const versions =
      packageName === spot.versions?.name
        ? spot.versions
        : packageName && (await spot.clues.versionsOf(packageName, spot.file.path));
    if (versions && versions !== spot.versions) continue;
    const options = suspectsIn(spot, load).map((taken) => placesFor(spot, load, taken, versions || null));
    const ranks = Math.max(0, ...options.map((places) => places.length));
    for (let rank = 0; rank < ranks; rank++) {
      const chosen = options.flatMap((places) => places[rank] ?? places.at(-1) ?? []);
      drafts.push({
        lines: chosen.flatMap(({ lines }) => lines),
        moves: chosen.flatMap(({ moves = [] }) => moves),
        splices: chosen.flatMap(({ splices = [] }) => splices),
        imports: chosen.flatMap(({ imports = [] }) => imports),
        evidence: chosen.flatMap(({ evidence }) => evidence),
        doubt: chosen.find(({ doubt }) => doubt)?.doubt,
      });
    }
  }
  return drafts;
}

/** What a load takes that the finding can be about: the name that it gives, or else all that is at its lines. */
export function suspectsIn({ sites, name, change }: Spot, load: Load): Taken[] {
  const lines = sites.map(({ line }) => line);
  const atLines = load.taken.filter((taken) => isAt(load, taken, lines));
  const named = atLines.filter((taken) => taken.name === name);
  return named.length > 0 || change.kind === 'deprecated' ? named : atLines;
}

function placesFor(spot: Spot, load: Load, taken: Taken, versions: BothVersions | null): Draft[] {
  const from = { specifier: load.specifier, name: taken.name };
  const lines = linesAt(spot, load.statement.node, ...taken.references.map(({ node }) => node));
  const [use] = importsAt(spot.file, spot.sites, taken.name);
  const isWhole = taken.name === 'default' || taken.name === '*';
  const successors = (): Successor[] =>
    taken.name === spot.name && !isWhole && !spot.change.kind.startsWith('module-') ? successorsOf(spot, use) : [];
  // A module of the project's own may pass the package's exports on.
  if (!versions)
    return successors().map(({ name, evidence, doubt }) => ({
      lines,
      moves: [{ from, to: { ...from, name } }],
      evidence: [evidence],
      doubt,
    }));
  const subpath = `.${load.specifier.slice(versions.name.length)}`;
  const isForEffect =
    taken.form === 'none' &&
    /^(?:ExpressionStatement|Program)$/.test(load.statement.parent?.node.type ?? '') &&
    !/\.(?![cm]?js$)\w+$/.test(subpath);
  // A member that the new version has nowhere is not brought back by importing its owner in another way.
  const isMember = taken.name !== spot.name && /-removed$|^call-throws$|^type-changed$/.test(spot.change.kind);
  if (isMember && (spot.change.kind === 'call-throws' || versions.after.code.named(spot.name).length === 0)) return [];
  // One that is still there, with another type, would only be hidden from the compiler.
  if (spot.change.kind === 'type-changed' && taken.references.some((one) => memberRead(one) === spot.name)) return [];
  const place = { subpath, name: taken.name, isGone: spot.change.kind === 'module-unloadable' };
  const members = membersRead(taken);
  const destinationsWith = (names: Successor[]): Destination[] =>
    destinationsOf(place, versions, names, members).map((one) =>
      one.name === taken.name && !isWhole
        ? { ...one, doubt: one.doubt ?? doubtOnNamesake(spot, subpath, one, versions) }
        : one,
    );
  // The search for another name is slow, and is needless where the old one leads somewhere.
  const near = [...passedOnFrom(place, versions), ...destinationsWith([])];
  const isSettled = near.some(({ name, doubt }) => !doubt && (name !== '*' || members.length > 0));
  const all = isSettled ? near : destinationsWith(isWhole ? twinsOfWhole(subpath, members, versions) : successors());
  return all.flatMap((found) => {
    const destination = found.name === '*' && members.length === 0 ? asValue(found, subpath, versions) : found;
    if (isMember && destination.name === '*' && !versions.after.entry(destination.subpath)?.names.has(spot.name))
      return [];
    const adjusted = adjustedFor(spot, taken, subpath, destination, versions);
    const inPlace = throughDefault(taken, subpath, destination, versions);
    const to = { specifier: specifierOf(versions, destination.subpath), name: destination.name };
    const listed = withItsMembers(spot.file, load, taken, destination, versions);
    return {
      ...adjusted,
      lines,
      splices: [...inPlace, ...listed, ...(adjusted.splices ?? [])],
      moves: inPlace.length > 0 ? [] : [{ from: listed.length > 0 ? { ...from, name: to.name } : from, to }],
      evidence: [destination.evidence, ...adjusted.evidence],
      doubt:
        destination.doubt ??
        adjusted.doubt ??
        (isForEffect ? 'It is loaded for its effect, which another file need not have.' : undefined),
    };
  });
}

/** Where a required module is called and its named exports are read too, only the calls go to its default. */
function throughDefault({ name, references }: Taken, subpath: string, to: Place, { after }: BothVersions): Splice[] {
  const calls = references.filter(({ key }) => key === 'callee');
  const members = references.flatMap((one) => memberRead(one) ?? []);
  const isMixed =
    calls.length + members.length === references.length && members.some((one) => after.entry(subpath)?.names.has(one));
  return name === '*' && to.name === 'default' && to.subpath === subpath && isMixed
    ? calls.map(({ node }) => inserting(endOf(node), '.default'))
    : [];
}

/** A required function that is now one export takes its members along, unless those are exports too. */
function withItsMembers(file: SourceFile, load: Load, taken: Taken, to: Place, { after }: BothVersions): Splice[] {
  const members = taken.references.flatMap((one) => memberRead(one) ?? []);
  const isMixed = members.length > 0 && members.length < taken.references.length;
  const areOwn = !members.some((one) => after.entry(to.subpath)?.names.has(one));
  const isNamed = load.kind === 'require' && taken.name === '*' && to.name !== '*' && to.name !== 'default';
  return taken.local && isNamed && isMixed && areOwn
    ? [replacing(taken.node, braced(file, itemText(load, to.name, textOf(file, taken.local))))]
    : [];
}

/** A module that was a function or a class, and is now an ES module, has that as its default. */
function asValue(to: Destination, subpath: string, { before, after }: BothVersions): Destination {
  const [old, now] = [before.entry(subpath), after.entry(to.subpath)];
  return now?.isEsModule && now.names.has('default') && old?.names.size === 0 ? { ...to, name: 'default' } : to;
}

/** The named export that has the code or the words of what the module itself was. */
function twinsOfWhole(subpath: string, members: string[], versions: BothVersions): Successor[] {
  const names = versions.after.entry(subpath)?.names;
  const old = exportedBy(versions.before, subpath, '*');
  // The members of a function did not move with it, while those of an instance did.
  const isInstance = old.some((one) => implementationOf(one).node.type === 'NewExpression');
  if (!names || (members.length > 0 && !isInstance)) return [];
  const specifier = specifierOf(versions, subpath);
  const [was, now] = [versions.before, versions.after].map((side) => firstImported(specifier, side));
  // A like name is enough for the export that the README now opens with.
  const twins = twinsOf(old, WHOLE, versions, false).map((one) =>
    was === 'default' &&
    one.name === now &&
    one.doubt &&
    kinshipOf(old, exportedBy(versions.after, subpath, now)) !== 'altered'
      ? { name: one.name, evidence: `${one.evidence}, and the README now opens with it` }
      : one,
  );
  const all = [...twins, ...importedInItsPlace(specifier, versions)].filter(({ name }) => names.has(name));
  return sortedBy(all, ({ doubt }) => Number(doubt !== undefined));
}

/** The entries that now serve the file from which the old version only passed a name on. */
export function passedOnFrom({ subpath, name, isGone }: Place, versions: BothVersions): Destination[] {
  const { before, after } = versions;
  if (name === '*' || name === 'default' || (!isGone && after.entry(subpath)?.names.has(name))) return [];
  return sourcesOf(exportedBy(before, subpath, name), versions)
    .filter((home) => after.isEncapsulated && after.entry(home)?.names.has(name))
    .map((home) => ({
      subpath: home,
      name,
      evidence: `the old version only passed ${name} on from what is now ${specifierOf(versions, home)}`,
    }));
}

/**
 * An export of the same name in another entry may be unrelated. The notes, its description or its code must link it to
 * the old one.
 */
export function doubtOnNamesake(
  { finding, change, clues }: Spot,
  subpath: string,
  to: Destination,
  versions: BothVersions,
): string | undefined {
  const [old, now] = [exportedBy(versions.before, subpath, to.name), exportedBy(versions.after, to.subpath, to.name)];
  const rival = exportedBy(versions.before, to.subpath, to.name);
  const isAsyncTwin = signaturesOf(old, versions.before.code).some(({ givesPromise }) => givesPromise);
  const isRivalled = rival.length > 0 && !isAsyncTwin && !['same', 'unknown'].includes(kinshipOf(old, rival));
  const isTied =
    (!isRivalled && (to.subpath === '.' || kinshipOf(old, now) !== 'unlike')) ||
    posix.basename(subpath) === posix.basename(to.subpath) ||
    (!isRivalled &&
      takeTheSame(old, now, versions) &&
      isImportedInReadme(specifierOf(versions, subpath), to.name, versions.before) &&
      isImportedInReadme(specifierOf(versions, to.subpath), to.name, versions.after)) ||
    (!isRivalled && areDescribedAlike(old, now)) ||
    wordsOn(to.name, [], statementsOn(finding, change, clues)).some(
      (text) => text.includes(specifierOf(versions, to.subpath)) && !isCautious(text),
    );
  return isTied ? undefined : 'It has the same name, and other code.';
}

/** Empty where anything else is done with it. */
export function membersRead({ references }: Taken): string[] {
  const names = references.flatMap((reference) => {
    const { key, parent } = reference;
    const pattern = key === 'init' && parent?.node.type === 'VariableDeclarator' ? parent.node.id : null;
    if (pattern?.type === 'ObjectPattern')
      return pattern.properties.map((one) => ('key' in one ? keyName(one.key, one.computed) : null));
    return memberRead(reference);
  });
  return names.every((name) => name !== null) ? names : [];
}

function memberRead({ key, parent }: Path): string | null {
  return key === 'object' && parent ? calleeName(parent.node) : null;
}

/** Another specifier for the same file, in code, a stylesheet or a config. */
export function respecify({ file, sites, name, versions }: Spot): Draft[] {
  if (!versions || packageNameOf(name) !== versions.name || name === versions.name) return [];
  return samePathsOf(`.${name.slice(versions.name.length)}`, versions).flatMap((subpath) =>
    sites.flatMap(({ line }) => {
      const text = specifierOf(versions, subpath);
      const { start, text: own } = lineAt(file, line);
      const at = own.indexOf(name);
      const splices = [{ start: start + at, end: start + at + name.length, text }];
      return at < 0 ? [] : { lines: [line], splices, evidence: [`the new version has the same file at ${text}`] };
    }),
  );
}

export function adjustedFor(
  { file }: Spot,
  taken: Taken,
  subpath: string,
  to: Destination,
  { before, after, name }: BothVersions,
): ReturnType<typeof adjustedUses> {
  const was = signaturesOf(exportedBy(before, subpath, taken.name), before.code);
  const now = signaturesOf(exportedBy(after, to.subpath, to.name), after.code);
  return adjustedUses(file, taken.references, { was, now, throws: '', specifier: name, exports: [] });
}
