import { messageOf } from '../../host/errors.ts';
import { MEBIBYTE } from '../../host/limits.ts';
import type { Side } from '../job.ts';
import { Disk } from '../mount/disk.ts';
import { withSlashes } from '../mount/layout.ts';
import { Mount } from '../mount/mount.ts';
import { analyseWorkspace } from '../workspace-analysis.ts';
import { estimateMemory } from './memory.ts';
import type { Assignment } from './messages.ts';
import { receive, send } from './parent-channel.ts';

const { job, memoryLimit } = receive() as Assignment;
const disk = new Disk(job.overlay);
const loaded = { source: 0, declarations: 0, reported: 0 };

function mountOf(side: Side): Mount {
  return new Mount(job.layouts[side], disk, ({ id }) => {
    send({ kind: 'fetch', side, id });
    const folder = receive() as string | null;
    return folder && withSlashes(folder);
  });
}

/** The estimate grows as the compiler resolves the import graph, and the parent stops a worker that outgrows its share. */
function onLoad(path: string, bytes: number): void {
  loaded[/\.d\.[cm]?ts$|\.json$/.test(path) ? 'declarations' : 'source'] += bytes;
  const estimate = estimateMemory(loaded.source, loaded.declarations);
  if (estimate < loaded.reported + 8 * MEBIBYTE && estimate <= memoryLimit) return;
  loaded.reported = estimate;
  send({ kind: 'estimate', bytes: estimate });
}

try {
  const result = analyseWorkspace({
    job,
    mounts: { before: mountOf('before'), after: mountOf('after') },
    onLoad,
    prefetch: (side, packages) => send({ kind: 'prefetch', side, ids: packages.map(({ id }) => id) }),
  });
  send({ kind: 'result', result });
} catch (error) {
  send({
    kind: 'failure',
    message: (process.env.APM_DEBUG && error instanceof Error && error.stack) || messageOf(error),
  });
}
