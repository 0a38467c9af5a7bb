import { newInstance } from '../calls.ts';
import { iterator } from '../iterators.ts';
import type { Machine } from '../machine.ts';
import { type Elements, elementsOf, get, readCell } from '../properties.ts';
import {
  ABSENT,
  type Cell,
  Choice,
  type Model,
  SOME_BOOLEAN,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  isNullish,
  optionsOf,
} from '../values.ts';
import { targetPackageOf } from '../observe/origins.ts';
import { type ModelTable, modelsOn } from './table.ts';

function isVague(key: Value): boolean {
  return key instanceof Unknown || key instanceof Choice;
}

function store(m: Machine, self: Value, key: Value, value: Value): Value {
  for (const collection of optionsOf(self)) {
    if (!(collection instanceof Shape) || !collection.entries) continue;
    if (isVague(key) || self instanceof Choice) collection.open = true;
    if (isVague(key) && collection.home?.target === undefined) collection.takesFrom ??= targetPackageOf(value);
    if (isVague(key)) continue;
    const cell = collection.entries.get(key) ?? { content: ABSENT, born: collection.born };
    collection.entries.set(key, cell);
    m.heap.write(cell, value);
  }
  return self;
}

/** Null if the key is absent, and undefined if that is unknown. */
function lookUp(self: Value, key: Value): Cell | null | undefined {
  if (!(self instanceof Shape) || !self.entries) return undefined;
  const cell = self.entries.get(key);
  if (cell && cell.content !== ABSENT) return cell;
  return self.open || (isVague(key) && self.entries.size > 0) ? undefined : null;
}

function pairsOf(m: Machine, self: Value): Elements<[Value, Value]> {
  const { items, more } = elementsOf(m, self);
  const isSet = self instanceof Shape && self.kind === 'set';
  return { items: items.map((item) => (isSet ? [item, item] : [get(m, item, '0'), get(m, item, '1')])), more };
}

function iterating(pick: (m: Machine, pair: [Value, Value]) => Value): Model {
  return (m, self) => {
    const { items, more } = pairsOf(m, self);
    return iterator(m, { items: items.map((pair) => pick(m, pair)), more });
  };
}

function constructing(kind: 'map' | 'set'): Model {
  return (m, _, [initial], newTarget) => {
    if (!newTarget) return UNKNOWN;
    const collection = newInstance(m, newTarget, kind);
    const { items, more } = isNullish(initial) ? { items: [], more: false } : elementsOf(m, initial);
    collection.entries = new Map();
    collection.open = more;
    for (const item of items)
      store(m, collection, kind === 'set' ? item : get(m, item, '0'), kind === 'set' || get(m, item, '1'));
    return collection;
  };
}

const METHODS: Record<string, Model> = {
  set: (m, self, [key, value]) => store(m, self, key, value),
  add: (m, self, [key]) => store(m, self, key, true),
  keys: iterating((_, [key]) => key),
  values: iterating((_, [, value]) => value),
  entries: iterating((m, pair) => m.array(pair)),
  get: (m, self, [key]) => {
    const cell = lookUp(self, key);
    return cell ? readCell(m, cell) : cell === null ? undefined : UNKNOWN;
  },
  has: (_, self, [key]) => {
    const cell = lookUp(self, key);
    return cell === undefined || cell?.content instanceof Choice ? SOME_BOOLEAN : cell !== null;
  },
  delete: (m, self, [key]) => {
    const cell = lookUp(self, key);
    if (cell) m.heap.write(cell, ABSENT);
    return SOME_BOOLEAN;
  },
  clear: (m, self) => {
    if (self instanceof Shape) for (const cell of self.entries?.values() ?? []) m.heap.write(cell, ABSENT);
    return undefined;
  },
  forEach: (m, self, [callback, thisArg]) => {
    const { items, more } = pairsOf(m, self);
    for (const [key, value] of items) m.call(callback, thisArg, [value, key, self]);
    if (more) m.heap.maybe(() => m.call(callback, thisArg, [UNKNOWN, UNKNOWN, self]));
    return undefined;
  },
};

export const COLLECTION_MODELS: ModelTable = [Map, WeakMap, Set, WeakSet].flatMap((type): ModelTable => [
  [type, constructing(type.name.endsWith('Map') ? 'map' : 'set')],
  ...modelsOn(type.prototype, METHODS),
]);
