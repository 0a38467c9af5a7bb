import { type CallExpression, type Node, isCallExpression } from 'typescript/ast';
import { type Type, TypeFlags } from 'typescript/sync';
import { groupBy } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import type { TypedProgram } from './typed-program.ts';

/**
 * Of the calls that nothing waits for, those that return a promise only in the new version. The compiler accepts a
 * promise where it is dropped, negated or made into text.
 */
export function newPromises(compilation: Compilation, unawaited: Symptom[]): Symptom[] {
  const { workspace, programs } = compilation;
  const own = unawaited.filter(({ sites: [site] }) => site && compiledFileOf(compilation, site));
  return [...groupBy(own, ({ target, change }) => `${target} ${'path' in change && change.path}`).values()].flatMap(
    (alike) => {
      const [site] = alike[0].sites;
      const file = site && compiledFileOf(compilation, site);
      if (!site || !file) return [];
      const isPromiseIn = (typed: TypedProgram): boolean | undefined =>
        givesPromise(typed, callAround(typed.tokenAt(file, workspace.positionOf(site))));
      return isPromiseIn(programs.after) && isPromiseIn(programs.before) === false ? alike : [];
    },
  );
}

/** Undefined where the types do not say. */
export function givesPromise(typed: TypedProgram, call: Node | undefined): boolean | undefined {
  const type = call && typed.checker.getTypeAtLocation(call);
  if (!type || type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never)) return undefined;
  return mayBePromise(typed, type);
}

export function mayBePromise({ checker }: TypedProgram, type: Type): boolean {
  const options = type.isUnionType() ? type.getTypes() : [type];
  return options.some((one) => checker.getPropertyOfType(one, 'then') !== undefined);
}

export function callAround(node: Node | undefined): CallExpression | undefined {
  return !node || isCallExpression(node) ? node : callAround(node.parent);
}
