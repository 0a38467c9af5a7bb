import { posix } from 'node:path';
import { packageNameOf } from '../../../usage/module-references.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import { type Destination, type BothVersions, destinationsOf, specifierOf } from '../evidence/destinations.ts';
import { kinshipOf } from '../evidence/likeness.ts';
import { mentions } from '../evidence/rename-wording.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { splitOffFrom } from '../evidence/split-offs.ts';
import type { Imported } from '../repair.schema.ts';
import { canImport } from '../syntax/imports.ts';
import { type Taken, loadsIn } from '../syntax/loads.ts';
import { childOf, endOf, inserting, replacing, textOf } from '../syntax/source-file.ts';
import { type NameUse, isWritten, membersAt, useOf } from '../syntax/uses.ts';
import { adjustedUses } from './calls.ts';
import { doubtOnNamesake, membersRead, passedOnFrom, suspectsIn } from './modules.ts';
import { successorsOf } from './names.ts';
import { type Draft, type Spot, exportedBy, linesAt, ownersOf } from './spot.ts';

/** A member of a module that is now exported elsewhere: by another entry, or by a package of its own. */
export async function importMembers(spot: Spot): Promise<Draft[]> {
  const { file, sites, name, versions, change } = spot;
  if (!versions) return [];
  const split = await splitOffFrom(spot);
  const importing = (to: Imported): Pick<Draft, 'imports'> => ({ imports: [{ ...to, local: name, isType: false }] });
  const members = membersAt(file, sites, name).filter(({ origin }) => origin?.taken.form !== 'member');
  const found = members.flatMap((use): Draft[] => {
    const { path, word, origin } = use;
    const isOfWhole =
      /^(?:\*|default)$/.test(origin?.taken.name ?? '') &&
      packageNameOf(origin?.load.specifier ?? '') === versions.name;
    const edit = { lines: linesAt(spot, word), splices: [replacing(path.node, name)] };
    const apart =
      split && isOfWhole && canImport(file, split.to.specifier, name)
        ? [{ ...split, ...edit, ...importing(split.to) }]
        : [];
    return [...asExports(spot, use, versions), ...apart];
  });
  const moved = loadsIn(file)
    .filter(({ specifier }) => split && packageNameOf(specifier) === versions.name)
    .flatMap((load): Draft[] => {
      const taken = suspectsIn(spot, load).filter(
        (one) => change.kind === 'module-unloadable' || (one.name === name && split?.to.name !== '*'),
      );
      const moves = taken.map((one) => ({
        from: { specifier: load.specifier, name: one.name },
        to: {
          specifier: split?.to.specifier ?? '',
          name: change.kind === 'module-unloadable' ? one.name : (split?.to.name ?? ''),
        },
      }));
      const lines = linesAt(
        spot,
        load.statement.node,
        ...taken.flatMap(({ references }) => references.map(({ node }) => node)),
      );
      return split && moves.length > 0 ? [{ ...split, moves, lines }] : [];
    });
  return [...found, ...moved];
}

/** A member of the module, or of something that it exports, that is now an export itself. */
function asExports(spot: Spot, use: NameUse, versions: BothVersions): Draft[] {
  const { file, name, change } = spot;
  const { before, after } = versions;
  let root = use;
  while (!root.origin && root.receiver) root = useOf(file, childOf(root.path, root.receiver));
  const { origin, receiver } = root;
  if (!origin || packageNameOf(origin.load.specifier) !== versions.name) return [];
  const subpath = `.${origin.load.specifier.slice(versions.name.length)}`;
  const isDirect = root === use && /^(?:\*|default)$/.test(origin.taken.name);
  const isNamespace = origin.taken.name === '*' && origin.taken.form !== 'member';
  const old = before.code.on(ownersOf(spot, use), name);
  const isExport = (word: string): boolean =>
    after.entry(subpath)?.names.has(word) === true && !(isDirect && isNamespace);
  // A function of the same name as a method takes its object as an argument, or is something else.
  const isSame =
    isDirect ||
    (!before.entry(subpath)?.names.has(name) &&
      !old.some((one) => !one.isType && /\bthis\b/.test(textOf(one.file, implementationOf(one).node))));
  const homes: Destination[] = [
    ...(isExport(name) && isSame && change.kind !== 'deprecated'
      ? [{ subpath, name, evidence: `${name} is now exported by name` }]
      : []),
    ...(isDirect ? passedOnFrom({ subpath, name }, versions) : []),
    ...(isDirect
      ? destinationsOf({ subpath, name }, versions, []).map((home) => ({
          ...home,
          doubt: home.doubt ?? doubtOnNamesake(spot, subpath, home, versions),
        }))
      : []),
    ...successorsOf(spot, use).flatMap((one) =>
      isExport(one.name) && one.name !== 'default' ? { ...one, subpath } : [],
    ),
  ];
  return homes.flatMap((home) => {
    const specifier = specifierOf(versions, home.subpath);
    const space = isNamespace && receiver && home.subpath === subpath ? `${textOf(file, receiver)}.` : '';
    if (!space && !canImport(file, specifier, home.name)) return [];
    const [was, now] = [
      signaturesOf(old, before.code),
      signaturesOf(exportedBy(after, home.subpath, home.name), after.code),
    ];
    const adjusted = adjustedUses(file, [use.path], { was, now, throws: '', specifier, exports: [] });
    return {
      lines: linesAt(spot, use.word),
      splices: [replacing(use.path.node, space + home.name), ...(adjusted.splices ?? [])],
      imports: [
        ...(space ? [] : [{ specifier, name: home.name, isType: use.path.node.type === 'TSQualifiedName' }]),
        ...(adjusted.imports ?? []),
      ],
      evidence: [home.evidence, ...adjusted.evidence],
      doubt: home.doubt ?? adjusted.doubt,
    };
  });
}

/** A default import that only holds members, which are exports now. Beside named imports, it can't become a namespace. */
export function listMembers(spot: Spot): Draft[] {
  const { file, name, versions } = spot;
  return loadsIn(file).flatMap((load) => {
    const { specifier, statement, taken } = load;
    const holder = taken.find((one) => one.name === 'default');
    if (name !== 'default' || !holder || taken.length === 1 || packageNameOf(specifier) !== versions?.name) return [];
    const entry = versions.after.entry(`.${specifier.slice(versions.name.length)}`);
    const members = membersRead(holder);
    const reads = holder.references.flatMap(({ key, parent }) => (key === 'object' && parent ? parent : []));
    const isListable = (member: string): boolean =>
      entry?.names.has(member) === true && canImport(file, specifier, member);
    if (reads.length === 0 || reads.length !== members.length || reads.some(isWritten) || !members.every(isListable))
      return [];
    return {
      lines: linesAt(spot, statement.node, ...reads.map(({ node }) => node)),
      splices: reads.map(({ node }, index) => replacing(node, members[index] ?? '')),
      imports: members.map((member) => ({ specifier, name: member, isType: false })),
      evidence: ['the module has no default any more, and exports its members by name'],
    };
  });
}

/** Exports that are now members of the default export, or that Node no longer finds by name in a CommonJS module. */
export function importDefault(spot: Spot): Draft[] {
  const { file, change, versions } = spot;
  const isUndetected = change.kind === 'export-removed' && change.now === 'undetected';
  return loadsIn(file).flatMap((load) => {
    const { specifier, statement } = load;
    if (!versions || load.kind === 'export' || packageNameOf(specifier) !== versions.name) return [];
    const subpath = `.${specifier.slice(versions.name.length)}`;
    const entry = versions.after.entry(subpath);
    if (!entry || !(isUndetected || entry.names.has('default'))) return [];
    const texts = [...entry.files, ...entry.defaultFiles].map((path) => versions.after.code.textAt(path) ?? '');
    const isMember = ({ name, form, references }: Taken): boolean => {
      const isPlain = references.every(
        ({ key, parent }) => key !== 'local' && !(parent && 'shorthand' in parent.node && parent.node.shorthand),
      );
      if (form !== 'listed' || references.length === 0 || !isPlain) return false;
      if (isUndetected) return true;
      // What another file exports is only a member if the default export is put together from imports.
      const isHeld = ({ owner }: Definition): boolean =>
        owner !== 'exports' || texts.some((text) => mentions(text, name) || /\bimport \* as /.test(text));
      const now = entry.names.has(name)
        ? []
        : versions.after.code.on([...entry.defaultNames, 'exports'], name).filter(isHeld);
      return now.length > 0 && kinshipOf(exportedBy(versions.before, subpath, name), now) !== 'unlike';
    };
    const taken = suspectsIn(spot, load).filter(
      (one) => (change.kind === 'module-format' || one.name === spot.name) && isMember(one),
    );
    if (taken.length === 0) return [];
    const lines = linesAt(
      spot,
      statement.node,
      ...taken.flatMap(({ references }) => references.map(({ node }) => node)),
    );
    const evidence = taken.map(({ name }) => `${name} is a member of the default export`);
    if (!isUndetected && load.value?.node.type === 'CallExpression' && load.taken.every(isMember))
      return { lines, splices: [inserting(endOf(load.value.node), '.default')], evidence };
    const own = load.taken.find((one) => one.name === 'default')?.local;
    const local = own
      ? textOf(file, own)
      : posix.basename(versions.name).replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
    if (!own && !canImport(file, specifier, local)) return [];
    return {
      lines,
      splices: taken.flatMap(({ name, references }) =>
        references.map(({ node }) => replacing(node, `${local}.${name}`)),
      ),
      imports: [{ specifier, name: 'default', local, isType: false }],
      evidence,
    };
  });
}
