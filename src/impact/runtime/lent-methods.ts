import { calleeName, keyName, walk } from '../../usage/syntax/tree.ts';
import type { Symptom } from '../detection.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { findCell } from '../symbolic/properties.ts';
import { type Content, type Shape, isCallable } from '../symbolic/values.ts';
import { type Executions, siteOf } from './executions.ts';
import { goesBy } from './kinds.ts';
import type { PackageSources } from './sources.ts';

const DEMANDS_CALLBACK = /typeof \w+ !==? ['"]function['"]\)\s*\{?\s*throw [^;]*\bcallback\b/i;

/**
 * A package can add methods to the objects of another, as to a server's `req`. Such a value is recognised by its name,
 * also in a file that imports nothing. A call with no arguments is a lead where the method has begun to demand a callback.
 */
export function lentMethodChanges(runs: Executions, sources: PackageSources): Symptom[] {
  const { job, mounts } = runs.workspace;
  return newlyDemanding(runs).flatMap(({ kind, name, target }) =>
    job.files.flatMap((file) => {
      const source = mounts.before.read(file)?.includes(`.${name}`) ? sources.ofProject(file) : null;
      const symptoms: Symptom[] = [];
      if (!source) return symptoms;
      walk(source.program, ({ node }) => {
        if (node.type !== 'CallExpression' && node.type !== 'OptionalCallExpression') return;
        const { callee } = node;
        if (node.arguments.length > 0 || !('property' in callee && 'object' in callee)) return;
        const owner = calleeName(callee.object) ?? '';
        // Where the value was traced to the package, the call itself has been judged.
        if (
          keyName(callee.property) !== name ||
          !goesBy(kind, owner) ||
          runs.machines.after.observer.calls.get(node)?.worked
        )
          return;
        const path = `${owner}.${name}`;
        symptoms.push({
          target,
          level: 'possible',
          basis: 'code',
          change: { kind: 'call-throws', name, owner, path, statement: '', throws: '', always: false },
          proof: `The new version's ${path} can throw for want of a callback, and today's does not.`,
          sites: [siteOf(runs, { node: callee.property, source })],
        });
      });
      return symptoms;
    }),
  );
}

function newlyDemanding({ machines, kinds }: Executions): { kind: Shape; name: string; target: string }[] {
  return kinds.after.prototypes().flatMap((kind) =>
    [...kind.cells].flatMap(([name, { content }]) => {
      const target = kind.home?.target;
      if (typeof name !== 'string' || target === undefined || !demandsCallback(content)) return [];
      const today = kinds.before.namesakesOf({ target, origin: { target, label: kind.name ?? '', isParameter: true } });
      const methods = today.map((old) => findCell(machines.before, old, name)?.content);
      return methods.some((method) => demandsCallback(method) === false) ? { kind, name, target } : [];
    }),
  );
}

/** Undefined for anything but a function of the package. */
function demandsCallback(method: Content): boolean | undefined {
  const closure = isCallable(method) ? method.closure : undefined;
  return closure && DEMANDS_CALLBACK.test(textOf({ node: closure.node, source: closure.scope.source }));
}
