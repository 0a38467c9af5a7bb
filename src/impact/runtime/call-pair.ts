import type { Symptom } from '../detection.ts';
import { constructorOf, isClass } from '../symbolic/calls.ts';
import { outlineOf } from '../symbolic/declarations.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import type { Sides } from '../job.ts';
import { type Executions, signatureOf, siteOf } from './executions.ts';

/** A symptom that has no location yet. */
export type Sign = Pick<Symptom, 'level' | 'change' | 'proof' | 'note'> & Partial<Pick<Symptom, 'basis'>>;

/** One call of the project, with the function that it reaches in each version. */
export interface CallPair {
  runs: Executions;
  call: CallObservation;
  reached: Sides<Pick<CallObservation, 'callee' | 'self'>>;
  /** How many arguments the function gets before the written ones, such as the value that a chain wraps. */
  implied: number;
  called: { name: string; owner: string | null; path: string };
}

export function symptomOf({ runs, call, reached }: CallPair, sign: Sign): Symptom {
  const { node, source, target } = call;
  const [before, after] = [signatureOf(reached.before.callee), signatureOf(reached.after.callee)];
  const declaration = before === after || after === null ? null : { before, after };
  const site = siteOf(runs, { node: 'property' in node.callee ? node.callee.property : node, source });
  return { target, basis: 'code', declaration, sites: [site], ...sign };
}

/** The names of a function's parameters. `variadic` where it can read any number of arguments. */
export function parametersOf(callee: Value): string[] | 'variadic' | undefined {
  const closure = callee instanceof Shape ? callee.closure : undefined;
  if (!closure) return undefined;
  const node = isClass(closure.node) ? constructorOf(closure.node) : closure.node;
  if (!node || outlineOf(node, closure.scope.source).usesArguments || node.params.at(-1)?.type === 'RestElement')
    return 'variadic';
  return node.params.map((parameter) => {
    const target = parameter.type === 'AssignmentPattern' ? parameter.left : parameter;
    return target.type === 'Identifier' ? target.name : '';
  });
}

/** Undefined if a spread makes the number of arguments unknown. */
export function writtenArguments({ node, args }: CallObservation): Value[] | undefined {
  return node.arguments.some(({ type }) => type === 'SpreadElement') ? undefined : args;
}

export function isResultUsed({ node, source: { text } }: CallObservation): boolean {
  const following = text.slice(node.end ?? 0, (node.end ?? 0) + 40);
  const preceding = text.slice(Math.max(0, (node.start ?? 0) - 200), node.start ?? 0);
  return !/(?:^|[;{}]|\)\s*\n)\s*(?:\/\/.*\s*)*$/.test(preceding) || /^\s*[.[(]/.test(following);
}
