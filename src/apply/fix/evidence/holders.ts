import { sortedUnique } from '../../../host/collections.ts';
import { type Definition, needsInstance } from './definitions.ts';
import type { Versions } from './destinations.ts';
import { type Kinship, kinshipOf } from './likeness.ts';
import { calledInItsPlace } from './readmes.ts';
import { type Signature, signaturesOf } from './signatures.ts';
import type { Successor } from './successors.ts';
import { takeTheSame } from './twins.ts';
import { textOf } from '../syntax/source-file.ts';

/** The exports that now have a function of the module as their member. */
export function holdersOf(name: string, old: Definition[], versions: Versions): (Successor & { holder: string })[] {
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

/** The exports that each have one of a function's overloads, word for word. The compiler tells which a call needs. */
export function heirsOfOverloads(
  name: string,
  old: Definition[],
  { after }: Versions,
): (Successor & { holder: string })[] {
  const headOf = ({ file, value: { node }, isType }: Definition): string | null =>
    isType && (node.type === 'TSDeclareFunction' || node.type === 'TSDeclareMethod') && node.params.length > 0
      ? [node.typeParameters ?? [], node.params]
          .flat()
          .map((one) => textOf(file, one))
          .join()
      : null;
  const heads = new Set(old.flatMap((one) => headOf(one) ?? []));
  const heirs = after.code
    .named(name)
    .filter((one) => heads.size > 1 && heads.has(headOf(one) ?? '') && !needsInstance(one));
  return sortedUnique(
    heirs.flatMap(({ owner }) => (after.entry('.')?.names.has(owner ?? '') ? (owner ?? []) : [])),
  ).map((holder) => ({ holder, name, evidence: `${holder}.${name} is declared as one form of ${name} was` }));
}

/** Whether two functions of the same name are the same. Their code must be alike or, without code, their signatures. */
export function isKin(kinship: Kinship, was: Signature[], now: Signature[]): boolean {
  if (kinship !== 'unknown') return kinship === 'same' || kinship === 'like';
  const outlineOf = ({ text, parameters, isType }: Signature): string | null =>
    isType ? `${parameters.length} ${text.slice(text.lastIndexOf('):'))}` : null;
  return was.some((old) => old.isType && now.some((one) => outlineOf(one) === outlineOf(old)));
}
