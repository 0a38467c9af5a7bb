import type { NewExpression } from '@babel/types';
import { uniqueBy } from '../../../host/collections.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import { type Definition, needsInstance } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { wordsIn } from '../evidence/likeness.ts';
import { type Signature, declared, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { endOf, inserting, removing, replacing, startOf, textOf } from '../syntax/source-file.ts';
import { callOf, importsAt, membersAt } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, linesAt } from './spot.ts';

/**
 * A constructor no longer takes a call, and one new function takes the same arguments and gives the same type. That is
 * a static method of the class, or an export that is named after it.
 */
export function callFactories(spot: Spot): Draft[] {
  const { file, sites, name, versions } = spot;
  if (!versions) return [];
  const { before, after, name: specifier } = versions;
  return [...membersAt(file, sites, name), ...importsAt(file, sites, name)].flatMap((use) => {
    const call = callOf(use.path)?.node;
    if (call?.type !== 'NewExpression' || use.origin?.load.specifier !== specifier) return [];
    const lines = linesAt(spot, call);
    const was = signaturesOf(definitionsOf(spot, use, before), before.code).filter(({ isClass }) => isClass);
    const isHeir = (one: Definition): boolean =>
      declared(signaturesOf([one], after.code)).some(
        (now) =>
          now.result.replace(/<[^]*/, '') === name &&
          isPlainlyNamed(one.name, name, now) &&
          was.some((old) => takeAlike(call, old, now)),
      );
    const [factory, rival] = uniqueBy(newMakersOf(name, versions).filter(isHeir), (one) => one.name);
    if (!factory || rival || lines.length === 0 || !textOf(file, call).endsWith(')')) return [];
    const isStatic = factory.owner === name;
    const needsImport = !isStatic && !use.receiver;
    if (call.callee.extra?.parenthesized || (needsImport && !canImport(file, specifier, factory.name))) return [];
    return {
      lines,
      splices: [
        removing(startOf(call), startOf(call.callee)),
        isStatic ? inserting(endOf(use.word), `.${factory.name}`) : replacing(use.word, factory.name),
      ],
      imports: needsImport ? [{ specifier, name: factory.name, isType: false }] : [],
      evidence: [`${factory.name} is new, takes what the constructor took, and gives a ${name}`],
    };
  });
}

function newMakersOf(name: string, { before, after }: BothVersions): Definition[] {
  const statics = after.code
    .typesNamed(name, '')
    .flatMap(({ file }) => after.code.inFile(file.path))
    .filter((one) => one.owner === name && one.value.parent?.node.type === 'ClassBody' && !needsInstance(one))
    .filter((one) => !before.code.named(one.name).some(({ owner }) => owner === name));
  const exported = [...(after.entry('.')?.names.keys() ?? [])]
    .filter((one) => wordsIn(name).every((word) => wordsIn(one).includes(word)) && !before.entry('.')?.names.has(one))
    .flatMap((one) => after.code.on(['exports'], one));
  return [...statics, ...exported].filter(({ isType }) => isType);
}

/** Another word, as in `fromSeconds` or `shared`, says that it does more than the constructor did. */
function isPlainlyNamed(factory: string, made: string, { parameters }: Signature): boolean {
  const plain = wordsIn(`from of create make new ${made} ${parameters.map(({ name }) => name)}`);
  return wordsIn(factory).every((word) => plain.includes(word));
}

/** Each argument has a parameter of the same name in both, or is an object whose keys both know. */
function takeAlike({ arguments: given }: NewExpression, old: Signature, now: Signature): boolean {
  const isAlike = given.every((node, index) => {
    const [was, is] = [old.parameters[index], now.parameters[index]];
    const keys = node.type === 'ObjectExpression' ? node.properties.map((one) => 'key' in one && keyName(one.key)) : [];
    const areKnown = keys.length > 0 && keys.every((key) => key && was?.keys.includes(key) && is?.keys.includes(key));
    return was && is && node.type !== 'SpreadElement' && (was.name === is.name || areKnown);
  });
  return isAlike && given.length > 0 && now.parameters.slice(given.length).every(({ isOptional }) => isOptional);
}
