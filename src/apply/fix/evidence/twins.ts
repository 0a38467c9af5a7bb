import { sortedBy, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { closest, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { isReserved } from '../syntax/rename-taken.ts';
import { textOf } from '../syntax/source-file.ts';
import { type Definition, implementationOf, needsInstance, ownerNamed } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { doTheSame, fingerprintOf, isRewriteOf, isShort, kinshipOf, likeness, wordsIn } from './likeness.ts';
import { exportsOfSameFile } from './moved-files.ts';
import { spellingsOf } from './own-words.ts';
import { type Signature, declared, signaturesOf } from './signatures.ts';
import type { Successor } from './successors.ts';
import { shapedAlike, typesInItsPlace, typesNamedAfter } from './type-twins.ts';

/** A shorter function, such as one that returns its argument, would match too many others. */
const LEAST_NODES = 5;
const LEAST_WORDS = 5;
/** Before a name, these say nothing new about what it does. */
const PREFIXES = ['get', 'to', 'is', 'create', 'make'];

/** What stands for the name of a module's own value. */
export const WHOLE = 'the module';

/**
 * Other names for the same thing as the old definitions, the most certain first. `isOnlyNamed` means that it is only
 * used in a type.
 */
export function twinsOf(
  definitions: Definition[],
  name: string,
  versions: BothVersions,
  isOnlyNamed: boolean,
): Successor[] {
  const { before, after } = versions;
  // Some packages declare one thing many times over in a file.
  const old = uniqueBy(definitions, ({ file, owner, description }) => `${file.path} ${owner} ${description}`);
  if (old.length === 0) return [];
  const taken = new Set(
    old.flatMap((own) => before.code.siblingsOf(own).flatMap((one) => (one.owner === null ? [] : one.name))),
  );
  const holders = ['exports', 'module', ...(before.entry('.')?.defaultNames ?? [])];
  const isExport = old.some((one) => holders.includes(one.owner ?? '') && !needsInstance(one));
  // This searches the whole old version, so ask it last of a long list.
  const isNew = (one: Definition): boolean =>
    one.owner !== null &&
    one.name !== name &&
    !/^_|^constructor$/.test(one.name) &&
    !taken.has(one.name) &&
    !before.code.named(one.name).some(({ owner }) => owner === one.owner && owner !== 'exports') &&
    !(isExport && before.entry('.')?.names.has(one.name));
  const only = (found: Definition[], evidence: (twin: string) => string, doubt?: string): Successor[] => {
    const [twin, rival] = sortedUnique(found.map((one) => one.name));
    return twin === undefined || rival !== undefined ? [] : [{ name: twin, evidence: evidence(twin), doubt }];
  };
  const allOf = (one: Definition): Definition[] => after.code.on([one.owner ?? ''], one.name);
  const isIn =
    (...kinships: string[]) =>
    (one: Definition): boolean =>
      kinships.includes(kinshipOf(old, allOf(one)));
  const coded = [...old.flatMap((one) => withItsWords(one, versions)), ...withOneWordLess(name, versions)].filter(
    (one) => !isFilledIn(one),
  );
  const isPublic = (one: Definition): boolean =>
    isNew(one) ||
    (isExport && one.owner === 'exports' && one.name !== name && after.entry('.')?.names.has(one.name) === true);
  const described = old.flatMap((one) => describedAlike(one, versions)).filter(isNew);
  // A method does not become a free function by taking a prefix.
  const named = namedAlike(name, versions).filter(
    (one) => isNew(one) && (isExport || one.owner !== 'exports' || !PREFIXES.includes(wordsIn(one.name)[0] ?? '')),
  );
  // `kit.sync` and `kitSync` are the same words, so a short function may have been rewritten.
  const hasFamilyName = (one: Definition): boolean =>
    name !== WHOLE && wordsIn(versions.name).includes(wordsIn(one.name)[0] ?? '');
  const isOnlyPrefixed = (one: Definition): boolean =>
    PREFIXES.includes(wordsIn(one.name)[0] ?? '') && wordsIn(one.name).length === wordsIn(name).length + 1;
  const isKin = (one: Definition): boolean =>
    !isIn('altered', ...(isShort(old) && isShort(allOf(one)) && !hasFamilyName(one) ? ['unlike'] : []))(one) &&
    (isIn('same', 'like')(one) ||
      (isExport && wordsIn(one.name).join() === wordsIn(`${versions.name} ${name}`).join()) ||
      (name === WHOLE && wordsIn(one.name).at(-1) === wordsIn(versions.name).at(-1) && /^[a-z]/.test(one.name)) ||
      old.some((own) => allOf(one).some((other) => likeness(openingOf(own), openingOf(other)) >= 0.5)) ||
      ((name === WHOLE || !isOnlyPrefixed(one)) && takeTheSame(old, allOf(one), versions)));
  // A short function with other code does something else, and a long one may only be written anew.
  const isRewritten = (one: Definition): boolean =>
    isIn('unlike')(one) && !isShort(old) && !isShort(allOf(one)) && takeTheSame(old, allOf(one), versions);
  // Where the old owner still exists, a member of something else is not its member.
  const isOfOwner = (one: Definition): boolean =>
    old.some(({ owner }) => owner === one.owner) ||
    !old.some(({ owner, isType }) => isType && owner !== null && after.code.named(owner).length > 0);
  const differ = 'Their descriptions or their code differ in part.';
  return [
    ...sortedUnique(old.flatMap((one) => aliasesOf(one, versions))).map((alias) => ({
      name: alias,
      evidence: `${name} and ${alias} are two names for one thing in the package's code`,
    })),
    ...only(
      coded.filter((one) => kinshipOf(old, [one]) === 'same' && isPublic(one)),
      (twin) => `${twin} has the code that ${name} had`,
    ),
    ...only(
      [...coded, ...described].filter((one) => isRenamedThroughout(old, one, versions) && isNew(one)),
      (twin) => `${twin} has the code that ${name} had, and so has the method of that name which it calls`,
    ),
    ...only(
      exportsOfSameFile(old, versions).filter((one) => isNew(one) && after.entry('.')?.names.has(one.name)),
      (twin) => `${twin} is new, and comes from the file that ${name} came from`,
    ),
    ...only(
      described.filter((one) => one.isExact && (isIn('same', 'like', 'unknown')(one) || isRewritten(one))),
      (twin) => `${twin} is new, and is documented in the very words that ${name} was`,
    ),
    ...only(
      withoutSuffix(old, name, versions),
      (twin) => `${twin} now takes and gives what ${name} did, and no longer has its other form`,
    ),
    ...only(
      respelled(name, old, versions).filter(
        (one) => isNew(one) && isOfOwner(one) && (isIn('same', 'like', 'unknown')(one) || isRewritten(one)),
      ),
      (twin) => `${twin} is new, and is ${name} in another spelling`,
    ),
    ...only(
      name.endsWith('_') && isReserved(name.slice(0, -1))
        ? after.code.named(name.slice(0, -1)).filter((one) => isNew(one) && !isIn('altered')(one))
        : [],
      (twin) => `${twin} is new, and is the reserved word that ${name} stood for`,
    ),
    ...only(
      named.filter(isKin),
      (twin) => `${twin} is new, is named after ${name}, and is written or documented as that was`,
    ),
    ...only(
      coded.filter((one) => isRewriteOf(old, one) && isNew(one) && takeTheSame(old, [one], versions)),
      (twin) => `${twin} is new, and has the parameters and most of the code that ${name} had`,
    ),
    ...only(
      isOnlyNamed ? typesInItsPlace(name, versions).filter(isNew) : [],
      (twin) => `the package's functions have ${twin} where they had ${name}, and a type changes nothing that runs`,
    ),
    ...only(
      isOnlyNamed ? shapedAlike(old, versions, isNew) : [],
      (twin) => `the new type ${twin} has most members of ${name}, and a type changes nothing that runs`,
    ),
    ...only(
      isOnlyNamed ? typesNamedAfter(old, name, versions, isNew) : [],
      (twin) => `the new type ${twin} is named after ${name}, and a type changes nothing that runs`,
    ),
    ...only(described, (twin) => `${twin} is new, and is documented much as ${name} was`, differ),
    ...only(
      named.filter(isOfOwner),
      (twin) => `${twin} is new, and is named after ${name}`,
      'A like name does not show an equal meaning.',
    ),
    ...only(
      coded.filter((one) => kinshipOf(old, [one]) === 'altered' && isNew(one)),
      (twin) => `${twin} has nearly the code that ${name} had`,
      'A word or a constant in it differs.',
    ),
  ];
}

/** A function that hands its work to a method of its own name, where that is the package's and was renamed too. */
function isRenamedThroughout(old: Definition[], now: Definition, { before, after }: BothVersions): boolean {
  const innerOf = ({ code }: BothVersions['after'], { name, owner }: Definition): Definition[] =>
    code.named(name).filter((one) => one.owner !== owner && one.owner !== null);
  const printOf = (one: Definition): string =>
    fingerprintOf(one)
      .map((token) => (token === `.${one.name}` ? '#self' : token))
      .join();
  return old.some(
    (one) =>
      printOf(one).includes('#self') &&
      printOf(one) === printOf(now) &&
      kinshipOf(innerOf(before, one), innerOf(after, now)) === 'same',
  );
}

/** A field that some function works out. Two such fields may be read alike, or copied, and still mean different things. */
function isFilledIn(one: Definition): boolean {
  const isCode = /^(?:Class|Import)/.test(implementationOf(one).node.type) || isFunction(implementationOf(one).node);
  const isMember = one.owner !== null && one.owner !== 'exports' && one.owner !== 'module';
  return isMember && !one.isType && !isCode && closest(one.value.parent, ({ node }) => isFunction(node)) !== null;
}

function aliasesOf(old: Definition, { before, after }: BothVersions): string[] {
  const { node } = implementationOf(old);
  const isOwn = node.type === 'MemberExpression' && ownerNamed(node.object) === old.owner;
  const isMethod = (name: string): boolean =>
    before.code.named(name).some((one) => !one.isType && isFunction(implementationOf(one).node));
  // Two members can hold the same constant and mean different things, unless one is written as the other.
  // So can two that hold the same empty function.
  const isCode = isFunction(node) ? fingerprintOf(old).length > 0 : /^(?:Class|Call|Import)/.test(node.type);
  const isIt = (one: Definition): boolean =>
    (isCode && implementationOf(one).node === node) || one.name === textOf(old.file, old.value.node);
  const others = before.code.siblingsOf(old).filter(isIt);
  // As in `export { next as old } from './file'`.
  const statement = old.value.parent?.parent?.node;
  const source = statement?.type === 'ExportNamedDeclaration' && statement.source ? keyName(old.value.node) : null;
  return [
    source ?? old.name,
    (isOwn && keyName(node.property, node.computed)) || typeMeantBy(old) || old.name,
    ...others.map(({ name }) => name),
  ].filter(
    (name) =>
      name !== old.name &&
      name !== 'default' &&
      name !== 'undefined' &&
      (!isFilledIn(old) || isMethod(name)) &&
      (after.entry('.')?.hasForeignNames || after.code.named(name).length > 0),
  );
}

/** `B`, for `type A<T> = B<T>`. */
function typeMeantBy({ file, value: { node } }: Definition): string | null {
  if (node.type !== 'TSTypeAliasDeclaration' || node.typeAnnotation.type !== 'TSTypeReference') return null;
  const { typeName, typeParameters } = node.typeAnnotation;
  const given = typeParameters?.params.map((one) => textOf(file, one)) ?? [];
  return given.join() === (node.typeParameters?.params.map(({ name }) => name) ?? []).join() ? keyName(typeName) : null;
}

/** `load` for `loadAsync` or `loadSync`, where the plain name has taken over that form. */
export function withoutSuffix(old: Definition[], name: string, { before, after }: BothVersions): Definition[] {
  const [, plain, suffix] = /^(.+?)(Async|Sync|Promise)$/.exec(name) ?? [];
  if (plain === undefined) return [];
  const owners = old.flatMap(({ owner }) => owner ?? []);
  const now = after.code.on(owners, plain).filter(({ owner }) => owners.includes(owner ?? ''));
  const isOfForm = (all: Signature[]): boolean =>
    all.length > 0 && declared(all).every(({ givesPromise }) => givesPromise === (suffix !== 'Sync'));
  const [was, is] = [signaturesOf(old, before.code), signaturesOf(now, after.code)];
  const outlineOf = ({ parameters }: Signature): string => parameters.map((one) => one.name).join();
  const isSame = was.some((one) => is.some((other) => `${outlineOf(other)},`.startsWith(`${outlineOf(one)},`)));
  const wasOfForm = isOfForm(signaturesOf(before.code.on(owners, plain), before.code));
  // A function that gives nothing may only start its work.
  const isDone = suffix !== 'Sync' || doTheSame(old, now) || is.some(({ result }) => !/^(?:void)?$/.test(result));
  const takesOver = isSame && isDone && isOfForm(is);
  const needsNoPromise =
    suffix !== 'Sync' && givesAtOnce(was, is, signaturesOf(before.code.on(owners, plain), before.code));
  return isOfForm(was) && !wasOfForm && (takesOver || needsNoPromise) ? now : [];
}

/** A function that took a callback now takes what its twin with a promise took, and gives the result itself. */
function givesAtOnce(twin: Signature[], now: Signature[], earlier: Signature[]): boolean {
  const typesIn = ({ parameters }: Signature): string => parameters.map(({ type }) => type).join();
  const takesCallback = ({ parameters }: Signature): boolean => parameters.some(({ kind }) => kind === 'function');
  const isPlain = (one: Signature): boolean =>
    one.isType &&
    one.givesPromise === false &&
    one.result !== 'void' &&
    twin.some((old) => old.isType && typesIn(old) === typesIn(one));
  return earlier.length > 0 && declared(earlier).every(takesCallback) && now.length > 0 && declared(now).every(isPlain);
}

/** As `KickMembers` for `KICK_MEMBERS`. A first letter alone tells a class from its instance or its factory. */
function respelled(name: string, old: Definition[], { after }: BothVersions): Definition[] {
  const wasClass = old.some((one) => /\bthis\.[\w$]+ = function\b/.test(textOf(one.file, implementationOf(one).node)));
  const all = spellingsOf(name, after)
    .filter((word) => word.slice(1) !== name.slice(1) || (wasClass && word !== name && /^[A-Z]/.test(word)))
    .flatMap((word) => after.code.named(word));
  const closest = all.filter((one) => one.name[0] === name[0]);
  return closest.length > 0 ? closest : all;
}

/** As `forward` for `goForward`. */
function withOneWordLess(name: string, { after }: BothVersions): Definition[] {
  const words = name.split(/(?=[A-Z][a-z])/);
  const shorter = words.map((_, index) => words.toSpliced(index, 1).join(''));
  return shorter.flatMap((one) =>
    after.code.named(/^[a-z]/.test(name) ? one.replace(/^./, (first) => first.toLowerCase()) : one),
  );
}

/** The new code in the files that have the longest word of the old one that is still in use. */
function withItsWords(old: Definition, { after }: BothVersions): Definition[] {
  const print = fingerprintOf(old);
  const words = print.filter((part) => part.startsWith('.'));
  if (print.length < LEAST_NODES && words.length < 2 && !(old.owner === 'module' && words.length > 0)) return [];
  const texts = [...after.code.texts.values()];
  const kept = sortedBy(new Set(words), (word) => -word.length).find((word) =>
    texts.some((text) => text.includes(word.slice(1))),
  );
  return after.code.inFilesWith(kept?.slice(1) ?? '', false);
}

function describedIn({ description, name }: Definition): string[] {
  return description.split(/[^\w$]+/).flatMap((word) => (word && word !== name ? word.toLowerCase() : []));
}

function openingOf(one: Definition): string[] {
  return describedIn({ ...one, description: one.description.split(/\.\s/)[0] ?? '' });
}

/** A description that the old version used for two things identifies neither. */
function describedAlike(old: Definition, { before, after }: BothVersions): (Definition & { isExact: boolean })[] {
  const own = describedIn(old);
  const isSame = (one: Definition): boolean => describedIn(one).join() === own.join();
  if (own.length < LEAST_WORDS || before.code.siblingsOf(old).some((one) => one.name !== old.name && isSame(one)))
    return [];
  const opening = old.description
    .split(' ')
    .slice(0, 4)
    .filter((word) => !word.includes(old.name));
  const probe = opening.length === 4 ? opening.join(' ') : (sortedBy(own, (word) => -word.length)[0] ?? '');
  return after.code
    .inFilesWith(probe, old.isType || undefined)
    .filter((one) => one.description && likeness(openingOf(old), openingOf(one)) >= 0.8)
    .map((one) => ({ ...one, isExact: isSame(one) }));
}

/** The old name with the package's own or with a prefix, as `kitSync` for `sync` and `getType` for `type`. */
function namedAlike(name: string, { name: packageName, after }: BothVersions): Definition[] {
  const [own, family] = [name === WHOLE ? [] : wordsIn(name), wordsIn(packageName.replace(/^@.*\//, ''))];
  const isKin = (other: string): boolean => {
    const added = wordsIn(other).filter(
      (word) => !own.includes(word) && !(own.length > 0 ? /^as$/ : /^(?:create|async)$/).test(word),
    );
    return (
      own.every((word) => wordsIn(other).includes(word)) &&
      added.length > 0 &&
      added.every((word) => family.some((one) => isSpeltOut(one, word)))
    );
  };
  const capital = name.charAt(0).toUpperCase() + name.slice(1);
  const exported = [...(after.entry('.')?.names.keys() ?? [])].filter(isKin);
  return [...exported, ...PREFIXES.map((prefix) => prefix + capital)].flatMap((one) => after.code.named(one));
}

/** As `package` for `pkg`, and `temporary` for `tempy`. */
function isSpeltOut(short: string, word: string): boolean {
  return word.startsWith(short) || (short.length > 2 && new RegExp(`^${[...short].join('.*')}`).test(word));
}

export function takeTheSame(old: Definition[], now: Definition[], { before, after }: BothVersions): boolean {
  const namesIn = (all: Definition[], { code }: BothVersions['after']): string[] =>
    signaturesOf(all, code)
      .map(({ parameters }) =>
        parameters.map(({ name }) => wordsIn(name.replace(/^opts$/, 'options')).join('') || name).join(),
      )
      .filter(Boolean);
  return namesIn(old, before).some((names) => namesIn(now, after).includes(names));
}
