import { isClass } from './calls.ts';
import { outlineOf } from './declarations.ts';
import type { Machine } from './machine.ts';
import type { Place } from './observe/observations.ts';
import { type Shape, UNKNOWN, Unknown } from './values.ts';

/** The places where a function of the project throws if it is called without one of its arguments. */
export function failuresWithout(m: Machine, callback: Shape, index: number): Place[] {
  const { node, scope } = callback.closure ?? {};
  if (!node || !scope || isClass(node)) return [];
  const { parameters, usesArguments } = outlineOf(node, scope.source);
  const missingAt = parameters[index];
  if (!missingAt || usesArguments) return [];
  const trial = { missingAt, failures: [] as Place[], closures: [callback] };
  const args = parameters.map((one) => (one === missingAt ? new Unknown({ missingAt }) : UNKNOWN));
  m.observer.trial = trial;
  m.heap.probe(() => {
    const seen = new Set<unknown>();
    // Inner functions are appended to this list while it is iterated.
    for (const one of trial.closures) {
      const inner = one.closure?.node;
      if (!inner || seen.has(inner) || one.closure?.scope.source !== scope.source) continue;
      if ((inner.start ?? 0) < (node.start ?? 0) || (inner.end ?? 0) > (node.end ?? 0)) continue;
      seen.add(inner);
      m.repeats.refresh(inner);
      const given = one === callback ? args : [UNKNOWN, UNKNOWN, UNKNOWN];
      m.budget.allot('project', () => m.heap.maybe(() => m.call(one, UNKNOWN, given)));
    }
  });
  m.observer.trial = undefined;
  return [...new Map(trial.failures.map((place) => [place.node, place])).values()];
}
