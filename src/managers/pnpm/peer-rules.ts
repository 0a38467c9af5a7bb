import satisfies from 'semver/functions/satisfies.js';
import { type JsonObject, stringEntriesOf, stringsOf } from '../../host/json.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { type Edge, type Instance, type LockGraph, isPeer } from '../lock-graph.ts';
import { splitDescriptor } from '../specifier.ts';
import { parseSelector } from './overrides.ts';

/** Widens peer ranges by the project's `peerDependencyRules`: a mismatch that it has allowed is no conflict. */
export function withPeerRules(graph: LockGraph, rules: JsonObject): LockGraph {
  const allowed = stringEntriesOf(rules.allowedVersions).map(([selector, versions]) => ({
    ...parseSelector(selector),
    versions,
  }));
  const allowAny = stringsOf(rules.allowAny);
  if (allowed.length + allowAny.length === 0) return graph;

  function widened(instance: Instance, edge: Edge): Edge {
    if (!isPeer(edge)) return edge;
    const more = allowed.filter(
      ({ parent, name }) => name === edge.name && (parent === null || isParent(instance, parent)),
    );
    const ranges = [edge.range, ...more.map(({ versions }) => versions)];
    const isAny = ranges.includes('*') || allowAny.some((pattern) => matchesName(pattern, edge.name));
    return { ...edge, range: isAny ? '*' : ranges.join(' || ') };
  }
  const instances = [...graph.instances].map(([id, instance]): [string, Instance] => [
    id,
    { ...instance, edges: instance.edges.map((edge) => widened(instance, edge)) },
  ]);
  return { ...graph, instances: new Map(instances) };
}

function isParent({ name, version }: Instance, selector: string): boolean {
  const wanted = splitDescriptor(selector);
  return wanted.name === name && (wanted.rest === null || satisfies(version, wanted.rest));
}

/** In pnpm's name patterns, `*` stands for anything, `/` included. */
export function matchesName(pattern: string, name: string): boolean {
  const parts = pattern.split('*').map(literalPattern);
  return new RegExp(`^${parts.join('.*')}$`).test(name);
}
