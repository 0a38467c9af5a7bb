import type { Machine } from './machine.ts';
import {
  ABSENT,
  Accessor,
  type Cell,
  Choice,
  type Content,
  Deferred,
  type Key,
  SOME_COUNT,
  SOME_NUMBER,
  Shape,
  UNKNOWN,
  Unknown,
  type Value,
  chainOf,
  isNullish,
  joinAll,
  present,
} from './values.ts';

/** The elements of a list that are known, and whether it may hold others. */
export interface Elements<T = Value> {
  items: T[];
  more: boolean;
}

const INDEX = /^(?:0|[1-9]\d{0,8})$/;
const MOST_ELEMENTS = 10_000;

export function ownCell(m: Machine, shape: Shape, key: Key): Cell | undefined {
  if (shape.stars && !shape.cells.has(key)) followStars(shape, key);
  const cell = shape.cells.get(key) ?? m.realm.implicitCell(shape, key);
  return cell?.content === ABSENT ? undefined : cell;
}

export function findCell(m: Machine, shape: Shape, key: Key): Cell | undefined {
  for (let link: Shape | null = shape; link; link = link.proto) {
    const cell = ownCell(m, link, key);
    if (cell) return cell;
  }
  return undefined;
}

export function isOpen(shape: Shape): boolean {
  return shape.open || (shape.proto !== null && isOpen(shape.proto));
}

export function readCell(m: Machine, cell: Cell, receiver?: Value): Value {
  const { content } = cell;
  if (content instanceof Accessor) return content.get === undefined ? undefined : m.call(content.get, receiver, []);
  if (!(content instanceof Deferred)) return content;
  cell.content = UNKNOWN;
  const value = content.force();
  // In a cycle of imports, it may not be there yet.
  cell.content = value === undefined ? content : value;
  return value;
}

/**
 * Reading from `null` or `undefined` gives an unknown. It is more likely a gap in the analysis than a bug in a package.
 */
export function get(m: Machine, owner: Value, key: Key | undefined, receiver: Value = owner): Value {
  if (owner instanceof Choice) {
    const options = owner.options.filter((option) => !isNullish(option));
    return options.length === 0 ? UNKNOWN : joinAll(options.map((option) => get(m, option, key)));
  }
  if (key === undefined || isNullish(owner)) return UNKNOWN;
  if (owner instanceof Unknown) return owner.type === 'string' && key === 'length' ? SOME_NUMBER : UNKNOWN;
  if (typeof owner === 'string' && typeof key === 'string') {
    if (key === 'length') return owner.length;
    if (INDEX.test(key)) return owner[Number(key)];
  }
  const shape = owner instanceof Shape ? owner : m.realm.mirror(Object.getPrototypeOf(owner) as object);
  const cell = findCell(m, shape, key);
  return cell ? readCell(m, cell, receiver) : isOpen(shape) ? UNKNOWN : undefined;
}

export function set(m: Machine, receiver: Value, key: Key | undefined, value: Value): void {
  const owner = present(receiver);
  if (owner instanceof Choice) m.heap.fork(...owner.options.map((option) => () => set(m, option, key, value)));
  if (!(owner instanceof Shape)) return;
  if (key === undefined) return loseTrack(m, owner);
  if (key === '__proto__') return setPrototype(owner, value);
  const content = findCell(m, owner, key)?.content;
  if (content instanceof Accessor) return void (content.set === undefined || m.call(content.set, owner, [value]));
  if (owner.kind === 'array' && typeof key === 'string') resize(m, owner, key, value);
  define(m, owner, key, value);
}

export function define(m: Machine, shape: Shape, key: Key, content: Content, hidden?: boolean): Cell {
  let cell = shape.cells.get(key) ?? m.realm.implicitCell(shape, key);
  // Keeps the built-in when a polyfill overwrites it. They behave alike, and the built-in has a model.
  if (cell && shape.host && shape.kind !== 'regexp' && cell.content !== ABSENT) return cell;
  if (!cell) shape.cells.set(key, (cell = { content: ABSENT, born: shape.born }));
  if (hidden !== undefined) cell.hidden = hidden;
  m.heap.write(cell, content);
  if (content instanceof Shape) {
    if (content.closure) content.closure.holder ??= shape;
    m.christen(content, key === 'prototype' ? shape.name : key);
  }
  return cell;
}

export function remove(m: Machine, owner: Value, key: Key | undefined): void {
  const cell = owner instanceof Shape && !owner.host && key !== undefined && ownCell(m, owner, key);
  if (cell) m.heap.write(cell, ABSENT);
}

/** Undefined where it can't be told. */
export function has(m: Machine, owner: Value, key: Key | undefined, ownOnly: boolean): boolean | undefined {
  if (!(owner instanceof Shape) || key === undefined) return undefined;
  const cell = ownOnly ? ownCell(m, owner, key) : findCell(m, owner, key);
  if (!cell) return (ownOnly ? owner.open : isOpen(owner)) ? undefined : false;
  return cell.content instanceof Choice && cell.content.options.includes(undefined) ? undefined : true;
}

export function setPrototype(shape: Shape, proto: Value): void {
  const known = present(proto);
  if (known === null || (known instanceof Shape && !chainOf(known).includes(shape))) shape.proto = known;
  else shape.open = true;
}

export function ownKeys(m: Machine, owner: Value, withHidden: boolean = false): Elements<string> {
  if (!(owner instanceof Shape)) return { items: [], more: owner instanceof Unknown || owner instanceof Choice };
  followStars(owner);
  const keys = new Set([...m.realm.implicitKeys(owner), ...owner.cells.keys()]);
  const items = [...keys].filter((key): key is string => {
    const cell = typeof key === 'string' && !key.startsWith('#') && ownCell(m, owner, key);
    return Boolean(cell && (withHidden || !cell.hidden));
  });
  return { items, more: owner.open };
}

export function ownSymbols(m: Machine, owner: Value, withHidden: boolean): symbol[] {
  if (!(owner instanceof Shape)) return [];
  const symbols = [...owner.cells.keys()].filter((key) => typeof key === 'symbol');
  return symbols.filter((key) => ownCell(m, owner, key) && (withHidden || !owner.cells.get(key)?.hidden));
}

export function copyOwn(m: Machine, from: Value, to: Value, except: (Key | undefined)[] = []): void {
  if (from instanceof Choice)
    return void m.heap.fork(...from.options.map((option) => () => copyOwn(m, option, to, except)));
  if (m.source?.target === undefined && from instanceof Shape && to instanceof Shape && m.modules.surfaces.has(from))
    to.takesFrom ??= from.home?.target;
  const { items, more } = ownKeys(m, from);
  for (const key of [...items, ...ownSymbols(m, from, false)])
    if (!except.includes(key)) set(m, to, key, get(m, from, key));
  if (more) set(m, to, undefined, UNKNOWN);
}

export function elementsOf(m: Machine, value: Value): Elements {
  if (typeof value === 'string') return { items: Array.from(value), more: false };
  if (!(value instanceof Shape)) return { items: [], more: true };
  if (value.entries) {
    const entries = [...value.entries].filter(([, { content }]) => content !== ABSENT);
    const items = entries.map(([key, cell]) => (value.kind === 'set' ? key : m.array([key, readCell(m, cell)])));
    return { items, more: value.open };
  }
  const length = get(m, value, 'length');
  const isExact = typeof length === 'number' && length <= MOST_ELEMENTS;
  const keys = isExact
    ? Array.from({ length }, (_, index) => String(index))
    : ownKeys(m, value).items.filter((key) => INDEX.test(key));
  m.budget.spend(keys.length >> 2);
  return { items: keys.map((key) => get(m, value, key)), more: !isExact };
}

/** After a write with an unknown key, the object may have any other member. */
export function loseTrack(m: Machine, shape: Shape): void {
  if (shape.host) return;
  shape.open = true;
  if (shape.kind === 'array') define(m, shape, 'length', SOME_NUMBER);
}

/** Follows `export *` until the key is found, starting with a file named after it. A barrel can have hundreds. */
function followStars({ stars, cells }: Shape, key?: Key): void {
  if (!stars?.size || key === 'default' || key === 'then' || key === 'module.exports' || typeof key === 'symbol')
    return;
  const specifiers = [...stars.keys()];
  for (const specifier of [...specifiers.filter((one) => one.includes(`/${key}`)), ...specifiers]) {
    const follow = stars.get(specifier);
    stars.delete(specifier);
    follow?.();
    if (key !== undefined && cells.has(key)) return;
  }
}

function resize(m: Machine, array: Shape, key: string, value: Value): void {
  const length = get(m, array, 'length');
  if (typeof length !== 'number') return void (INDEX.test(key) && define(m, array, 'length', SOME_COUNT));
  if (INDEX.test(key) && Number(key) >= length) define(m, array, 'length', Number(key) + 1);
  if (key !== 'length' || typeof value !== 'number') return;
  for (let index = value; index < Math.min(length, MOST_ELEMENTS); index++) remove(m, array, String(index));
}
