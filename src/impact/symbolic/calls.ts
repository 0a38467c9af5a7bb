import type { Class, ClassMethod, Function as FunctionNode, Node } from '@babel/types';
import { defineFields } from './classes.ts';
import { namesIn, outlineOf } from './declarations.ts';
import { generate } from './iterators.ts';
import { unreadable } from './lazy-parse.ts';
import type { Machine } from './machine.ts';
import { observeValidation } from './observe/options.ts';
import { bind } from './patterns.ts';
import { get, loseTrack, readCell, set, setPrototype } from './properties.ts';
import { type Frame, type Scope } from './scope.ts';
import {
  ABSENT,
  Choice,
  type Closure,
  Shape,
  Thrown,
  UNKNOWN,
  type Value,
  isCallable,
  isPrimitive,
  join,
  joinAll,
  present,
} from './values.ts';

const DEEPEST_STACK = 120;

export function isClass(node: Node | undefined): node is Class {
  return node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';
}

export function constructorOf({ body }: Class): ClassMethod | undefined {
  return body.body.find(
    (member): member is ClassMethod => member.type === 'ClassMethod' && member.kind === 'constructor',
  );
}

/** A call, or with `newTarget` a `new`. */
export function invoke(m: Machine, value: Value, self: Value, args: Value[], newTarget?: Shape): Value {
  const callee = present(value);
  if (callee instanceof Choice && !m.budget.isSpent) {
    const targetFor = (option: Value): Shape | undefined => (newTarget && option instanceof Shape ? option : undefined);
    return joinAll(
      m.heap.fork(...callee.options.map((option) => () => invoke(m, option, self, args, targetFor(option)))),
    );
  }
  // Calling a method that one of the project's objects lacks can't change the object.
  const isLacking = callee === undefined && self instanceof Shape && self.home?.target === undefined;
  if (!isCallable(callee)) return callUnknown(m, isLacking ? undefined : self, args);
  const { closure, model } = callee;
  if (model) return model(m, self, args, newTarget);
  if (!closure) return UNKNOWN;

  // Recursion under an undecided condition would never end.
  const { node, scope } = closure;
  if (args.length > 1 && !m.budget.isDoubtful && !m.inTry.package) observeValidation(m, closure, args);
  const isEndless = m.stackDepth > DEEPEST_STACK || (m.active.get(node) ?? Infinity) < m.heap.depth;
  if (isEndless || m.budget.isSpent || (scope.isProject && !newTarget && m.repeats.isStale(node, args))) {
    m.budget.guess(scope.source);
    const result = passOver(m, self, args);
    // A constructor that is called without `new` often calls itself with it.
    return isEndless && newTarget ? join(Object.assign(newInstance(m, newTarget), { open: true }), result) : result;
  }
  const follow = (): Value =>
    newTarget ? instantiate(m, callee, closure, args, newTarget) : apply(m, callee, closure, self, args);
  return m.entering(closure, scope.isProject ? () => m.repeats.follow(node, follow) : follow);
}

/** `super(…)`: the parent makes the instance, and then this class's fields are set on it. */
export function callParent(m: Machine, scope: Scope, args: Value[]): Value {
  const { frame } = scope;
  const { callee, newTarget } = frame;
  const parent = callee?.proto;
  const made =
    parent && (parent.closure || parent.host !== Function.prototype)
      ? invoke(m, parent, undefined, args, newTarget)
      : UNKNOWN;
  if (made instanceof Shape) frame.self = made;
  else if (frame.self instanceof Shape) frame.self.open = true;
  if (callee?.closure) setUpInstance(m, callee.closure, frame, scope);
  return frame.self;
}

export function newInstance(m: Machine, newTarget: Shape, kind: Shape['kind'] = 'object'): Shape {
  const instance = m.object(kind);
  setPrototype(instance, get(m, newTarget, 'prototype'));
  instance.name = newTarget.name;
  instance.home = newTarget.home ?? instance.home;
  return instance;
}

/** Unknown code may call the functions that a package passes to it. */
function callUnknown(m: Machine, self: Value, args: Value[]): Value {
  if (m.source?.target === undefined) return UNKNOWN;
  for (const arg of args) {
    if (isCallable(arg) && arg.closure?.scope.source === m.source && arg.name === undefined) {
      m.heap.maybe(() => invoke(m, arg, UNKNOWN, [UNKNOWN, UNKNOWN, UNKNOWN]));
    }
  }
  return escape(m, self, args);
}

/** A call that is not followed may have changed the state of whatever it was given. */
function passOver(m: Machine, self: Value, args: Value[]): Value {
  for (const value of [self, ...args]) {
    if (!(value instanceof Shape) || value.host || value.home?.target === undefined || m.modules.surfaces.has(value))
      continue;
    m.budget.spend(value.cells.size >> 8);
    for (const cell of value.cells.values())
      if (cell.content !== ABSENT && isPrimitive(cell.content)) m.heap.write(cell, UNKNOWN);
  }
  return escape(m, self, args);
}

function escape(m: Machine, self: Value, args: Value[]): Value {
  m.noteUnknownCall(args);
  for (const value of [self, ...args]) {
    // A module that has loaded has all its exports.
    if (value instanceof Shape && value !== m.realm.global && !m.modules.surfaces.has(value)) loseTrack(m, value);
  }
  return UNKNOWN;
}

function apply(m: Machine, callee: Shape, { node, scope }: Closure, self: Value, args: Value[]): Value {
  if (isClass(node)) return escape(m, self, args);
  if (node.generator && !scope.isProject) {
    const run = (frame: Frame): Value => runBody(m, node, scope.child(m.heap.clock, { ...frame, callee }), args);
    const isSelfContained = !node.async && self === undefined && args.length > 0 && args.every(isPrimitive);
    return isSelfContained ? generate(m, run) : passOver(m, self, args);
  }
  const frame = node.type === 'ArrowFunctionExpression' ? scope.frame : { self, callee };
  const follow = (): Value => runBody(m, node, scope.child(m.heap.clock, frame), args);
  if (!node.async && !node.generator) return follow();
  // The project's generators are followed at once, for what their bodies use.
  if (node.generator) return joinAll([...m.heap.maybe(follow), UNKNOWN]);
  try {
    return m.promise({ value: m.awaited(follow()) });
  } catch (error) {
    if (error instanceof Thrown) return m.promise(error);
    throw error;
  }
}

function instantiate(m: Machine, callee: Shape, closure: Closure, args: Value[], newTarget: Shape): Value {
  const { node } = closure;
  const frame: Frame = { self: newInstance(m, newTarget), callee, newTarget };
  const scope = closure.scope.child(m.heap.clock, frame);
  const body = isClass(node) ? constructorOf(node) : node;
  const isDerived = isClass(node) && Boolean(node.superClass);
  if (!body && isDerived) return callParent(m, scope, args);
  const returned = body
    ? runBody(m, body, scope, args, () => isDerived || setUpInstance(m, closure, frame, scope))
    : setUpInstance(m, closure, frame, scope);
  if (returned instanceof Choice)
    return joinAll(returned.options.map((option) => (isPrimitive(option) ? frame.self : option)));
  return isPrimitive(returned) ? frame.self : returned;
}

function setUpInstance(m: Machine, { node, scope: outer }: Closure, frame: Frame, scope: Scope): undefined {
  if (!isClass(node)) return;
  const properties = constructorOf(node)?.params.filter(({ type }) => type === 'TSParameterProperty') ?? [];
  for (const name of properties.flatMap(namesIn)) {
    const cell = scope.find(name);
    if (cell) set(m, frame.self, name, readCell(m, cell));
  }
  defineFields(m, node.body.body, frame.self, outer.child(m.heap.clock, frame), false);
}

function runBody(m: Machine, node: FunctionNode, scope: Scope, args: Value[], afterParameters?: () => unknown): Value {
  const { usesArguments, parameters, body, variables } = outlineOf(node, scope.source);
  scope.isInFunction = true;
  if (unreadable.has(node)) m.faults.set(scope.source, "one of its functions can't be parsed");
  if (usesArguments) scope.declare('arguments', m.argumentsObject(args));
  parameters.forEach((parameter, index) => {
    if (parameter.type === 'RestElement') bind(m, parameter.argument, m.array(args.slice(index)), scope, true);
    else bind(m, parameter, args[index], scope, true);
  });
  afterParameters?.();
  if (body.type !== 'BlockStatement') return m.evaluate(body, scope);
  for (const name of variables) scope.declare(name);
  const ending = m.run(body.body, scope);
  return ending && joinAll(ending.goesOn ? [...ending.returns, undefined] : ending.returns);
}
