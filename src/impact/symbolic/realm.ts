import { remembered } from '../../host/collections.ts';
import { isClass, newInstance } from './calls.ts';
import { GLOBALS, UNKNOWN_GLOBALS } from './global-names.ts';
import type { Machine } from './machine.ts';
import { MODELS } from './models/models.ts';
import {
  type Cell,
  type Content,
  type Key,
  type Model,
  Shape,
  type ShapeKind,
  UNKNOWN,
  Unknown,
  type Value,
} from './values.ts';

const PROTOTYPES: Record<ShapeKind, object | null> = {
  object: Object.prototype,
  array: Array.prototype,
  function: Function.prototype,
  regexp: RegExp.prototype,
  error: Error.prototype,
  promise: Promise.prototype,
  map: Map.prototype,
  set: Set.prototype,
  namespace: null,
};
const REGEXP_FIELDS = ['source', 'flags', 'global', 'ignoreCase', 'multiline', 'sticky', 'unicode', 'lastIndex'];

/** The fallback for a built-in that has no model. The real one is never called. */
const opaque: Model = (m, _self, args, newTarget) => {
  m.noteUnknownCall(args);
  return newTarget ? newInstance(m, newTarget) : UNKNOWN;
};

/** The built-ins. Their members are mirrored from Node's own, by name only; what they do is in `models/`. */
export class Realm {
  readonly #m: Machine;
  readonly #mirrors = new Map<object, Shape>();
  #global: Shape | undefined;
  #environment: Shape | undefined;

  constructor(machine: Machine) {
    this.#m = machine;
  }

  get global(): Shape {
    return (this.#global ??= this.#makeGlobal());
  }

  get environment(): Shape {
    return (this.#environment ??= this.record({}));
  }

  prototypeOf(kind: ShapeKind): Shape | null {
    const prototype = PROTOTYPES[kind];
    return prototype && (this.#mirrors.get(prototype) ?? this.mirror(prototype));
  }

  mirror(host: object): Shape {
    return remembered(this.#mirrors, host, () => {
      const parent = Object.getPrototypeOf(host) as object | null;
      const kind = typeof host === 'function' ? 'function' : Array.isArray(host) ? 'array' : 'object';
      const shape = new Shape(kind, parent && this.mirror(parent), 0, undefined);
      shape.host = host;
      if (kind === 'function') shape.model = MODELS.get(host) ?? opaque;
      return shape;
    });
  }

  builtinModule(name: string): Value {
    if (/^(?:node:)?process$/.test(name)) return this.global.cells.get('process')?.content as Value;
    // These describe the process that reads them, or change it when loaded.
    if (/^(?:node:)?(?:cluster|domain|repl|worker_threads|test|inspector|wasi)\b/.test(name)) return UNKNOWN;
    const host = process.getBuiltinModule(/^(?:node:)?path$/.test(name) ? 'path/posix' : name);
    return host ? this.mirror(host) : UNKNOWN;
  }

  modelled(model: Model): Shape {
    const shape = this.#m.object('function');
    shape.model = model;
    return shape;
  }

  regexp(pattern: string, flags: string): Value {
    try {
      const shape = this.#m.object('regexp');
      shape.host = new RegExp(pattern, flags);
      return shape;
    } catch {
      return UNKNOWN;
    }
  }

  record(fields: Record<string, Content>): Shape {
    const shape = this.#m.object();
    for (const [key, content] of Object.entries(fields)) shape.cells.set(key, { content, born: shape.born });
    return shape;
  }

  /** A member that an object has implicitly, such as a function's `prototype`. It is created on first use. */
  implicitCell(shape: Shape, key: Key): Cell | undefined {
    const found = shape.host
      ? this.#hostMember(shape, shape.host, key)
      : shape.closure && this.#functionMember(shape, key);
    if (!found) return undefined;
    const cell = { content: found.content, born: shape.born, hidden: found.hidden };
    shape.cells.set(key, cell);
    return cell;
  }

  implicitKeys({ host, closure, kind }: Shape): Key[] {
    if (host) return kind === 'regexp' ? [] : Object.getOwnPropertyNames(host);
    return closure ? ['length', 'name', 'prototype'] : [];
  }

  #hostMember({ kind }: Shape, host: object, key: Key): Omit<Cell, 'born'> | undefined {
    if (kind === 'regexp') {
      return REGEXP_FIELDS.includes(String(key))
        ? { content: Reflect.get(host, key) as Value, hidden: true }
        : undefined;
    }
    if (key === '__proto__') return { content: UNKNOWN, hidden: true };
    const descriptor = Object.getOwnPropertyDescriptor(host, key);
    if (!descriptor) return undefined;
    const value: unknown = 'value' in descriptor ? descriptor.value : UNKNOWN;
    const isObject = value !== UNKNOWN && Object(value) === value;
    return { content: isObject ? this.mirror(value as object) : (value as Value), hidden: !descriptor.enumerable };
  }

  #functionMember(shape: Shape, key: Key): Omit<Cell, 'born'> | undefined {
    const node = shape.closure?.node;
    if (key === 'name') return { content: shape.name ?? '', hidden: true };
    if (key === 'length' && node) {
      const required = isClass(node)
        ? undefined
        : [...node.params, null].findIndex((one) => !one || /^(?:Assignment|Rest)/.test(one.type));
      return { content: required ?? UNKNOWN, hidden: true };
    }
    if (key !== 'prototype' || node?.type === 'ArrowFunctionExpression') return undefined;
    const prototype = new Shape('object', this.prototypeOf('object'), shape.born, shape.home);
    prototype.cells.set('constructor', { content: shape, born: shape.born, hidden: true });
    this.#m.christen(prototype, shape.name);
    return { content: prototype, hidden: true };
  }

  /** Packages see Node with an empty environment, whatever machine this is. */
  #makeGlobal(): Shape {
    const process = this.record({
      env: this.environment,
      platform: 'linux',
      version: 'v22.12.0',
      versions: this.record({ node: '22.12.0' }),
      browser: undefined,
      type: undefined,
      nextTick: this.modelled(opaque),
    });
    process.cells.set(Symbol.toStringTag, { content: 'process', born: 0 });
    process.open = true;
    const mirrored = GLOBALS.split(' ').map((name) => {
      const value: unknown = Reflect.get(globalThis, name);
      return [name, Object(value) === value ? this.mirror(value as object) : value];
    });
    const unknown = UNKNOWN_GLOBALS.split(' ').map((name) => [
      name,
      /^[a-z]|^Web/.test(name) ? UNKNOWN : new Unknown({ type: 'function' }),
    ]);
    const global = this.record({ ...Object.fromEntries([...mirrored, ...unknown]), process });
    for (const name of ['global', 'globalThis']) global.cells.set(name, { content: global, born: 0 });
    global.home = process.home = undefined;
    return global;
  }
}
