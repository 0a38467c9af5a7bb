import { constructorOf, isClass } from '../symbolic/calls.ts';
import { namesIn, outlineOf } from '../symbolic/declarations.ts';
import type { CallObservation } from '../symbolic/observe/observations.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import type { Sides } from '../job.ts';
import { type Comparison, type RuntimeSymptom, signatureOf, siteOf } from './comparison.ts';

export type Change = Pick<RuntimeSymptom, 'level' | 'cause' | 'summary' | 'proof' | 'isByName' | 'deprecation'>;

/** One call of the project, with the function that it reaches in each version. */
export interface CallPair {
  comparison: Comparison;
  call: CallObservation;
  reached: Sides<Pick<CallObservation, 'callee' | 'self'>>;
  /** How many arguments the function gets before the written ones, as the subject of a chain. */
  implied: number;
  /** What the project calls it, the last part of that, and the target with its version. */
  name: string;
  symbol: string;
  label: string;
}

export function symptomOf({ comparison, call, reached, symbol }: CallPair, change: Change): RuntimeSymptom {
  const { node, source, target } = call;
  const [before, after] = [signatureOf(reached.before.callee), signatureOf(reached.after.callee)];
  const declaration = before === after || after === null ? null : { before, after };
  const site = siteOf(comparison, { node: 'property' in node.callee ? node.callee.property : node, source });
  return { target, symbol, declaration, sites: [site], ...change };
}

/** The names of a function's parameters. `variadic` where it can read any number of arguments. */
export function parametersOf(callee: Value): string[] | 'variadic' | undefined {
  const closure = callee instanceof Shape ? callee.closure : undefined;
  if (!closure) return undefined;
  const node = isClass(closure.node) ? constructorOf(closure.node) : closure.node;
  if (!node || outlineOf(node, closure.scope.source).usesArguments || node.params.at(-1)?.type === 'RestElement')
    return 'variadic';
  return node.params.map((parameter) =>
    parameter.type.endsWith('Pattern') && parameter.type !== 'AssignmentPattern' ? '' : (namesIn(parameter)[0] ?? ''),
  );
}

/** Undefined where a spread hides how many there are. */
export function writtenArguments({ node, args }: CallObservation): Value[] | undefined {
  return node.arguments.some(({ type }) => type === 'SpreadElement') ? undefined : args;
}

export function isResultUsed({ node, source: { text } }: CallObservation): boolean {
  const following = text.slice(node.end ?? 0, (node.end ?? 0) + 40);
  const preceding = text.slice(Math.max(0, (node.start ?? 0) - 200), node.start ?? 0);
  return !/(?:^|[;{}]|\)\s*\n)\s*(?:\/\/.*\s*)*$/.test(preceding) || /^\s*[.[(]/.test(following);
}
