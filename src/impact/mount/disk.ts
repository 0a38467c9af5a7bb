import { readFileSync, readdirSync, statSync } from 'node:fs';
import { remembered } from '../../host/collections.ts';

export type EntryKind = 'file' | 'directory' | null;

/** Read-only access to real files. What can't be read counts as absent, as it does for the compiler. */
export class Disk {
  readonly #overlay: Map<string, string>;
  readonly #kinds = new Map<string, EntryKind>();

  /** `overlay` holds text to read in place of a file's, by absolute path. */
  constructor(overlay: Record<string, string>) {
    this.#overlay = new Map(Object.entries(overlay));
  }

  kindOf(path: string): EntryKind {
    return remembered(this.#kinds, path, () => {
      const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
      return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'directory' : null;
    });
  }

  /** The text, without a byte-order mark. */
  read(path: string): string | undefined {
    const edited = this.#overlay.get(path);
    if (edited === undefined && this.kindOf(path) !== 'file') return undefined;
    return attempt(() => new TextDecoder().decode(edited === undefined ? readFileSync(path) : Buffer.from(edited)));
  }

  list(path: string): { files: string[]; directories: string[] } {
    const entries = attempt(() => readdirSync(path, { withFileTypes: true })) ?? [];
    return {
      files: entries.filter((entry) => entry.isFile()).map(({ name }) => name),
      directories: entries.filter((entry) => entry.isDirectory()).map(({ name }) => name),
    };
  }
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
