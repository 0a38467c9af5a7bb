import { sortedBy, uniqueBy } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { stringsOf } from '../../host/json.ts';
import { type Instance, type LockGraph, isPeer } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import { withPeerProviders } from '../../managers/peer-providers.ts';
import type { Registry } from '../../registry/registry.ts';

/** The graph with its peer edges and platforms, from the registry where the lock records none. */
export async function withPeers(
  graph: LockGraph,
  registry: Registry,
): Promise<{ graph: LockGraph; unknown: (Diagnostic & { name: string })[] }> {
  const unknown: (Diagnostic & { name: string })[] = [];
  if (graph.recordsPeers) return { graph, unknown };

  const completed = async (instance: Instance): Promise<[string, Instance]> => {
    const { id, name, version, source, edges, bundled } = instance;
    const manifest = source === 'registry' && !bundled ? await registry.manifest(name, version) : null;
    if (manifest && !manifest.ok)
      unknown.push({ name, code: manifest.code, message: `its peers are unknown: ${manifest.message}` });
    if (!manifest?.ok) return [id, instance];
    const peers = requirementsOf(manifest.value)
      .map((requirement) => ({ ...requirement, to: null }))
      .filter(isPeer);
    return [
      id,
      {
        ...instance,
        edges: [...edges, ...peers],
        os: stringsOf(manifest.value.os),
        cpu: stringsOf(manifest.value.cpu),
        hasInstallScript: instance.hasInstallScript ?? manifest.value.hasInstallScript === true,
      },
    ];
  };
  const instances = new Map(await Promise.all([...graph.instances.values()].map(completed)));
  return {
    graph: withPeerProviders({ ...graph, instances }),
    unknown: sortedBy(
      uniqueBy(unknown, ({ name }) => name),
      ({ name }) => name,
    ),
  };
}
