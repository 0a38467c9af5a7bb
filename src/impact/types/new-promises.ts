import { type Node, isCallExpression } from 'typescript/ast';
import { groupBy } from '../../host/collections.ts';
import type { Symptom } from '../detection.ts';
import { type Compilation, compiledFileOf } from './compilation.ts';
import type { TypedProgram } from './typed-program.ts';

const MAY_BE_PROMISE = /^(?:|any|unknown|never)$|Promise|Thenable|Bluebird/;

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
      const resultIn = (typed: TypedProgram): string => {
        const call = callAround(typed.tokenAt(file, workspace.positionOf(site)));
        return call ? typed.checker.typeToString(typed.checker.getTypeAtLocation(call)) : '';
      };
      return resultIn(programs.after).startsWith('Promise<') && !MAY_BE_PROMISE.test(resultIn(programs.before))
        ? alike
        : [];
    },
  );
}

function callAround(node: Node | undefined): Node | undefined {
  return !node || isCallExpression(node) ? node : callAround(node.parent);
}
