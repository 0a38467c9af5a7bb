import type { Node } from '@babel/types';
import { sortedBy, sortedUnique } from '../../../host/collections.ts';
import { type Path, closest, isFunction } from '../../../usage/syntax/tree.ts';
import { nodesIn } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';

/** How the code of two things compares. `altered` is the same code but for a word, a constant or an operator. */
export type Kinship = 'same' | 'altered' | 'like' | 'unlike' | 'unknown';

/** In a function shorter than this, any difference counts as a change of behaviour. */
const LEAST_NODES_TO_EVOLVE = 16;
const LEAST_NODES_TO_REWRITE = 100;
const LEAST_NODES_WITH_PARAMETERS = 40;
const MOST_NODES_TO_SCALE = 150;
const UNITS = {
  milliseconds: /^(?:ms|millis\w*)$/,
  seconds: /^sec(?:ond)?s?$/,
  minutes: /^(?:minutes?|mins)$/,
  hours: /^hours?$/,
  days: /^days$/,
  bytes: /^bytes$/,
  kilobytes: /^(?:ki?b|kilobytes?)$/,
  megabytes: /^(?:mi?b|megabytes?)$/,
  degrees: /^deg(?:rees)?$/,
  radians: /^rad(?:ians)?$/,
  cents: /^cents$/,
  dollars: /^dollars$/,
};

const fingerprints = new WeakMap<Definition, string[]>();

/** A function's shape, words and constants, without its layout and the names of its own variables. */
export function fingerprintOf(definition: Definition): string[] {
  if (!fingerprints.has(definition)) fingerprints.set(definition, tokensOf(definition));
  return fingerprints.get(definition) ?? [];
}

function tokensOf(definition: Definition): string[] {
  const { file } = definition;
  const { node: whole } = implementationOf(definition);
  if (definition.isType || !(isFunction(whole) || /^(?:Class|Call|New)/.test(whole.type))) return [];
  const locals: unknown[] = [];
  // `{ return x; }` is the same as an arrow's `x`.
  const isFrame = ({ node, parent, key }: Path): boolean =>
    (parent?.node === whole && /^(?:id|key)$/.test(key)) ||
    (parent?.node === whole && node.type === 'BlockStatement') ||
    (parent?.parent?.node === whole && node.type === 'ReturnStatement');
  const inside = nodesIn(file, whole).slice(1);
  return inside.flatMap((path) => {
    const { node, parent, key } = path;
    if (isFrame(path)) return [];
    if (node.type !== 'Identifier') return tokenOf(node);
    const isName = /^(?:key|property)$/.test(key) && !(parent && 'computed' in parent.node && parent.node.computed);
    const binding = isName ? undefined : file.scopes.bindingOf(node, path);
    if (binding && (binding.scope === whole || closest(binding.declaration, (up) => up.node === whole))) {
      if (!locals.includes(binding)) locals.push(binding);
      return `#${locals.indexOf(binding)}`;
    }
    const meant = binding && implementationOf({ value: path, file }).node;
    if (meant === whole) return '#self';
    return meant?.type.endsWith('Literal') ? tokenOf(meant) : `.${node.name.replace(/^_+/, '')}`;
  });
}

function tokenOf(node: Node): string {
  if ('operator' in node) return `:${node.operator}`;
  if (node.type === 'RegExpLiteral') return `:${node.pattern}`;
  if (node.type === 'TemplateElement') return `:${node.value.raw}`;
  if ('value' in node && typeof node.value !== 'object') return `:${JSON.stringify(node.value)}`;
  return node.type.replace(/^Arrow/, '');
}

/** The share of their items that two lists have in common. */
export function likeness(left: readonly string[], right: readonly string[]): number {
  const [one, other] = [new Set(left), new Set(right)];
  const shared = [...one].filter((item) => other.has(item)).length;
  return shared / Math.max(1, one.size + other.size - shared);
}

/** A package may ship several builds of one function, so the closest pair decides. */
export function kinshipOf(old: Definition[], now: Definition[]): Kinship {
  const printsOf = (all: Definition[]): string[][] => all.map(fingerprintOf).filter((print) => print.length > 0);
  const found = printsOf(old).flatMap((left) => printsOf(now).map((right) => compared(left, right)));
  return (['same', 'altered', 'like', 'unlike'] as const).find((one) => found.includes(one)) ?? 'unknown';
}

function compared(left: string[], right: string[]): Kinship {
  const changed = left.filter((token, index) => token !== right[index]);
  if (left.length === right.length && changed.length === 0) return 'same';
  if (left.length === right.length && new Set(changed).size <= Math.min(2, left.length / 3)) return 'altered';
  const isLong = Math.min(left.length, right.length) >= LEAST_NODES_TO_EVOLVE;
  return isLong && likeness(left.filter(isWord), right.filter(isWord)) >= 0.3 ? 'like' : 'unlike';
}

/**
 * A function with a word of the old name, and with most words of the old code in another arrangement. It must be long,
 * unless it has several parameters to go by.
 */
export function isRewriteOf(old: Definition[], now: Definition): boolean {
  const print = fingerprintOf(now);
  const { node } = implementationOf(now);
  const hasParameters = 'params' in node && node.params.length > 1;
  // A word more, as in `addBusinessDays`, makes it a variant.
  const isKept = (one: Definition): boolean =>
    !wordsIn(one.name).every((word) => wordsIn(now.name).includes(word)) &&
    wordsIn(one.name).some((word) => wordsIn(now.name).some((other) => haveOneStem(word, other))) &&
    likeness(fingerprintOf(one).filter(isWord), print.filter(isWord)) >= (hasParameters ? 0.4 : 0.6);
  const isLong = print.length >= (hasParameters ? LEAST_NODES_WITH_PARAMETERS : LEAST_NODES_TO_REWRITE);
  return isLong && kinshipOf(old, [now]) === 'like' && old.some(isKept);
}

/** The same code, or one that has each of its names, constants and sums just as often. */
export function doTheSame(old: Definition[], now: Definition[]): boolean {
  const countedIn = (one: Definition): string =>
    sortedBy(
      fingerprintOf(one).filter((token) => isWord(token) && !/^:[!=]=*$/.test(token)),
      String,
    ).join();
  const isLike = (one: Definition, other: Definition): boolean =>
    kinshipOf([one], [other]) === 'like' && countedIn(one) === countedIn(other);
  return kinshipOf(old, now) === 'same' || old.some((one) => now.some((other) => isLike(one, other)));
}

/** As `refine` and `refinement`. */
export function haveOneStem(left: string, right: string): boolean {
  return (
    left === right || (Math.min(left.length, right.length) > 4 && (left.startsWith(right) || right.startsWith(left)))
  );
}

export function areDescribedAlike(old: Definition[], now: Definition[]): boolean {
  return old.some(({ description }) => description && now.some((one) => one.description === description));
}

/** Whether the code is so short that any difference is a change of behaviour. */
export function isShort(definitions: Definition[]): boolean {
  return definitions.every((one) => fingerprintOf(one).length < LEAST_NODES_TO_EVOLVE);
}

function isWord(token: string): boolean {
  return /^[.:]/.test(token);
}

/** The words of a name or a text, in lower case. */
export function wordsIn(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Za-z][a-z]*/g) ?? []).map((word) => word.toLowerCase());
}

/** Whether the two texts name different units. */
export function differInUnits(left: string, right: string): boolean {
  const [own, theirs] = [left, right].map((text) =>
    Object.entries(UNITS).flatMap(([unit, words]) => (wordsIn(text).some((word) => words.test(word)) ? unit : [])),
  ) as [string[], string[]];
  return own.length > 0 && theirs.length > 0 && !own.some((unit) => theirs.includes(unit));
}

/** Whether one of two short functions multiplies or divides by a number where the other does not. */
export function differInScale(old: Definition[], now: Definition[]): boolean {
  const [own, theirs] = [old, now].map((all) =>
    all
      .filter((one) => fingerprintOf(one).length > 0 && fingerprintOf(one).length <= MOST_NODES_TO_SCALE)
      .map(scalesIn),
  ) as [string[], string[]];
  return own.length > 0 && theirs.length > 0 && !own.some((scales) => theirs.includes(scales));
}

function scalesIn(definition: Definition): string {
  const { file } = definition;
  const scales = nodesIn(file, implementationOf(definition).node).flatMap((value) => {
    const operator = value.parent && 'operator' in value.parent.node ? value.parent.node.operator : '';
    const meant = /^[*/]=?$/.test(operator ?? '') ? implementationOf({ value, file }).node : null;
    return meant?.type === 'NumericLiteral' ? `${operator}${meant.value}` : [];
  });
  return sortedUnique(scales).join();
}
