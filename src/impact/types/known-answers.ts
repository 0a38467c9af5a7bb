import { readFileSync } from 'node:fs';
import { createFileSystemLayer, createFileSystemWithLib } from 'typescript/fs';
import type { API, Snapshot } from 'typescript/sync';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';

/** A file's text, the folder that a link leads to, or null where there is nothing. */
type Answer = string | typeof ON_DISK | { target: string } | null;

/** A file that is only read if it is sent. */
const ON_DISK = Symbol('on disk');
/** The standard library is in a node_modules folder outside the mount, which may lie in the project. */
const LIBRARIES = Object.keys(createFileSystemWithLib([]).symlinks ?? {});

/**
 * Caches file system answers inside the compiler, because it sends one message per path and that is most of a program's
 * cost. It caches the package files, links and missing paths of today's install, which is the one before the upgrade. A
 * program on any other install is only told which links differ.
 */
export class KnownAnswers {
  /** The length of each file that is cached in the compiler. */
  readonly sizes = new Map<string, number>();
  readonly #isAbsent: (mount: Mount, path: string) => boolean;
  /** Answers that have been noted, and that the compiler has not cached yet. */
  readonly #unsent = new Map<string, Answer>();
  /** Where each link leads today. */
  readonly #links = new Map<string, string | null>();
  /** The paths outside any node_modules at which nothing exists. */
  readonly #absent = new Set<string>();
  #today: Mount;
  /** The snapshot that has the cached answers. */
  #held: Snapshot | undefined;
  /** The same without the links. The compiler holds each path that it is sent against every link that it has. */
  #unlinked: Snapshot | undefined;
  #isSending = false;
  /** The files of the standard library that the compiler has asked for. */
  readonly #standard = new Set<string>();

  constructor(today: Mount, isAbsent: (mount: Mount, path: string) => boolean) {
    this.#today = today;
    this.#isAbsent = isAbsent;
  }

  /**
   * As it takes answers, the compiler asks whether each path existed before, to update programs that it does not have.
   * Saying that a file did spares a second question.
   */
  get isSending(): boolean {
    return this.#isSending;
  }

  /** Takes another mount as today's install. The cache is emptied unless all its answers are true there too. */
  use(today: Mount): void {
    if (today === this.#today) return;
    const isSame = ({ name, version, integrity }: MountedPackage, index: number): boolean => {
      const now = today.layout.packages[index];
      return now?.name === name && now.version === version && now.integrity === integrity;
    };
    const holds =
      this.#today.layout.packages.every(isSame) &&
      [...this.#links].every(([link, target]) => today.targetOf(link) === target) &&
      [...this.#absent].every((path) => this.#isAbsent(today, path));
    this.#today = today;
    if (!holds) this.#forget();
  }

  has(path: string): boolean {
    return this.sizes.has(path) || this.#unsent.has(path);
  }

  /** Notes a file that the compiler reads from the real disk. */
  noteStandard(path: string): void {
    if (!this.#standard.has(path)) this.#unsent.set(path, ON_DISK);
    this.#standard.add(path);
  }

  /**
   * Notes that the compiler asked about a path. `text` is the file's text if it was read, null if nothing is there, and
   * otherwise undefined.
   */
  note(mount: Mount, path: string, text?: string | null): void {
    const link = mount.linkIn(path);
    const isInStore = mount.packageAt(path) !== undefined;
    const owner = this.#today.packageAt(path);
    if (isInStore && !owner) return;
    if (link !== undefined) {
      const hidesLibrary = LIBRARIES.some((folder) => folder.startsWith(`${link}/`));
      const target = this.#links.has(link) || hidesLibrary ? undefined : this.#today.targetOf(link);
      if (target === undefined) return;
      // The compiler looks at a link's target as it caches the link. That must not fetch a package that nothing needs.
      if (target !== null && (mount.targetOf(link) !== target || !mount.kindOf(target))) return;
      this.#links.set(link, target);
      this.#unsent.set(link, answerFor(target));
    } else if (owner) {
      // A package that could not be fetched has no folder, and may come later.
      if (text !== undefined && mount.kindOf(this.#today.folderOf(owner))) this.#unsent.set(path, text);
    } else if (text === null && !mount.isInModules(path)) {
      this.#absent.add(path);
      this.#unsent.set(path, null);
    }
  }

  /** The snapshot to make a program from, and how this install and the edited files differ from it. */
  baseFor(
    api: API,
    mount: Mount,
    edited: Map<string, string> = new Map(),
  ): { base: Snapshot; fileSystem: ReturnType<typeof layerOf> } {
    const targets = [...this.#links.keys()].map((link) => [link, mount.targetOf(link, true)] as const);
    if (targets.some(([, target]) => target === undefined)) this.#forget();
    const unlinked = (this.#unlinked ??= api.createSnapshot());
    // All links are sent again each time, which a few answers do not pay for.
    if (this.#unsent.size > this.#links.size / 2) this.#send(unlinked);
    const base = this.#held ?? unlinked;
    const moved = targets.flatMap(([link, target = null]) =>
      this.#links.has(link) && !this.#unsent.has(link) && target !== this.#links.get(link)
        ? [[link, answerFor(target)] as const]
        : [],
    );
    return { base, fileSystem: layerOf([...moved, ...edited]) };
  }

  #send(earlier: Snapshot): void {
    const links = [...this.#links].map(([link, target]) => [link, answerFor(target)] as const);
    this.#held?.dispose();
    this.#isSending = true;
    this.#unlinked = earlier.update({
      fileSystem: layerOf([...this.#unsent].filter(([path]) => !this.#links.has(path))),
    });
    this.#held = this.#unlinked.update({ fileSystem: layerOf(links) });
    this.#isSending = false;
    earlier.dispose();
    for (const [path, answer] of this.#unsent) if (typeof answer === 'string') this.sizes.set(path, answer.length);
    this.#unsent.clear();
  }

  #forget(): void {
    for (const snapshot of [this.#held, this.#unlinked]) snapshot?.dispose();
    this.#held = this.#unlinked = undefined;
    for (const known of [this.sizes, this.#unsent, this.#links, this.#absent, this.#standard]) known.clear();
  }
}

function answerFor(target: string | null): Answer {
  return target === null ? null : { target };
}

function layerOf(answers: (readonly [string, Answer])[]): ReturnType<typeof createFileSystemLayer> | undefined {
  if (answers.length === 0) return undefined;
  const files = answers.flatMap(([path, answer]) => {
    const text = answer === ON_DISK ? readFileSync(path, 'utf8') : answer;
    return typeof text === 'string' ? [[path, text] as const] : [];
  });
  const links = answers.flatMap(([path, answer]) => (answer && typeof answer === 'object' ? [[path, answer]] : []));
  const removedPaths = answers.flatMap(([path, answer]) => (answer === null ? path : []));
  return createFileSystemLayer(files, { symlinks: Object.fromEntries(links), removedPaths });
}
