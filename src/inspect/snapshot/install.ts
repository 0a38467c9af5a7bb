import clean from 'semver/functions/clean.js';
import { remembered, sortedUnique } from '../../host/collections.ts';
import type { Diagnostic } from '../../host/diagnostic.schema.ts';
import { stringOf } from '../../host/json.ts';
import { counted } from '../../host/plain-text.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { isPeer } from '../../managers/lock-graph.ts';
import { type SnapshotDraft, isLinked, packagesById, withStage } from './draft.ts';
import { type InstalledFolder, InstalledFolders } from './installed-folders.ts';
import type { Package, SnapshotEdge } from './snapshot.schema.ts';
import { isThisMachine } from './load-context.ts';

interface Survey {
  /** A lock may have one entry for what the manager copies to several folders. */
  copies: Map<Package, Set<string>>;
  /** Optional dependencies of installed packages that are not installed themselves. */
  declined: Set<Package>;
  /** Something installed needs it. */
  needed: Set<Package>;
  /** Another version is where it should be. */
  displaced: Set<Package>;
}

const OUTSIDE: Diagnostic = {
  code: 'install-outside',
  message: 'Some of node_modules links to folders outside the project, which apm does not read.',
};

/** Finds each package's folders in the real install, by following the lock's edges through node_modules. */
export async function withInstall(draft: SnapshotDraft, projectDirectory: string, task: Task): Promise<SnapshotDraft> {
  task.onProgress?.({ stage: 'install', message: 'Finding the packages in node_modules' });
  const folders = new InstalledFolders(projectDirectory);
  const { copies, declined, needed, displaced } = await survey(draft, folders, task);
  const installedRoots = new Set([...copies.keys()].map(({ root }) => root));
  // On this machine, the install also shows what the manager skipped for reasons that locks don't record, such as the C
  // library.
  const isEvidence = isThisMachine(draft.context);

  const packages = draft.packages.map((instance): Package => {
    const own = sortedUnique(copies.get(instance) ?? []);
    const [path] = own;
    if (path === undefined) {
      const isLeftOut = installedRoots.has(instance.root) && declined.has(instance) && !needed.has(instance);
      return { ...instance, skipped: instance.skipped || (isEvidence && isLeftOut) };
    }
    const skipped = instance.skipped && !isEvidence;
    return isLinked(instance) ? instance : { ...instance, skipped, copies: own, home: { in: 'project', path } };
  });
  const stale = [...displaced].filter((instance) => !copies.has(instance) && !instance.skipped);
  const diagnostics = [...draft.diagnostics, ...(folders.leadsOutside ? [OUTSIDE] : []), ...differences(stale)];
  const count = packages.filter(({ home }) => home !== null).length;
  return withStage(
    { ...draft, packages, diagnostics },
    'install',
    `${counted(count, 'instance')} found in node_modules`,
  );
}

async function survey(draft: SnapshotDraft, folders: InstalledFolders, task: Task): Promise<Survey> {
  const byId = packagesById(draft);
  const found: Survey = { copies: new Map(), declined: new Set(), needed: new Set(), displaced: new Set() };
  const visits = draft.workspaces.map(({ path, dependencies }): [string, SnapshotEdge[]] => [path, dependencies]);
  await forEachInSlices(visits, task, ([from, edges]) => {
    for (const edge of edges) {
      const instance = byId.get(edge.to ?? '');
      if (!instance || instance.source === 'workspace') continue;
      const folder = folders.find(from, edge.name);
      const isOptional = edge.kind === 'optional' || edge.kind === 'optional-peer';
      if (!isOptional) found.needed.add(instance);
      else if (!folder) found.declined.add(instance);
      if (!folder) continue;
      if (!holds(folder, instance)) {
        if (!isPeer(edge)) found.displaced.add(instance);
        continue;
      }
      const own = remembered(found.copies, instance, () => new Set<string>());
      if (!own.has(folder.path)) visits.push([folder.path, instance.edges]);
      own.add(folder.path);
    }
  });
  return found;
}

/** Only a registry's version is sure to be the one in the manifest. */
function holds({ manifest }: InstalledFolder, { source, version }: Package): boolean {
  const normal = (text: string): string => clean(text, { loose: true }) ?? text;
  return source !== 'registry' || normal(stringOf(manifest.version) ?? '') === normal(version);
}

function differences(stale: Package[]): Diagnostic[] {
  const [first] = stale;
  if (!first) return [];
  const message = `node_modules has other versions than the lock for ${counted(stale.length, 'package')}, such as ${first.name}. The figures are for the locked versions.`;
  return [{ code: 'installed-differs', message }];
}
