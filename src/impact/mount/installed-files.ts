import { posix } from 'node:path';
import { Disk, type Entries, type EntryKind, type FileTree, withSlashes } from '../../modules/file-tree.ts';

/** The files of an installed package, by their paths in it. Without the packages that the install nested there. */
export class InstalledFiles implements FileTree {
  readonly #disk = new Disk();
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = withSlashes(folder);
  }

  kindOf(path: string): EntryKind {
    return isOwn(path) ? this.#disk.kindOf(posix.join(this.#folder, path)) : null;
  }

  read(path: string): string | undefined {
    return isOwn(path) ? this.#disk.read(posix.join(this.#folder, path)) : undefined;
  }

  list(path: string): Entries {
    const { files, directories } = this.#disk.list(posix.join(this.#folder, path));
    const own = (name: string): boolean => isOwn(`${path}/${name}`);
    return { files: files.filter(own), directories: directories.filter(own) };
  }

  realpath(path: string): string {
    return path;
  }
}

function isOwn(path: string): boolean {
  return !/^(?:node_modules|\.\.)(?:\/|$)/.test(posix.normalize(path));
}
