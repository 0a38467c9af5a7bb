import type { JsonObject } from '../../host/json.ts';
import { type Entries, type EntryKind, type FileTree, ancestorsOf, manifestIn } from '../../modules/file-tree.ts';
import { WorkspaceSources } from '../../modules/workspace-sources.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Layout, Links, MountedPackage } from './layout.ts';
import type { WatchedDisk } from './watched-disk.ts';

/** Where a path leads: into the disk or a package's files, or to a folder of links that exists only here. */
type Place = { tree: FileTree; real: string; canonical: string } | { names: string[] } | null;

const MODULES = '/node_modules';
const STORE = '.apm';

/**
 * The project as it would look with one lock installed. Every node_modules is replaced by links that follow the lock's
 * edges, into a store that holds each package beside its own dependencies. A package is fetched when it is first read.
 */
export class Mount implements FileTree {
  readonly layout: Layout;
  readonly #disk: WatchedDisk;
  readonly #fetch: (mounted: MountedPackage) => FileTree | null;
  readonly #fetched = new Map<MountedPackage, FileTree>();
  #mayFetch = true;
  readonly #store: string;
  readonly #sources: WorkspaceSources;

  /** `fetch` gives a package's files by their paths in it. It is asked again each time that it has none. */
  constructor(layout: Layout, disk: WatchedDisk, fetch: (mounted: MountedPackage) => FileTree | null) {
    this.layout = layout;
    this.#disk = disk;
    this.#fetch = fetch;
    this.#sources = new WorkspaceSources(disk);
    this.#store = `${layout.root}${MODULES}/${STORE}/`;
  }

  kindOf(path: string): EntryKind {
    const place = this.#locate(path);
    return place && ('names' in place ? 'directory' : place.tree.kindOf(place.real));
  }

  read(path: string): string | undefined {
    const place = this.#locate(path);
    return place && 'real' in place ? place.tree.read(place.real) : undefined;
  }

  /** Reads a source file only to see whether it matters. `ReachingFiles` answers for that in a stored result. */
  skim(path: string): string | undefined {
    return this.#disk.unwatched(() => this.read(path));
  }

  list(path: string): Entries {
    const place = this.#locate(path);
    return place && 'real' in place ? place.tree.list(place.real) : { files: [], directories: place?.names ?? [] };
  }

  realpath(path: string): string {
    const place = this.#locate(path);
    if (!place || 'names' in place) return path;
    return place.real === path ? this.#disk.realpath(path) : place.canonical;
  }

  /** While `look` runs, the packages that nothing has read yet are absent. */
  withoutFetching<T>(look: () => T): T {
    const mayFetch = this.#mayFetch;
    this.#mayFetch = false;
    try {
      return look();
    } finally {
      this.#mayFetch = mayFetch;
    }
  }

  manifestIn(folder: string): JsonObject | null {
    return manifestIn(this, folder);
  }

  /** The fetched package that a real path lies in. */
  packageAt(path: string): MountedPackage | undefined {
    return path.startsWith(this.#store) ? this.layout.packages[parseInt(path.slice(this.#store.length))] : undefined;
  }

  folderOf(mounted: MountedPackage): string {
    return mounted.folder ?? `${this.#store}${this.layout.packages.indexOf(mounted)}${MODULES}/${mounted.name}`;
  }

  /** The package that a name means in a folder of the project. It fetches nothing. */
  packageSeenFrom(folder: string, name: string): MountedPackage | undefined {
    const found = this.#linked(this.layout.importers[folder], name);
    const parent = folder.slice(0, Math.max(folder.lastIndexOf('/'), 0));
    return found ?? (parent ? this.packageSeenFrom(parent, name) : undefined);
  }

  /** The folder of the workspace that holds a file, and the source that the file was built from, if it was. */
  originOf(path: string): { home?: string; source?: string } {
    const home = ancestorsOf(path).find((folder) => Object.hasOwn(this.layout.importers, folder));
    return { home, source: home && this.#sources.builtFrom(home, path) };
  }

  /** Text from the compiler, with every path made relative to the project or to node_modules. */
  withoutLocations(text: string): string {
    const [first = '', ...rest] = text.split(this.#store);
    const bare = first + rest.map((part) => part.replace(/^\d+\/node_modules\//, '')).join('');
    return bare.replaceAll(`${this.layout.root}/`, '').replaceAll(this.layout.root, '.');
  }

  #locate(path: string): Place {
    const { root, importers, packages } = this.layout;
    const at = `${path}/`.indexOf(`${MODULES}/`, path.startsWith(root) ? root.length : 0);
    if (at < 0) return { tree: this.#disk, real: path, canonical: path };
    const parts = path.slice(at).split('/').slice(2);
    if (parts[0] !== STORE) return this.#follow(importers[path.slice(0, at)], parts);

    const [, index, modules, ...rest] = parts;
    const owner = packages[Number(index)];
    if (!owner || modules === undefined) return owner || index === undefined ? { names: [] } : null;
    return modules === 'node_modules' ? this.#follow({ ...owner.links, [owner.name]: Number(index) }, rest) : null;
  }

  #follow(links: Links | undefined, parts: string[]): Place {
    if (!links) return null;
    const length = parts[0]?.startsWith('@') ? 2 : 1;
    if (parts.length < length) {
      const names = Object.keys(links).map((name) => name.split('/'));
      const inside = names.flatMap(([first, second]) => (parts[0] ? (first === parts[0] ? second : []) : first) ?? []);
      return inside.length > 0 ? { names: [...new Set(inside)] } : null;
    }
    const mounted = this.#linked(links, parts.slice(0, length).join('/'));
    if (!mounted) return null;
    const inner = parts.slice(length);
    if (mounted.folder !== null) return this.#inWorkspace(mounted.folder, inner);
    const tree = this.#fetched.get(mounted) ?? (this.#mayFetch ? this.#fetch(mounted) : null);
    if (tree === null) return null;
    this.#fetched.set(mounted, tree);
    return { tree, real: ['.', ...inner].join('/'), canonical: [this.folderOf(mounted), ...inner].join('/') };
  }

  #linked(links: Links | undefined, name: string): MountedPackage | undefined {
    return links && Object.hasOwn(links, name) ? this.layout.packages[links[name] ?? -1] : undefined;
  }

  /** A workspace stands in with its source where it is not built, and for built declarations, which hold today's types. */
  #inWorkspace(folder: string, inner: string[]): Place {
    const path = [folder, ...inner].join('/');
    const exists = inner.includes('node_modules') || this.#disk.kindOf(path) !== null;
    const isBuiltDeclaration = isDeclarationFile(path) && this.#sources.isInOutput(folder, inner);
    const source = exists && !isBuiltDeclaration ? undefined : this.#sources.of(folder, inner);
    if (source !== undefined) return { tree: this.#disk, real: source, canonical: source };
    return exists ? this.#locate(path) : null;
  }
}
