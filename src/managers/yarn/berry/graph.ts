import satisfies from 'semver/functions/satisfies.js';
import { groupBy, uniqueBy } from '../../../host/collections.ts';
import { type JsonObject, objectOf, stringOf } from '../../../host/json.ts';
import { type Edge, type Instance, type LockGraph, isPeer } from '../../lock-graph.ts';
import type { RootFolder } from '../../manager.ts';
import { type Manifest, type Requirement, requirementsOf } from '../../manifest.ts';
import { withPeerProviders } from '../../peer-providers.ts';
import { splitDescriptor } from '../../specifier.ts';
import type { LockIndex } from './lock-index.ts';
import { type BerryEntry, packageOf, requirementsIn } from './packages.ts';

export function berryGraph(index: LockIndex, { manifests }: RootFolder, rc: JsonObject): LockGraph {
  const extensionsOf = extensionFinder(rc);
  const instances = index.packages.map((entry): Instance => {
    const instance = packageOf(entry);
    if (instance.source !== 'workspace') {
      return { ...instance, edges: packageEdges(index, entry, extensionsOf(instance)) };
    }
    return { ...instance, version: manifests.get(instance.resolved ?? '')?.version ?? instance.version };
  });
  return withPeerProviders({
    importers: new Map([...manifests].map(([path, manifest]) => [path, workspaceEdges(index, path, manifest)])),
    instances: new Map(instances.map((instance) => [instance.id, instance])),
    recordsPeers: true,
  });
}

function packageEdges(index: LockIndex, { locator, fields }: BerryEntry, extensions: Requirement[]): Edge[] {
  const edges = [...requirementsIn(fields), ...extensions].map((requirement) => ({ to: null, ...requirement }));
  return uniqueBy(edges, (edge) => `${isPeer(edge)} ${edge.name}`).map((edge) =>
    isPeer(edge) ? edge : { ...edge, to: index.resolve(locator, edge.name, edge.range) },
  );
}

/** The range that the lock recorded comes first: it says what is locked even after the manifest has changed. */
function workspaceEdges(index: LockIndex, path: string, { name: workspaceName, data }: Manifest): Edge[] {
  const entry = index.workspaces.get(path);
  const locator = entry?.locator ?? `${workspaceName}@workspace:${path}`;
  const recorded = objectOf(entry?.fields.dependencies);
  return requirementsOf(data).map((requirement) => {
    const locked = stringOf(recorded[requirement.name]) ?? (isPeer(requirement) ? null : requirement.range);
    return { to: locked === null ? null : index.resolve(locator, requirement.name, locked), ...requirement };
  });
}

/** `packageExtensions` add dependencies that the lock resolves and does not record. */
function extensionFinder(rc: JsonObject): (instance: Instance) => Requirement[] {
  const extensions = Object.entries(objectOf(rc.packageExtensions)).map(([key, fields]) => ({
    ...splitDescriptor(key),
    fields,
  }));
  const byName = groupBy(extensions, ({ name }) => name);
  return ({ name, version }) =>
    (byName.get(name) ?? [])
      .filter(({ rest }) => satisfies(version, rest ?? '*', { includePrerelease: true }))
      .flatMap(({ fields }) => requirementsIn(objectOf(fields)));
}
