import { callbackify, inherits, promisify } from 'node:util';
import { isClass } from '../calls.ts';
import type { Machine } from '../machine.ts';
import { sketchOf } from '../operators.ts';
import {
  Shape,
  Thrown,
  UNKNOWN,
  Unknown,
  type Value,
  isCallable,
  isNullish,
  optionsOf,
  plain,
  present,
} from '../values.ts';
import { attempt } from './attempt.ts';
import { observeNeed } from './members.ts';
import { type CallObservation, textOf } from './observations.ts';
import { handOver } from './options.ts';
import { derived, targetOf, traced } from './origins.ts';

type Invocation = Pick<CallObservation, 'node' | 'source' | 'callee' | 'self' | 'args'>;

const TAKES_FUNCTION = new Set<unknown>([
  promisify,
  callbackify,
  inherits,
  Array.prototype.map,
  Array.prototype.forEach,
]);

/** Makes a call for the project's code. */
export function observeCall(m: Machine, invocation: Invocation, perform: (args: Value[]) => Value): Value {
  const { node, source, self, args } = invocation;
  const callee = present(invocation.callee);
  const isBuiltin = callee instanceof Shape && callee.host !== undefined;
  const isOwn = callee instanceof Shape && callee.closure?.scope.isProject;
  const target = isOwn ? undefined : (targetOf(callee) ?? (isBuiltin ? targetOf(self) : undefined));
  const mustBeFunction = isBuiltin && TAKES_FUNCTION.has(callee.host);
  if (mustBeFunction || !(isBuiltin || isOwn)) notePassedModules(m, invocation, mustBeFunction);
  if (mustBeFunction) noteMissingArguments(m, invocation);
  if (target === undefined) return attempt(m, () => perform(args)).result;

  const { observer } = m;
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
      inputs: new Set(),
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
  seen.inputs.add(input);
  const work = (): Value => {
    const result = perform(args);
    if (seen.worked && isNewInput && budget.isSpent) seen.isCutShort = true;
    if (result instanceof Shape && result.outcome instanceof Thrown) throw result.outcome;
    return result;
  };
  const { result, thrown } = attempt(m, () => budget.allot(seen.worked ? 'repeated-call' : 'call', work));
  if (thrown) noteMissingArguments(m, invocation);
  if (thrown && !args.some((arg, index) => isBlank(seen, arg, index))) {
    seen.thrown = thrown;
    return UNKNOWN;
  }
  // A later look that ran out of steps does not undo a throw.
  seen.worked ||= !seen.thrown || guesses === budget.guesses;
  seen.results.push(result);
  return result;
}

/** A variable that is empty here may well be filled by code that was not followed. */
function isBlank({ node, source }: CallObservation, arg: Value, index: number): boolean {
  return isNullish(arg) && !/^(?:undefined|null)$/.test(textOf({ node: node.arguments[index] ?? node, source }));
}

function noteMissingArguments(m: Machine, { node: call, source, args }: Invocation): void {
  call.arguments.forEach((node, index) => observeNeed(m, { node, source }, args[index]));
}

function notePassedModules(m: Machine, { node: call, source, args }: Invocation, mustBeFunction: boolean): void {
  call.arguments.forEach((node, index) => {
    const value = args[index];
    const target = value instanceof Shape && m.modules.surfaces.has(value) ? targetOf(value) : undefined;
    if (target) m.observer.passed.set(node, { node, source, target, isFunction: isCallable(value), mustBeFunction });
  });
}

function callFault(callee: Value, isNew: boolean): CallObservation['fault'] {
  if (!(callee instanceof Shape)) return undefined;
  if (!isCallable(callee)) return 'not-callable';
  const node = callee.closure?.node;
  if (isClass(node)) return isNew ? undefined : 'needs-new';
  return isNew && node && (node.async || !node.type.startsWith('Function')) ? 'not-constructor' : undefined;
}
