import { posix } from 'node:path';
import { format } from 'node:util';
import type { Machine } from '../machine.ts';
import { concatenate, sketchOf } from '../operators.ts';
import { define, elementsOf, get, ownKeys } from '../properties.ts';
import {
  type Model,
  SOME_BOOLEAN,
  SOME_STRING,
  Shape,
  Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  isCallable,
  isPrimitive,
  truthOf,
} from '../values.ts';
import type { ModelTable } from './table.ts';

const LONGEST_TEXT = 20_000;
/** A package's regular expression only runs on short text, to limit backtracking. */
const LONGEST_MATCHED_TEXT = 500;
const DEEPEST_DATA = 24;

class NotData extends Error {}
const NOT_DATA = new NotData();

/** The plain data that a fully known value stands for. */
function toData(m: Machine, value: Value, depth: number = 0): unknown {
  if (isPrimitive(value)) return value;
  if (!(value instanceof Shape) || value.open || depth > DEEPEST_DATA) throw NOT_DATA;
  if (value.kind === 'regexp')
    return Object.assign(value.host ?? {}, { lastIndex: toData(m, get(m, value, 'lastIndex')) });
  if (value.kind === 'array') {
    const { items, more } = elementsOf(m, value);
    if (!more) return items.map((item) => toData(m, item, depth + 1));
  }
  if (value.proto !== m.realm.prototypeOf('object')) throw NOT_DATA;
  return Object.fromEntries(ownKeys(m, value).items.map((key) => [key, toData(m, get(m, value, key), depth + 1)]));
}

/** Undefined where some of it is not known. */
export function dataOf(m: Machine, value: Value): unknown {
  try {
    return toData(m, value);
  } catch (error) {
    if (error instanceof NotData || error instanceof Thrown) return undefined;
    throw error;
  }
}

export function fromData(m: Machine, data: unknown): Value {
  if (typeof data !== 'object' || data === null) return data as Value;
  if (Symbol.iterator in data && !Array.isArray(data)) return UNKNOWN;
  const shape = Array.isArray(data) ? m.array(Array.from(data, () => undefined)) : m.object();
  for (const [key, value] of Object.entries(data))
    shape.cells.set(key, { content: fromData(m, value), born: shape.born });
  return shape;
}

/** A path that starts at a place in the project keeps its location. */
function onPaths(step: (...parts: string[]) => string, otherwise: Model): ModelTable[number] {
  const model: Model = (m, self, args) => {
    const [first, ...rest] = args;
    if (!(first instanceof Unknown) || first.location === undefined) return otherwise(m, self, args);
    return new Unknown({ type: 'string', location: step(first.location, ...rest.map(sketchOf)) });
  };
  return [step, model];
}

/** Models a built-in without side effects by calling the real one, if all its inputs are known. */
function pure(builtin: unknown, usesThis: boolean, otherwise: Value): Model {
  return (m, self, args) => {
    const argumentOf = (arg: Value): unknown =>
      isCallable(arg) && typeof self === 'string'
        ? (...parts: unknown[]) =>
            toData(
              m,
              m.call(
                arg,
                undefined,
                parts.map((part) => fromData(m, part)),
              ),
            )
        : toData(m, arg);
    try {
      const inputs = [usesThis ? toData(m, self) : undefined, ...args.map(argumentOf)];
      const longest = inputs.some((input) => input instanceof RegExp) ? LONGEST_MATCHED_TEXT : LONGEST_TEXT;
      if (inputs.some((input) => typeof input === 'string' && input.length > longest)) throw NOT_DATA;
      const result: unknown = Reflect.apply(builtin as () => unknown, inputs[0], inputs.slice(1));
      if (self instanceof Shape && self.host instanceof RegExp) define(m, self, 'lastIndex', self.host.lastIndex);
      return typeof result === 'string' && result.length > LONGEST_TEXT ? SOME_STRING : fromData(m, result);
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      m.unknownCalls++;
      return otherwise;
    }
  };
}

function pureMembers(owner: object, names: string, usesThis: boolean, otherwise: Value = UNKNOWN): ModelTable {
  return names
    .split(' ')
    .map((name) => [Reflect.get(owner, name), pure(Reflect.get(owner, name), usesThis, otherwise)]);
}

const testKnown = pure(RegExp.prototype.test, true, UNKNOWN);

/** A match inside the known start of a text holds whatever follows, unless the pattern looks ahead. */
const test: Model = (m, self, args) => {
  const [text] = args;
  const pattern = self instanceof Shape && self.host instanceof RegExp ? self.host : undefined;
  const start = text instanceof Unknown ? text.sketch?.split('…', 1)[0] : undefined;
  if (!pattern || !start || pattern.global || pattern.sticky || /\(\?[=!]|\\[bB]/.test(pattern.source))
    return testKnown(m, self, args);
  const found = pattern.exec(`${start}…`);
  return found && found.index + found[0].length <= start.length ? true : testKnown(m, self, args);
};

const makeRegExp: Model = (m, _, [pattern, flags]) => {
  const isCopy = pattern instanceof Shape && pattern.kind === 'regexp';
  const [source, options] = isCopy
    ? [get(m, pattern, 'source'), flags ?? get(m, pattern, 'flags')]
    : [pattern, flags ?? ''];
  return typeof source === 'string' && typeof options === 'string' ? m.realm.regexp(source, options) : UNKNOWN;
};

export const PRIMITIVE_MODELS: ModelTable = [
  [RegExp, makeRegExp],
  [String, (_m, _, args, newTarget) => (newTarget ? UNKNOWN : concatenate(args.slice(0, 1)))],
  [Boolean, (_m, _, [value], newTarget) => (newTarget ? UNKNOWN : (truthOf(value) ?? SOME_BOOLEAN))],
  [Symbol, (_m, _, [description]) => Symbol(typeof description === 'string' ? description : '')],
  [String.prototype.concat, (_m, self, args) => concatenate([self, ...args])],
  [format, pure(format, false, SOME_STRING)],
  ...pureMembers(
    String.prototype,
    'charAt slice substr substring toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim trimStart trimEnd replace replaceAll repeat padStart padEnd normalize toString valueOf',
    true,
    SOME_STRING,
  ),
  ...pureMembers(
    String.prototype,
    'at charCodeAt codePointAt indexOf lastIndexOf includes startsWith endsWith split match search',
    true,
  ),
  ...pureMembers(String, 'fromCharCode fromCodePoint', false, SOME_STRING),
  ...pureMembers(RegExp.prototype, 'exec toString', true),
  [RegExp.prototype.test, test],
  ...pureMembers(Number.prototype, 'toString toFixed valueOf', true),
  ...pureMembers(Number, 'isInteger isSafeInteger isFinite isNaN', false, SOME_BOOLEAN),
  ...pureMembers(Math, 'abs ceil floor round trunc sign min max pow sqrt log log2 clz32', false),
  ...pureMembers(JSON, 'parse stringify', false),
  ...pureMembers(Symbol, 'for', false),
  ...pureMembers(posix, 'basename extname', false, SOME_STRING),
  ...[posix.join, posix.dirname, posix.normalize].map((step) => onPaths(step, pure(step, false, SOME_STRING))),
  ...pureMembers(posix, 'isAbsolute', false),
  // These depend on the working directory.
  onPaths(posix.resolve, () => SOME_STRING),
  [posix.relative, () => SOME_STRING],
  ...pureMembers(globalThis, 'Number parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent', false),
];
