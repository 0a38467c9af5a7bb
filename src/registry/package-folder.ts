import { rename } from 'node:fs/promises';
import { markUsed } from '../host/cache-size.ts';
import { readCacheFile, writeCacheFile } from '../host/cache.ts';
import { sha256Hex } from '../host/digest.ts';
import { cacheDirectory } from '../host/directories.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';
import { type Contents, type FolderEntry, contentsOf, entriesBelow, mendFolder } from './folder-contents.ts';

// An unpacked package is only trusted with its seal: a digest of its contents, and a stamp of its files' sizes and
// times. While the stamp matches, no file needs reading. A damaged seal matches no folder.

/** A file's times can be this coarse, so a change so soon after the last one might not show in the stamp. */
const SETTLING_MS = 2000;

/** The name under which the cache keeps a package's content. */
export function keyOfIntegrity(integrity: string): string {
  return sha256Hex(integrity).slice(0, 32);
}

export function packageFolder(integrity: string): string {
  return cacheDirectory('packages', keyOfIntegrity(integrity));
}

/** The package's folder where its stamp shows that it is whole. For any other, ask `unpack`. */
export function storedFolder(integrity: string): string | null {
  const folder = packageFolder(integrity);
  const { stamp } = sealOf(integrity);
  return stamp && markUsed(folder) && stamp === stampOf([...entriesBelow(folder)]) ? folder : null;
}

/** Whether the package's folder holds exactly what was unpacked. If so, it now counts as just used. */
export async function isWhole(integrity: string, task: Task): Promise<boolean> {
  const folder = packageFolder(integrity);
  const { digest, stamp } = sealOf(integrity);
  if (!digest || !markUsed(folder)) return false;
  const settledBefore = Date.now() - SETTLING_MS;
  const entries: FolderEntry[] = [];
  await forEachInSlices(entriesBelow(folder), task, (entry) => entries.push(entry));
  if (stamp === stampOf(entries)) return true;
  if (digest !== digestOfContents(await contentsOf(folder, entries, task))) return false;
  if (entries.every(([, { ctimeMs }]) => ctimeMs < settledBefore))
    writeCacheFile(sealPath(integrity), `${digest} ${stampOf(entries)}`);
  return true;
}

/** Makes what was just unpacked into `draft` the package's folder, or mends the one that is there with it. */
export async function storeFolder(integrity: string, draft: string, task: Task): Promise<void> {
  const folder = packageFolder(integrity);
  const contents = await contentsOf(draft, entriesBelow(draft), task);
  writeCacheFile(sealPath(integrity), digestOfContents(contents));
  await rename(draft, folder).catch(() => mendFolder(folder, draft, contents, task));
}

function sealPath(integrity: string): string {
  return cacheDirectory('seals', keyOfIntegrity(integrity));
}

function sealOf(integrity: string): { digest: string | undefined; stamp: string | undefined } {
  const path = sealPath(integrity);
  const [digest, stamp] = markUsed(path) ? readCacheFile(path).split(' ') : [];
  return { digest, stamp };
}

/** No program can set a file's ctime, so it shows a change whose size and mtime were put back. */
function stampOf(entries: FolderEntry[]): string {
  const lines = entries.map(
    ([path, { mode, size, mtimeMs, ctimeMs }]) => `${path}\0${mode} ${size} ${mtimeMs} ${ctimeMs}`,
  );
  return sha256Hex(lines.join('\0'));
}

function digestOfContents(contents: Contents): string {
  return sha256Hex(JSON.stringify([...contents]));
}
