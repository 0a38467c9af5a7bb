import { remembered } from '../../host/collections.ts';
import { messageOf } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import { Disk } from '../../modules/file-tree.ts';
import { storedFolder } from '../../registry/package-folder.ts';
import type { Job, Side } from '../job.ts';
import { type MountedPackage, withSlashes } from '../mount/layout.ts';
import { Mount } from '../mount/mount.ts';
import { Compiler } from '../types/compiler.ts';
import { analyseWorkspace } from '../workspace-analysis.ts';
import { estimateMemory } from './memory.ts';
import type { WorkerSetup } from './messages.ts';
import { receive, send } from './parent-channel.ts';

const { layouts, overlay, memoryLimit } = receive() as WorkerSetup;
const disk = new Disk(overlay);
const mounts = { before: mountOf('before'), after: mountOf('after') };
const compiler = new Compiler(mounts, onLoad);
const stored = new Map<string, string | null>();
let loaded = { source: 0, declarations: 0, reported: 0 };

/** What the cache has needs no word with the parent, which may be busy with release notes. */
function inCache({ integrity }: MountedPackage): string | null {
  return integrity && remembered(stored, integrity, () => storedFolder(integrity));
}

function fetchThroughParent(side: Side, { id }: MountedPackage): string | null {
  send({ kind: 'fetch', side, id });
  return receive() as string | null;
}

function mountOf(side: Side): Mount {
  return new Mount(layouts[side], disk, (mounted) => {
    const folder = inCache(mounted) ?? fetchThroughParent(side, mounted);
    return folder && withSlashes(folder);
  });
}

function prefetch(side: Side, packages: MountedPackage[]): void {
  const ids = packages.filter((mounted) => mounted.folder === null && !inCache(mounted)).map(({ id }) => id);
  if (ids.length > 0) send({ kind: 'prefetch', side, ids });
}

/** The estimate grows as the import graph is resolved, and the parent stops a worker that outgrows its share. */
function onLoad(path: string, bytes: number): void {
  loaded[/\.d\.[cm]?ts$|\.json$/.test(path) ? 'declarations' : 'source'] += bytes;
  const estimate = estimateMemory(loaded.source, loaded.declarations);
  if (estimate < loaded.reported + 8 * MEBIBYTE && estimate <= memoryLimit) return;
  loaded.reported = estimate;
  send({ kind: 'estimate', bytes: estimate });
}

try {
  // The parent ends this process when it has no more jobs.
  for (;;) {
    const job = receive() as Job;
    loaded = { source: 0, declarations: 0, reported: 0 };
    send({ kind: 'result', result: analyseWorkspace({ job, mounts, compiler, onLoad, prefetch }) });
  }
} catch (error) {
  send({
    kind: 'failure',
    message: (process.env.APM_DEBUG && error instanceof Error && error.stack) || messageOf(error),
  });
}
