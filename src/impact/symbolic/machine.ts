import type { Node } from '@babel/types';
import { messageOf } from '../../host/errors.ts';
import type { Audition } from './audition.ts';
import { Budget } from './budget.ts';
import { invoke } from './calls.ts';
import type { Ending } from './exits.ts';
import { evaluate } from './expressions.ts';
import { Heap } from './heap.ts';
import { type ModuleHost, Modules } from './modules.ts';
import type { Role } from './observe/observations.ts';
import { Observer } from './observe/observer.ts';
import { derived } from './observe/origins.ts';
import { findCell, loseTrack } from './properties.ts';
import { Realm } from './realm.ts';
import { Repeats } from './repeats.ts';
import type { Scope, Source } from './scope.ts';
import { execute, run } from './statements.ts';
import { UnsetState } from './unset-state.ts';
import {
  Accessor,
  Choice,
  type Closure,
  Deferred,
  type Key,
  Shape,
  type ShapeKind,
  Thrown,
  UNKNOWN,
  type Value,
  isCallable,
  joinAll,
  optionsOf,
  truthOf,
} from './values.ts';
import type { Watch } from './watch.ts';

/**
 * Works out from syntax alone what a program's values can be: an abstract interpreter. No source is handed to a
 * JavaScript engine, and there is no file system, network, clock or process for it to reach: whatever would come from
 * one is unknown, and both sides of a condition on an unknown are followed.
 */
export class Machine {
  readonly heap = new Heap();
  readonly budget = new Budget(this.heap);
  readonly realm: Realm = new Realm(this);
  readonly observer = new Observer();
  readonly repeats: Repeats = new Repeats(this);
  readonly unsetState: UnsetState = new UnsetState(this);
  readonly modules: Modules;
  /** For each function being followed, the number of undecided conditions at its entry. Infinity once it has ended. */
  readonly active = new Map<Node, number>();
  /** The objects that packages name while they load, among them their prototypes. */
  readonly named: Shape[] = [];
  /** The files that the interpreter failed in, each with the cause. Nothing that they do is known. */
  readonly faults = new Map<Source, string>();
  /** The file whose code is being followed. */
  source: Source | undefined;
  watch: Watch | undefined;
  audition: Audition | undefined;
  stackDepth = 0;
  unknownCalls = 0;
  /** Counts those of them that were given a function. */
  lostCallbacks = 0;
  /** Whether the present code of the project, or of a package, is inside a `try`. */
  readonly inTry = { project: false, package: false };

  constructor(host: ModuleHost) {
    this.modules = new Modules(this, host);
  }

  evaluate(node: Node, scope: Scope, role?: Role): Value {
    return evaluate(this, node, scope, role);
  }

  execute(node: Node, scope: Scope): Ending {
    return execute(this, node, scope);
  }

  run(statements: Node[], scope: Scope): Ending {
    return run(this, statements, scope);
  }

  call(callee: Value, self: Value, args: Value[]): Value {
    return invoke(this, callee, self, args);
  }

  construct(callee: Value, args: Value[]): Value {
    return invoke(
      this,
      callee,
      undefined,
      args,
      optionsOf(callee).find((option) => option instanceof Shape),
    );
  }

  branch<T>(test: Node, scope: Scope, then: () => T, otherwise: () => T): T[] {
    return this.decide(test, scope, () => truthOf(evaluate(this, test, scope, 'tested')), then, otherwise);
  }

  /**
   * Follows the side that `test` chooses, or both. In the project, the other side is still looked at, since its state
   * changes in ways that are not followed. But where it asks a package what it has, the answer stands.
   */
  decide<T>(node: Node, scope: Scope, test: () => boolean | undefined, then: () => T, otherwise: () => T): T[] {
    const asked = this.observer.answers;
    const truth = test();
    this.unsetState.decided();
    if (truth === undefined) return this.heap.fork(then, otherwise);
    if (scope.isProject && asked === this.observer.answers && this.observer.isFirstProbe(node)) {
      this.heap.probe(truth ? otherwise : then);
    }
    return [truth ? then() : otherwise()];
  }

  noteUnknownCall(args: Value[]): void {
    this.unknownCalls++;
    if (args.some(isCallable)) this.lostCallbacks++;
  }

  guarded<T>({ isProject }: Scope, work: () => T): T {
    const side = isProject ? 'project' : 'package';
    const outer = this.inTry[side];
    this.inTry[side] = true;
    try {
      return work();
    } finally {
      this.inTry[side] = outer;
    }
  }

  within(source: Source, work: () => Value): Value {
    const outer = this.source;
    this.source = source;
    this.stackDepth++;
    try {
      return work();
    } catch (error) {
      if (error instanceof Thrown) throw error;
      this.faults.set(source, error instanceof RangeError ? 'it nests too deeply' : messageOf(error));
      this.budget.guess(source);
      return UNKNOWN;
    } finally {
      this.source = outer;
      this.stackDepth--;
    }
  }

  entering({ node, scope }: Closure, work: () => Value): Value {
    const { active } = this;
    const outer = active.get(node) ?? Infinity;
    active.set(node, this.heap.depth);
    try {
      return this.within(scope.source, work);
    } finally {
      active.set(node, outer);
    }
  }

  object(kind: ShapeKind = 'object'): Shape {
    const shape = new Shape(kind, this.realm.prototypeOf(kind), this.heap.clock, this.source);
    if (this.source?.target !== undefined) shape.madeFor = this.modules.loadingTarget;
    return shape;
  }

  array(items: Value[], more: boolean = false): Shape {
    const array = this.object('array');
    const { cells, born } = array;
    items.forEach((content, index) => cells.set(String(index), { content, born }));
    cells.set('length', { content: items.length, born, hidden: true });
    if (more) loseTrack(this, array);
    return array;
  }

  /** Another object like this one, with other values for its members. */
  copyOf(shape: Shape, replace: (member: Value, key: Key) => Value = (member) => member): Shape {
    const { kind, proto, open, closure, model } = shape;
    const copy = Object.assign(this.object(kind), { proto, open: open || Boolean(shape.stars?.size), closure, model });
    for (const [key, { content, ...cell }] of shape.cells) {
      const isValue = !(content instanceof Accessor || content instanceof Deferred);
      copy.cells.set(key, { ...cell, born: copy.born, content: isValue ? replace(content, key) : content });
    }
    return copy;
  }

  argumentsObject(args: Value[]): Shape {
    const list = this.array(args);
    list.proto = this.realm.prototypeOf('object');
    return list;
  }

  closure(node: Closure['node'], scope: Scope): Shape {
    const shape = this.object('function');
    shape.closure = { node, scope };
    shape.home = scope.source;
    if ('id' in node) this.christen(shape, node.id?.name);
    if (scope.isProject) this.observer.made(shape);
    return shape;
  }

  promise(outcome: Shape['outcome']): Shape {
    const promise = this.object('promise');
    promise.outcome = outcome;
    return promise;
  }

  awaited(value: Value): Value {
    if (value instanceof Choice)
      return joinAll(this.heap.fork(...value.options.map((option) => () => this.awaited(option))));
    if (!(value instanceof Shape)) return value;
    if (value.outcome instanceof Thrown) throw value.outcome;
    const result = value.outcome ? value.outcome.value : findCell(this, value, 'then') ? UNKNOWN : value;
    return result === UNKNOWN && this.source?.target === undefined ? derived(this, value) : result;
  }

  christen(shape: Shape, name: Key | undefined): void {
    if (shape.name !== undefined || typeof name !== 'string' || name === 'exports' || name === 'default') return;
    shape.name = name;
    if (shape.home?.target !== undefined && this.modules.isLoading) this.named.push(shape);
  }
}
