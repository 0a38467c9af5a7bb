import { type Stats, existsSync, lstatSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { remembered } from '../host/collections.ts';
import { attempt } from '../host/errors.ts';
import { portablePath } from '../host/files.ts';
import { objectOf } from '../host/json.ts';
import { PACKAGE_SCRIPTS } from './build-rules.ts';
import { lookupFolders, manifestInFolder } from './installed.ts';
import { type Instance, type LockGraph, targetOf } from './lock-graph.ts';
import type { ManagedRoot } from './manager.ts';

/**
 * The file that each manager writes when an install is done, and the text by which that file identifies a package's
 * tarball.
 */
const RECORDS: Record<string, (instance: Instance) => string | null> = {
  'node_modules/.package-lock.json': ({ integrity }) => integrity,
  'node_modules/.pnpm/lock.yaml': ({ integrity }) => integrity,
  'node_modules/.yarn-integrity': ({ resolved }) => resolved,
  'node_modules/.yarn-state.yml': ({ name, version }) => `"${name}@npm:${version}"`,
};

/**
 * After a later install, an edit is older than the record. It still shows, because that file was written at another
 * time than the package's others.
 */
const LONGEST_MS = { toWritePackage: 20_000, toWriteFile: 500 };

interface InstallRecord {
  names(instance: Instance): boolean;
  writtenAt: number;
}

/**
 * Finds the packages in node_modules that are identical to their locked tarball. That is so if the manager's record
 * names the tarball, nothing builds or patches the package, and none of its files or folders has changed since. In
 * doubt, a package does not count.
 */
export class UntouchedCopies {
  readonly #root: ManagedRoot;
  readonly #graph: LockGraph;
  readonly #patchFiles: string[];
  readonly #records: InstallRecord[];
  /** One way to each instance, from a workspace's folder or from another instance. */
  readonly #ways = new Map<Instance, { from: string | Instance; name: string }>();
  readonly #folders = new Map<Instance, string | null>();

  constructor(root: ManagedRoot, graph: LockGraph, projectFiles: string[]) {
    this.#root = root;
    this.#graph = graph;
    this.#patchFiles = projectFiles.filter((file) => /\.(?:patch|diff)$/.test(file));
    this.#records = Object.entries(RECORDS).flatMap(
      ([path, wordsFor]) => attempt(() => recordAt(join(root.directory, path), wordsFor)) ?? [],
    );
    for (const folder of graph.importers.keys()) this.#noteWaysFrom(folder);
    for (const instance of this.#ways.keys()) this.#noteWaysFrom(instance);
  }

  /** An absolute path. What lies in its own node_modules is not part of it. */
  folderOf(instance: Instance): string | null {
    const record = this.#records.find((one) => one.names(instance));
    if (!record || instance.source !== 'registry' || this.#mayBePatched(instance)) return null;
    const folder = attempt(() => this.#placeOf(instance));
    // A link leads out of the install.
    if (!folder || folder.startsWith('..') || !/(?:^|\/)node_modules\//.test(folder)) return null;
    const path = join(this.#root.directory, folder);
    const isUntouched = this.#isPlain(instance, folder) && attempt(() => isAsWritten(path, record.writtenAt));
    return isUntouched ? path : null;
  }

  #noteWaysFrom(from: string | Instance): void {
    for (const edge of typeof from === 'string' ? (this.#graph.importers.get(from) ?? []) : from.edges) {
      const instance = targetOf(this.#graph, edge);
      if (instance && !this.#ways.has(instance)) this.#ways.set(instance, { from, name: edge.name });
    }
  }

  /** Where Node would find it, relative to the root. */
  #placeOf(instance: Instance): string | null {
    return remembered(this.#folders, instance, () => {
      const way = this.#ways.get(instance);
      const start = way && (typeof way.from === 'string' ? way.from : this.#placeOf(way.from));
      if (!way || !start) return null;
      const { directory } = this.#root;
      const found = lookupFolders(start, way.name).find((folder) => existsSync(join(directory, folder)));
      return found ? portablePath(realpathSync(directory), realpathSync(join(directory, found))) : null;
    });
  }

  /** Tools that patch after an install name their files after the package. */
  #mayBePatched({ name }: Instance): boolean {
    const bareName = name.slice(name.indexOf('/') + 1);
    return (
      this.#root.settings.patches.some((patch) => patch.name === name) ||
      this.#patchFiles.some((file) => file.includes(bareName))
    );
  }

  /** Whether the folder holds that version, with no build and no bundled packages. */
  #isPlain({ name, version, hasInstallScript }: Instance, folder: string): boolean {
    const manifest = manifestInFolder(this.#root.directory, folder);
    if (manifest?.name !== name || manifest.version !== version) return false;
    const builds =
      hasInstallScript ||
      PACKAGE_SCRIPTS.some((script) => script in objectOf(manifest.scripts)) ||
      existsSync(join(this.#root.directory, folder, 'binding.gyp'));
    return !builds && !manifest.bundleDependencies && !manifest.bundledDependencies;
  }
}

function recordAt(path: string, wordsFor: (instance: Instance) => string | null): InstallRecord {
  const text = readFileSync(path, 'utf8');
  const names = (instance: Instance): boolean => {
    const words = wordsFor(instance);
    return words ? text.includes(words) : false;
  };
  return { names, writtenAt: statSync(path).mtimeMs };
}

/** Uses ctimes, because no program can set one, and a folder's ctime shows that a file was added or removed. */
function isAsWritten(folder: string, installedAt: number): boolean {
  let [first, last] = [Infinity, 0];
  const isFromInstall = (stats: Stats): boolean => {
    [first, last] = [Math.min(first, stats.ctimeMs), Math.max(last, stats.ctimeMs)];
    const wasRewritten = stats.birthtimeMs > 0 && stats.mtimeMs - stats.birthtimeMs > LONGEST_MS.toWriteFile;
    const isPlain = stats.isDirectory() || (stats.isFile() && !wasRewritten);
    return isPlain && last <= installedAt && last - first <= LONGEST_MS.toWritePackage;
  };
  const pending = [folder];
  for (const path of pending) {
    const stats = lstatSync(path);
    if (!isFromInstall(stats)) return false;
    for (const name of stats.isDirectory() ? readdirSync(path) : [])
      if (path !== folder || name !== 'node_modules') pending.push(join(path, name));
  }
  return true;
}
