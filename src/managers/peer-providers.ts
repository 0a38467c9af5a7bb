import { type Dependent, type Instance, type LockGraph, dependentsIn, importerEdge, isPeer } from './lock-graph.ts';

/**
 * Points peer edges at their providers, for locks that record a peer's range and not who meets it. A peer comes from
 * whoever depends on the package, so a package with several dependents can get one edge for each provider.
 */
export function withPeerProviders(graph: LockGraph, isWanted: (instance: Instance) => boolean = () => true): LockGraph {
  const providersOf = providerFinder(graph);
  const instances = new Map(graph.instances);
  for (const [id, instance] of graph.instances) {
    if (!instance.edges.some(isPeer) || !isWanted(instance)) continue;
    const edges = instance.edges.flatMap((edge) => {
      const providers = isPeer(edge) ? providersOf(instance, edge.name) : [];
      return providers.length > 0 ? providers.map((to) => ({ ...edge, to })) : edge;
    });
    instances.set(id, { ...instance, edges });
  }
  return { ...graph, instances, recordsPeers: true };
}

/** The ids of the copies of a name that the packages and workspaces above an instance have. */
export function providerFinder(graph: LockGraph): (instance: Instance, name: string) => string[] {
  function providersOf(instance: Instance, name: string, seen: Set<Instance>): (string | null)[] {
    if (seen.has(instance)) return [];
    seen.add(instance);
    const dependents = dependentsIn(graph).get(instance.id) ?? [];
    return dependents.flatMap((dependent) => (isPeer(dependent.edge) ? [] : providedBy(dependent, name, seen)));
  }

  function providedBy({ owner }: Dependent, name: string, seen: Set<Instance>): (string | null)[] {
    if (typeof owner === 'string') {
      return [importerEdge(graph, owner, name)?.to ?? importerEdge(graph, '.', name)?.to ?? null];
    }
    if (owner.name === name) return [owner.id];
    const own = owner.edges.find((edge) => edge.name === name && !isPeer(edge));
    return own ? [own.to] : providersOf(owner, name, seen);
  }

  return (instance, name) => [...new Set(providersOf(instance, name, new Set()))].filter((to) => to !== null);
}
