import { posix } from 'node:path';
import { oncePer, remembered } from '../../host/collections.ts';
import { type JsonObject, objectOf } from '../../host/json.ts';
import { type Entries, type EntryKind, type FileTree, ancestorsOf, manifestIn } from '../../modules/file-tree.ts';
import { quotedSpecifiers } from '../../modules/specifiers.ts';
import { WorkspaceSources } from '../../modules/workspace-sources.ts';
import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Layout, Links, MountedPackage } from './layout.ts';
import type { WatchedDisk } from './watched-disk.ts';

/** Where a path leads. That is either a real file, on disk or in a package, or a virtual folder of links. */
type Place = { tree: FileTree; real: string; canonical: string } | { names: string[] } | null;

/** The node_modules that a path leads into, with its links and the rest of the path. In the store it has an `owner`. */
interface Modules {
  folder: string;
  links?: Links;
  owner?: MountedPackage;
  parts: string[];
}

const MODULES = '/node_modules';
const STORE = '.apm';

/** What has been made of the files of one package, by the function that made it and the file's path. */
const derivedFrom = oncePer((_files: FileTree) => new WeakMap<object, Map<string, unknown>>());

/**
 * The project as it would look with one lock installed. Every node_modules is replaced by links that follow the lock's
 * edges, into a store that holds each package beside its own dependencies. A package is fetched when it is first read.
 */
export class Mount implements FileTree {
  readonly layout: Layout;
  readonly #disk: WatchedDisk;
  readonly #fetch: (mounted: MountedPackage) => FileTree | null;
  readonly #fetched = new Map<MountedPackage, FileTree>();
  /** For each package of the store, what lies in the same node_modules. */
  readonly #beside = new Map<MountedPackage, Links>();
  #mayFetch = true;
  #isComplete = true;
  #last: { path: string; modules: Modules | undefined } | undefined;
  readonly #store: string;
  readonly #sources: WorkspaceSources;

  /** `fetch` gives a package's files by their paths in it. If it gives none, it is asked again next time. */
  constructor(layout: Layout, disk: WatchedDisk, fetch: (mounted: MountedPackage) => FileTree | null) {
    this.layout = layout;
    this.#disk = disk;
    this.#fetch = fetch;
    this.#sources = new WorkspaceSources(disk);
    this.#store = `${layout.root}${MODULES}/${STORE}/`;
  }

  /** False once a package could not be fetched. What was worked out on this mount then treats that package as absent. */
  get isComplete(): boolean {
    return this.#isComplete;
  }

  /** Whether both show the project's files as they were at the same moment. */
  sharesDiskWith(other: Mount): boolean {
    return this.#disk === other.#disk;
  }

  kindOf(path: string): EntryKind {
    const place = this.#locate(path);
    return place && ('names' in place ? 'directory' : place.tree.kindOf(place.real));
  }

  read(path: string): string | undefined {
    const place = this.#locate(path);
    return place && 'real' in place ? place.tree.read(place.real) : undefined;
  }

  /**
   * What a function makes of a file's text. For a package's file it runs once, however many installs have that package.
   * The result should hold no part of the text, which would keep all of it in memory.
   */
  derived<T>(path: string, derive: (text: string) => T): T {
    const place = this.#locate(path);
    const make = (): T => derive(this.read(path) ?? '');
    if (!place || 'names' in place || place.tree === this.#disk) return make();
    const known = remembered(derivedFrom(place.tree), derive, () => new Map<string, unknown>());
    return remembered(known, place.real, make) as T;
  }

  /** Every string in a file that could be a module specifier. */
  specifiersIn(path: string): string[] {
    return this.derived(path, copiedSpecifiers);
  }

  /**
   * Reads a source file only to see whether it matters. The read is not recorded, because `ReachingFiles` already ties
   * a stored result to the files that do.
   */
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
    return (
      mounted.folder ?? `${this.#store}${indexesIn(this.layout.packages).get(mounted) ?? -1}${MODULES}/${mounted.name}`
    );
  }

  /** Whether a path leads into a node_modules, where what exists depends on the lock. */
  isInModules(path: string): boolean {
    return this.#modulesIn(path) !== undefined;
  }

  /**
   * The link that a path of the project goes through, such as `node_modules/kit` for a file of that package. A
   * node_modules that does not exist counts as a link that leads nowhere.
   */
  linkIn(path: string): string | undefined {
    const { folder, links, owner, parts } = this.#modulesIn(path) ?? {};
    if (folder === undefined || !parts || !path.startsWith(`${this.layout.root}/`)) return undefined;
    if (!links) return parts[0] === STORE ? undefined : folder;
    const name = nameIn(parts) ?? parts[0];
    return name === undefined || name === owner?.name ? undefined : `${folder}/${name}`;
  }

  /**
   * The folder in the store that a link leads to, or null if it leads nowhere. It is undefined where a symbolic link
   * can't stand for it, as for a workspace or a scope's folder. It fetches nothing. A link that is only for
   * one program `isPassing`.
   */
  targetOf(link: string, isPassing: boolean = false): string | null | undefined {
    const { links, owner, parts = [] } = this.#modulesIn(link) ?? {};
    const name = nameIn(parts);
    if (!links) return null;
    if (name === undefined) return this.kindOf(link) ? undefined : null;
    const mounted = this.#linked(links, name);
    // The compiler must see only some of the project's `@types`, and a cached link would always be listed.
    const mayBeListed = owner || parts[0] !== '@types' || (isPassing && this.layout.changedTypes?.includes(name));
    const isPlain = mounted?.folder === null && name !== owner?.name && mayBeListed;
    return isPlain ? this.folderOf(mounted) : mounted ? undefined : null;
  }

  /** The package that a name means in a folder of the project. It fetches nothing. */
  packageSeenFrom(folder: string, name: string): MountedPackage | undefined {
    const found = this.#linked(this.layout.importers[folder], name);
    const parent = folder.slice(0, Math.max(folder.lastIndexOf('/'), 0));
    return found ?? (parent ? this.packageSeenFrom(parent, name) : undefined);
  }

  /** The names of a folder's dependencies and devDependencies. */
  declaredIn(folder: string): string[] {
    const { dependencies, devDependencies } = this.manifestIn(folder) ?? {};
    return Object.keys({ ...objectOf(dependencies), ...objectOf(devDependencies) });
  }

  /** The packages that one depends on, with its peers. */
  linkedBy({ links }: MountedPackage): MountedPackage[] {
    return Object.values(links).flatMap((index) => this.layout.packages[index] ?? []);
  }

  /** The folder of the workspace that holds a file, and the source that the file was built from, if it was. */
  originOf(path: string): { home?: string; source?: string } {
    const home = ancestorsOf(path).find((folder) => Object.hasOwn(this.layout.importers, folder));
    return { home, source: home && this.#sources.builtFrom(home, path) };
  }

  /** Whether a file lies where its workspace's build writes. */
  isBuilt(path: string): boolean {
    const { home } = this.originOf(path);
    if (home === undefined || !this.#sources.isInOutput(home, path.slice(home.length + 1).split('/'))) return false;
    // Plain JavaScript is often kept in `lib`, with declarations that are written by hand.
    return (
      this.#disk.kindOf(`${home}/src`) !== null || this.#sources.builderOf(posix.dirname(path), home) !== undefined
    );
  }

  /** Text from the compiler, with every path made relative to the project or to node_modules. */
  withoutLocations(text: string): string {
    const [first = '', ...rest] = text.split(this.#store);
    const bare = first + rest.map((part) => part.replace(/^\d+\/node_modules\//, '')).join('');
    return bare.replaceAll(`${this.layout.root}/`, '').replaceAll(this.layout.root, '.');
  }

  #locate(path: string): Place {
    const modules = this.#modulesIn(path);
    if (!modules) return this.#inOutput(path) ?? { tree: this.#disk, real: path, canonical: path };
    if (modules.parts[0] !== STORE) return this.#follow(modules.links, modules.parts);
    const [, index, below] = modules.parts;
    return below === undefined && (index === undefined || this.layout.packages[Number(index)]) ? { names: [] } : null;
  }

  #modulesIn(path: string): Modules | undefined {
    // One question of a compiler leads to several about the same path.
    if (this.#last?.path !== path) this.#last = { path, modules: this.#splitAtModules(path) };
    return this.#last.modules;
  }

  #splitAtModules(path: string): Modules | undefined {
    const { root, importers, packages } = this.layout;
    const at = `${path}/`.indexOf(`${MODULES}/`, path.startsWith(root) ? root.length : 0);
    if (at < 0) return undefined;
    const folder = path.slice(0, at + MODULES.length);
    const parts = path.slice(at).split('/').slice(2);
    if (parts[0] !== STORE) return { folder, links: importers[path.slice(0, at)], parts };

    const [, index, modules, ...rest] = parts;
    const owner = packages[Number(index)];
    if (!owner || modules !== 'node_modules') return { folder, parts };
    const links = remembered(this.#beside, owner, () => ({ ...owner.links, [owner.name]: Number(index) }));
    return { folder: `${folder}/${STORE}/${index}${MODULES}`, links, owner, parts: rest };
  }

  #follow(links: Links | undefined, parts: string[]): Place {
    if (!links) return null;
    const name = nameIn(parts);
    if (name === undefined) {
      const names = foldersIn(links).get(parts[0] ?? '');
      return names ? { names: [...names] } : null;
    }
    const mounted = this.#linked(links, name);
    if (!mounted) return null;
    const inner = parts.slice(name.startsWith('@') ? 2 : 1);
    if (mounted.folder !== null) return this.#inWorkspace(mounted.folder, inner);
    const tree = this.#fetched.get(mounted) ?? (this.#mayFetch ? this.#fetch(mounted) : null);
    if (tree === null && this.#mayFetch) this.#isComplete = false;
    if (tree === null) return null;
    this.#fetched.set(mounted, tree);
    return { tree, real: ['.', ...inner].join('/'), canonical: [this.folderOf(mounted), ...inner].join('/') };
  }

  #linked(links: Links | undefined, name: string): MountedPackage | undefined {
    return links && Object.hasOwn(links, name) ? this.layout.packages[links[name] ?? -1] : undefined;
  }

  /**
   * An import can name what another tsconfig builds. A compiler looks for `a.ts` there before `a.d.ts`, and is given the
   * source, because the built declarations hold today's types.
   */
  #inOutput(path: string): Place | undefined {
    const isFile = isTypeScriptFile(path);
    if (isFile ? isDeclarationFile(path) : posix.extname(path) !== '') return undefined;
    const home = this.#sources.builderOf(isFile ? posix.dirname(path) : path, this.layout.root);
    if (home === undefined || this.#disk.kindOf(path)) return undefined;
    const source = this.#sources.of(home, path.slice(home.length + 1).split('/'));
    if (source === undefined) return undefined;
    return isFile ? { tree: this.#disk, real: source, canonical: source } : { names: [] };
  }

  /**
   * Finds a file in a workspace that another package imports. If the file has not been built, its source is used
   * instead. The source also replaces a built declaration file, because that was generated with today's versions and
   * would hide the change.
   */
  #inWorkspace(folder: string, inner: string[]): Place {
    const path = [folder, ...inner].join('/');
    const exists = inner.includes('node_modules') || this.#disk.kindOf(path) !== null;
    const isBuiltDeclaration = isDeclarationFile(path) && this.#sources.isInOutput(folder, inner);
    const source = exists && !isBuiltDeclaration ? undefined : this.#sources.of(folder, inner);
    if (source !== undefined) return { tree: this.#disk, real: source, canonical: source };
    return exists ? this.#locate(path) : null;
  }
}

/** The folders of a node_modules under the empty name, and those of each scope under its name. */
const foldersIn = oncePer((links: Links) => {
  const folders = new Map<string, Set<string>>();
  for (const linked of Object.keys(links)) {
    const [first = '', second] = linked.split('/');
    remembered(folders, '', () => new Set()).add(first);
    if (second !== undefined) remembered(folders, first, () => new Set()).add(second);
  }
  return folders;
});

const indexesIn = oncePer((packages: MountedPackage[]) => new Map(packages.map((one, index) => [one, index])));

/** The package's name that a path inside a node_modules starts with. */
function nameIn([first, second]: string[]): string | undefined {
  return first?.startsWith('@') ? second && `${first}/${second}` : first;
}

function copiedSpecifiers(text: string): string[] {
  return structuredClone([...quotedSpecifiers(text)]);
}
