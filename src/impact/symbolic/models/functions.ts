import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import util from 'node:util';
import { invoke, newInstance } from '../calls.ts';
import type { Machine } from '../machine.ts';
import { attempt } from '../observe/attempt.ts';
import { derived, targetPackageOf } from '../observe/origins.ts';
import { sketchOf } from '../operators.ts';
import { define, elementsOf, get, setPrototype } from '../properties.ts';
import {
  type Model,
  SOME_STRING,
  Shape,
  Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  isCallable,
  isNullish,
  joinAll,
  truthOf,
} from '../values.ts';
import { assign } from './objects.ts';
import { type ModelTable, modelsOn } from './table.ts';

function argumentsFrom(m: Machine, list: Value): Value[] {
  if (isNullish(list)) return [];
  const { items, more } = elementsOf(m, list);
  if (more) m.budget.guess(m.source);
  return more ? [...items, UNKNOWN, UNKNOWN, UNKNOWN] : items;
}

/** A modelled function that counts as part of the same package as the function that it wraps. */
function wrapper(m: Machine, inner: Value, model: Model): Shape {
  const shape = m.realm.modelled(model);
  if (inner instanceof Shape) shape.home = inner.home ?? shape.home;
  return shape;
}

const makeError: Model = (m, _, [message], newTarget) => {
  const error = newTarget ? newInstance(m, newTarget, 'error') : m.object('error');
  if (message !== undefined) define(m, error, 'message', message, true);
  define(m, error, 'stack', SOME_STRING, true);
  return error;
};

/**
 * The project's callbacks are interpreted at once, with the promise's value. A package's callbacks run later, and are
 * skipped.
 */
const then: Model = (m, self, [callback]) => {
  if (!isCallable(callback) || !callback.closure?.scope.isProject) return m.promise({ value: UNKNOWN });
  return m.promise({
    value: joinAll([...m.heap.maybe(() => m.awaited(m.call(callback, undefined, [m.awaited(self)])))]) ?? UNKNOWN,
  });
};

const chained: Model = (_, self) => self;
const pending: Model = (m, _self, _args, newTarget) => {
  const promise = newTarget ? newInstance(m, newTarget, 'promise') : m.object('promise');
  promise.outcome = { value: UNKNOWN };
  return promise;
};

/** For the project, the promise holds what the function gives its callback, or else something from its package. */
function promisified(inner: Value): Model {
  return (m, self, args) => {
    if (m.source?.target !== undefined) return pending(m, self, []);
    const results: Value[] = [];
    const callback = m.realm.modelled((_m, _self, [error, result]) => void (truthOf(error) || results.push(result)));
    m.heap.maybe(() => m.call(inner, self, [...args, callback]));
    const known = results.filter((result) => result instanceof Shape && targetPackageOf(result));
    return m.promise({ value: known.length > 0 ? joinAll(known) : derived(m, inner, 'result') });
  };
}

export const FUNCTION_MODELS: ModelTable = [
  // Code that is made from text is not followed.
  [Function, () => new Unknown({ type: 'function' })],
  ...modelsOn(Function.prototype, {
    call: (m, self, [thisArg, ...args]) => m.call(self, thisArg, args),
    apply: (m, self, [thisArg, list]) => m.call(self, thisArg, argumentsFrom(m, list)),
    bind: (m, self, [thisArg, ...bound]) =>
      wrapper(m, self, (_m, _self, args, newTarget) =>
        newTarget ? m.construct(self, [...bound, ...args]) : m.call(self, thisArg, [...bound, ...args]),
      ),
    toString: (_m: Machine, self: Value) =>
      isCallable(self) && self.host ? Function.prototype.toString.call(self.host) : SOME_STRING,
  }),
  ...modelsOn(Reflect, {
    apply: (m, _, [callee, thisArg, list]) => m.call(callee, thisArg, argumentsFrom(m, list)),
    construct: (m, _, [callee, list, newTarget = callee]) =>
      newTarget instanceof Shape ? invoke(m, callee, undefined, argumentsFrom(m, list), newTarget) : UNKNOWN,
  }),
  ...[Error, TypeError, RangeError, SyntaxError, ReferenceError].map((type): ModelTable[number] => [type, makeError]),
  [
    Error.captureStackTrace,
    (m, _, [error]) => void (error instanceof Shape && define(m, error, 'stack', UNKNOWN, true)),
  ],
  // Only modelled for the project. Packages often use it to load from another folder.
  [createRequire, (m) => (m.source?.target === undefined ? m.modules.require : UNKNOWN)],
  [Promise, pending],
  ...modelsOn(Promise, {
    all: (m, self, [list]) => {
      if (m.source?.target !== undefined) return pending(m, self, []);
      const { items, more } = elementsOf(m, list);
      const results = items.map((item) => attempt(m, () => m.awaited(item)).result);
      return m.promise({ value: m.array(results, more) });
    },
    race: pending,
    allSettled: pending,
    resolve: (m, _, [value]) => (value instanceof Shape && value.kind === 'promise' ? value : m.promise({ value })),
    reject: (m, _, [error]) => m.promise(new Thrown(error)),
  }),
  [Promise.prototype.then, then],
  ...modelsOn(Promise.prototype, { catch: pending, finally: chained }),
  ...modelsOn(EventEmitter.prototype, { on: chained, once: chained, off: chained, setMaxListeners: chained }),
  ...modelsOn(util, {
    _extend: assign,
    promisify: (m, _, [inner]) => wrapper(m, inner, promisified(inner)),
    inherits: (m, _, [type, parent]) => {
      const prototype = get(m, type, 'prototype');
      if (prototype instanceof Shape) setPrototype(prototype, get(m, parent, 'prototype'));
      if (type instanceof Shape) define(m, type, 'super_', parent, true);
      return undefined;
    },
    deprecate: (m, _, [inner, message]) => {
      const shape = wrapper(m, inner, (_m, self, args, newTarget) =>
        newTarget ? m.construct(inner, args) : m.call(inner, self, args),
      );
      setPrototype(shape, inner);
      shape.deprecation = sketchOf(message);
      return shape;
    },
  }),
];
