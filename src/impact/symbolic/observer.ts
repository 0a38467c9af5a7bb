import { callbackify, inherits, promisify } from 'node:util';
import type { CallExpression, NewExpression, Node, OptionalCallExpression } from '@babel/types';
import { remembered } from '../../host/collections.ts';
import type { Loader } from '../mount/resolution.ts';
import { isClass } from './calls.ts';
import type { Machine } from './machine.ts';
import type { Found, Loaded } from './modules.ts';
import type {
  ArgumentObservation,
  CallObservation,
  LoadObservation,
  MemberObservation,
  OptionObservation,
  Place,
  Role,
} from './observations.ts';
import { findCell, get } from './properties.ts';
import type { Scope, Source } from './scope.ts';
import {
  Accessor,
  Choice,
  type Key,
  Shape,
  Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  chainOf,
  isCallable,
  isNullish,
  optionsOf,
  present,
} from './values.ts';

type Call = CallExpression | OptionalCallExpression | NewExpression;

const TAKES_FUNCTION = new Set<unknown>([
  promisify,
  callbackify,
  inherits,
  Array.prototype.map,
  Array.prototype.forEach,
]);
const DEEPEST_OPTION = 2;
const CLOSURES_PER_FUNCTION = 3;

/** The target that a value comes from, or that it inherits from. */
export function targetOf(value: Value): string | undefined {
  if (value instanceof Choice) return value.options.map(targetOf).find(Boolean);
  if (value instanceof Shape) return chainOf(value).find(({ home }) => home?.target)?.home?.target;
  return value instanceof Unknown ? value.origin?.target : undefined;
}

export function textOf({ node, source }: Place): string {
  return source.text.slice(node.start ?? 0, node.end ?? 0);
}

/** Records what happens wherever the project's code touches a target. A fault there never stops the analysis. */
export class Observer {
  readonly loads = new Map<Node, LoadObservation>();
  readonly members = new Map<Node, MemberObservation>();
  readonly calls = new Map<Node, CallObservation>();
  readonly options = new Map<Node, OptionObservation>();
  readonly passed = new Map<Node, ArgumentObservation>();
  /** Names that were seen to hold something known from a target. */
  readonly names = new Map<Node, Source>();
  /** For each member that is called, how many arguments it is given. */
  readonly argumentCounts = new Map<Node, number>();
  /** The files that only throw. */
  readonly stubs = new Map<Source, Thrown>();
  /** The project's functions, and the target that each callback among them was handed to. */
  readonly functions: Shape[] = [];
  readonly callbacks = new Map<Shape, string>();
  /** What the project calls the objects that it gets from a target. */
  readonly instances = new Map<string, Shape>();
  /** The places that were first reached with one of those standing in for a parameter of the same name. */
  readonly presumed = new Set<Node>();
  isPresuming = false;
  /** Counts the members of a target that were looked up with a definite answer. */
  answers = 0;
  readonly #m: Machine;
  readonly #probed = new Set<Node>();
  readonly #closures = new Map<Node | undefined, number>();

  constructor(machine: Machine) {
    this.#m = machine;
  }

  isFirstProbe(node: Node): boolean {
    return !this.#probed.has(node) && Boolean(this.#probed.add(node));
  }

  made(closure: Shape): void {
    const count = this.#closures.get(closure.closure?.node) ?? 0;
    this.#closures.set(closure.closure?.node, count + 1);
    if (count < CLOSURES_PER_FUNCTION) this.functions.push(closure);
  }

  /** An unknown that remembers the target behind the value that it came from. */
  derived(value: Value, label: string = ''): Unknown {
    const target = this.#m.source?.target === undefined ? targetOf(value) : undefined;
    return target === undefined ? UNKNOWN : new Unknown({ origin: { target, label, isParameter: false } });
  }

  load(node: Node, source: Source, name: string, loader: Loader, found: Found, open: () => Loaded): Loaded {
    const loaded = found.kind === 'source' ? found.source : undefined;
    const fault =
      found.kind === 'no-package' || found.kind === 'no-file' || found.kind === 'not-exported' ? found.kind : undefined;
    const isGuarded = this.#m.inTry.project;
    const result = open();
    const thrown = loaded && this.stubs.get(loaded);
    const target = found.target ?? '';
    this.loads.set(node, {
      node,
      source,
      target,
      name,
      loader,
      isGuarded,
      fault,
      loaded,
      thrown,
      worked: !fault && !thrown,
    });
    const isLost = result.value instanceof Unknown && loaded && !thrown;
    return isLost ? { ...result, value: new Unknown({ origin: { target, label: name, isParameter: false } }) } : result;
  }

  named(node: Node, { source }: Scope, value: Value): void {
    if (!(value instanceof Unknown) && targetOf(value)) this.names.set(node, source);
    if (value instanceof Unknown && value.missingAt)
      this.members.get(value.missingAt)?.references.push({ node, source });
  }

  /** A default import that is the module itself. */
  wholeModule(node: Node, { source }: Scope, value: Value): void {
    const target = value instanceof Shape ? targetOf(value) : undefined;
    if (target)
      this.members.set(node, {
        node,
        source,
        target,
        name: 'default',
        role: 'bound',
        owner: value,
        value,
        worked: true,
        references: [],
      });
  }

  member(node: Node, { source }: Scope, value: Value, key: Key | undefined, role: Role, ownerNode?: Node): Value {
    const m = this.#m;
    const owner = present(value);
    const target = targetOf(owner);
    const isElement = owner instanceof Shape && owner.kind === 'array' && !Number.isNaN(Number(String(key)));
    if (target === undefined || typeof key === 'symbol' || isElement)
      return this.#attempt(() => get(m, value, key), null).result;
    const name = key ?? '';
    this.#notePresumption(node, this.members);
    const seen = remembered(this.members, node, () => ({
      node,
      source,
      target,
      name,
      role,
      ownerNode,
      owner,
      worked: false,
      references: [],
    }));
    if (key === undefined || owner instanceof Unknown) {
      seen.fault ??= key === undefined ? 'computed' : 'untraced';
      if (owner instanceof Unknown) seen.origin = owner.origin;
      return this.derived(owner, name);
    }

    const { result, thrown } = this.#attempt(() => get(m, owner, key));
    const isThere = optionsOf(owner).some((option) => option instanceof Shape && findCell(m, option, key));
    if (isThere || result === undefined) this.answers++;
    if (thrown) seen.thrown = thrown;
    else if (isThere && result !== undefined) Object.assign(seen, { worked: true, owner, value: result, name });
    else if (!seen.worked && seen.fault !== 'missing')
      Object.assign(seen, { owner, name, fault: result === undefined ? 'missing' : 'unsure' });
    if (result === undefined && role === 'bound') return new Unknown({ missingAt: node });
    return result instanceof Unknown && !thrown ? this.#traced(result, owner, name) : result;
  }

  assigned(node: Node, { source }: Scope, owner: Value, key: Key | undefined): void {
    const shape = present(owner);
    const target = shape instanceof Shape ? shape.home?.target : undefined;
    if (!(shape instanceof Shape) || !target || typeof key !== 'string' || this.options.has(node)) return;
    const { content, isReadOnly } = findCell(this.#m, shape, key) ?? {};
    const isFixed = isReadOnly || (content instanceof Accessor && content.set === undefined);
    const replaces = isFixed ? 'read-only' : isCallable(content) ? 'method' : 'data';
    this.options.set(node, { node, source, target, name: key, callee: '', replaces });
  }

  attribute(node: Node, { source }: Scope, element: Node, component: Value, value: Value): void {
    const target = targetOf(component);
    if (target === undefined) return;
    const callee = textOf({ node: element, source });
    this.options.set(node, { node, source, target, name: textOf({ node, source }), callee });
    this.#handOver(value, { target, callee, isNested: true }, DEEPEST_OPTION);
  }

  call(node: Call, { source }: Scope, value: Value, self: Value, args: Value[], perform: () => Value): Value {
    const callee = present(value);
    const isBuiltin = callee instanceof Shape && callee.host !== undefined;
    const isOwn = callee instanceof Shape && callee.closure?.scope.isProject;
    const target = isOwn ? undefined : (targetOf(callee) ?? (isBuiltin ? targetOf(self) : undefined));
    const mustBeFunction = isBuiltin && TAKES_FUNCTION.has(callee.host);
    if (mustBeFunction || !(isBuiltin || isOwn)) this.#noteArguments(node, source, args, mustBeFunction);
    if (target === undefined) return this.#attempt(perform, null).result;

    const name = textOf({ node: node.callee, source });
    if ('property' in node.callee) this.argumentCounts.set(node.callee.property, node.arguments.length);
    for (const arg of args) this.#handOver(arg, { target, callee: name, call: node }, isBuiltin ? 0 : DEEPEST_OPTION);
    if (callee instanceof Unknown) return this.derived(callee);
    this.#notePresumption(node, this.calls);
    const seen = remembered(this.calls, node, () => ({
      node,
      source,
      target,
      name,
      callee,
      args,
      results: [],
      worked: false,
    }));
    const fault = callFault(callee, node.type === 'NewExpression');
    if (fault) {
      Object.assign(seen, { fault, callee });
      return UNKNOWN;
    }

    const { guesses } = this.#m.budget;
    const { result, thrown } = this.#attempt(perform, seen.worked ? 'repeated-call' : 'call');
    // A variable that is empty here may well be filled by code that was not followed.
    const hasBlank = args.some(
      (arg, index) =>
        isNullish(arg) && !/^(?:undefined|null)$/.test(textOf({ node: node.arguments[index] ?? node, source })),
    );
    if (thrown && !hasBlank) {
      seen.thrown = thrown;
      return this.derived(callee);
    }
    // A later look that ran out of steps does not undo a throw.
    seen.worked ||= !seen.thrown || guesses === this.#m.budget.guesses;
    seen.results.push(result);
    return result instanceof Unknown ? this.#traced(result, isBuiltin ? self : callee) : result;
  }

  #notePresumption(node: Node, observed: Map<Node, unknown>): void {
    if (this.isPresuming && !observed.has(node)) this.presumed.add(node);
  }

  /** A string or a number has no members of a target's, and anything else may. */
  #traced(result: Unknown, from: Value, label?: string): Unknown {
    return result.type === undefined || result.type === 'function' ? this.derived(from, label) : result;
  }

  /** `thrown` is set only for a `throw` in a package that nothing assumed led to. */
  #attempt(work: () => Value, kind: 'call' | 'repeated-call' | null = 'call'): { result: Value; thrown?: Thrown } {
    const { budget } = this.#m;
    const guesses = budget.guesses;
    try {
      const result = kind ? budget.allot(kind, work) : work();
      if (kind && result instanceof Shape && result.outcome instanceof Thrown) throw result.outcome;
      return { result };
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      const isProved = error.at?.source.target !== undefined && budget.isReliable(error.at.source, guesses);
      return { result: UNKNOWN, thrown: isProved ? error : undefined };
    }
  }

  #handOver(value: Value, to: Omit<OptionObservation, keyof Place | 'name'>, depth: number): void {
    if (!(value instanceof Shape)) return;
    if (value.closure?.scope.isProject) this.callbacks.set(value, to.target);
    if (depth === 0 || value.kind === 'function' || value.home?.target !== undefined) return;
    for (const [name, { written, content }] of value.cells) {
      if (written && typeof name === 'string') this.options.set(written.node, { ...written, ...to, name });
      if (content instanceof Shape) this.#handOver(content, { ...to, isNested: true }, depth - 1);
    }
  }

  #noteArguments(call: Call, source: Source, args: Value[], mustBeFunction: boolean): void {
    for (const [index, node] of call.arguments.entries()) {
      const value = args[index];
      const target = value instanceof Shape && this.#m.modules.surfaces.has(value) ? targetOf(value) : undefined;
      if (target) this.passed.set(node, { node, source, target, isFunction: isCallable(value), mustBeFunction });
    }
  }
}

function callFault(callee: Value, isNew: boolean): CallObservation['fault'] {
  if (!(callee instanceof Shape)) return undefined;
  if (!isCallable(callee)) return 'not-callable';
  const node = callee.closure?.node;
  if (isClass(node)) return isNew ? undefined : 'needs-new';
  return isNew && node && (node.async || !node.type.startsWith('Function')) ? 'not-constructor' : undefined;
}
