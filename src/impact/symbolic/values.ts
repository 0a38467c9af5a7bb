import type { Class, Function as FunctionNode, Node } from '@babel/types';
import type { Machine } from './machine.ts';
import type { Scope, Source } from './scope.ts';

export type Primitive = string | number | boolean | bigint | symbol | null | undefined;
export type Key = string | symbol;

/** What the analysis knows about a JavaScript value. */
export type Value = Primitive | Shape | Unknown | Choice;

export class Unknown {
  /** What `typeof` gives. */
  type?: string;
  /** For a string, its known parts, with `…` for the rest. */
  sketch?: string;
  /** For a path that is built on `__dirname` in the project, where it leads, with `…` for the unknown parts. */
  location?: string;
  /**
   * The target that the value came from, and the project's name for the value. A result is what a call of the target
   * gave, or an element of that.
   */
  origin?: { target: string; label: string; isParameter: boolean; isResult?: boolean };
  /** Set if the value is `undefined` because a member was missing at this place. */
  missingAt?: Node;

  constructor({ type, sketch, location, origin, missingAt }: Partial<Unknown> = {}) {
    this.type = type;
    this.sketch = sketch;
    this.location = location;
    this.origin = origin;
    this.missingAt = missingAt;
  }
}

export const UNKNOWN = new Unknown();
export const SOME_STRING = new Unknown({ type: 'string' });
export const SOME_NUMBER = new Unknown({ type: 'number' });
/** A number of 1 or more, such as the length of a list that has been added to. */
export const SOME_COUNT = new Unknown({ type: 'number' });
export const SOME_BOOLEAN = new Unknown({ type: 'boolean' });

/** One of a few values, where a condition could not be decided. */
export class Choice {
  readonly options: Value[];

  constructor(options: Value[]) {
    this.options = options;
  }
}

export const ABSENT = Symbol('absent');

export class Accessor {
  readonly get: Value;
  readonly set: Value;

  constructor(get: Value, set: Value) {
    this.get = get;
    this.set = set;
  }
}

/** An import that is only followed when something reads it. */
export class Deferred {
  readonly force: () => Value;

  constructor(force: () => Value) {
    this.force = force;
  }
}

export type Content = Value | Accessor | Deferred;

/** A variable or a property. */
export interface Cell {
  content: Content;
  /** When the object or scope that holds it was created, by the heap's counter. */
  born: number;
  hidden?: boolean;
  isReadOnly?: boolean;
  /** Where an object literal of the project wrote it. */
  written?: { node: Node; source: Source };
}

export interface Closure {
  node: FunctionNode | Class;
  scope: Scope;
  /** The object that it is a method of. */
  holder?: Shape;
}

/** Stands in for a built-in function. `newTarget` is set under `new`. */
export type Model = (machine: Machine, self: Value, args: Value[], newTarget?: Shape) => Value;

export type ShapeKind = 'object' | 'array' | 'function' | 'regexp' | 'error' | 'promise' | 'map' | 'set' | 'namespace';

/** An object whose members are known, unless it is `open`. */
export class Shape {
  readonly kind: ShapeKind;
  readonly born: number;
  readonly cells = new Map<Key, Cell>();
  proto: Shape | null;
  /** The file whose code made it. */
  home: Source | undefined;
  /**
   * The target that was loading when it was created, such as a component library that calls its framework's factory.
   */
  madeFor?: string;
  /** For an object of the project, the target whose exports were copied into it, or whose objects it holds unseen. */
  takesFrom?: string;
  /** It may have more members than those seen. */
  open = false;
  /** The first name that it was given. */
  name?: string;
  closure?: Closure;
  model?: Model;
  /** The built-in object that it mirrors, or its regular expression. */
  host?: object;
  /** Of a map or a set. */
  entries?: Map<Value, Cell>;
  /** Of a namespace: the `export *` statements that have not been followed yet, by specifier. */
  stars?: Map<string, () => void>;
  /** Of a promise. */
  outcome?: { value: Value } | Thrown;
  /** The message of the `util.deprecate` that wraps it. */
  deprecation?: string;

  constructor(kind: ShapeKind, proto: Shape | null, born: number, home: Source | undefined) {
    this.kind = kind;
    this.proto = proto;
    this.born = born;
    this.home = home;
  }
}

/** A `throw` that every path reaches. */
export class Thrown {
  readonly value: Value;
  readonly at?: { node: Node; source: Source };
  /** Whether the package had just read empty state. See `UnsetState`. */
  readonly followsUnsetState: boolean;

  constructor(value: Value, at?: Thrown['at'], followsUnsetState: boolean = false) {
    this.followsUnsetState = followsUnsetState;
    this.value = value;
    this.at = at;
  }
}

const MOST_OPTIONS = 4;

export function isPrimitive(value: Content): value is Primitive {
  return typeof value !== 'object' || value === null;
}

export function isCount(value: Value): boolean {
  return value === SOME_COUNT || (typeof value === 'number' && value >= 1);
}

export function isNullish(value: Value): value is null | undefined {
  return value === null || value === undefined;
}

/** Turns the marker of a missing member into a plain `undefined`. */
export function plain(value: Value): Value {
  return value instanceof Unknown && value.missingAt ? undefined : value;
}

export function isCallable(value: Content): value is Shape & { kind: 'function' } {
  return value instanceof Shape && value.kind === 'function';
}

export function optionsOf(value: Value): Value[] {
  return value instanceof Choice ? value.options : [value];
}

/** The value without its `null` and `undefined` alternatives. */
export function present(value: Value): Value {
  const mayBeNullish = value instanceof Choice && value.options.some(isNullish);
  return mayBeNullish ? joinAll(value.options.filter((option) => !isNullish(option))) : value;
}

export function join(first: Value, second: Value): Value {
  if (Object.is(first, second)) return first;
  const [left, right] = [plain(first), plain(second)];
  if ((left === UNKNOWN && isBare(right)) || (right === UNKNOWN && isBare(left))) return UNKNOWN;
  const known = optionsOf(left);
  const added = optionsOf(right).filter((option) => !known.includes(option));
  if (added.length === 0) return left;
  const all = known.concat(added);
  const unknowns = all.filter((option) => option instanceof Unknown);
  if (unknowns.length === 0 && all.length <= MOST_OPTIONS) return new Choice(all);
  if (all.every(isCount)) return SOME_COUNT;
  const shapes = all.filter((option) => option instanceof Shape);
  const type = agreed(all.map(typeOf));
  const vague = unknowns.find(({ origin }) => origin) ?? (type === undefined ? UNKNOWN : new Unknown({ type }));
  return shapes.length > 0 && shapes.length < MOST_OPTIONS ? new Choice([...shapes, vague]) : vague;
}

/** Whether the value can be dropped when it is merged with an unknown. */
function isBare(value: Value): boolean {
  return isPrimitive(value) || (value instanceof Unknown && !value.origin);
}

export function joinAll(values: Value[]): Value {
  return values.length === 0 ? undefined : values.reduce(join);
}

/** Undefined where it can't be told. */
export function truthOf(value: Value): boolean | undefined {
  if (value instanceof Choice) return agreed(value.options.map(truthOf));
  if (!plain(value)) return false;
  if (value === SOME_COUNT) return true;
  if (value instanceof Unknown)
    return value.type === 'function' || (value.sketch !== undefined && /[^…]/.test(value.sketch)) || undefined;
  return true;
}

export function typeOf(value: Value): string | undefined {
  if (value instanceof Choice) return agreed(value.options.map(typeOf));
  if (value instanceof Unknown) return value.missingAt ? 'undefined' : value.type;
  return isCallable(value) ? 'function' : typeof value;
}

export function agreed<T>(answers: (T | undefined)[]): T | undefined {
  return answers.every((answer) => answer === answers[0]) ? answers[0] : undefined;
}

export function keyOf(value: Value): Key | undefined {
  return typeof value === 'symbol' ? value : isPrimitive(value) ? String(value) : undefined;
}

/** The object and its prototypes. */
export function chainOf(shape: Shape | null): Shape[] {
  const chain: Shape[] = [];
  for (let link = shape; link && !chain.includes(link); link = link.proto) chain.push(link);
  return chain;
}
