import { groupBy, sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import { isPeer, labelOf, targetOf } from '../../managers/lock-graph.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Edges, addEdge, reach } from './graph/reach.ts';
import type { CascadingEffect } from './impact-map.schema.ts';

/** The packages that the resolver added, moved or removed, each under the nearest target that depends on it. */
export function movedAlong({ root, targets, before, after, changes }: Upgrade): CascadingEffect[] {
  const dependencies: Edges = new Map();
  for (const graph of [before, after]) {
    for (const instance of graph.instances.values()) {
      for (const edge of instance.edges) {
        const dependency = targetOf(graph, edge);
        if (dependency && !isPeer(edge)) addEdge(dependencies, labelOf(instance), labelOf(dependency));
      }
    }
  }
  const starts = new Map(
    targets.flatMap(({ name, packageName, from, to }) =>
      [from, to].map((version) => [`${packageName}@${version}`, name]),
    ),
  );
  const nearest = reach(dependencies, starts.keys());
  const others = changes.filter(({ name }) => !targets.some(({ packageName }) => packageName === name));
  const byTarget = groupBy(others, ({ name, from, to }) => {
    const changed = [...to, ...from].filter((version) => from.includes(version) !== to.includes(version));
    return changed.flatMap((version) => starts.get(nearest.get(`${name}@${version}`) ?? '') ?? [])[0];
  });

  return [...byTarget].map(([target, own]) => {
    const count = counted(own.length, 'package');
    return {
      kind: 'package',
      source: target ?? root.path,
      affected: sortedUnique(own.map(({ name }) => name)),
      description: target
        ? `The resolver changed ${count} below ${target}.`
        : `The resolver changed ${count} that no target depends on directly or indirectly.`,
    };
  });
}
