import { closeSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LIMITS, formatBytes } from '../host/limits.ts';
import type { Entries, EntryKind, FileTree } from '../modules/file-tree.ts';

// A pack stores a package as two files: all its contents concatenated, and an index. Creating files is slow, and a
// package can have tens of thousands, of which a check reads few.
const CONTENTS = 'contents';
const INDEX = 'index.json';

type Span = [start: number, size: number];

/** The cache key of a package's pack. */
export function packOf(integrity: string): string {
  return `pack of ${integrity}`;
}

/** Like a manager, it drops the tarball's top folder, links, and paths that leave the package. It gives the bytes written. */
export async function writePack(tarball: string, folder: string): Promise<number> {
  const { list } = await import('tar');
  mkdirSync(folder);
  const contents = openSync(join(folder, CONTENTS), 'w');
  const index = new Map<string, Span>();
  let bytes = 0;
  let failure: unknown;
  const write = (chunk: Buffer): void => {
    try {
      if (!failure) writeFileSync(contents, chunk);
    } catch (error) {
      failure = error;
    }
  };
  await list({
    file: tarball,
    onwarn(code, message) {
      if (code === 'TAR_BAD_ARCHIVE') failure ??= new Error(message);
    },
    onReadEntry(entry) {
      const parts = entry.path.split('/').slice(1);
      if (!entry.type.endsWith('File') || parts.length === 0 || parts.includes('..')) return;
      index.set(posix.join('.', ...parts), [bytes, entry.size]);
      bytes += entry.size;
      if (bytes > LIMITS.unpackedBytes)
        failure ??= new Error(`it exceeds the limit of ${formatBytes(LIMITS.unpackedBytes)}`);
      entry.on('data', write);
    },
  }).finally(() => closeSync(contents));
  if (failure) throw failure;
  writeFileSync(join(folder, INDEX), JSON.stringify([...index]));
  return bytes;
}

/** The files of a pack, by their paths in the package. Its own folder is `.`. */
export class PackedFiles implements FileTree {
  readonly folder: string;
  #index: Map<string, Span> | undefined;
  #tree: Map<string, Entries> | undefined;

  constructor(folder: string) {
    this.folder = folder;
  }

  get #spans(): Map<string, Span> {
    return (this.#index ??= new Map(JSON.parse(readFileSync(join(this.folder, INDEX), 'utf8')) as [string, Span][]));
  }

  get #folders(): Map<string, Entries> {
    return (this.#tree ??= foldersOf(this.#spans.keys()));
  }

  get paths(): string[] {
    return [...this.#spans.keys()].sort();
  }

  sizeOf(path: string): number {
    return this.#spans.get(keyOf(path))?.[1] ?? 0;
  }

  kindOf(path: string): EntryKind {
    const key = keyOf(path);
    return this.#folders.has(key) ? 'directory' : this.#spans.has(key) ? 'file' : null;
  }

  read(path: string): string | undefined {
    const span = this.#spans.get(keyOf(path));
    if (!span) return undefined;
    const [start, size] = span;
    const bytes = Buffer.allocUnsafe(size);
    const contents = openSync(join(this.folder, CONTENTS), 'r');
    try {
      if (readSync(contents, bytes, 0, size, start) < size) throw new Error(`${path} is cut short in apm's cache`);
    } finally {
      closeSync(contents);
    }
    return new TextDecoder().decode(bytes);
  }

  list(path: string): Entries {
    const { files = [], directories = [] } = this.#folders.get(keyOf(path)) ?? {};
    return { files: files.toSorted(), directories: directories.toSorted() };
  }

  realpath(path: string): string {
    return path;
  }
}

function foldersOf(paths: Iterable<string>): Map<string, Entries> {
  const folders = new Map<string, Entries>([['.', { files: [], directories: [] }]]);
  const add = (path: string, kind: keyof Entries): void => {
    const end = path.lastIndexOf('/');
    const folder = end < 0 ? '.' : path.slice(0, end);
    if (!folders.has(folder)) {
      folders.set(folder, { files: [], directories: [] });
      add(folder, 'directories');
    }
    folders.get(folder)?.[kind].push(path.slice(end + 1));
  };
  for (const path of paths) add(path, 'files');
  return folders;
}

function keyOf(path: string): string {
  return posix.normalize(path).replace(/\/$/, '');
}
