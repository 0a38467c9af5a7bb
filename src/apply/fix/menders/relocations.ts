import { sortedUnique } from '../../../host/collections.ts';
import { calleeName, keyName } from '../../../usage/syntax/tree.ts';
import type { Definition } from '../evidence/definitions.ts';
import { specifierOf } from '../evidence/destinations.ts';
import { holdersOf, isKin } from '../evidence/holders.ts';
import { areDescribedAlike, kinshipOf, wordsIn } from '../evidence/likeness.ts';
import { signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { childOf, nodesIn, replacing, textOf } from '../syntax/source-file.ts';
import { type NameUse, callOf, importsAt, isWritten, membersAt, useOf } from '../syntax/uses.ts';
import { adjustedUses } from './calls.ts';
import { type Draft, type Spot, definitionsOf, exportedBy, linesAt } from './spot.ts';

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

/** A function that left one export for another, as `kit.bytes.join` for `kit.utils.join`. */
export function changeHolders(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const { before, after, name: specifier } = versions;
  return membersAt(file, sites, name).flatMap(({ path, word, receiver }) => {
    const held = receiver && callOf(path) ? useOf(file, childOf(path, receiver)) : null;
    if (held?.origin?.load.specifier !== specifier) return [];
    const isWhole = /^(?:\*|default)$/.test(held.origin.taken.name);
    if (isWhole !== (held.receiver !== null)) return [];
    const old = before.code.on([isWhole ? (keyName(held.word) ?? '') : held.origin.taken.name], name);
    // An export that had such a function all along has one of its own.
    const isNewHome = ({ holder }: { holder: string }): boolean =>
      !before.code.named(name).some(({ owner }) => owner === holder);
    return holdersOf(name, old, versions)
      .filter((one) => one.name === name && isNewHome(one) && (isWhole || canImport(file, specifier, one.holder)))
      .map(({ holder, evidence, doubt }) => {
        const now = after.code.on([holder], name);
        const [was, is] = [signaturesOf(old, before.code), signaturesOf(now, after.code)];
        const adjusted = adjustedUses(file, [path], { was, now: is, throws: '', specifier, exports: [] });
        return {
          lines: linesAt(spot, word),
          splices: [replacing(held.word, holder), ...(adjusted.splices ?? [])],
          imports: [...(isWhole ? [] : [{ specifier, name: holder, isType: false }]), ...(adjusted.imports ?? [])],
          evidence: [evidence, ...adjusted.evidence],
          doubt:
            doubt ??
            adjusted.doubt ??
            (now.some(readsThis) ? `It works on ${holder}, which is another object.` : undefined),
        };
      });
  });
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
      const isWhole = receiver !== null && origin.taken.name === '*' && origin.taken.form !== 'member';
      const isThere = (one: string): boolean =>
        names.includes(one) || (isWhole && one !== member && after.code.on([], one).length > 0);
      const joined = [`${member} ${name}`, `${name} ${member}`].flatMap((both) => {
        const words = wordsIn(both);
        const plain = words.map((one, index) => (index === 0 ? one : one.charAt(0).toUpperCase() + one.slice(1)));
        return [...names.filter((one) => wordsIn(one).join() === words.join()), plain.join('')];
      });
      const next = [...joined, member].find(isThere);
      if (!next || (next === member && before.entry('.')?.names.has(member))) return [];
      if (!isWhole && !canImport(file, specifier, next)) return [];
      const [old, now] = [before.code.on([name], member), exportedBy(after, '.', next)];
      const [was, is] = [signaturesOf(old, before.code), signaturesOf(now, after.code)];
      const adjusted = adjustedUses(file, [outer], { was, now: is, throws: '', specifier, exports: [] });
      // `hex.from` may have become `toHex`.
      const isNamedAlike = next !== member && !/^(?:from|to)$/.test(member) && before.code.on([], next).length === 0;
      const isTied = isNamedAlike || isKin(kinshipOf(old, now), was, is);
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
    if (now.some(readsThis)) return false;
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

function readsThis({ file, value }: Definition): boolean {
  return nodesIn(file, value.node).some(({ node }) => node.type === 'ThisExpression');
}
