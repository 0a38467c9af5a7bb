import { isAscii, isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { subtle } from 'node:crypto';
import { RecordCache } from '../../host/cache.ts';
import { sortedBy } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import type { Task } from '../../host/task.ts';
import { forEachInSlices } from '../../host/time-slices.ts';
import type { FileEntry } from './snapshot.schema.ts';

interface Listed {
  path: string;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
}

const measured = new RecordCache<{ stamp: string; files: FileEntry[] }>('measured-1');

/** Reading and hashing a larger file on the main thread would make a key press wait. */
const MAIN_THREAD_BYTES = 2 * 1024 * 1024;
const DIGEST_LENGTH = 16;

export function fileDigestOf(content: Uint8Array): string {
  return sha256Hex(content).slice(0, DIGEST_LENGTH);
}

/**
 * A package's own regular files. Its node_modules holds other packages, and counts only with `withBundle`.
 * The files are read again only where a size or a time has changed.
 */
export async function measureFolder(folder: string, withBundle: boolean, task: Task): Promise<FileEntry[]> {
  const listed = await listFiles(folder, withBundle ? 'node_modules/.bin' : 'node_modules', task);
  const stamp = sha256Hex(JSON.stringify(listed));
  const stored = await measured.get(folder);
  if (stored?.stamp === stamp) return stored.files;

  const entries: FileEntry[] = [];
  const small = listed.filter(({ size }) => size <= MAIN_THREAD_BYTES);
  await forEachInSlices(small, task, ({ path }) => {
    const content = readFileSync(join(folder, path));
    entries.push([path, content.length, scalarsIn(content), fileDigestOf(content)]);
  });
  for (const { path } of listed.filter(({ size }) => size > MAIN_THREAD_BYTES)) {
    const content = await readFile(join(folder, path), { signal: task.signal });
    const digest = Buffer.from(await subtle.digest('SHA-256', content)).toString('hex');
    entries.push([path, content.length, scalarsIn(content), digest.slice(0, DIGEST_LENGTH)]);
  }
  const files = sortedBy(entries, ([path]) => path);
  await measured.set(folder, { stamp, files });
  return files;
}

async function listFiles(folder: string, leftOut: string, task: Task): Promise<Listed[]> {
  const files: Listed[] = [];
  const pending = readdirSync(folder);
  await forEachInSlices(pending, task, (path) => {
    if (path === leftOut) return;
    const absolute = `${folder}/${path}`;
    const stats = lstatSync(absolute);
    if (stats.isFile()) files.push({ path, size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs });
    else if (stats.isDirectory()) for (const name of readdirSync(absolute)) pending.push(`${path}/${name}`);
  });
  return files;
}

/** In UTF-8, each scalar has exactly one byte that is not of the form 10xxxxxx. */
function scalarsIn(content: Buffer): number | null {
  if (content.includes(0) || !isUtf8(content)) return null;
  if (isAscii(content)) return content.length;
  let count = 0;
  for (let index = 0; index < content.length; index++) if (((content[index] as number) & 0xc0) !== 0x80) count++;
  return count;
}
