import type { Site } from '../findings.schema.ts';
import type { Place } from '../symbolic/observe/observations.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import { type Comparison, type RuntimeSymptom } from './comparison.ts';

/** The code takes a module for what is now its default export. All its uses have that one cause. */
export function namespaceSymptom(
  comparison: Comparison,
  use: Place & { target: string },
  module: Value,
  sites: Site[],
): RuntimeSymptom {
  const home = module instanceof Shape ? module.home : undefined;
  const load = [...comparison.machines.after.observer.loads.values()].find(
    ({ source, loaded }) => source === use.source && loaded !== undefined && loaded === home,
  );
  const name = load?.name ?? use.target;
  return {
    target: use.target,
    level: 'breaking',
    cause: `format ${name}`,
    symbol: name,
    summary: `${comparison.workspace.labelOf(use.target)} moves what this code uses to its default export`,
    proof: `Loading ${name} gives the value itself today. With the new version it gives an object that holds the value as "default".`,
    declaration: null,
    sites,
  };
}
