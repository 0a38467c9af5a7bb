import { sortedUnique } from '../../../host/collections.ts';
import { type Definition, needsInstance } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import { type Kinship, areDescribedAlike, doTheSame, haveOneStem, kinshipOf, wordsIn } from './likeness.ts';
import { calledInItsPlace } from './readmes.ts';
import { type Signature, signaturesOf } from './signatures.ts';
import type { Successor } from './successors.ts';
import { takeTheSame } from './twins.ts';

/** The exports that now have a function of the module as their member. */
export function holdersOf(name: string, old: Definition[], versions: BothVersions): (Successor & { holder: string })[] {
  const { code } = versions.after;
  const isHeld = (holder: string | null | undefined, member: string): holder is string => {
    const own = code.named(member).filter(({ owner }) => owner === holder);
    return own.length > 0 && !own.some(needsInstance) && versions.after.entry('.')?.names.has(holder ?? '') === true;
  };
  const shown = calledInItsPlace(name, versions).flatMap(({ callee: [holder, member, more], ...successor }) =>
    member && !more && isHeld(holder, member) ? { ...successor, holder } : [],
  );
  const was = signaturesOf(old, versions.before.code);
  const isDeclaredAlike = code.named(name).some((one) => one.owner === 'exports' && takeTheSame(old, [one], versions));
  const spaces = isDeclaredAlike ? versions.after.namespacesWith('.', name) : [];
  const kin = code.named(name).filter((one) => isKin(kinshipOf(old, [one]), was, signaturesOf([one], code)));
  const [holder, rival] = sortedUnique([...spaces, ...kin.flatMap(({ owner }) => (isHeld(owner, name) ? owner : []))]);
  const evidence = `${holder}.${name} has the name that ${name} had, and is written or declared as that was`;
  if (holder === undefined || rival !== undefined) {
    // Each overload may have gone to the type that it gives.
    const givers = sortedUnique(was.flatMap(({ result }) => /^(\w+)(?:<|$)/.exec(result)?.[1] ?? []))
      .filter((type) => isHeld(type, name) && takeTheSame(old, code.on([type], name), versions))
      .map((type) => ({ holder: type, name, evidence: `${name} gave a ${type}, which now has it` }));
    return [...shown, ...givers.map((one) => ({ ...one, doubt: 'Only its types show this.' }))];
  }
  // A holder with a name of its own, as in `Url.encode`, may have a variant.
  const own = kin.filter(({ owner }) => owner === holder);
  const isNamedAfterIt = wordsIn(holder).some((word) =>
    wordsIn(`${name} ${versions.name}`).some(
      (other) => haveOneStem(word, other) || haveOneStem(word, other.slice(0, -1)),
    ),
  );
  const isTied = kinshipOf(old, own) !== 'like' || isNamedAfterIt || areDescribedAlike(old, own) || doTheSame(old, own);
  return [...shown, { holder, name, evidence, doubt: isTied ? undefined : 'Its code differs in part.' }];
}

/** Whether two functions of the same name are the same. Their code must be alike or, without code, their signatures. */
export function isKin(kinship: Kinship, was: Signature[], now: Signature[]): boolean {
  if (kinship !== 'unknown') return kinship === 'same' || kinship === 'like';
  const outlineOf = ({ text, parameters, isType }: Signature): string | null =>
    isType ? `${parameters.length} ${text.slice(text.lastIndexOf('):'))}` : null;
  return was.some((old) => old.isType && now.some((one) => outlineOf(one) === outlineOf(old)));
}
