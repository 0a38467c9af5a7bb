import { type JsonObject, stringOf, stringsOf } from '../../host/json.ts';
import { type Edge, type Instance, type LockGraph, instanceOf } from '../../managers/lock-graph.ts';
import { requirementsOf } from '../../managers/manifest.ts';
import type { InstallRoot } from '../../project/install-root.ts';
import { InstalledFolders } from './installed-folders.ts';

/** The graph of a root with no lock that can be read, from its node_modules. What is not there is not resolved. */
export function installedGraph(root: InstallRoot): LockGraph {
  const folders = new InstalledFolders(root.directory);
  const found = new Map<string, JsonObject>();
  const edgesOf = (from: string, manifest: JsonObject): Edge[] =>
    requirementsOf(root.manifests.has(from) ? manifest : { ...manifest, devDependencies: {} }).map((requirement) => {
      const folder = folders.find(from, requirement.name);
      if (folder && !found.has(folder.path)) found.set(folder.path, folder.manifest);
      return { to: folder?.path ?? null, ...requirement };
    });

  const importers = new Map([...root.manifests].map(([path, { data }]) => [path, edgesOf(path, data)]));
  const instances = new Map<string, Instance>();
  // The map grows while it is read.
  for (const [id, manifest] of found) {
    const isWorkspace = root.manifests.has(id);
    const instance = instanceOf({
      id,
      name: stringOf(manifest.name) ?? id,
      version: stringOf(manifest.version) ?? '0.0.0',
      source: isWorkspace ? 'workspace' : id.split('/').includes('node_modules') ? 'registry' : 'link',
      resolved: isWorkspace ? id : null,
      edges: isWorkspace ? [] : edgesOf(id, manifest),
      os: stringsOf(manifest.os),
      cpu: stringsOf(manifest.cpu),
    });
    instances.set(id, instance);
  }
  return { importers, instances, recordsPeers: true };
}
