import { type Stats, lstatSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Hex } from '../host/digest.ts';
import { attempt } from '../host/errors.ts';
import type { Task } from '../host/task.ts';
import { forEachInSlices } from '../host/time-slices.ts';

export type FolderEntry = [path: string, stats: Stats];

/** By path, with each folder before what is in it: a file's digest, or the kind of anything else. */
export type Contents = Map<string, string>;

const FOLDER = 'folder';
const UNREADABLE = 'unreadable';

/** Everything below a folder, always in the same order. It follows no link, and passes over what can't be read. */
export function* entriesBelow(folder: string): Generator<FolderEntry> {
  const pending = [''];
  for (const prefix of pending) {
    for (const name of attempt(() => readdirSync(`${folder}/${prefix}`).sort()) ?? []) {
      const stats = attempt(() => lstatSync(`${folder}/${prefix}${name}`));
      if (stats?.isDirectory()) pending.push(`${prefix}${name}/`);
      if (stats) yield [prefix + name, stats];
    }
  }
}

export async function contentsOf(folder: string, entries: Iterable<FolderEntry>, task: Task): Promise<Contents> {
  const contents: Contents = new Map();
  await forEachInSlices(entries, task, ([path, stats]) => {
    const digest = stats.isFile() ? attempt(() => sha256Hex(readFileSync(join(folder, path)))) : undefined;
    contents.set(path, stats.isDirectory() ? FOLDER : (digest ?? UNREADABLE));
  });
  return contents;
}

/**
 * Makes `folder` equal to `model`, by moving files from it. Correct files are never touched and each move is atomic, so
 * several runs can repair and read a folder at once.
 */
export async function mendFolder(folder: string, model: string, wanted: Contents, task: Task): Promise<void> {
  makeFolder(folder);
  const present = await contentsOf(folder, entriesBelow(folder), task);
  await forEachInSlices(present.keys(), task, (path) => {
    if (!wanted.has(path)) rmSync(join(folder, path), { recursive: true, force: true });
  });
  await forEachInSlices(wanted, task, ([path, content]) => {
    const target = join(folder, path);
    if (present.get(path) === content) return;
    if (content === FOLDER) return makeFolder(target);
    if (attempt(() => lstatSync(target))?.isDirectory()) rmSync(target, { recursive: true, force: true });
    renameSync(join(model, path), target);
  });
}

function makeFolder(path: string): void {
  if (attempt(() => lstatSync(path))?.isDirectory() === false) rmSync(path, { force: true });
  mkdirSync(path, { recursive: true });
}
