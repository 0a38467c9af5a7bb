import type { Symptom } from '../detection.ts';
import type { Side } from '../job.ts';
import { targetsOf } from '../movers.ts';
import { textOf } from '../symbolic/observe/observations.ts';
import { findCell } from '../symbolic/properties.ts';
import { isCallable } from '../symbolic/values.ts';
import { type Executions, siteOf } from './executions.ts';

const DEMANDS_CALLBACK = /typeof \w+ !==? ['"]function['"]\)\s*\{?\s*throw [^;]*\bcallback\b/i;

/**
 * A package can add methods to the objects of another, as to a server's `req`. Such a value is recognised by its name.
 * A call with no arguments is a lead where the method has begun to demand a callback.
 */
export function lentMethodChanges(runs: Executions): Symptom[] {
  const { machines, kinds, workspace } = runs;
  const targets = targetsOf(workspace.job.movers);
  return [...machines.after.observer.strangers.values()].flatMap((use) => {
    const { name, node, source, ownerNode } = use;
    if (ownerNode?.type !== 'Identifier' || !source.text.startsWith('()', node.end ?? 0)) return [];
    return targets.flatMap((target): Symptom | [] => {
      const demands = (side: Side): boolean[] =>
        kinds[side]
          .namesakesOf({ target, origin: { target, label: ownerNode.name, isParameter: true } })
          .flatMap((kind) => {
            const method = findCell(machines[side], kind, name)?.content;
            const closure = isCallable(method) ? method.closure : undefined;
            return closure ? DEMANDS_CALLBACK.test(textOf({ node: closure.node, source: closure.scope.source })) : [];
          });
      if (!demands('after').includes(true) || !demands('before').includes(false)) return [];
      const path = `${ownerNode.name}.${name}`;
      return {
        target,
        level: 'possible',
        basis: 'code',
        change: { kind: 'call-throws', name, owner: ownerNode.name, path, statement: '', throws: '', always: false },
        proof: `The new version's ${path} can throw for want of a callback, and today's does not.`,
        sites: [siteOf(runs, use)],
      };
    });
  });
}
