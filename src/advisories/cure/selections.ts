import { groupBy, sortedUnique } from '../../host/collections.ts';
import { targetOf } from '../../managers/lock-graph.ts';
import type { Baseline } from '../../plan/baseline.ts';
import type { Target } from '../../plan/resolution.schema.ts';
import { directChoice } from '../../plan/targets/direct.ts';
import { selectionsOf } from '../../plan/targets/selection-text.ts';
import { routeFinder } from '../chains.ts';
import type { CureStep } from './steps.ts';

/**
 * The shortest selections for these steps. If `isPlaced` says so, a transitive one names its workspaces, because a bare
 * name would be looked for in another install root.
 */
export function selectionsForSteps(
  baseline: Baseline,
  steps: CureStep[],
  isPlaced: (name: string) => boolean,
): string[] {
  const { root, graph, rows } = baseline;
  const why = { origin: 'selected', requestedBy: null, reason: '' } as const;
  const direct = steps.flatMap(({ from, to, ...step }) => {
    if (!('declaration' in step)) return [];
    const { declaration } = step;
    const declared = {
      name: declaration.name,
      packageName: from.name,
      from: from.version,
      declarations: [declaration],
    };
    return directChoice(declared, to, why);
  });

  const inLock = steps.filter((step) => 'parent' in step);
  let routesTo: ReturnType<typeof routeFinder> | undefined;
  const transitive = [...groupBy(inLock, ({ from }) => from.name)].flatMap(([name, same]) => {
    // A bare name means the declared copy, and every parent that admits the version.
    const namesParent = rows.some((row) => row.name === name) || same.some(({ to }) => to !== same[0].to);
    return same.flatMap(({ parent, to }) => {
      const selection = `${namesParent ? `${parent.name}>` : ''}${name}@${to}`;
      if (!isPlaced(name)) return selection;
      return (routesTo ??= routeFinder(root, graph))(parent).map(({ workspace }) => `${workspace}:${selection}`);
    });
  });
  return sortedUnique([...selectionsOf(baseline, direct), ...transitive]);
}

/** The steps that move a plan's target. */
export function stepsOf({ rows, graph }: Baseline, target: Target): CureStep[] {
  const { name, packageName, from: version, to, workspaces } = target;
  const move = { from: { name: packageName, version }, to };
  if (target.transitive) {
    return [...graph.instances.values()]
      .filter(({ edges }) => edges.some((edge) => edge.name === name && targetOf(graph, edge)?.version === version))
      .map((parent) => ({ ...move, parent }));
  }
  return rows
    .filter((row) => row.name === name && row.current === version)
    .flatMap((row) => row.declarations.filter(({ workspace }) => workspaces.includes(workspace)))
    .map((declaration) => ({ ...move, declaration }));
}
