import { newInstance } from '../calls.ts';
import type { Machine } from '../machine.ts';
import { areEqual } from '../operators.ts';
import {
  copyOwn,
  define,
  elementsOf,
  findCell,
  get,
  has,
  loseTrack,
  ownCell,
  ownKeys,
  ownSymbols,
  readCell,
  set,
  setPrototype,
} from '../properties.ts';
import {
  Accessor,
  type Model,
  SOME_BOOLEAN,
  SOME_STRING,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  isNullish,
  isPrimitive,
  keyOf,
  optionsOf,
  present,
  truthOf,
} from '../values.ts';
import { type ModelTable, modelsOn } from './table.ts';

const TAGS: Partial<Record<Shape['kind'], string>> = {
  array: 'Array',
  function: 'Function',
  regexp: 'RegExp',
  error: 'Error',
};

function defineProperty(m: Machine, owner: Value, name: Value, descriptor: Value): Value {
  const key = keyOf(name);
  for (const shape of optionsOf(owner).filter((option) => option instanceof Shape)) {
    if (key === undefined) {
      loseTrack(m, shape);
      continue;
    }
    const field = (one: string): Value => get(m, descriptor, one);
    const hasField = (one: string): boolean => has(m, descriptor, one, false) !== false;
    const old = ownCell(m, shape, key);
    const isAccessor =
      descriptor instanceof Shape && (findCell(m, descriptor, 'get') ?? findCell(m, descriptor, 'set'));
    const content = isAccessor
      ? new Accessor(field('get'), field('set'))
      : hasField('value')
        ? field('value')
        : old?.content;
    const cell = define(
      m,
      shape,
      key,
      content,
      hasField('enumerable') ? truthOf(field('enumerable')) === false : old ? old.hidden : true,
    );
    if (hasField('writable') || !old) cell.isReadOnly = !isAccessor && truthOf(field('writable')) === false;
  }
  return owner;
}

function defineProperties(m: Machine, owner: Value, descriptors: Value): Value {
  const { items, more } = ownKeys(m, descriptors);
  for (const key of [...items, ...ownSymbols(m, descriptors, false)])
    defineProperty(m, owner, key, get(m, descriptors, key));
  if (more) set(m, owner, undefined, UNKNOWN);
  return owner;
}

function describe(m: Machine, owner: Value, name: Value): Value {
  const key = keyOf(name);
  if (!(owner instanceof Shape) || key === undefined) return UNKNOWN;
  const cell = ownCell(m, owner, key);
  if (!cell) return owner.open ? UNKNOWN : undefined;
  const { content, hidden } = cell;
  const fields =
    content instanceof Accessor ? { get: content.get, set: content.set } : { value: readCell(m, cell), writable: true };
  return m.realm.record({ ...fields, enumerable: !hidden, configurable: true });
}

function listing(withHidden: boolean, entry: (m: Machine, owner: Value, key: string) => Value): Model {
  return (m, _, [value]) => {
    const owner = present(value);
    const { items, more } = ownKeys(m, owner, withHidden);
    return m.array(
      items.map((key) => entry(m, owner, key)),
      more,
    );
  };
}

function tagOf(m: Machine, value: Value): Value {
  if (isPrimitive(value)) return Object.prototype.toString.call(value);
  if (!(value instanceof Shape)) return SOME_STRING;
  const tag = findCell(m, value, Symbol.toStringTag) && get(m, value, Symbol.toStringTag);
  if (tag !== undefined) return typeof tag === 'string' ? `[object ${tag}]` : SOME_STRING;
  if (value.kind === 'array' && value.proto === m.realm.prototypeOf('object')) return '[object Arguments]';
  return `[object ${value.proto?.host === Date.prototype ? 'Date' : (TAGS[value.kind] ?? 'Object')}]`;
}

const first: Model = (_m, _self, [value]) => value;

/** `Object` and `Reflect` have these in common. */
const REFLECTION: Record<string, Model> = {
  defineProperty: (m, _, [owner, key, descriptor]) => defineProperty(m, owner, key, descriptor),
  getOwnPropertyDescriptor: (m, _, [owner, key]) => describe(m, owner, key),
  getPrototypeOf: (_m, _, [owner]) => (owner instanceof Shape ? owner.proto : UNKNOWN),
  setPrototypeOf: (_m, _, [owner, proto]) => {
    for (const option of optionsOf(owner)) if (option instanceof Shape) setPrototype(option, proto);
    return owner;
  },
  preventExtensions: first,
};

export const assign: Model = (m, _, [owner, ...sources]) => {
  for (const source of sources) copyOwn(m, source, owner);
  return owner;
};

export const OBJECT_MODELS: ModelTable = [
  [
    Object,
    (m, _, [value], newTarget) =>
      isNullish(value) ? (newTarget ? newInstance(m, newTarget) : m.object()) : isPrimitive(value) ? UNKNOWN : value,
  ],
  ...modelsOn(Object, {
    ...REFLECTION,
    assign,
    freeze: first,
    seal: first,
    keys: listing(false, (_m, _owner, key) => key),
    values: listing(false, get),
    entries: listing(false, (m, owner, key) => m.array([key, get(m, owner, key)])),
    getOwnPropertyNames: listing(true, (_m, _owner, key) => key),
    getOwnPropertySymbols: (m, _, [owner]) => m.array(ownSymbols(m, owner, true), owner instanceof Unknown),
    hasOwn: (m, _, [owner, key]) => has(m, owner, keyOf(key), true) ?? SOME_BOOLEAN,
    is: (_m, _, [left, right]) => areEqual(left, right) ?? SOME_BOOLEAN,
    defineProperties: (m, _, [owner, descriptors]) => defineProperties(m, owner, descriptors),
    create: (m, _, [proto, descriptors]) => {
      const object = m.object();
      setPrototype(object, proto);
      return defineProperties(m, object, descriptors);
    },
    getOwnPropertyDescriptors: (m, _, [owner]) => {
      const { items, more } = ownKeys(m, owner, true);
      const descriptors = m.realm.record(Object.fromEntries(items.map((key) => [key, describe(m, owner, key)])));
      for (const key of ownSymbols(m, owner, true)) define(m, descriptors, key, describe(m, owner, key));
      descriptors.open = more;
      return descriptors;
    },
    fromEntries: (m, _, [entries]) => {
      const object = m.object();
      const { items, more } = elementsOf(m, entries);
      for (const entry of items) set(m, object, keyOf(get(m, entry, '0')), get(m, entry, '1'));
      object.open ||= more;
      return object;
    },
  }),
  ...modelsOn(Object.prototype, {
    hasOwnProperty: (m: Machine, self: Value, [key]: Value[]) => has(m, self, keyOf(key), true) ?? SOME_BOOLEAN,
    propertyIsEnumerable: (m: Machine, self: Value, [key]: Value[]) =>
      get(m, describe(m, self, key) ?? m.realm.record({ enumerable: false }), 'enumerable'),
    toString: tagOf,
    valueOf: (_m: Machine, self: Value) => self,
    __defineGetter__: (m, self, [key, getter]) =>
      void defineProperty(m, self, key, m.realm.record({ get: getter, enumerable: true })),
  }),
  ...modelsOn(Reflect, {
    ...REFLECTION,
    ownKeys: (m, _, [owner]) => {
      const { items, more } = ownKeys(m, present(owner), true);
      return m.array([...items, ...ownSymbols(m, owner, true)], more);
    },
    has: (m, _, [owner, key]) => has(m, owner, keyOf(key), false) ?? SOME_BOOLEAN,
    get: (m, _, [owner, key]) => get(m, owner, keyOf(key)),
    set: (m, _, [owner, key, value]) => {
      set(m, owner, keyOf(key), value);
      return true;
    },
  }),
  // A proxy can have any member.
  [Proxy, () => UNKNOWN],
];
