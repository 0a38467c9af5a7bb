import { posix } from 'node:path';
import { groupBy, remembered } from '../host/collections.ts';
import type { Workspace } from '../project/install-root.ts';
import { type Project, allWorkspaces, ownerFinder } from '../project/project.ts';
import { Disk, type Entries, type EntryKind, type FileTree, ListedFiles, withSlashes } from './file-tree.ts';
import { WorkspaceSources } from './workspace-sources.ts';

interface Folder {
  /** The listing has all that is in it. */
  isListed: boolean;
  /** If it is for build output: its workspace's folder, and the path from there in parts. */
  built: { home: string; inner: string[] } | null;
}

const LINK = /^(.*)\/node_modules\/((?:@[^/]+\/)?[^/]+)(.*)$/;

/**
 * The project as if nothing were installed or built. Each workspace is linked under its name, and its source replaces
 * its build output. The disk is only asked about paths that the project's listing leaves out.
 */
export class ProjectTree implements FileTree {
  readonly root: string;
  readonly sources: WorkspaceSources;
  readonly ownerOf: (file: string) => Workspace | undefined;
  readonly #disk: Disk;
  readonly #listed: ListedFiles;
  readonly #leftOut: ListedFiles;
  readonly #members: Map<string | null, Workspace[]>;
  readonly #folders = new Map<string, Folder>();

  /** `files` are those that the project keeps. `overlay` has text in place of theirs. Both go by project paths. */
  constructor(project: Project, files: string[], overlay: ReadonlyMap<string, string | null> = new Map()) {
    this.root = withSlashes(project.directory);
    const absolute = (path: string): string => `${this.root}/${path}`;
    this.#disk = new Disk(Object.fromEntries([...overlay].map(([path, text]) => [absolute(path), text])));
    this.#listed = new ListedFiles(files.map(absolute), (path) => this.#disk.read(path));
    this.#leftOut = new ListedFiles(Object.keys(project.leftOut).map(absolute), () => undefined);
    this.#members = groupBy(allWorkspaces(project), ({ name }) => name);
    this.sources = new WorkspaceSources(this.#listed);
    const ownerOf = ownerFinder(project);
    this.ownerOf = (file) => (file.startsWith('../') ? undefined : ownerOf(file));
  }

  kindOf(path: string): EntryKind {
    // Nearly every question is a guess at an extension, in an ordinary folder.
    const { isListed, built } = this.#folderAround(path);
    return this.#savedKindOf(isListed && !built && !path.includes('/node_modules/') ? path : this.#locate(path));
  }

  read(path: string): string | undefined {
    return this.kindOf(path) === 'file' ? this.#disk.read(this.#locate(path)) : undefined;
  }

  list(path: string): Entries {
    return this.#disk.list(this.#locate(path));
  }

  realpath(path: string): string {
    const located = this.#locate(path);
    return this.#listed.kindOf(located) ? located : this.#disk.realpath(located);
  }

  absolute(path: string): string {
    return path.startsWith('.') ? posix.join(this.root, path) : `${this.root}/${path}`;
  }

  relative(path: string): string {
    return path.startsWith(`${this.root}/`) ? path.slice(this.root.length + 1) : posix.relative(this.root, path);
  }

  /** The workspace with a package's name. Of several, the nearest to the importer, which is a project path. */
  workspaceNamed(name: string | null, importer: string): Workspace | undefined {
    const members = name === null ? undefined : this.#members.get(name);
    return members?.findLast(({ path }) => importer.startsWith(`${posix.dirname(path)}/`)) ?? members?.[0];
  }

  /** The path by which others import from a workspace. */
  linkTo({ path, name }: Workspace): string {
    return name ? `${this.absolute(path)}/node_modules/${name}` : this.absolute(path);
  }

  #locate(written: string): string {
    const [, folder = '', name = null, rest = ''] = (written.includes('/node_modules/') && LINK.exec(written)) || [];
    const linked = name === null ? undefined : this.workspaceNamed(name, `${this.relative(folder)}/`);
    const path = linked ? this.absolute(linked.path) + rest : written;
    if (this.#listed.kindOf(path)) return path;
    const built = this.#folderAround(path).built;
    if (built) return this.sources.of(built.home, [...built.inner, posix.basename(path)]) ?? path;
    if (!linked || this.#savedKindOf(path)) return path;
    return this.sources.of(this.absolute(linked.path), rest.split('/').slice(1)) ?? path;
  }

  #savedKindOf(path: string): EntryKind {
    const kind = this.#listed.kindOf(path);
    if (kind || (this.#folderAround(path).isListed && !this.#leftOut.kindOf(path))) return kind;
    return this.#disk.kindOf(path);
  }

  #folderAround(path: string): Folder {
    const folder = path.slice(0, path.lastIndexOf('/'));
    return remembered(this.#folders, folder, () => {
      if (!`${folder}/`.startsWith(`${this.root}/`)) return { isListed: false, built: null };
      const isListed =
        folder === this.root || (this.#leftOut.kindOf(folder) !== 'file' && this.#folderAround(folder).isListed);
      const home = this.absolute(this.ownerOf(this.relative(path))?.path ?? '.');
      const inner = folder.slice(home.length).split('/').slice(1);
      const isSource = isListed && this.#listed.kindOf(folder) !== null;
      return { isListed, built: !isSource && this.sources.isInOutput(home, inner) ? { home, inner } : null };
    });
  }
}
