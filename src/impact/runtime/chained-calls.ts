import type { Node } from '@babel/types';
import type { Symptom } from '../detection.ts';
import type { Machine } from '../symbolic/machine.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { findCell } from '../symbolic/properties.ts';
import { Shape, type Value, chainOf, isCallable, optionsOf } from '../symbolic/values.ts';
import { keyName } from '../../usage/syntax/tree.ts';
import { argumentChange } from './argument-changes.ts';
import { behaviourChange } from './behaviour-changes.ts';
import { type CallPair, parametersOf, symptomOf } from './call-pair.ts';
import type { Executions } from './executions.ts';

/**
 * In `wrap(list).take(2)`, the method only forwards its arguments to the module's `take(list, 2)`, often much later. So
 * the call is checked against that function.
 */
export function chainedCallChanges(runs: Executions): Symptom[] {
  const { machines } = runs;
  return [...machines.before.observer.calls.values()].flatMap((call) => {
    const before = functionBehind(machines.before, call);
    const after = before && functionBehind(machines.after, call);
    if (!before || !after) return [];
    const { name } = before;
    const pair: CallPair = {
      runs,
      call,
      reached: { before, after },
      implied: 1,
      called: { name, owner: null, path: name },
    };
    const sign = argumentChange(pair) ?? behaviourChange(pair);
    return sign ? symptomOf(pair, sign) : [];
  });
}

function functionBehind(
  m: Machine,
  { node }: CallObservation,
): { name: string; callee: Value; self: Shape } | undefined {
  if (node.callee.type !== 'MemberExpression') return undefined;
  const name = keyName(node.callee.property, node.callee.computed);
  const start = m.observer.calls.get(startOfChain(node.callee.object));
  const module = [start?.callee, start?.self].find((one) => isCallable(one) && m.modules.surfaces.has(one));
  if (name === null || !start || !(module instanceof Shape)) return undefined;
  const prototype = findCell(m, module, 'prototype')?.content;
  if (!(prototype instanceof Shape)) return undefined;
  const wraps = start.results
    .flatMap(optionsOf)
    .some((one) => one instanceof Shape && chainOf(one).includes(prototype));
  const [method, callee] = [prototype, module].map((owner) => findCell(m, owner, name)?.content);
  const passesOn = isCallable(method) && parametersOf(method) === 'variadic';
  return wraps && passesOn && isCallable(callee) ? { name, callee, self: module } : undefined;
}

function startOfChain(node: Node): Node {
  const inner = node.type === 'CallExpression' && node.callee.type === 'MemberExpression' ? node.callee.object : null;
  return inner?.type === 'CallExpression' ? startOfChain(inner) : node;
}
