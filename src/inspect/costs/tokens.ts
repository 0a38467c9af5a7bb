import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { RecordCache } from '../../host/cache.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import { workerFile } from '../../host/workers.ts';
import type { ResultOf } from '../protocol.schema.ts';
import type { Measure } from '../report.schema.ts';
import { recordedText } from '../snapshot/package-files.ts';
import type { FileEntry, Package } from '../snapshot/snapshot.schema.ts';

type Tokenizer = NonNullable<ResultOf<'costs'>['tokenizer']>;

const cache = new RecordCache<[digest: string, Measure][]>('tokens-1');

/** The tokens of each text file by its digest. The tokenizer is loaded here alone, in a worker. */
export async function countTokens(
  projectDirectory: string,
  wanted: { instance: Package; files: FileEntry[] }[],
  { signal, onProgress }: Task,
): Promise<{ tokenizer: Tokenizer; counts: Map<string, Measure> }> {
  const worker = new Worker(workerFile('tokens'));
  const answer = async <T>(): Promise<T> => ((await once(worker, 'message', { signal })) as [T])[0];
  try {
    const tokenizer = await answer<Tokenizer>();
    const counts = new Map<string, Measure>();
    for (const [done, { instance, files }] of wanted.entries()) {
      onProgress?.({ stage: 'tokens', message: 'Counting tokens', done, total: wanted.length });
      const key = JSON.stringify([tokenizer, instance.content]);
      const known = new Map(await cache.get(key));
      const texts = new Map<string, string>();
      await forEachInSlices(files, { signal }, (entry) => {
        const [, , scalars, digest] = entry;
        const text = scalars === null || known.has(digest) ? null : recordedText(projectDirectory, instance, entry);
        if (text !== null) texts.set(digest, text);
      });
      if (texts.size > 0) {
        worker.postMessage([...texts.values()]);
        const measures = await answer<Measure[]>();
        [...texts.keys()].forEach((digest, index) => known.set(digest, measures[index] as Measure));
        await cache.set(key, [...known]);
      }
      for (const [digest, measure] of known) counts.set(digest, measure);
    }
    return { tokenizer, counts };
  } finally {
    await worker.terminate();
  }
}
