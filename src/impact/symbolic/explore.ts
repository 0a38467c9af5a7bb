import type { Node } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import { isClass } from './calls.ts';
import { Machine } from './machine.ts';
import type { ModuleHost } from './modules.ts';
import { observeEscape } from './observe/escapes.ts';
import { type Parameter, parametersOf } from './parameters.ts';
import { ownCell } from './properties.ts';
import type { Source } from './scope.ts';
import { loadUnreached } from './unreached-loads.ts';
import { type Closure, type Shape, UNKNOWN, Unknown, type Value, isCallable, present } from './values.ts';

export interface Exploration {
  machine: Machine;
  /** The files with a function that was not followed, because all steps had been taken. */
  unfinished: Set<Source>;
}

/**
 * Follows the top level of each file, and then each function of the project, since any of them may be called. That is
 * done twice: the second time, a function sees the state that the others leave behind.
 */
export function explore(host: ModuleHost, entries: Source[]): Exploration {
  const explorer = new Explorer(host, new Set(entries));
  const { machine, unfinished } = explorer;
  const { functions, callbacks } = machine.observer;
  for (const source of entries) machine.modules.enter(source);
  for (const callee of functions) explorer.follow(callee, false);
  const seen = new Set<Node | undefined>();
  for (const callee of [...callbacks.keys(), ...functions]) {
    if (!seen.has(callee.closure?.node)) explorer.follow(callee, true);
    seen.add(callee.closure?.node);
  }
  for (const source of entries) {
    const scope = machine.modules.scopes.get(source);
    if (scope) machine.within(source, () => void loadUnreached(machine, host, scope));
    observeEscape(machine, { node: source.program, source, way: 'exported' }, machine.modules.enter(source).value, []);
  }
  return { machine, unfinished };
}

class Explorer {
  readonly machine: Machine;
  readonly unfinished = new Set<Source>();
  readonly #host: ModuleHost;
  readonly #affected: Set<Source>;
  readonly #instances = new Map<Shape, Value>();

  constructor(host: ModuleHost, affected: Set<Source>) {
    this.machine = new Machine(host);
    this.#host = host;
    this.#affected = affected;
  }

  /** With `usesStandIns`, a parameter named like one of the project's objects from a target is taken to be it. */
  follow(callee: Shape, usesStandIns: boolean): void {
    const m = this.machine;
    const { closure } = callee;
    if (!closure) return;
    const { source, isInFunction } = closure.scope;
    // A function in another file only matters where a target's value can have reached it.
    if (!this.#affected.has(source) && !isInFunction && !m.observer.callbacks.has(callee)) return;
    if (m.budget.isExhausted) return void this.unfinished.add(source);
    const parameters = parametersOf(this.#host, closure);
    const standIns = parameters.map((one) => (usesStandIns ? this.#standIn(callee, one) : undefined));
    const args = this.#argumentsFor(callee, parameters).map((unknown, index) => standIns[index] ?? unknown);
    const work = (): Value => {
      if (isClass(closure.node)) return this.#instanceOf(callee, closure);
      const self = this.#receiverOf(closure);
      const [result] = m.heap.maybe(() => m.call(callee, self, args));
      const exit = m.observer.producers.get(closure.node);
      if (exit) observeEscape(m, exit, result, []);
      return result;
    };
    m.repeats.refresh(closure.node);
    m.observer.isPresuming = parameters.some(({ isAnnotated }, index) => standIns[index] && !isAnnotated);
    m.budget.allot(isTypeScriptFile(source.path) ? 'typed-project' : 'project', () => m.within(source, work));
    m.observer.isPresuming = false;
  }

  #standIn(callee: Shape, { name, isAnnotated, target }: Parameter): Shape | undefined {
    const { instances, callbacks } = this.machine.observer;
    const instance = instances.get(name);
    return (isAnnotated ? target === instance?.home?.target : !callbacks.has(callee)) ? instance : undefined;
  }

  #argumentsFor(callee: Shape, parameters: Parameter[]): Value[] {
    const receiver = this.machine.observer.callbacks.get(callee);
    return [...parameters.map(({ target }) => target ?? receiver), receiver].map((target) =>
      target === undefined ? UNKNOWN : unknownFrom(target),
    );
  }

  #receiverOf({ holder }: Closure): Value {
    const m = this.machine;
    const type = holder && ownCell(m, holder, 'constructor')?.content;
    if (isCallable(type) && type.closure?.scope.isProject) return this.#instanceOf(type, type.closure);
    const target = holder?.home?.target;
    // A package that keeps the function in a plain table calls it on something else.
    const isTable = holder?.proto === m.realm.prototypeOf('object') && !type && !m.modules.surfaces.has(holder);
    return target !== undefined && isTable ? unknownFrom(target) : (holder ?? UNKNOWN);
  }

  #instanceOf(type: Shape, closure: Closure): Value {
    const m = this.machine;
    const make = (): Value => m.construct(type, this.#argumentsFor(type, parametersOf(this.#host, closure)));
    return remembered(this.#instances, type, () => present(m.heap.maybe(make)[0]) ?? UNKNOWN);
  }
}

function unknownFrom(target: string): Unknown {
  return new Unknown({ origin: { target, label: '', isParameter: true } });
}
