import { sortedBy, sortedUnique } from '../../../host/collections.ts';
import { type Path, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { nodesIn, textOf } from '../syntax/source-file.ts';
import { type Definition, fingerprintOf, implementationOf, likeness, ownerNamed } from './definitions.ts';
import type { Versions } from './destinations.ts';
import type { Successor } from './successors.ts';

/** A shorter function, such as one that returns its argument, can be the same by chance. */
const LEAST_NODES = 12;
const LEAST_WORDS = 5;
const MOST_WRAPPER_NODES = 60;

/** The other names under which the two versions have the same thing as `old`, the surest first. `isOnlyNamed` in a type. */
export function twinsOf(old: Definition[], versions: Versions, isOnlyNamed: boolean): Successor[] {
  const [{ name } = { name: '' }] = old;
  const isNew = (one: Definition): boolean =>
    one.owner !== null &&
    one.name !== name &&
    !one.name.startsWith('_') &&
    !old.some((own) => versions.before.code.siblingsOf(own).some((sibling) => sibling.name === one.name));
  const only = (found: Definition[], evidence: (twin: string) => string, doubt?: string): Successor[] => {
    const [twin, rival] = sortedUnique(found.filter(isNew).map((one) => one.name));
    return twin === undefined || rival !== undefined ? [] : [{ name: twin, evidence: evidence(twin), doubt }];
  };
  const described = old.flatMap((one) => describedAlike(one, versions));
  return [
    ...sortedUnique(old.flatMap((one) => aliasesOf(one, versions))).map((alias) => ({
      name: alias,
      evidence: `${name} and ${alias} are two names for one thing in the package's code`,
    })),
    ...only(
      old.flatMap((one) => implementedAlike(one, versions)),
      (twin) => `${twin} has the code that ${name} had`,
    ),
    ...only(
      described.filter(({ isExact }) => isExact),
      (twin) => `${twin} is new, and is documented in the very words that ${name} was`,
    ),
    ...only(
      described,
      (twin) => `${twin} is new, and is documented much as ${name} was`,
      'Their descriptions or their code differ in part.',
    ),
    ...only(
      isOnlyNamed ? shapedAlike(old, versions, isNew) : [],
      (twin) => `the new type ${twin} has most members of ${name}, and a type changes nothing that runs`,
    ),
    ...only(
      old.flatMap((one) => typedAlike(one, versions)),
      (twin) => `${twin} is the only new member with the type that ${name} had`,
      'An equal type does not show an equal meaning.',
    ),
  ];
}

/** Whether the old version had both, each with code of its own. Then one is no mere new name for the other. */
export function areRivals(old: Definition[], name: string, { before }: Versions): boolean {
  return old.some((one) => {
    const other = before.code.siblingsOf(one).findLast((sibling) => sibling.name === name);
    const [own, theirs] = [fingerprintOf(one), other ? fingerprintOf(other) : []];
    if (!other || !isFunction(implementationOf(one).node) || theirs.length === 0) return false;
    return own.join() !== theirs.join() && !wraps(one, other.name) && !wraps(other, one.name);
  });
}

function wraps(definition: Definition, name: string): boolean {
  const calls = ({ node }: Path): boolean =>
    node.type === 'CallExpression' &&
    textOf(definition.file, node.callee)
      .replace(/\.(?:call|apply)$/, '')
      .split('.')
      .at(-1) === name;
  return (
    fingerprintOf(definition).length < MOST_WRAPPER_NODES &&
    nodesIn(definition.file, implementationOf(definition).node).some(calls)
  );
}

function aliasesOf(old: Definition, { before, after }: Versions): string[] {
  const { node } = implementationOf(old);
  const isOwn = node.type === 'MemberExpression' && ownerNamed(node.object) === old.owner;
  // Two members can hold the same constant and mean different things.
  const isCode = isFunction(node) || /^(?:Class|Call|Import)/.test(node.type);
  const others = isCode ? before.code.siblingsOf(old).filter((one) => implementationOf(one).node === node) : [];
  return [(isOwn && keyName(node.property, node.computed)) || old.name, ...others.map(({ name }) => name)].filter(
    (name) => name !== old.name && name !== 'default' && name !== 'undefined' && after.code.named(name).length > 0,
  );
}

function implementedAlike(old: Definition, { after }: Versions): Definition[] {
  const print = fingerprintOf(old);
  const words = print.filter((part) => part.startsWith('.'));
  if (print.length < LEAST_NODES) return [];
  const [longest = ''] = sortedBy(words, (word) => -word.length);
  const { type } = implementationOf(old).node;
  return after.code
    .inFilesWith(longest.slice(1), /^/, false)
    .filter(
      (one) =>
        one.owner !== null && (isFunction(implementationOf(one).node) || implementationOf(one).node.type === type),
    )
    .filter((one) => fingerprintOf(one).join() === print.join());
}

/** Words that the old version used for two things say nothing about either. */
function describedAlike(old: Definition, { before, after }: Versions): (Definition & { isExact: boolean })[] {
  const wordsOf = ({ description, name }: Definition): string[] =>
    description
      .split(/[^\w$]+/)
      .filter((word) => word && word !== name)
      .map((word) => word.toLowerCase());
  const openingOf = (one: Definition): string[] =>
    wordsOf({ ...one, description: one.description.split(/\.\s/)[0] ?? '' });
  const own = wordsOf(old);
  const isLike = (one: Definition): boolean => likeness(openingOf(old), openingOf(one)) >= 0.8;
  const isSame = (one: Definition): boolean => wordsOf(one).join() === own.join();
  if (own.length < LEAST_WORDS || before.code.siblingsOf(old).some((one) => one.name !== old.name && isSame(one)))
    return [];
  const opening = old.description
    .split(' ')
    .slice(0, 4)
    .filter((word) => !word.includes(old.name));
  const code = before.code
    .on([old.owner ?? ''], old.name)
    .map(fingerprintOf)
    .filter((print) => print.length > 0);
  return after.code
    .inFilesWith(
      opening.length === 4 ? opening.join(' ') : (sortedBy(own, (word) => -word.length)[0] ?? ''),
      /^/,
      old.isType || undefined,
    )
    .filter((one) => one.description && isLike(one))
    .map((one) => {
      const prints = after.code
        .on([one.owner ?? ''], one.name)
        .map(fingerprintOf)
        .filter((print) => print.length > 0);
      const isRewritten =
        code.length > 0 &&
        prints.length > 0 &&
        !prints.some((print) => code.some((was) => likeness(print, was) >= 0.3));
      return { ...one, isExact: isSame(one) && !isRewritten };
    });
}

/** The one new type that is most like the old one. */
function shapedAlike(old: Definition[], { after }: Versions, isNew: (one: Definition) => boolean): Definition[] {
  const isShape = ({ value, isType }: Definition): boolean =>
    isType && /^(?:Class|TS(?:Interface|TypeAlias))Declaration$/.test(value.node.type);
  const membersOf = ({ file, value }: Definition): string[] =>
    nodesIn(file, value.node).flatMap(({ node, key }) => (key === 'key' ? (keyName(node) ?? []) : []));
  const own = old.filter(isShape).flatMap(membersOf);
  const probes = own.length < 2 ? [] : sortedBy(own, (name) => -name.length).slice(0, 6);
  const scored = probes
    .flatMap((probe) => after.code.inFilesWith(probe, /^/, true))
    .filter((one) => isShape(one) && isNew(one))
    .map((one) => ({ one, score: likeness(own, membersOf(one)) }));
  const best = Math.max(0.35, ...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score === best).map(({ one }) => one);
}

function typedAlike(old: Definition, { after }: Versions): Definition[] {
  const typeOf = ({ file, value: { node } }: Definition): string | null =>
    node.type === 'TSPropertySignature' && node.typeAnnotation ? textOf(file, node.typeAnnotation) : null;
  const [home] = typeOf(old) ? after.code.typesNamed(old.owner ?? '', '') : [];
  return home
    ? after.code.inFile(home.file.path).filter((one) => one.owner === old.owner && typeOf(one) === typeOf(old))
    : [];
}
