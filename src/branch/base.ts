import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { sortedUnique } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { exists, isInside, portablePath } from '../host/files.ts';
import { withScratchFolder } from '../host/scratch.ts';
import { inCleanForm } from '../host/text-form.ts';
import { type Inventory, readInventory } from '../inventory/inventory.ts';
import { LOCKFILES, REGISTRY_FILES, ROOT_FILES, maySetRegistry } from '../managers/known-managers.ts';
import { GitHistory } from '../project/git-revision.ts';
import { type InstallRoot, projectPath, readInstallRoot } from '../project/install-root.ts';
import { repositoryAround } from '../project/repository.ts';

const SETUP = new Set([...LOCKFILES, ...ROOT_FILES, ...REGISTRY_FILES]);

/** The commit at which a branch began. Paths are relative to the project, and may lead out of it into the repository. */
export class Base {
  readonly ref: string;
  readonly commit: string;
  readonly #history: GitHistory;
  readonly #directory: string;
  /** The project's folder in the repository. */
  readonly #folder: string;
  readonly #blobs: Map<string, string>;

  private constructor(history: GitHistory, top: string, directory: string, ref: string) {
    this.ref = ref;
    this.commit = history.mergeBaseWith(ref);
    this.#history = history;
    this.#directory = directory;
    this.#folder = portablePath(top, directory);
    this.#blobs = this.#blobsAt(this.commit);
  }

  static async open(directory: string, ref: string): Promise<Base> {
    const top = repositoryAround(directory);
    if (top === null) {
      throw new ApmError(
        'no-repository',
        `This project is not in a git repository, so it has no ${ref} to compare with.`,
        {
          hint: 'Run it in a clone of the repository, or name the upgrades, as in `apm check NAME@2.0.0`.',
        },
      );
    }
    const history = await GitHistory.of(top);
    if (history) return new Base(history, top, directory, ref);
    throw new ApmError('no-git', 'apm reads the base with git, which is not on the PATH.', { hint: 'Install git.' });
  }

  texts(isWanted: (path: string) => boolean): Map<string, string> {
    return this.#history.textsOf([...this.#blobs].filter(([path]) => isWanted(path))) ?? this.#lacksFiles();
  }

  /** The root's manifests, locks and settings that differ between the base and the working tree. */
  changedFiles(root: InstallRoot): string[] {
    const manifests = root.workspaces.map(({ manifest }) => manifest.path);
    const paths = new Set([...SETUP, ...manifests].map((path) => projectPath(root, path)));
    const then = this.texts((path) => paths.has(path));
    return [...paths].filter((path) => inCleanForm(then.get(path) ?? '') !== inCleanForm(this.#textNow(path) ?? ''));
  }

  /**
   * The files that the branch's commits change and that can set a registry, and so decide where credentials are sent.
   */
  changedSettings(roots: InstallRoot[]): string[] {
    const named = configFilesOf(roots);
    const isSetting = (path: string): boolean => named.has(path) || maySetRegistry(posix.basename(path));
    const [files, links] = [this.#blobsAt('HEAD'), this.#blobsAt('HEAD', 'link')];
    const then = new Map([...this.#blobs, ...this.#blobsAt(this.commit, 'link')]);
    const isChanged = (path: string): boolean => (files.get(path) ?? links.get(path)) !== then.get(path);
    const leadsToChange = (path: string): boolean =>
      links.has(path) &&
      exists(this.#directory, path) &&
      isChanged(portablePath(realpathSync(this.#directory), realpathSync(join(this.#directory, path))));
    return sortedUnique([...files.keys(), ...links.keys(), ...then.keys()].filter(isSetting)).filter(
      (path) => isChanged(path) || leadsToChange(path),
    );
  }

  /**
   * Gives `work` a function that reads the base's install roots, and the folders whose locks the branch has removed.
   * Managers read from disk, so the base's manifests, locks and settings are written to a scratch folder meanwhile.
   */
  withRoots<T>(
    roots: InstallRoot[],
    changedSettings: string[],
    work: (read: (path: string) => Promise<Inventory | null>, vacated: string[]) => Promise<T>,
  ): Promise<T> {
    const named = configFilesOf(roots);
    const files = this.texts((path) => SETUP.has(posix.basename(path)) || named.has(path));
    // An .npmrc that the branch did not commit is the user's own, such as one with a token that CI wrote, so it is used
    // as it is.
    for (const path of roots.map((root) => projectPath(root, '.npmrc'))) {
      const text = changedSettings.includes(path) ? undefined : this.#textNow(path);
      if (text !== undefined) files.set(path, text);
    }
    const vacated = [...files.keys()].filter(
      (path) => LOCKFILES.includes(posix.basename(path)) && !exists(this.#directory, path),
    );
    return withScratchFolder((scratch) => {
      const project = join(scratch, this.#folder);
      for (const [path, text] of files) {
        // A forged tree can have `..` as a name.
        if (!isInside(scratch, join(project, path))) continue;
        mkdirSync(dirname(join(project, path)), { recursive: true });
        writeFileSync(join(project, path), text);
      }
      const read = async (path: string): Promise<Inventory | null> =>
        ROOT_FILES.some((name) => files.has(posix.join(path, name)))
          ? readInventory(await readInstallRoot(project, path))
          : null;
      return work(read, sortedUnique(vacated.map((path) => posix.dirname(path))));
    });
  }

  #blobsAt(revision: string, kind?: 'link'): Map<string, string> {
    const blobs = this.#history.blobsAt(revision, kind) ?? this.#lacksFiles();
    if (this.#folder === '.') return blobs;
    return new Map([...blobs].map(([path, id]) => [posix.relative(`/${this.#folder}`, `/${path}`), id]));
  }

  #textNow(path: string): string | undefined {
    const file = join(this.#directory, path);
    return exists(this.#directory, path) && statSync(file).isFile() ? readFileSync(file, 'utf8') : undefined;
  }

  #lacksFiles(): never {
    throw new ApmError('partial-clone', `This clone lacks some of the files of ${this.ref}, and apm fetches none.`, {
      hint: 'Clone without --filter, or run `git fetch --refetch --no-filter`.',
    });
  }
}

function configFilesOf(roots: InstallRoot[]): Set<string> {
  return new Set(roots.flatMap((root) => root.settings.configFiles.map((path) => projectPath(root, path))));
}
