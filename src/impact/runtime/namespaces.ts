import type { Symptom } from '../detection.ts';
import type { Site } from '../findings.schema.ts';
import type { Place } from '../symbolic/observe/observations.ts';
import { Shape, type Value } from '../symbolic/values.ts';
import { type Executions } from './executions.ts';

/** The code uses the module itself, but that value is now the default export. All such uses make one finding. */
export function namespaceSymptom(
  runs: Executions,
  use: Place & { target: string },
  module: Value,
  sites: Site[],
): Symptom {
  const name = specifierBehind(runs, use, module) ?? use.target;
  const isCopy =
    module instanceof Shape && module.proto !== null && module.cells.get('default')?.content === module.proto;
  return {
    target: use.target,
    level: 'breaking',
    basis: 'code',
    change: { kind: 'module-format', name, now: 'behind-default' },
    proof:
      isCopy && use.source.emit
        ? `TypeScript compiles \`import * as\` to a copy of ${name}, and that copy lacks this member of the new version. The default import has it.`
        : `Loading ${name} gives the value itself today. With the new version it gives an object that holds the value as "default".`,
    sites,
  };
}

/** The specifier by which the file of a use loads a module of the new version. */
export function specifierBehind({ machines }: Executions, use: Place, module: Value): string | undefined {
  const own = [...machines.after.observer.loads.values()].filter(({ source }) => source === use.source);
  const statement = use.source.program.body.find(({ end }) => (end ?? 0) >= (use.node.end ?? 0));
  const home = module instanceof Shape ? module.home : undefined;
  return (
    own.find(({ node }) => statement && 'source' in statement && statement.source === node) ??
    own.find(({ loaded }) => loaded !== undefined && loaded === home)
  )?.name;
}
