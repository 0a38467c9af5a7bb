import { digestOfValue } from '../host/digest.ts';
import type { Plan } from './plan.schema.ts';

/** The same for the same inputs, targets and manager, on any machine, at any time, and with any source edits. */
export function fingerprintOf({
  root,
  inputs,
  targets,
  executor,
}: Pick<Plan, 'root' | 'inputs' | 'targets' | 'executor'>): string {
  const moves = targets.map(({ name, packageName, from, to, workspaces, edits }) => ({
    name,
    packageName,
    from,
    to,
    workspaces,
    edits,
  }));
  return digestOfValue({ root, inputs, moves, executor: { ...executor, planFormat: 1 } });
}
