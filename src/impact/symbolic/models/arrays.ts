import { newInstance } from '../calls.ts';
import { iterator } from '../iterators.ts';
import type { Machine } from '../machine.ts';
import { derived } from '../observe/origins.ts';
import { areEqual, concatenate } from '../operators.ts';
import { type Elements, define, elementsOf, get, loseTrack, set } from '../properties.ts';
import {
  type Model,
  SOME_BOOLEAN,
  SOME_COUNT,
  SOME_NUMBER,
  SOME_STRING,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  agreed,
  isNullish,
  isPrimitive,
  join,
  joinAll,
  optionsOf,
  truthOf,
} from '../values.ts';
import { type ModelTable, modelsOn } from './table.ts';

/**
 * Calls the callback for each known element. If there may be others, it also makes one conditional call with an
 * unknown.
 */
export function visit(
  m: Machine,
  self: Value,
  [callback, thisArg]: Value[],
  stopsAt?: boolean,
): Elements & { results: Value[] } {
  const { items, more } = elementsOf(m, self);
  const results: Value[] = [];
  for (const args of argumentsFor(m, self, items.entries())) {
    results.push(m.call(callback, thisArg, args));
    if (stopsAt !== undefined && truthOf(results.at(-1)) === stopsAt) return { items, more: false, results };
  }
  if (more) m.heap.maybe(() => m.call(callback, thisArg, [derived(m, self), SOME_NUMBER, self]));
  return { items, more, results };
}

/** A call that is passed over forgets all that the list holds. Doing that for each element would take quadratic time. */
function* argumentsFor(m: Machine, self: Value, entries: Iterable<[number, Value]>): Generator<Value[]> {
  let list = self;
  for (const [index, item] of entries) {
    const { isSpent } = m.budget;
    yield [item, index, list];
    if (isSpent) list = UNKNOWN;
  }
}

function isArray(m: Machine, value: Value): boolean | undefined {
  if (value instanceof Unknown) return value.type === undefined ? undefined : false;
  if (!(value instanceof Shape))
    return isPrimitive(value) ? false : agreed(optionsOf(value).map((one) => isArray(m, one)));
  return value.kind === 'array' && value.proto !== m.realm.prototypeOf('object');
}

function flatten(m: Machine, parts: Value[], isPartial: boolean = false): Shape {
  const lists = parts.map((part) =>
    isArray(m, part) === false ? { items: [part], more: false } : elementsOf(m, part),
  );
  return m.array(
    lists.flatMap(({ items }) => items),
    isPartial || lists.some(({ more }) => more),
  );
}

/** The index of the first true answer, or -1. Undefined if an earlier answer is unknown. */
function firstTrue(answers: (boolean | undefined)[], more: boolean): number | undefined {
  const index = answers.findIndex((answer) => answer !== false);
  return (index < 0 ? more : answers[index] === undefined) ? undefined : index;
}

function search(
  m: Machine,
  self: Value,
  args: Value[],
  wanted: boolean,
): { index: number | undefined; items: Value[] } {
  const { items, more, results } = visit(m, self, args, wanted);
  const answers = results.map(truthOf).map((truth) => (truth === undefined ? undefined : truth === wanted));
  return { items, index: firstTrue(answers, more) };
}

function indexOf(m: Machine, self: Value, wanted: Value): number | undefined {
  const { items, more } = elementsOf(m, self);
  return firstTrue(
    items.map((item) => areEqual(item, wanted)),
    more,
  );
}

/** Applies the real array method to the known elements. The first `numbers` arguments must be known. */
function rearranging(
  name: 'pop' | 'shift' | 'unshift' | 'splice' | 'reverse' | 'fill' | 'slice' | 'at',
  numbers: number,
): Model {
  return (m, self, args) => {
    const { items, more } = elementsOf(m, self);
    const mutates = name !== 'slice' && name !== 'at';
    if (more || !args.slice(0, numbers).every(isPrimitive) || (name === 'fill' && !args.slice(1).every(isPrimitive))) {
      if (mutates) for (const option of optionsOf(self)) if (option instanceof Shape) forget(m, option);
      return name === 'slice' ? m.array([], true) : UNKNOWN;
    }
    const result = Reflect.apply(Array.prototype[name], items, args) as Value | Value[];
    if (mutates)
      for (const [key, value] of [...items.entries(), ['length', items.length] as const])
        set(m, self, String(key), value);
    return result === items ? self : Array.isArray(result) ? m.array(result) : result;
  };
}

function forget(m: Machine, array: Shape): void {
  const anything = join(joinAll(elementsOf(m, array).items), UNKNOWN);
  for (const key of array.cells.keys()) if (Number(String(key)) >= 0) define(m, array, key, anything);
  loseTrack(m, array);
}

function reducing(isReversed: boolean): Model {
  return (m, self, [callback, ...initial]) => {
    const { items, more } = elementsOf(m, self);
    const entries = isReversed ? [...items.entries()].reverse() : [...items.entries()];
    let total = initial.length > 0 ? initial[0] : entries.length > 0 ? entries.shift()?.[1] : UNKNOWN;
    for (const args of argumentsFor(m, self, entries)) total = m.call(callback, undefined, [total, ...args]);
    return more
      ? joinAll([total, ...m.heap.maybe(() => m.call(callback, undefined, [total, UNKNOWN, SOME_NUMBER, self]))])
      : total;
  };
}

const map: Model = (m, self, args) => {
  const { results, more } = visit(m, self, args);
  return m.array(results, more);
};

export const ARRAY_MODELS: ModelTable = [
  [
    Array,
    (m, _, args, newTarget) => {
      const isLength = args.length === 1 && (typeof args[0] === 'number' || args[0] instanceof Unknown);
      const array = m.array(isLength ? [] : args, isLength && args[0] instanceof Unknown);
      if (isLength) define(m, array, 'length', args[0]);
      if (newTarget) array.proto = newInstance(m, newTarget).proto;
      return array;
    },
  ],
  ...modelsOn(Array, {
    isArray: (m, _, [value]) => isArray(m, value) ?? SOME_BOOLEAN,
    of: (m, _, args) => m.array(args),
    from: (m, _, [list, callback]) => map(m, list, [callback ?? m.realm.modelled((_m, _self, [item]) => item)]),
  }),
  ...modelsOn(Array.prototype, {
    map,
    forEach: (m, self, args) => void visit(m, self, args),
    reduce: reducing(false),
    reduceRight: reducing(true),
    pop: rearranging('pop', 0),
    shift: rearranging('shift', 0),
    unshift: rearranging('unshift', 0),
    reverse: rearranging('reverse', 0),
    fill: rearranging('fill', 0),
    splice: rearranging('splice', 2),
    slice: rearranging('slice', 2),
    at: rearranging('at', 1),
    // Does not sort, since the order has no effect on which members the elements have.
    sort: (m, self) => {
      if (elementsOf(m, self).items.length > 1) m.budget.guess(m.source);
      return self;
    },
    concat: (m, self, args) => flatten(m, [self, ...args]),
    values: (m, self) => iterator(m, elementsOf(m, self)),
    indexOf: (m, self, [wanted, from]) => (from === undefined ? indexOf(m, self, wanted) : undefined) ?? SOME_NUMBER,
    findIndex: (m, self, args) => search(m, self, args, true).index ?? SOME_NUMBER,
    push: (m, self, args) => {
      for (const item of args) {
        const length = get(m, self, 'length');
        set(m, self, typeof length === 'number' ? String(length) : undefined, item);
        // An unknown item may stand for a spread of nothing.
        const isFilled = isArray(m, self) && (item !== UNKNOWN || truthOf(length));
        if (typeof length === 'number') set(m, self, 'length', length + 1);
        else if (isFilled) set(m, self, 'length', SOME_COUNT);
      }
      return get(m, self, 'length');
    },
    includes: (m, self, [wanted]) => {
      const index = indexOf(m, self, wanted);
      return index === undefined ? SOME_BOOLEAN : index >= 0;
    },
    some: (m, self, args) => {
      const { index } = search(m, self, args, true);
      return index === undefined ? SOME_BOOLEAN : index >= 0;
    },
    every: (m, self, args) => {
      const { index } = search(m, self, args, false);
      return index === undefined ? SOME_BOOLEAN : index < 0;
    },
    find: (m, self, args) => {
      const { index, items } = search(m, self, args, true);
      return index === undefined ? UNKNOWN : items[index];
    },
    filter: (m, self, args) => {
      const { items, more, results } = visit(m, self, args);
      const truths = results.map(truthOf);
      return m.array(
        items.filter((_, index) => truths[index]),
        more || truths.includes(undefined),
      );
    },
    flat: (m, self, [depth]) => {
      const { items, more } = elementsOf(m, self);
      const flat = flatten(m, items, more);
      return depth === undefined || depth === 1 ? flat : flatten(m, elementsOf(m, flat).items, flat.open);
    },
    flatMap: (m, self, args) => {
      const { results, more } = visit(m, self, args);
      return flatten(m, results, more);
    },
    entries: (m, self) => {
      const { items, more } = elementsOf(m, self);
      return iterator(m, { items: items.map((item, index) => m.array([index, item])), more });
    },
    join: (m, self, [separator = ',']) => {
      const { items, more } = elementsOf(m, self);
      const parts = items.flatMap((item, index) => [index > 0 ? separator : '', isNullish(item) ? '' : item]);
      return more ? SOME_STRING : concatenate(parts);
    },
  }),
];
