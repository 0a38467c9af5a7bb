import { sortedBy } from '../../../host/collections.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import { isFree } from '../syntax/rename-taken.ts';
import { nodesIn, textOf } from '../syntax/source-file.ts';
import type { Definition } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { likeness, wordsIn } from './likeness.ts';
import { type Signature, signaturesOf } from './signatures.ts';

const MOST_FUNCTIONS = 8;
/** Two members in common, such as `type` and `value`, can be chance. */
const LEAST_MEMBERS = 3;
const TYPE_NAME = /(?<=\b(?:class|interface|type) )[\w$]+/g;

type IsNew = (one: Definition) => boolean;

/** The types that the new version has at the parameters and results where the old one had this type. */
export function typesInItsPlace(name: string, { before, after }: BothVersions): Definition[] {
  const typesOf = ({ parameters, result }: Signature): string[] =>
    [result, ...parameters.map(({ type }) => type ?? '')].map((type) => type.replace(/<[^]*/, ''));
  const users = before.code
    .inFilesWith(name, true)
    .filter(({ file, value: { node } }) => /^TS(?:Declare|Method)/.test(node.type) && !isFree(textOf(file, node), name))
    .slice(0, MOST_FUNCTIONS);
  return users.flatMap((user) => {
    const now = after.code.named(user.name).filter(({ owner, isType }) => isType && owner === user.owner);
    const [old = []] = signaturesOf([user], before.code).map(typesOf);
    const heirs = signaturesOf(now, after.code)
      .map(typesOf)
      .flatMap((types) => (types.length === old.length ? types.filter((_, index) => old[index] === name) : []));
    return heirs.flatMap((heir) => (after.entry('.')?.names.has(heir) ? after.code.named(heir) : []));
  });
}

/** The one new type that is most like the old one. */
export function shapedAlike(old: Definition[], { after }: BothVersions, isNew: IsNew): Definition[] {
  const membersOf = ({ file, value }: Definition): string[] =>
    nodesIn(file, value.node).flatMap(({ node, key }) => (key === 'key' ? (keyName(node) ?? []) : []));
  const own = old.filter(isShape).flatMap(membersOf);
  const probes = own.length < 2 ? [] : sortedBy(own, (name) => -name.length).slice(0, 6);
  const scored = probes
    .flatMap((probe) => after.code.inFilesWith(probe, true))
    .filter((one) => isShape(one) && isNew(one) && isMadeAlike(old, one))
    .map((one) => ({ one, score: likeness(own, membersOf(one)) }))
    .filter(
      ({ one, score }) =>
        score === 1 || new Set(membersOf(one).filter((name) => own.includes(name))).size >= LEAST_MEMBERS,
    );
  const best = Math.max(0.35, ...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score === best).map(({ one }) => one);
}

/** Of the new types of the same form with one more word in their name, those that share most words with the old one. */
export function typesNamedAfter(old: Definition[], name: string, { after }: BothVersions, isNew: IsNew): Definition[] {
  const own = wordsIn(name);
  const isKin = (words: string[]): boolean =>
    words.length === own.length + 1 && own.every((word) => words.includes(word));
  const forms = new Set(old.filter(isShape).map(formOf));
  const kin = [...(after.entry('.')?.names.keys() ?? [])].filter((one) => /^[A-Z]/.test(one) && isKin(wordsIn(one)));
  // A set of icons can have thousands of such values, and each search for a name reads the whole package.
  const declared = new Set(
    [...(kin.length > 0 ? after.code.texts : [])].flatMap(
      ([path, text]) => (path.endsWith('ts') && text.match(TYPE_NAME)) || [],
    ),
  );
  const all = kin
    .filter((one) => declared.has(one))
    .flatMap((one) => after.code.named(one))
    .filter(
      (one) => isShape(one) && (forms.size === 0 || forms.has(formOf(one))) && isNew(one) && isMadeAlike(old, one),
    );
  const wordsOf = (one: Definition): string[] => wordsIn(`${one.description} ${textOf(one.file, one.value.node)}`);
  const scores = all.map((one) => likeness(old.flatMap(wordsOf), wordsOf(one)));
  return all.filter((_, index) => scores[index] === Math.max(...scores));
}

/** The values of a class that the project can construct need a type that it can construct too. */
function isMadeAlike(old: Definition[], heir: Definition): boolean {
  const canConstruct = ({ value: { node } }: Definition): boolean =>
    node.type === 'ClassDeclaration' &&
    !node.abstract &&
    !node.body.body.some(
      (one) => 'kind' in one && one.kind === 'constructor' && (one.accessibility ?? 'public') !== 'public',
    );
  return !old.filter(isShape).some(canConstruct) || canConstruct(heir);
}

function isShape({ value, isType }: Definition): boolean {
  return isType && /^(?:Class|TS(?:Interface|TypeAlias))Declaration$/.test(value.node.type);
}

/** A reference to another type counts as an object. */
function formOf({ value: { node } }: Definition): 'list' | 'plain' | 'object' {
  const meant = node.type === 'TSTypeAliasDeclaration' ? node.typeAnnotation : node;
  const parts = meant.type === 'TSUnionType' ? meant.types : [meant];
  if (parts.every(({ type }) => /^TS(?:Array|Tuple)Type$/.test(type))) return 'list';
  return parts.every(({ type }) => /^TS(?:\w+Keyword|LiteralType)$/.test(type)) ? 'plain' : 'object';
}
