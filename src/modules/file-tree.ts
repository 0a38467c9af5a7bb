import { readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { remembered, sortedUnique } from '../host/collections.ts';
import { attempt } from '../host/errors.ts';
import { type JsonObject, isObject, jsonOrNull } from '../host/json.ts';

export type EntryKind = 'file' | 'directory' | null;

export interface Entries {
  files: string[];
  directories: string[];
}

/** Files that can only be read, and do not change. Paths are absolute, with `/`. What can't be read is absent. */
export interface FileTree {
  kindOf(path: string): EntryKind;
  /** The text, without a byte-order mark. */
  read(path: string): string | undefined;
  list(path: string): Entries;
  /** The path without the links in it. */
  realpath(path: string): string;
}

/** Text to read in place of a file's, by absolute path. It can add a file, and null hides one. */
export type Overlay = Record<string, string | null>;

/** The files of a list, and the folders that lead to them. */
export class ListedFiles implements FileTree {
  readonly read: FileTree['read'];
  readonly #kinds = new Map<string, EntryKind>();

  constructor(paths: Iterable<string>, read: FileTree['read']) {
    this.read = (path) => (this.kindOf(path) === 'file' ? read(path) : undefined);
    for (const path of paths) {
      this.#kinds.set(path, 'file');
      for (let folder = posix.dirname(path); !this.#kinds.has(folder); folder = posix.dirname(folder))
        this.#kinds.set(folder, 'directory');
    }
  }

  kindOf(path: string): EntryKind {
    return this.#kinds.get(path) ?? null;
  }

  list(folder: string): Entries {
    const inside = [...this.#kinds.keys()].filter((path) => path !== folder && posix.dirname(path) === folder);
    return entriesOf(
      inside.map((path) => posix.basename(path)),
      (name) => this.kindOf(posix.join(folder, name)),
    );
  }

  realpath(path: string): string {
    return path;
  }
}

/**
 * The real files, under an overlay. It remembers what it has seen, so make a new one when the files may have changed.
 */
export class Disk implements FileTree {
  readonly #overlay: Map<string, string | null>;
  readonly #added: ListedFiles;
  readonly #kinds = new Map<string, EntryKind>();
  readonly #realpaths = new Map<string, string>();

  constructor(overlay: Overlay = {}) {
    this.#overlay = new Map(Object.entries(overlay));
    const added = Object.keys(overlay).filter((path) => overlay[path] !== null);
    this.#added = new ListedFiles(added, (path) => overlay[path] ?? undefined);
  }

  kindOf(path: string): EntryKind {
    return remembered(this.#kinds, path, () => {
      if (this.#overlay.has(path)) return this.#added.kindOf(path);
      const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
      return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'directory' : this.#added.kindOf(path);
    });
  }

  read(path: string): string | undefined {
    if (this.kindOf(path) !== 'file') return undefined;
    const edited = this.#added.read(path);
    return attempt(() => new TextDecoder().decode(edited === undefined ? readFileSync(path) : Buffer.from(edited)));
  }

  /** Links are left out, so that a walk comes to an end. */
  list(path: string): Entries {
    const saved = attempt(() => readdirSync(path, { withFileTypes: true })) ?? [];
    const kinds = new Map(
      saved.map((entry): [string, EntryKind] => [
        entry.name,
        entry.isFile() ? 'file' : entry.isDirectory() ? 'directory' : null,
      ]),
    );
    const added = Object.values(this.#added.list(path)).flat();
    return entriesOf([...kinds.keys(), ...added], (name) =>
      this.#overlay.has(`${path}/${name}`) || !kinds.has(name)
        ? this.kindOf(`${path}/${name}`)
        : (kinds.get(name) ?? null),
    );
  }

  realpath(path: string): string {
    return remembered(this.#realpaths, path, () => attempt(() => withSlashes(realpathSync.native(path))) ?? path);
  }
}

export function withSlashes(path: string): string {
  return path.split(sep).join('/');
}

/** A folder and those above it, nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parts = folder.split('/');
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/')).filter(Boolean);
}

const manifests = new WeakMap<FileTree, Map<string, JsonObject | null>>();

/** Null where the folder has none that can be read. */
export function manifestIn(tree: FileTree, folder: string): JsonObject | null {
  const known = manifests.get(tree) ?? new Map<string, JsonObject | null>();
  manifests.set(tree, known);
  return remembered(known, folder, () => {
    const text = tree.read(`${folder}/package.json`);
    const data = text === undefined ? null : jsonOrNull(text);
    return isObject(data) ? data : null;
  });
}

/** The nearest manifest above a file. */
export function packageScope(tree: FileTree, file: string): { folder: string; manifest: JsonObject } | undefined {
  for (const folder of ancestorsOf(posix.dirname(file))) {
    const manifest = manifestIn(tree, folder);
    if (manifest) return { folder, manifest };
  }
  return undefined;
}

function entriesOf(names: string[], kindOf: (name: string) => EntryKind): Entries {
  const all = sortedUnique(names);
  return {
    files: all.filter((name) => kindOf(name) === 'file'),
    directories: all.filter((name) => kindOf(name) === 'directory'),
  };
}
