import { sortedUnique } from '../../../host/collections.ts';
import { packageNameOf } from '../../../modules/specifiers.ts';
import { keyName } from '../../../usage/syntax/tree.ts';
import { type Definition, implementationOf } from '../evidence/definitions.ts';
import type { BothVersions } from '../evidence/destinations.ts';
import { wordsIn } from '../evidence/likeness.ts';
import type { PackageSurface } from '../evidence/package-surface.ts';
import { type Signature, declared, signaturesOf } from '../evidence/signatures.ts';
import { canImport } from '../syntax/imports.ts';
import { bracesOf } from '../syntax/rename-taken.ts';
import { endOf, inserting, startOf, textOf } from '../syntax/source-file.ts';
import { type Call, type NameUse, callOf, useOf } from '../syntax/uses.ts';
import { type Draft, type Spot, definitionsOf, exportedBy, linesAt } from './spot.ts';

interface Overloaded {
  call: Call;
  use: NameUse;
  was: Signature[];
  now: Signature[];
}

/** A call in a short form that is gone, where the old types say which call of the long form it stood for. */
export function lengthenCalls(spot: Spot): Draft[] {
  const { file, versions } = spot;
  if (!versions) return [];
  return file.paths.flatMap((path) => {
    const call = callOf(path);
    const lines = call ? linesAt(spot, call.node) : [];
    if (!call || lines.length === 0 || call.node.arguments.some(({ type }) => type === 'SpreadElement')) return [];
    const use = useOf(file, path);
    const [was = [], now = []] = [versions.before, versions.after].map((side) =>
      signaturesOf(definitionsOf(spot, use, side), side.code).filter(({ isType }) => isType),
    );
    const overloaded = { call, use, was, now };
    const draft = was.length > 1 && (underKey(spot, overloaded) ?? withImpliedArgument(spot, overloaded, versions));
    return draft ? { ...draft, lines } : [];
  });
}

/** `find({ id })` stood for `find({ where: { id } })`, if that is the one option with the type of the lost parameter. */
function underKey({ file, name }: Spot, { call, was, now }: Overloaded): Omit<Draft, 'lines'> | undefined {
  const keysOf = (node: Call['node']['arguments'][number]): (string | null)[] =>
    node.type === 'ObjectExpression' ? node.properties.map((one) => ('key' in one ? keyName(one.key) : null)) : [];
  const index = call.node.arguments.findIndex((one) => keysOf(one).includes(name));
  const given = call.node.arguments[index];
  if (!given) return undefined;
  const [olds = [], news = []] = [was, now].map((all) => all.flatMap(({ parameters }) => parameters[index] ?? []));
  // With a key of the options in it, the old code took the object for options.
  if (keysOf(given).some((key) => key === null || [...olds, ...news].some(({ keys }) => keys.includes(key))))
    return undefined;
  const lost = olds.filter(
    ({ type, keys }) => keys.length === 0 && /^[A-Z]/.test(type ?? '') && !news.some((one) => one.type === type),
  );
  // A type that is named for the parameter's role has the same role under a key. A mere `Dictionary` may not.
  const isOfRole = lost.every((one) => wordsIn(one.name).some((word) => wordsIn(one.type ?? '').includes(word)));
  const isLost = (type: string): boolean => lost.some((one) => type.split(' | ').includes(one.type ?? ''));
  const [key, rival] = sortedUnique(
    olds.flatMap(({ keyTypes }) => [...keyTypes].flatMap(([one, type]) => (isLost(type) ? one : []))),
  );
  if (key === undefined || rival !== undefined || !news.some(({ keys }) => keys.includes(key))) return undefined;
  const [open, close] = bracesOf(file);
  return {
    splices: [inserting(startOf(given), `${open}${key}: `), inserting(endOf(given), close)],
    evidence: [`the form that took this object by itself is gone, and ${key} was the one option of that type`],
    doubt: isOfRole ? undefined : 'Only its type shows this.',
  };
}

/**
 * The short form gave a `Table<Text, V>`, and the long one gives a `Table<K, V>` for one more argument of type `K`. So
 * the short form implied a `Text`, and its code shows whether it made a plain one.
 */
function withImpliedArgument(
  spot: Spot,
  { call, use, was, now }: Overloaded,
  { before, after, name: packageName }: BothVersions,
): Omit<Draft, 'lines'> | undefined {
  const { file } = spot;
  const given = call.node.arguments;
  const neededBy = ({ parameters }: Signature): number => parameters.filter(({ isOptional }) => !isOptional).length;
  const [short, long] = [0, 1].map((more) => was.find((one) => neededBy(one) === given.length + more));
  const specifier = use.origin?.load.specifier ?? '';
  if (!short || !long || packageNameOf(specifier) !== packageName) return undefined;
  if (now.length === 0 || now.some((one) => neededBy(one) !== given.length + 1)) return undefined;
  const index = long.parameters.findIndex(({ name }, place) => name !== short.parameters[place]?.name);
  const [head, tail] = long.result.split(
    new RegExp(String.raw`\b${long.parameters[index]?.type?.replace(/\W/g, '.')}\b`),
  );
  const fits = head !== undefined && tail !== undefined && short.result.startsWith(head) && short.result.endsWith(tail);
  const implied = fits ? short.result.slice(head.length, short.result.length - tail.length) : '';
  const next = given[index];
  const isKept = now.every(({ parameters }) => parameters[index + 1]?.name === long.parameters[index + 1]?.name);
  if (!/^\w+$/.test(implied) || !next || next.extra?.parenthesized || !isKept) return undefined;

  const subpath = `.${specifier.slice(packageName.length)}`;
  const makesIt = (name: string): boolean =>
    [before, after].every((side) => {
      const forms = declared(signaturesOf(exportedBy(side, subpath, name), side.code));
      return forms.some((one) => one.result === implied && neededBy(one) === 0);
    });
  const names = [...(before.entry(subpath)?.names.keys() ?? [])];
  const [maker, rival] = names.filter((name) => implied.toLowerCase().endsWith(name) && makesIt(name));
  if (maker === undefined || rival !== undefined || !(use.receiver ?? canImport(file, specifier, maker)))
    return undefined;
  const value = `${use.receiver ? `${textOf(file, use.receiver)}.` : ''}${maker}()`;
  const making = new RegExp(String.raw`\b(?:${maker}|${implied}(?:\.\w+)?)\(\)`);
  const madeOne = codeOf(definitionsOf(spot, use, before), before).some((text) => making.test(text));
  return {
    splices: [inserting(startOf(next), `${value}, `)],
    imports: use.receiver ? [] : [{ specifier, name: maker, isType: false }],
    evidence: [`its short form gave a ${short.result}, which the long form gives for ${value}`],
    doubt: madeOne ? undefined : 'Only its types show this.',
  };
}

/** The text of a function, also where it is exported as `Table.create`. */
function codeOf(definitions: Definition[], { code }: PackageSurface): string[] {
  return definitions
    .flatMap((one) => {
      const { node } = implementationOf(one);
      return node.type === 'MemberExpression'
        ? code.on([keyName(node.object) ?? ''], keyName(node.property) ?? '')
        : one;
    })
    .flatMap((one) => (one.isType ? [] : textOf(one.file, implementationOf(one).node)));
}
