import { posix } from 'node:path';
import { remembered } from '../../host/collections.ts';
import { literalPattern, wholeName } from '../../host/plain-text.ts';
import { matchAround } from '../match-around.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';

const SCRIPT = /\.[cm]?js$/;
const NOT_SHIPPED_TO_RUN = /^(?:node_modules|__tests__|tests?|docs?|examples?|fixtures)$/;
const COMMENT = /^[ \t]*\/\*[^]*?\*\/|^[ \t]*\/\/.*/gm;
const FOR_ONE_PLATFORM = /\b(?:linux|darwin|win32)\b/;
/** Past this much code, what a package lacks is not known. */
const MOST_CHARACTERS = 40_000_000;

/** The files of one version of a package, and of its parts: the dependencies that carry its name. Read as text. */
export class PackageText {
  readonly mount: Mount;
  readonly root: MountedPackage;
  readonly folder: string;
  readonly parts: MountedPackage[];
  /** Its work is done by a program for each platform, which can't be read. */
  readonly isNative: boolean;
  /** All its code was looked at so far, and none of it is a native program. */
  isWhole: boolean;
  readonly #files = new Map<MountedPackage, string[]>();
  readonly #codes = new Map<string, string>();
  #characters = 0;

  constructor(mount: Mount, root: MountedPackage) {
    this.mount = mount;
    this.root = root;
    this.folder = mount.folderOf(root);
    const word = root.name.replace(/^@|\/.*/g, '');
    const named = this.reached(({ name }) => name.includes(word) && !name.startsWith('@types/'));
    this.parts = named.filter(({ name }) => !FOR_ONE_PLATFORM.test(name));
    this.isNative = named.length > this.parts.length;
    this.isWhole = !this.isNative;
  }

  /** The package, and the dependencies that can be reached through those that pass. */
  reached(passes: (one: MountedPackage) => boolean): MountedPackage[] {
    const found = new Set([this.root]);
    for (const one of found) for (const next of this.dependenciesOf(one)) if (passes(next)) found.add(next);
    return [...found];
  }

  dependenciesOf({ links, peers }: MountedPackage): MountedPackage[] {
    return Object.entries(links).flatMap(([name, at]) =>
      peers.includes(name) ? [] : (this.mount.layout.packages[at] ?? []),
    );
  }

  filesOf(one: MountedPackage = this.root): string[] {
    const within = (folder: string): string[] => {
      const { files, directories } = this.mount.list(folder);
      const inner = directories.filter((name) => !NOT_SHIPPED_TO_RUN.test(name)).sort();
      return [
        ...files.toSorted().map((name) => `${folder}/${name}`),
        ...inner.flatMap((name) => within(`${folder}/${name}`)),
      ];
    };
    return remembered(this.#files, one, () => within(this.mount.folderOf(one)));
  }

  /** The first match in their code, outside comments. It must lie within `reach` of `word`. */
  find(
    word: string,
    pattern: RegExp,
    packages: MountedPackage[] = this.parts,
    reach: number = 200,
  ): { text: string; file: string } | undefined {
    for (const one of packages) {
      for (const path of this.filesOf(one)) {
        const text = matchAround(this.codeOf(path), word, pattern, reach);
        if (text !== undefined) return { text, file: this.mount.withoutLocations(path) };
      }
    }
    return undefined;
  }

  /** Whether one of its own JSON files, such as a table of defaults, matches. */
  hasInData(pattern: RegExp): boolean {
    return this.filesOf().some(
      (path) => /(?<!\/package)\.json$/.test(path) && pattern.test(this.mount.read(path) ?? ''),
    );
  }

  spells(word: string, packages?: MountedPackage[]): boolean {
    return this.find(word, wholeName(word), packages, 1) !== undefined;
  }

  /** Finds a message which says that a name was removed, renamed or is no longer supported. */
  retirementOf(name: string): { text: string; file: string } | undefined {
    const [named, over] = [
      `['"]?(?<![\\w$.-])${literalPattern(name)}(?![\\w$-])(?:['"]+\\s*\\)\\})?`,
      '(?:no longer|(?:was|been|is) (?:removed|renamed|moved|replaced))',
    ];
    const found = this.find(name, new RegExp(`${named}[^\\n.;]{0,60} ${over}[\\w ]*`));
    // The name may stand in a call that colours it.
    return found && { ...found, text: found.text.replace(/^['"]?([^'"]+)['"]+\s*\)\}/, '$1').trim() };
  }

  /**
   * Whether the new version still has a word that this one has, and not merely in a message that says it was removed.
   */
  passesOn(word: string, next: PackageText): boolean {
    if (!this.spells(word)) return this.isWhole;
    return next.spells(word) && (!next.retirementOf(word) || this.retirementOf(word) !== undefined);
  }

  /** Whether the other version has the same code and data, and the same versions of all that it depends on. */
  isSameAs(other: PackageText): boolean {
    const below = (side: PackageText): string =>
      String(
        side
          .reached(() => true)
          .slice(1)
          .map(({ name, version }) => `${name}@${version}`)
          .sort(),
      );
    const deciding = (side: PackageText): string[] =>
      side
        .filesOf()
        .map((path) => posix.relative(side.folder, path))
        .filter((path) => !/^package\.json$|\.(?:md|map)$/.test(path));
    const entry = ({ mount, folder }: PackageText): string =>
      JSON.stringify(['main', 'exports', 'imports', 'type', 'bin'].map((field) => mount.manifestIn(folder)?.[field]));
    if (
      below(this) !== below(other) ||
      entry(this) !== entry(other) ||
      String(deciding(this)) !== String(deciding(other))
    )
      return false;
    return deciding(this).every(
      (path) => this.mount.read(`${this.folder}/${path}`) === other.mount.read(`${other.folder}/${path}`),
    );
  }

  /** Without its comments. Empty for a file that is no script. */
  codeOf(path: string): string {
    if (!SCRIPT.test(path)) return '';
    return remembered(this.#codes, path, () => {
      const text = this.#characters < MOST_CHARACTERS ? this.mount.read(path) : undefined;
      this.isWhole &&= text !== undefined;
      this.#characters += text?.length ?? 0;
      return text?.replace(COMMENT, '') ?? '';
    });
  }
}
