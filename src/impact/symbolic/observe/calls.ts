import { callbackify, inherits, promisify } from 'node:util';
import type { Node } from '@babel/types';
import { isTypeScriptFile } from '../../../usage/analyzers.ts';
import { calleeName, keyName } from '../../../usage/syntax/tree.ts';
import { isClass } from '../calls.ts';
import type { Machine } from '../machine.ts';
import { keepsTrack } from '../models/models.ts';
import { sketchOf } from '../operators.ts';
import { findCell } from '../properties.ts';
import type { Scope } from '../scope.ts';
import {
  type Content,
  Shape,
  Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  isCallable,
  isPrimitive,
  optionsOf,
  plain,
  present,
} from '../values.ts';
import { attempt } from './attempt.ts';
import { observePassedOn } from './escapes.ts';
import { observeMember, observeNeed } from './members.ts';
import { type CallObservation, textOf } from './observations.ts';
import { handOver } from './options.ts';
import { derived, observeHanded, targetPackageOf, traced } from './origins.ts';
import { groundOf } from './throws.ts';

type Invocation = Pick<CallObservation, 'node' | 'source' | 'callee' | 'self' | 'args'>;

const SPIES = /^(?:spyOn|spy|stub|method)$/;
const EVERYWHERE = -1;
const { map, forEach, filter, find, flatMap, some, every, reduce } = Array.prototype as unknown as Record<
  string,
  unknown
>;
/** The built-ins that throw unless they are given a function, with its place among the arguments. */
const TAKES_FUNCTION = new Map<unknown, number>([
  ...[promisify, callbackify, setTimeout, setInterval, setImmediate, Promise, Reflect.construct].map(
    (one) => [one, 0] as const,
  ),
  ...[map, forEach, filter, find, flatMap, some, every, reduce].map((one) => [one, 0] as const),
  [inherits, EVERYWHERE],
]);

/** Makes a call for the project's code. */
export function observeCall(m: Machine, invocation: Invocation, perform: (args: Value[]) => Value): Value {
  const { node, source, self, args } = invocation;
  const callee = present(invocation.callee);
  const isBuiltin = callee instanceof Shape && callee.host !== undefined;
  const isOwn = callee instanceof Shape && callee.closure?.scope.isProject;
  const target = isOwn ? undefined : (targetPackageOf(callee) ?? (isBuiltin ? targetPackageOf(self) : undefined));
  const takesFunctionAt = isBuiltin ? TAKES_FUNCTION.get(callee.host) : undefined;
  const mustBeFunction = takesFunctionAt !== undefined;
  if (mustBeFunction || !(isBuiltin || isOwn)) notePassed(m, invocation, takesFunctionAt);
  if (mustBeFunction) noteMissingArguments(m, invocation, takesFunctionAt);
  noteSpiedMember(m, invocation);
  if (!isOwn && !(isBuiltin && keepsTrack(callee.host))) observePassedOn(m, invocation, target);
  if (target === undefined) return attempt(m, () => perform(args)).result;

  const { observer } = m;
  observer.lastCall = { target };
  const name = textOf({ node: node.callee, source });
  if ('property' in node.callee) {
    const known = observer.givens.get(node.callee.property)?.literals ?? [];
    const literals = [...new Set([...known, ...args.flatMap(optionsOf).filter((arg) => typeof arg === 'string')])];
    observer.givens.set(node.callee.property, { argumentCount: node.arguments.length, literals });
  }
  for (const arg of args) handOver(m, arg, { target, callee: name, call: node }, isBuiltin ? 0 : undefined);
  const seen =
    observer.calls.get(node) ??
    observer.discover(observer.calls, {
      node,
      source,
      target,
      name,
      callee,
      self,
      args,
      results: [],
      inputs: new Map(),
      isGuarded: m.inTry.project,
      worked: false,
    });
  if (callee instanceof Unknown) return derived(m, callee);
  if (seen.callee instanceof Unknown) Object.assign(seen, { callee, self, args });
  const fault = callFault(callee, node.type === 'NewExpression');
  if (!fault) return traced(m, follow(m, seen, invocation, perform), isBuiltin ? self : callee);
  Object.assign(seen, { fault, callee });
  return UNKNOWN;
}

function follow(m: Machine, seen: CallObservation, invocation: Invocation, perform: (args: Value[]) => Value): Value {
  const args = invocation.args.map(plain);
  const { budget } = m;
  const { guesses } = budget;
  const input = args.map(sketchOf).join();
  const isNewInput = !seen.inputs.has(input);
  const wasRefused = seen.inputs.get(input);
  const isReached = !budget.isDoubtful && !m.heap.isProbing && !m.inTry.project;
  seen.inputs.set(input, undefined);
  const work = (given: Value[]): Value => {
    m.unsetState.forget();
    const result = perform(given);
    if (seen.worked && isNewInput && budget.isSpent) seen.isCutShort = true;
    if (result instanceof Shape && result.outcome instanceof Thrown) throw result.outcome;
    return result;
  };
  const { result, thrown, doubted } = attempt(m, () =>
    budget.allot(seen.worked ? 'repeated-call' : 'call', () => work(args)),
  );
  seen.doubted ??= doubted;
  if (thrown) noteMissingArguments(m, invocation);
  const ground = thrown && groundOf(m, seen, args, thrown, work);
  if (ground) {
    Object.assign(seen, { thrown, ground });
    const isRefused = isNewInput && isReached && ground === 'literals' && args.some(isPrimitive);
    seen.inputs.set(input, isRefused ? thrown : wasRefused);
    return UNKNOWN;
  }
  if (guesses !== budget.guesses) seen.inputs.set(input, wasRefused);
  // An earlier throw still counts if this visit only avoided it by running out of steps.
  seen.worked ||= !seen.thrown || guesses === budget.guesses;
  seen.results.push(result);
  return result;
}

/** `spyOn(owner, 'name')` throws where there is no such member. */
function noteSpiedMember(m: Machine, { node: call, source, args: [owner, name] }: Invocation): void {
  const [ownerNode, node] = call.arguments;
  if (node && typeof name === 'string' && SPIES.test(calleeName(call.callee) ?? '') && targetPackageOf(owner))
    observeMember(m, { node, source, role: 'dereferenced', ownerNode }, owner, name);
}

function noteMissingArguments(m: Machine, { node: call, source, args }: Invocation, only: number = EVERYWHERE): void {
  for (const [index, node] of call.arguments.entries())
    if (only === EVERYWHERE || only === index) observeNeed(m, { node, source }, args[index]);
}

function notePassed(m: Machine, { node: call, source, args }: Invocation, takesFunctionAt: number | undefined): void {
  const note = (node: Node, value: Content, mustBeFunction: boolean, key?: Node): void => {
    const target = value instanceof Shape ? targetPackageOf(value) : undefined;
    if (!(value instanceof Shape) || !target) return;
    observeHanded(m, { node, source }, value, call.callee);
    const isModule = m.modules.surfaces.has(value);
    // The compiler already checks arguments in TypeScript. Components are skipped because they can be functions or
    // objects.
    if (!isModule && (isTypeScriptFile(source.path) || value.cells.has('$$typeof'))) return;
    const found = {
      isModule: isModule && !key && call.arguments.includes(node as never),
      isFunction: isCallable(value),
    };
    m.observer.passed.set(node, { node, key, source, call, target, mustBeFunction, ...found });
  };
  call.arguments.forEach((node, index) => {
    const value = args[index];
    note(node, value, index === takesFunctionAt || takesFunctionAt === EVERYWHERE);
    if (!(value instanceof Shape)) return;
    if (node.type === 'ArrayExpression')
      node.elements.forEach((element, at) => element && note(element, value.cells.get(String(at))?.content, false));
    for (const property of node.type === 'ObjectExpression' ? node.properties : []) {
      if (property.type !== 'ObjectProperty') continue;
      const content = value.cells.get(keyName(property.key, property.computed) ?? '')?.content;
      note(property.value, content, false, property.key);
    }
  });
}

/** `instanceof` throws unless its right side is a function, or says for itself what its instances are. */
export function observeClass(m: Machine, node: Node, { source }: Scope, value: Value): void {
  const target = value instanceof Shape ? targetPackageOf(value) : undefined;
  if (!(value instanceof Shape) || !target) return;
  const isFunction = isCallable(value) || findCell(m, value, Symbol.hasInstance) !== undefined;
  m.observer.passed.set(node, { node, source, target, isModule: false, isFunction, mustBeFunction: true });
}

function callFault(callee: Value, isNew: boolean): CallObservation['fault'] {
  if (!(callee instanceof Shape)) return undefined;
  if (!isCallable(callee)) return 'not-callable';
  const node = callee.closure?.node;
  if (isClass(node)) return isNew ? undefined : 'needs-new';
  return isNew && node && (node.async || !node.type.startsWith('Function')) ? 'not-constructor' : undefined;
}
