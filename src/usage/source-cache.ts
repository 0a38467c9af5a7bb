import { posix } from 'node:path';
import { RecordCache } from '../host/cache.ts';
import { groupBy } from '../host/collections.ts';
import { sha256Hex } from '../host/digest.ts';
import type { TextFile } from '../host/files.ts';
import type { Task } from '../host/task.ts';
import type { Project } from '../project/project.ts';
import { buildIdentity } from '../host/own-version.ts';
import { analyseFiles } from './analyse-files.ts';
import type { ModuleReferences } from './module-references.ts';

/** One folder's files: each path with the digest of its text and what was found in it. */
type FolderRecord = [path: string, entry: { digest: string; found: ModuleReferences }][];

const cache = new RecordCache<FolderRecord>('source-1');

/** `analyseFiles`, parsing only the files whose text has changed since they were last kept. */
export async function analyseWithCache(
  project: Project,
  files: TextFile[],
  task: Task,
): Promise<Map<string, ModuleReferences>> {
  const version = buildIdentity();
  const known = new Map<string, ModuleReferences>();
  const stale: { key: string; record: FolderRecord; changed: TextFile[] }[] = [];
  for (const [folder, members] of groupBy(files, ({ path }) => posix.dirname(path))) {
    task.signal?.throwIfAborted();
    const key = JSON.stringify([version, project.directory, folder]);
    const record = (await cache.get(key)) ?? [];
    const entries = new Map(record);
    const changed: TextFile[] = [];
    for (const file of members) {
      const entry = entries.get(file.path);
      if (entry?.digest === sha256Hex(file.text)) known.set(file.path, entry.found);
      else changed.push(file);
    }
    if (changed.length > 0) stale.push({ key, record, changed });
  }

  const fresh = await analyseFiles(
    stale.flatMap(({ changed }) => changed),
    task,
  );
  const existing = new Set(project.files);
  for (const { key, record, changed } of stale) {
    const entries = new Map(record.filter(([path]) => existing.has(path)));
    for (const { path, text } of changed) {
      const found = fresh.get(path);
      if (found?.failure === null) entries.set(path, { digest: sha256Hex(text), found });
    }
    await cache.set(key, [...entries]);
  }
  return new Map([...known, ...fresh]);
}
