import { markUsed } from '../../host/cache-size.ts';
import { remembered } from '../../host/collections.ts';
import { messageOf } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import { labelOf } from '../../managers/lock-graph.ts';
import type { FileTree } from '../../modules/file-tree.ts';
import { storedFolder } from '../../registry/package-folder.ts';
import { PackedFiles, packOf } from '../../registry/packed-files.ts';
import { buildErrors } from '../build/build-errors.ts';
import type { Sides, Step } from '../job.ts';
import { InstalledFiles } from '../mount/installed-files.ts';
import { type Layout, type MountedPackage, layoutWith, layoutsOf } from '../mount/layout.ts';
import { Mount } from '../mount/mount.ts';
import { WatchedDisk } from '../mount/watched-disk.ts';
import { Compiler } from '../types/compiler.ts';
import { analyseWorkspace, probeWorkspace } from '../workspace-analysis.ts';
import { Workspace, type WorkspaceInputs } from '../workspace.ts';
import { estimateMemory } from './memory.ts';
import type { Baseline, Request, Scene, Supplied } from './messages.ts';
import { receive, send } from './parent-channel.ts';

interface Stage {
  baseline: Baseline;
  disk: WatchedDisk;
  mounts: Sides<Mount>;
  /** Today's install for each set of `@types` that the compiler is shown. */
  todays: Map<string, Mount>;
}

const WORK = { detect: analyseWorkspace, probe: probeWorkspace, compile: buildErrors };

const trees: WorkspaceInputs['trees'] = new Map();
/** The packages found in the cache for this scene. Looking there does not involve the parent, which may be busy. */
const stored = new Map<string, string | null>();
/** The files of each package, by its label. */
const packages = new Map<string, FileTree | null>();
/** The packages that this job asked for and could not get. */
const missing = new Map<string, MountedPackage>();
let loaded = { source: 0, declarations: 0, reported: 0, limit: 0 };

function inCache({ integrity }: MountedPackage): string | null {
  return integrity && remembered(stored, integrity, () => storedFolder(packOf(integrity)));
}

function supplied(mounted: MountedPackage): Supplied {
  const folder = inCache(mounted);
  if (folder) return { form: 'pack', folder };
  send({ kind: 'fetch', label: labelOf(mounted) });
  return receive() as Supplied;
}

function fetched(mounted: MountedPackage): FileTree | null {
  return remembered(packages, labelOf(mounted), () => {
    const found = supplied(mounted);
    return found && (found.form === 'pack' ? new PackedFiles(found.folder) : new InstalledFiles(found.folder));
  });
}

function isAvailable(mounted: MountedPackage): boolean {
  return mounted.folder !== null || fetched(mounted) !== null;
}

function filesOf(mounted: MountedPackage): FileTree | null {
  const files = fetched(mounted);
  if (!files) missing.set(labelOf(mounted), mounted);
  return files;
}

function mountOf(layout: Layout, disk: WatchedDisk): Mount {
  return new Mount(layout, disk, filesOf);
}

class Dropped extends Error {}

/** A job can only be dropped between its steps, since nothing interrupts this process. */
function resultOf({ order, mayBeDropped }: Request, inputs: Omit<WorkspaceInputs, 'onStep'>): unknown {
  const onStep = (step: Step): void => {
    send({ kind: 'step', step });
    if (mayBeDropped && !receive()) throw new Dropped();
  };
  try {
    return WORK[order.work](new Workspace({ ...inputs, onStep }));
  } catch (error) {
    if (!(error instanceof Dropped)) throw error;
    inputs.compiler.release();
    return null;
  }
}

function prefetch(wanted: MountedPackage[]): void {
  const labels = wanted.filter((mounted) => mounted.folder === null && !inCache(mounted)).map(labelOf);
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

/**
 * Keeps today's mount, and what was compiled on it, as long as the lock and the source are the same. A mount that lacked
 * a package is not kept, because reusing its results would hide that from the next question.
 */
function stageFor({ baseline, change }: Scene, last: Stage | undefined): Stage {
  const layouts = layoutsOf(baseline.layout, change);
  // The cache drops a package that has not been used for a while.
  const areStored = [...packages.values()].every((files) => !(files instanceof PackedFiles) || markUsed(files.folder));
  const kept = last?.mounts.before.isComplete && areStored && last.baseline === baseline ? last : undefined;
  const disk = kept?.disk ?? new WatchedDisk(baseline.overlay);
  stored.clear();
  // An installed package may have been edited along with the source. The parent looks at it again meanwhile.
  const isDoubted = (files: FileTree | null): boolean =>
    files instanceof InstalledFiles && last?.baseline.generation !== baseline.generation;
  const doubted = [...packages].flatMap(([label, files]) => (isDoubted(files) ? label : []));
  if (doubted.length > 0) send({ kind: 'prefetch', labels: doubted });
  for (const [label, files] of packages) if (!files || !areStored || isDoubted(files)) packages.delete(label);
  const todays = kept?.todays ?? new Map<string, Mount>();
  const before = remembered(todays, String(change.changedTypes), () => mountOf(layouts.before, disk));
  return { baseline, disk, todays, mounts: { before, after: mountOf(layouts.after, disk) } };
}

try {
  let stage: Stage | undefined;
  let compiler: Compiler | undefined;
  // The parent ends this process when it has no more jobs.
  for (;;) {
    const request = receive() as Request;
    const { baseline = stage?.baseline, change, order, job, memoryLimit } = request;
    if (baseline && change) stage = stageFor({ baseline, change }, stage);
    if (!stage) throw new Error('A job came before its scene.');
    const { disk } = stage;
    const layouts = { before: stage.mounts.before.layout, after: stage.mounts.after.layout };
    const only = order.work === 'compile' && stage.mounts[order.side];
    const mounts = only ? { before: only, after: only } : stage.mounts;
    (compiler ??= new Compiler(mounts, onLoad)).use(mounts, job.workspaces[0]);
    loaded = { source: 0, declarations: 0, reported: 0, limit: memoryLimit };
    const mountWith = (names: string[]): Mount => mountOf(layoutWith(layouts, names), disk);
    missing.clear();
    const isProbe = order.work === 'probe';
    const downloads = { prefetch, isAvailable, missing };
    const result = resultOf(request, { job, isProbe, mounts, compiler, trees, mountWith, onLoad, ...downloads });
    send({ kind: 'lacks', labels: [...missing.keys()] });
    send({ kind: 'result', result, sightings: disk.endJob() });
  }
} catch (error) {
  send({
    kind: 'failure',
    message: (process.env.APM_DEBUG && error instanceof Error && error.stack) || messageOf(error),
  });
}
