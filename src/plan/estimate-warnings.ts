import { sortedUnique } from '../host/collections.ts';
import type { Diagnostic } from '../host/diagnostic.schema.ts';
import { type LockGraph, allEdges } from '../managers/lock-graph.ts';

const ESTIMATED: Diagnostic = {
  code: 'estimated-resolution',
  message:
    'The versions of transitive packages come from published manifests, and not from a run of the package manager.',
};

/** Warns that a graph is an estimate, and names any required packages that it lacks. */
export function estimateWarnings(graph: LockGraph): Diagnostic[] {
  const unmet = allEdges(graph).filter(({ edge }) => edge.to === null && ['dependency', 'dev'].includes(edge.kind));
  const names = sortedUnique(unmet.map(({ edge }) => edge.name));
  if (names.length === 0) return [ESTIMATED];
  const message = `The registry gave no version of ${names.join(', ')}. Whatever comes from there is unknown.`;
  return [ESTIMATED, { code: 'unresolved-dependency', message }];
}
