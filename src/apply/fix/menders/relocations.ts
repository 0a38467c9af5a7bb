import type { Node } from '@babel/types';
import { sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { packageNameOf } from '../../../usage/module-references.ts';
import { calleeName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf, needsInstance } from '../evidence/definitions.ts';
import { type Versions, specifierOf } from '../evidence/destinations.ts';
import { type Kinship, areDescribedAlike, kinshipOf } from '../evidence/likeness.ts';
import { calledInItsPlace } from '../evidence/readmes.ts';
import { isCautious } from '../evidence/rename-wording.ts';
import { type Signature, declared, signaturesOf } from '../evidence/signatures.ts';
import type { Successor } from '../evidence/successors.ts';
import { takeTheSame } from '../evidence/twins.ts';
import { canImport } from '../syntax/imports.ts';
import { listed, rewriting } from '../syntax/rewriting.ts';
import { childOf, replacing, textOf } from '../syntax/source-file.ts';
import { type NameUse, callOf, importsAt, isWritten, membersAt, useOf } from '../syntax/uses.ts';
import { adjustedUses } from './calls.ts';
import { type Draft, type Spot, definitionsOf, exportedBy, linesAt, ownersOf } from './spot.ts';

/** The compiler's errors for a type that is used as a value. */
const ONLY_A_TYPE = [1362, 2693];

/** A function of the module that is now a member of one of its exports, as `Parser.parse` for `parse`. */
export function callOnExports(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const isOfModule = ({ origin, receiver }: NameUse): boolean =>
    origin?.load.specifier === versions.name && (!receiver || /^(?:\*|default)$/.test(origin.taken.name));
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)].filter(isOfModule);
  const [first] = uses;
  if (!first || !uses.every(({ path }) => callOf(path))) return [];
  const { before, after, name: specifier } = versions;
  const old = definitionsOf(spot, first, before);
  return holdersOf(name, old, versions).flatMap(({ holder, name: member, evidence, doubt }) => {
    if (!canImport(file, specifier, holder)) return [];
    const [was, now] = [signaturesOf(old, before.code), signaturesOf(after.code.on([holder], member), after.code)];
    const paths = uses.map(({ path }) => path);
    const adjusted = adjustedUses(file, paths, { was, now, throws: '', specifier, exports: [] });
    return {
      lines: linesAt(spot, ...uses.flatMap(({ word, origin }) => [word, origin?.load.statement.node ?? word])),
      splices: [...paths.map(({ node }) => replacing(node, `${holder}.${member}`)), ...(adjusted.splices ?? [])],
      imports: [{ specifier, name: holder, isType: false }, ...(adjusted.imports ?? [])],
      evidence: [evidence, ...adjusted.evidence],
      doubt: doubt ?? adjusted.doubt,
    };
  });
}

function holdersOf(name: string, old: Definition[], versions: Versions): (Successor & { holder: string })[] {
  const { code } = versions.after;
  const isHeld = (holder: string | null | undefined, member: string): holder is string => {
    const own = code.named(member).filter(({ owner }) => owner === holder);
    return own.length > 0 && !own.some(needsInstance) && versions.after.entry('.')?.names.has(holder ?? '') === true;
  };
  const shown = calledInItsPlace(name, versions).flatMap(({ callee: [holder, member, more], ...successor }) =>
    member && !more && isHeld(holder, member) ? { ...successor, holder } : [],
  );
  const was = signaturesOf(old, versions.before.code);
  // A namespace may be a whole file, whose comments then say what it is called.
  const documented = code
    .named(name)
    .filter((one) => one.owner === 'exports' && takeTheSame(old, [one], versions))
    .flatMap(({ comment }) => [...comment.matchAll(/`([\w$]+)\.([\w$]+)\(/g)])
    .flatMap(([, space = '', member]) => (member === name && versions.after.entry('.')?.names.has(space) ? space : []));
  const kin = code.named(name).filter((one) => isKin(kinshipOf(old, [one]), was, signaturesOf([one], code)));
  const [holder, rival] = sortedUnique([
    ...documented,
    ...kin.flatMap(({ owner }) => (isHeld(owner, name) ? owner : [])),
  ]);
  const evidence = `${holder}.${name} has the name that ${name} had, and is written or declared as that was`;
  return holder === undefined || rival !== undefined ? shown : [...shown, { holder, name, evidence }];
}

/** An object that only grouped some functions is gone, and each is an export: by its name, or by both names in one. */
export function skipHolders(spot: Spot): Draft[] {
  const { file, sites, name, versions, change } = spot;
  if (!versions || (change.kind === 'type-changed' && !ONLY_A_TYPE.includes(change.code))) return [];
  const { before, after, name: specifier } = versions;
  const names = [...(after.entry('.')?.names.keys() ?? [])];
  return [...membersAt(file, sites, name), ...importsAt(file, sites, name)].flatMap(
    ({ path, word, receiver, origin }) => {
      const outer = path.key === 'object' ? path.parent : null;
      const member = outer && calleeName(outer.node);
      if (!outer || !member || origin?.load.specifier !== specifier) return [];
      const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
      const isWhole = receiver !== null && origin.taken.name === '*' && origin.taken.form !== 'member';
      const isThere = (one: string): boolean =>
        names.includes(one) || (isWhole && one !== member && after.code.on([], one).length > 0);
      const next = [member + capital(name), name + capital(member), member].find(isThere);
      if (!next || (next === member && before.entry('.')?.names.has(member))) return [];
      if (!isWhole && !canImport(file, specifier, next)) return [];
      const [old, now] = [before.code.on([name], member), exportedBy(after, '.', next)];
      const [was, is] = [signaturesOf(old, before.code), signaturesOf(now, after.code)];
      const adjusted = adjustedUses(file, [outer], { was, now: is, throws: '', specifier, exports: [] });
      const isTied = (next !== member && before.code.on([], next).length === 0) || isKin(kinshipOf(old, now), was, is);
      return {
        lines: linesAt(spot, word),
        splices: [
          replacing(outer.node, isWhole ? `${textOf(file, receiver)}.${next}` : next),
          ...(adjusted.splices ?? []),
        ],
        imports: [...(isWhole ? [] : [{ specifier, name: next, isType: false }]), ...(adjusted.imports ?? [])],
        evidence: [`${name} is gone, and its ${member} is now exported as ${next}`, ...adjusted.evidence],
        doubt: adjusted.doubt ?? (isTied ? undefined : 'It has the same name, and other code.'),
      };
    },
  );
}

/** An object that grouped some functions has become an entry of that name, as `kit/helpers` for `kit.helpers`. */
export function importHolders(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const { before, after } = versions;
  const uses = [...membersAt(file, sites, name), ...importsAt(file, sites, name)];
  const specifier = specifierOf(versions, `./${name}`);
  const accesses = uses.flatMap(({ path: { key, parent }, origin }) => {
    const member = key === 'object' && parent && !isWritten(parent) ? calleeName(parent.node) : null;
    const isThere =
      member !== null && after.entry(`./${name}`)?.names.has(member) && canImport(file, specifier, member);
    return parent && isThere && origin?.load.specifier === versions.name ? { node: parent.node, member } : [];
  });
  if (uses.length === 0 || accesses.length < uses.length) return [];
  const members = sortedUnique(accesses.map(({ member }) => member));
  const isTied = members.every((member) => {
    const [old, now] = [before.code.on([name], member), exportedBy(after, `./${name}`, member)];
    return (
      areDescribedAlike(old, now) ||
      isKin(kinshipOf(old, now), signaturesOf(old, before.code), signaturesOf(now, after.code))
    );
  });
  return [
    {
      lines: sites.map(({ line }) => line),
      splices: accesses.map(({ node, member }) => replacing(node, member)),
      imports: members.map((member) => ({ specifier, name: member, isType: false })),
      evidence: [`${name} is now the entry ${specifier}, which exports ${members.join(' and ')}`],
      doubt: isTied ? undefined : 'It has the same name, and other code.',
    },
  ];
}

/**
 * The methods of an object with no state have become functions. It has none if it was made without arguments, and the
 * file does nothing with it but call such methods.
 */
export function freeMethods(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const { before, after, name: specifier } = versions;
  const isFreed = (owner: string, method: string): boolean => {
    if (before.entry('.')?.names.has(method) || !after.entry('.')?.names.has(method)) return false;
    const [old, now] = [before.code.on([owner], method), exportedBy(after, '.', method)];
    const namesIn = ({ parameters }: Signature): string => parameters.map((one) => one.name).join();
    const taken = signaturesOf(now, after.code).map(namesIn);
    return (
      signaturesOf(old, before.code).some((one) => taken.includes(namesIn(one))) &&
      areDescribedAlike(old, now) &&
      !old.some((one) => /\bthis\.[\w$#.]+ *(?:[-+|&?]*=(?!=)|\+\+|--)/.test(textOf(one.file, one.value.node)))
    );
  };
  return membersAt(file, sites, name).flatMap(({ path, word, receiver }) => {
    const binding = receiver?.type === 'Identifier' ? file.scopes.bindingOf(receiver, path) : undefined;
    const made = receiver && implementationOf({ file, value: childOf(path, receiver) });
    if (made?.node.type !== 'NewExpression' || made.node.arguments.length > 0) return [];
    const maker = useOf(file, childOf(made, made.node.callee));
    const owner = maker.receiver ? calleeName(maker.path.node) : maker.origin?.taken.name;
    const isShared = binding?.declaration.parent?.parent?.node.type === 'ExportNamedDeclaration';
    if (!owner || maker.origin?.load.specifier !== specifier || isShared || !canImport(file, specifier, name))
      return [];
    const accesses = binding ? file.scopes.referencesTo(binding).map(({ parent }) => parent) : [path];
    if (!accesses.every((one) => one && callOf(one) && isFreed(owner, calleeName(one.node) ?? ''))) return [];
    return {
      lines: linesAt(spot, word),
      splices: [replacing(path.node, name)],
      imports: [{ specifier, name, isType: false }],
      evidence: [`the new function ${name} takes what the method took, and is documented in the same words`],
    };
  });
}

/** Whether two functions of the same name are the same. Their code must be alike or, without code, their signatures. */
function isKin(kinship: Kinship, was: Signature[], now: Signature[]): boolean {
  if (kinship !== 'unknown') return kinship === 'same' || kinship === 'like';
  const outlineOf = ({ text, parameters, isType }: Signature): string | null =>
    isType ? `${parameters.length} ${text.slice(text.lastIndexOf('):'))}` : null;
  return was.some((old) => old.isType && now.some((one) => outlineOf(one) === outlineOf(old)));
}

/**
 * Replaces a method with the function that its `@deprecated` tag names. That takes the object, and then the same
 * arguments.
 */
export function passReceivers(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  return membersAt(file, sites, name).flatMap((use) => {
    const call = callOf(use.path);
    const old = versions.before.code.on(ownersOf(spot, use), name);
    const tagged = old.find(({ comment }) => comment.includes('@deprecated'));
    const [advised, rival] = tagged ? functionsIn(tagged.comment, versions) : [];
    if (call?.node.type !== 'CallExpression' || !use.receiver || !tagged || !advised || rival) return [];
    const given = call.node.arguments;
    const was = declared(signaturesOf(old, versions.before.code));
    const now = declared(signaturesOf(exportedBy(versions.after, advised.subpath, advised.name), versions.after.code));
    const signature = now.find((one) => was.some((other) => takesOneMore(one, other, given.length)));
    const object = signature && objectFor(signature, use.receiver, tagged);
    const specifier = specifierOf(versions, advised.subpath);
    if (!object || !canImport(file, specifier, advised.name)) return [];
    const pieces = [object, ...given];
    const splices = rewriting(file, call.node, pieces, [
      `${advised.name}(`,
      ...listed(pieces.map((one) => [one])),
      ')',
    ]);
    if (!splices) return [];
    return {
      lines: linesAt(spot, use.word),
      splices,
      imports: [{ specifier, name: advised.name, isType: false }],
      evidence: [`its @deprecated tag names ${advised.name} from ${specifier}, which takes the same arguments`],
      doubt: isCautious(tagged.comment.split('@example')[0]?.split('@deprecated')[1] ?? '')
        ? 'The maintainers attach a warning or a condition to it.'
        : undefined,
    };
  });
}

/** The exports that a deprecation shows as called, from the entries that it names or else from the main one. */
function functionsIn(comment: string, { name: packageName, after }: Versions): { subpath: string; name: string }[] {
  const advice = comment.slice(comment.indexOf('@deprecated'));
  const subpaths = [...advice.matchAll(/['"`]([@\w./-]+)['"`]/g)]
    .filter(([, specifier = '']) => packageNameOf(specifier) === packageName)
    .map(([, specifier = '']) => `.${specifier.slice(packageName.length)}`);
  const found = [...advice.matchAll(/(?<![\w$.])([\w$]+)\(|`([\w$]+)`|@link ([\w$]+)/g)].flatMap((match) => {
    const name = match.slice(1).find(Boolean) ?? '';
    const subpath = [...subpaths, '.'].find((one) => after.entry(one)?.names.has(name));
    return subpath ? { subpath, name } : [];
  });
  return uniqueBy(found, ({ name }) => name);
}

function takesOneMore(now: Signature, was: Signature, count: number): boolean {
  const rest = now.parameters.slice(1);
  return (
    was.parameters.length >= count &&
    (was.givesPromise === true) === (now.givesPromise === true) &&
    rest.slice(count).every(({ isOptional }) => isOptional) &&
    was.parameters.slice(0, count).every(({ name }, index) => rest[index]?.name === name)
  );
}

/** The method's own object, or the one that holds it where the tag writes `first.part.method` for a parameter `first`. */
function objectFor(
  { parameters: [first] }: Signature,
  receiver: Node,
  { owner, comment, name }: Definition,
): Node | null {
  if (!first) return null;
  if (first.type?.replace(/<[^]*/, '') === owner || comment.includes(`\`${first.name}.${name}(`)) return receiver;
  const isHeld =
    receiver.type === 'MemberExpression' &&
    receiver.property.type === 'Identifier' &&
    comment.includes(`\`${first.name}.${receiver.property.name}.${name}(`);
  return isHeld ? receiver.object : null;
}
