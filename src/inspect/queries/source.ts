import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ApmError } from '../../host/errors.ts';
import { LIMITS, formatBytes } from '../../host/limits.ts';
import type { Task } from '../../host/task.ts';
import { sourceLines } from '../../host/text-form.ts';
import { workerFile } from '../../host/workers.ts';
import { isSourceFile } from '../../usage/analyzers.ts';
import type { SnapshotView } from '../costs/view.ts';
import type { RequestOf, Source } from '../protocol.schema.ts';
import { exportId, fileId } from '../snapshot/element-ids.ts';
import { recordedText } from '../snapshot/package-files.ts';
import type { FileEntry, Package } from '../snapshot/snapshot.schema.ts';
import type { FileExport } from './export-syntax.ts';

export interface ReadableFile {
  instance: Package;
  entry: FileEntry;
}

const DEFAULT_LINES = 500;

export function mayHaveExports([path, bytes, scalars]: FileEntry): boolean {
  return isSourceFile(path) && scalars !== null && bytes <= LIMITS.sourceBytes;
}

/** Reads the files that snapshots recorded, from where they were found. */
export class SourceReader {
  readonly projectDirectory: string;
  readonly #exports = new Map<string, FileExport[]>();

  constructor(projectDirectory: string) {
    this.projectDirectory = projectDirectory;
  }

  async exportsOf(file: ReadableFile, { signal }: Task): Promise<(FileExport & { id: string })[]> {
    const [path, , , digest] = file.entry;
    if (mayHaveExports(file.entry) && !this.#exports.has(digest)) {
      const worker = new Worker(workerFile('exports'), { workerData: { path, text: this.#textOf(file) } });
      const [found] = await once(worker, 'message', { signal }).finally(() => worker.terminate());
      this.#exports.set(digest, found as FileExport[]);
    }
    const id = fileId(file.instance.id, path);
    return (this.#exports.get(digest) ?? []).map((each) => ({ ...each, id: exportId(id, each.name) }));
  }

  /** The lines of a file, or of one export in it. */
  linesOf(
    view: SnapshotView,
    id: string,
    file: ReadableFile,
    within: FileExport | null,
    request: RequestOf<'read'>,
  ): Source {
    const [path, , scalars] = file.entry;
    const all = scalars === null ? null : sourceLines(this.#textOf(file));
    if (all?.at(-1) === '') all.pop();
    const { line = within?.line ?? 1, limit = DEFAULT_LINES } = request;
    const lines = all?.slice(line - 1, Math.min(line - 1 + limit, within?.endLine ?? Infinity)) ?? null;
    return { snapshotId: view.snapshot.snapshotId, element: id, path, line, lines, totalLines: all?.length ?? 0 };
  }

  #textOf({ instance, entry }: ReadableFile): string {
    const [path, bytes] = entry;
    if (bytes > LIMITS.sourceBytes)
      throw new ApmError(
        'unreadable-file',
        `Can't show ${path}: it exceeds the limit of ${formatBytes(LIMITS.sourceBytes)}.`,
      );
    const text = recordedText(this.projectDirectory, instance, entry);
    if (text !== null) return text;
    throw new ApmError('stale', `${path} of ${instance.name} has changed or gone since the snapshot was taken.`, {
      hint: 'Capture a new snapshot.',
    });
  }
}
