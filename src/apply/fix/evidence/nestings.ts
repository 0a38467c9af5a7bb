import { sortedUnique } from '../../../host/collections.ts';
import { closest, keyName } from '../../../usage/syntax/tree.ts';
import { nodesIn, textOf } from '../syntax/source-file.ts';
import type { Definition } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { likeness, wordsIn } from './likeness.ts';
import type { PackageCode } from './package-code.ts';
import type { Successor } from './successors.ts';

const LEAST_SHARED = 0.25;
const PLAIN_TYPE = /^:(?:string|number|boolean|Date|any|unknown|null|undefined|\|)+$/;
const MOST_TYPES = 6;

/** A member that went one level down, as `formState.errors` for `errors`. Only types can show that. */
export function nestingsOf(old: Definition[], name: string, { before, after }: BothVersions): Successor[] {
  const owns = old.filter(isMemberType).slice(0, MOST_TYPES);
  const namesBeside = (one: Definition, code: PackageCode): string[] => code.siblingsOf(one).map((each) => each.name);
  // Either the holder stands where the member stood, or it holds the whole of the member's old type.
  const isMoved = (own: Definition, inner: Definition, holder: Definition): boolean => {
    const names = namesBeside(holder, after.code);
    const isSameOwner = holder.owner === own.owner || likeness(namesBeside(own, before.code), names) >= LEAST_SHARED;
    return !names.includes(name) && (isSameOwner || (inner.owner === own.owner && isNew(holder)));
  };
  const isNew = (holder: Definition): boolean =>
    !before.code.named(holder.name).some(({ owner }) => owner === holder.owner);
  // `user.team.id` is not the `user.id` that went away. A plain name with a plain type can belong to anything.
  const isSame = (own: Definition, inner: Definition): boolean =>
    typeOf(inner) === typeOf(own) &&
    (inner.owner === own.owner ||
      ((wordsIn(name).length > 1 || !PLAIN_TYPE.test(typeOf(own))) &&
        !before.code.named(name).some(({ owner }) => owner === inner.owner)));
  const inners = owns.length > 0 ? after.code.named(name).filter(isMemberType).slice(0, MOST_TYPES) : [];
  const found = inners.flatMap((inner) =>
    holdersOf(inner, after.code).flatMap((holder) =>
      owns
        .filter((own) => isMoved(own, inner, holder))
        .map((own) => ({ holder: holder.name, isSure: isSame(own, inner) })),
    ),
  );
  const [holder, rival] = sortedUnique(found.map((one) => one.holder));
  if (holder === undefined || rival !== undefined) return [];
  // A response's `config.headers` were there all along, and are not its `headers`.
  const oldHolders = before.code
    .named(name)
    .filter(isMemberType)
    .flatMap((one) => holdersOf(one, before.code));
  if (oldHolders.some((one) => one.name === holder && owns.some(({ owner }) => owner === one.owner))) return [];
  return [
    {
      name: `${holder}.${name}`,
      evidence: `the new version has ${name} one level down, in ${holder}`,
      doubt: found.some(({ isSure }) => isSure) ? undefined : 'It may be another member of that name.',
    },
  ];
}

function isMemberType({ value, isType }: Definition): boolean {
  return isType && value.node.type === 'TSPropertySignature';
}

/** The members whose type has this member: written out, or by its name. */
function holdersOf({ file, value, owner }: Definition, code: PackageCode): Definition[] {
  const around = closest(value.parent, ({ node }) => node.type === 'TSPropertySignature');
  if (around) return code.inFile(file.path).filter((one) => one.value.node === around.node);
  return code
    .inFilesWith(owner ?? '', true)
    .filter(isMemberType)
    .filter((one) => {
      const first = nodesIn(one.file, one.value.node).find(({ key }) => key === 'typeName');
      return first?.parent?.parent?.parent?.node === one.value.node && keyName(first.node) === owner;
    });
}

/** Without its arguments, whose names mean nothing outside their own declaration. */
function typeOf({ file, value: { node } }: Definition): string {
  const type = 'typeAnnotation' in node && node.typeAnnotation ? textOf(file, node.typeAnnotation) : '';
  return type.replace(/<[^]*>|\s/g, '');
}
