import { remembered } from '../../host/collections.ts';
import { messageOf } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import { Disk, withSlashes } from '../../modules/file-tree.ts';
import { storedFolder } from '../../registry/package-folder.ts';
import { buildErrors } from '../build/build-errors.ts';
import type { Sides } from '../job.ts';
import { type Layout, type MountedPackage, layoutWith } from '../mount/layout.ts';
import { Mount } from '../mount/mount.ts';
import { Compiler } from '../types/compiler.ts';
import { analyseWorkspace } from '../workspace-analysis.ts';
import { Workspace, type WorkspaceInputs } from '../workspace.ts';
import { estimateMemory } from './memory.ts';
import type { Request, Scene } from './messages.ts';
import { receive, send } from './parent-channel.ts';

interface Stage {
  scene: Scene;
  disk: Disk;
  mounts: Sides<Mount>;
}

const trees: WorkspaceInputs['trees'] = new Map();
/** What the cache was seen to hold for this scene. That needs no word with the parent, which may be busy. */
const stored = new Map<string, string | null>();
let loaded = { source: 0, declarations: 0, reported: 0, limit: 0 };

function inCache({ integrity }: MountedPackage): string | null {
  return integrity && remembered(stored, integrity, () => storedFolder(integrity));
}

function fetchThroughParent(mounted: MountedPackage): string | null {
  send({ kind: 'fetch', label: labelOf(mounted) });
  return receive() as string | null;
}

function mountOf(layout: Layout, disk: Disk): Mount {
  return new Mount(layout, disk, (mounted) => {
    const folder = inCache(mounted) ?? fetchThroughParent(mounted);
    return folder && withSlashes(folder);
  });
}

function prefetch(packages: MountedPackage[]): void {
  const labels = packages.filter((mounted) => mounted.folder === null && !inCache(mounted)).map(labelOf);
  if (labels.length > 0) send({ kind: 'prefetch', labels });
}

/** The estimate grows as the import graph is resolved, and the parent stops a worker that outgrows its share. */
function onLoad(path: string, bytes: number): void {
  loaded[/\.d\.[cm]?ts$|\.json$/.test(path) ? 'declarations' : 'source'] += bytes;
  const estimate = estimateMemory(loaded.source, loaded.declarations);
  if (estimate < loaded.reported + 8 * MEBIBYTE && estimate <= loaded.limit) return;
  loaded.reported = estimate;
  send({ kind: 'estimate', bytes: estimate });
}

/** Today's mount stays where the lock and the source are the same, and with it what was compiled on it. */
function stageFor(scene: Scene, last: Stage | undefined): Stage {
  const baselineOf = ({ layouts, overlay }: Scene): string => JSON.stringify([layouts.before, overlay]);
  const kept = last && baselineOf(last.scene) === baselineOf(scene) ? last : undefined;
  const disk = kept?.disk ?? new Disk(scene.overlay);
  stored.clear();
  const before = kept?.mounts.before ?? mountOf(scene.layouts.before, disk);
  return { scene, disk, mounts: { before, after: mountOf(scene.layouts.after, disk) } };
}

try {
  let stage: Stage | undefined;
  let compiler: Compiler | undefined;
  // The parent ends this process when it has no more jobs.
  for (;;) {
    const { scene, order, job, memoryLimit } = receive() as Request;
    if (scene) stage = stageFor(scene, stage);
    if (!stage) throw new Error('A job came before its scene.');
    const {
      disk,
      scene: { layouts },
    } = stage;
    const only = order.work === 'compile' && stage.mounts[order.side];
    const mounts = only ? { before: only, after: only } : stage.mounts;
    (compiler ??= new Compiler(mounts, onLoad)).use(mounts);
    loaded = { source: 0, declarations: 0, reported: 0, limit: memoryLimit };
    const mountWith = (names: string[]): Mount => mountOf(layoutWith(layouts, names), disk);
    const workspace = new Workspace({ job, mounts, compiler, trees, mountWith, onLoad, prefetch });
    send({ kind: 'result', result: only ? buildErrors(workspace) : analyseWorkspace(workspace) });
  }
} catch (error) {
  send({
    kind: 'failure',
    message: (process.env.APM_DEBUG && error instanceof Error && error.stack) || messageOf(error),
  });
}
