import type { Node } from '@babel/types';
import { sortedBy, sortedUnique, uniqueBy } from '../../../host/collections.ts';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { type Path, isFunction, keyName } from '../../../usage/syntax/tree.ts';
import { implementationOf } from '../evidence/definitions.ts';
import { differInUnits } from '../evidence/likeness.ts';
import { type Parameter, type Signature, areRearranged, declared, isStillTaken } from '../evidence/signatures.ts';
import { bracesOf, isFree } from '../syntax/rename-taken.ts';
import { type Part, listed, rewriting } from '../syntax/rewriting.ts';
import { type SourceFile, childOf, endOf, inserting, quotedIn, startOf, textOf } from '../syntax/source-file.ts';
import type { Call } from '../syntax/uses.ts';
import type { Draft } from './spot.ts';

export type Adjustment = Omit<Draft, 'lines'>;

/** How a function was called, and how it or its successor is called now. */
export interface Signatures {
  was: Signature[];
  now: Signature[];
  /** The error that it throws for the call. */
  throws: string;
  /** The package, and what its new version exports. */
  specifier: string;
  exports: string[];
  /** The check saw the old function make an instance for this call. */
  gaveInstance?: boolean;
}

const CONSTANT = /^(?:null|undefined|true|false|-?Infinity|-?[\d._]+|\{\}|\[\]|'[^'\\]*'|"[^"\\]*")$/;

export function kindOf(file: SourceFile, value: Path): Parameter['kind'] {
  const { node } = implementationOf({ value, file });
  if (isFunction(node)) return 'function';
  if (node.type === 'ObjectExpression') return 'object';
  return /Literal$|^(?:Array|Binary|Unary)Expression$/.test(node.type) ? 'other' : 'unknown';
}

/** What `typeof` gives for a literal, or for a variable that holds one. Empty for anything else. */
export function plainTypeOf(file: SourceFile, value: Path): string {
  const kind =
    /^(String|Template|Numeric|Boolean)Literal$/.exec(implementationOf({ value, file }).node.type)?.[1] ?? '';
  return { String: 'string', Template: 'string', Numeric: 'number', Boolean: 'boolean' }[kind] ?? '';
}

/** Moves each argument to the new parameter, or options key, that has the same name as its old parameter. */
export function withArgumentsByName(file: SourceFile, call: Call, { was, now }: Signatures): Adjustment[] {
  const given = call.node.arguments;
  if (given.length === 0 || given.some(({ type }) => type === 'SpreadElement')) return [];
  const kinds = given.map((one) => kindOf(file, childOf(call, one)));
  const suits = (kind: Parameter['kind'] | undefined, parameter: Parameter | undefined): boolean =>
    parameter !== undefined &&
    !parameter.isRest &&
    (kind === 'unknown' || parameter.kind === 'unknown' || parameter.kind === kind);
  const fits = ({ parameters }: Signature): boolean =>
    kinds.every((kind, index) => suits(kind, parameters[index])) &&
    parameters.slice(given.length).every(({ isOptional }) => isOptional);
  const namesOf = ({ parameters }: Signature): string =>
    parameters
      .slice(0, given.length)
      .map(({ name }) => name)
      .join();
  const olds = uniqueBy(declared(was).filter(fits), namesOf);
  const isKept = (old: Signature, one: Signature): boolean =>
    old.parameters.slice(0, given.length).every((parameter, index) => isStillTaken(parameter, one.parameters[index]));
  if (olds.some((old) => now.some((one) => isKept(old, one) && fits(one)))) return [];

  const ways = olds.flatMap((old) =>
    declared(now).flatMap((signature) => {
      const parts = arranged(file, given, old.parameters, signature.parameters);
      const splices =
        parts &&
        rewriting(
          file,
          { ...call.node, start: startOf(given[0] ?? call.node), end: endOf(given.at(-1) ?? call.node) },
          given,
          parts,
        );
      const evidence = [`its arguments keep their names, from ${old.text} to ${signature.text}`];
      return splices?.length
        ? { splices, evidence, spreads: splices.filter(({ text }) => text.includes('...')).length }
        : [];
    }),
  );
  // The compiler tells a function from an object, and checks little of what is spread.
  const distinct = uniqueBy(
    sortedBy(ways, ({ spreads }) => spreads),
    ({ splices }) => JSON.stringify(splices),
  );
  const isOpen = distinct.length > 1 && !isTypeScriptFile(file.path);
  return distinct.map(({ splices, evidence }) => ({
    splices,
    evidence,
    doubt: isOpen ? 'Several of its old forms fit this call.' : undefined,
  }));
}

function arranged(file: SourceFile, given: Node[], was: Parameter[], now: Parameter[]): Part[] | null {
  const slots: { whole?: Node; keys: Part[][]; rest?: Node }[] = now.map(() => ({ keys: [] }));
  const isOptions = (one: Parameter): boolean => one.keys.length > 0 && one.kind !== 'function';
  const homes = was
    .slice(0, given.length)
    .map(({ name }) =>
      name.length > 1 && !now.some((one) => one.name === name)
        ? now.findIndex((one) => isOptions(one) && one.keys.includes(name))
        : -1,
    );
  let isMoved = false;
  for (const [index, node] of given.entries()) {
    const old = was[index];
    if (!old) return null;
    if (keyName(node) === 'undefined' && node.type === 'Identifier' && old.isOptional) continue;
    const named = old.name.length > 1 ? now.findIndex(({ name }) => name === old.name) : -1;
    const home = homes[index] ?? -1;
    const shared = homes.find((one) => one >= 0) ?? -1;
    const isRenamed =
      now[index] !== undefined &&
      (now[index].kind === 'function') === (old.kind === 'function') &&
      !differInUnits(old.name, now[index].name) &&
      !was.some(({ name }) => name === now[index]?.name) &&
      !homes.includes(index);
    const isMerged =
      home < 0 &&
      shared >= 0 &&
      (named === shared || (named < 0 && (isOptions(old) || node.type === 'ObjectExpression')));
    const slot = slots[home >= 0 ? home : isMerged ? shared : named >= 0 ? named : isRenamed ? index : -1];
    if (!slot || slot.whole || slot.rest) return null;
    if (home >= 0)
      slot.keys.push(keyName(node) === old.name && node.type === 'Identifier' ? [node] : [`${old.name}: `, node]);
    else slot[isMerged ? 'rest' : 'whole'] = node;
    isMoved ||= home >= 0 || (named >= 0 && named !== index);
  }
  const count = slots.findLastIndex(({ whole, keys }) => whole || keys.length > 0) + 1;
  const isLacking = slots.some(
    ({ whole, keys }, index) => !whole && keys.length === 0 && (index < count || !now[index]?.isOptional),
  );
  if (!isMoved || isLacking || slots.some(({ whole, keys }) => whole && keys.length > 0)) return null;
  const [open, close] = bracesOf(file);
  return listed(
    slots.slice(0, count).map(({ whole, keys, rest }): Part[] => {
      if (whole) return [whole];
      if (rest?.type !== 'ObjectExpression') return [open, ...listed(rest ? [['...', rest], ...keys] : keys), close];
      // The object's own braces and layout stay.
      const [first] = rest.properties;
      if (!first) return [open, ...listed(keys), close];
      const gap = /\r?\n[ \t]*$/.exec(file.text.slice(startOf(rest), startOf(first)))?.[0];
      const inner = { ...rest, start: startOf(rest) + 1 };
      return [
        '{',
        ...keys.flatMap((key) => [gap ?? open.slice(1), ...key, ',']),
        gap || open.length > 1 ? '' : ' ',
        inner,
      ];
    }),
  );
}

/** An argument that must now be given gets the value that it had when it was left out, or the only one of its type. */
export function withMissingArguments(
  file: SourceFile,
  call: Call,
  { was, now, specifier, exports }: Signatures,
): Adjustment[] {
  const { node } = call;
  const count = node.arguments.length;
  const lackingIn = ({ parameters }: Signature): Parameter[] =>
    parameters.slice(count).filter(({ isOptional }) => !isOptional);
  const [signature] = sortedBy(declared(now), (one) => lackingIn(one).length);
  if (!signature || lackingIn(signature).length === 0 || node.arguments.some(({ type }) => type === 'SpreadElement'))
    return [];
  const suits = (given: Node, index: number): boolean =>
    [kindOf(file, childOf(call, given)), 'unknown'].includes(signature.parameters[index]?.kind ?? '') ||
    kindOf(file, childOf(call, given)) === 'unknown';
  if (areRearranged(was, now, count) || !node.arguments.every(suits)) return [];
  const values = lackingIn(signature).map(({ name, type }, offset) => {
    // A form that needed the argument all along is not the one that this call used.
    const olds = was.flatMap(({ parameters }) => parameters[count + offset] ?? []).filter((one) => one.isOptional);
    const fallback = olds.find((one) => one.fallback !== null && (one.name === name || one.name.length < 2))?.fallback;
    if (fallback)
      return CONSTANT.test(fallback)
        ? fallback
        : exports.find((each) => fallback.split('.').at(-1) === each && isFree(file.text, each));
    if (type && CONSTANT.test(type)) return type;
    // To the code that runs, `undefined` is the same as nothing.
    return olds.some((one) => one.name === name) ? 'undefined' : undefined;
  });
  if (!values.every((value) => value !== undefined) || !textOf(file, node).endsWith(')')) return [];
  const text = values.map((value) => (/^['"]/.test(value) ? quotedIn(file, value.slice(1, -1)) : value)).join(', ');
  const last = node.arguments.at(-1);
  const isBracketed = last?.extra?.parenthesized === true;
  return [
    {
      splices: [
        last ? inserting(isBracketed ? endOf(node) - 1 : endOf(last), `, ${text}`) : inserting(endOf(node) - 1, text),
      ],
      imports: values.filter((value) => !CONSTANT.test(value)).map((name) => ({ specifier, name, isType: false })),
      evidence: [`${signature.text} needs an argument, and ${text} is what leaving it out meant`],
    },
  ];
}

/** A plain last argument, which the old function itself put into an object, where the new one only takes the object. */
export function withoutShorthand(file: SourceFile, call: Call, { was, now }: Signatures): Adjustment[] {
  const index = call.node.arguments.length - 1;
  const last = call.node.arguments[index];
  if (!last || call.node.arguments.some(({ type }) => type === 'SpreadElement')) return [];
  const typeName = plainTypeOf(file, childOf(call, last));
  const keysIn = (all: Signature[]): string[] =>
    sortedUnique(all.flatMap(({ parameters }) => parameters[index]?.shorthands.get(typeName) ?? []));
  const [key, rival] = keysIn(was);
  if (key === undefined || rival !== undefined || keysIn(now).length > 0) return [];
  if (!declared(now).some(({ parameters }) => parameters[index]?.keys.includes(key))) return [];
  if (now.some(({ parameters }) => parameters[index]?.type?.split(/\s*\|\s*/).includes(typeName))) return [];
  const [open, close] = bracesOf(file);
  return [
    {
      splices: [
        inserting(startOf(last), keyName(last) === key && last.type === 'Identifier' ? open : `${open}${key}: `),
        inserting(endOf(last), close),
      ],
      evidence: [`the old code itself made { ${key} } of a ${typeName}`],
    },
  ];
}
