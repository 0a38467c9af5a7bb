import type { EvidenceRecord } from '../../evidence/evidence.schema.ts';
import { remembered } from '../../host/collections.ts';
import { type Instance, type LockGraph, importerEdge, labelOf, targetOf } from '../../managers/lock-graph.ts';
import type { Upgrade } from '../../plan/upgrade.ts';
import { type Project, ownerFinder } from '../../project/project.ts';
import { unpack } from '../../registry/package-store.ts';
import type { Registry } from '../../registry/registry.ts';
import { PackageSurface } from './evidence/package-surface.ts';
import type { Clues } from './proposals.ts';

/** The evidence that edits come from: both versions' own files, and the notes on the releases between them. */
export function cluesFor(project: Project, upgrade: Upgrade, registry: Registry, records: EvidenceRecord[]): Clues {
  const ownerOf = ownerFinder(project);
  const surfaces = new Map<string, Promise<PackageSurface | null>>();
  const surfaceOf = (instance: Instance): Promise<PackageSurface | null> =>
    remembered(surfaces, labelOf(instance), async () => {
      const folder = await unpack(registry, instance);
      return folder.ok ? new PackageSurface(folder.value) : null;
    });

  return {
    statementsOn: (target) => records.filter((record) => record.package === target),
    async versionsOf(name, file) {
      const instanceIn = (graph: LockGraph): Instance | undefined =>
        targetOf(graph, importerEdge(graph, ownerOf(file)?.pathInRoot ?? '.', name) ?? importerEdge(graph, '.', name));
      const [old, now] = [instanceIn(upgrade.before), instanceIn(upgrade.after)];
      if (!old || !now || old.version === now.version) return null;
      const [before, after] = await Promise.all([surfaceOf(old), surfaceOf(now)]);
      return before && after && { name, before, after };
    },
  };
}
