import { posix } from 'node:path';
import { remembered, sortedBy } from '../../../host/collections.ts';
import { objectOf } from '../../../host/json.ts';
import { matchAround } from '../../../impact/match-around.ts';
import { type FileTree, manifestIn } from '../../../modules/file-tree.ts';
import { entriesOf } from '../../../modules/resolve.ts';
import type { Rules } from '../../../modules/rules.ts';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { parseSource } from '../syntax/source-file.ts';
import { type Definition, definitionsIn } from './definitions.ts';
import { likeness } from './likeness.ts';

/** A package's files, by their paths in it. */
export type PackageFiles = FileTree & { paths: string[] };

/** One search also parses no more than this, of types and of code each. */
const LARGEST_FILE = 1_500_000;
const LARGEST_PACKAGE = 40_000_000;
const MOST_FILES = 10;
/** How far from a name the syntax that defines it can lie. */
const REACH = 100;
const IGNORED =
  /(?:^|\/)(?:node_modules|tests?|__tests__|umd|bundles|locales?)\/|\.(?:min|production|profiling|test|spec)\./;
const BUILDS: Rules[] = [
  {
    conditions: [['types', 'import', 'node']],
    extensions: ['.d.ts', '.d.mts', '.d.cts'],
    mainFields: ['types', 'typings', 'main'],
    findsAll: true,
  },
  {
    conditions: [
      ['import', 'node'],
      ['require', 'node'],
    ],
    extensions: ['.js', '.mjs', '.cjs'],
    mainFields: ['module', 'main'],
  },
];
const LINK = /\b(?:from|import|require|path=) ?\(?['"](\.\.?(?:\/[^'"\n]*)?)['"]/g;

/** The definitions in one version of a package, its types and its own parts. Only files with the word are parsed. */
export class PackageCode {
  readonly #name: string;
  readonly #packages: PackageFiles[];
  readonly #definitions = new Map<string, Definition[]>();
  readonly #named = new Map<string, Definition[]>();
  readonly #largestFile: number;
  readonly #readers = new Map<string, () => string | undefined>();
  readonly #read = new Map<string, string | undefined>();
  #texts: Map<string, string> | undefined;
  #loaded: [string, string][] | undefined;

  constructor(name: string, packages: PackageFiles[], largestFile: number = LARGEST_FILE) {
    this.#name = name;
    this.#packages = packages;
    this.#largestFile = largestFile;
    for (const [index, files] of packages.entries()) {
      const paths = files.paths.filter((path) => /\.(?:[cm]?js|json|d\.[cm]?ts)$/.test(path) && !IGNORED.test(path));
      for (const path of sortedBy(paths, (one) => one.split('/').length, String))
        this.#readers.set(keyOf(index, path), () => files.read(path) ?? undefined);
    }
  }

  /** By path, the shallowest first. The files of a part lie in a folder with its number. */
  get texts(): Map<string, string> {
    if (this.#texts) return this.#texts;
    const texts = new Map<string, string>();
    let room = LARGEST_PACKAGE;
    for (const path of this.#readers.keys()) {
      const text = room > 0 ? this.textAt(path) : undefined;
      room -= text?.length ?? 0;
      if (text) texts.set(path, text);
    }
    return (this.#texts = texts);
  }

  textAt(path: string): string | undefined {
    return remembered(this.#read, path, () => {
      const text = this.#readers.get(path)?.();
      return text && text.length <= this.#largestFile ? text : undefined;
    });
  }

  /**
   * The files that the entry points load: one build of the code and one of the types. Packages often ship several
   * builds.
   */
  get #oneBuild(): [string, string][] {
    if (this.#loaded) return this.#loaded;
    const entries = this.#packages.flatMap((files, index) => {
      const subpaths = Object.keys(objectOf(manifestIn(files, '.')?.exports)).filter((key) => /^\.\/[^*]*$/.test(key));
      return ['.', ...subpaths].flatMap((subpath) =>
        BUILDS.flatMap((rules, isCode) => {
          const found = entriesOf(files, '.', subpath, rules)?.find((path) => isDeclarationFile(path) === !isCode);
          return found ? keyOf(index, found) : [];
        }),
      );
    });
    const loaded = new Set(entries);
    for (const path of loaded) {
      const endings = isDeclarationFile(path)
        ? [path.slice(path.lastIndexOf('.d.')), '.d.ts', '/index.d.ts']
        : ['', '.js', '/index.js'];
      for (const [, specifier = ''] of this.textAt(path)?.matchAll(LINK) ?? []) {
        const start = posix.join(
          posix.dirname(path),
          isDeclarationFile(path) ? specifier.replace(/(?:\.d)?\.[cm]?[jt]s$/, '') : specifier,
        );
        const next = endings.map((ending) => posix.normalize(start + ending)).find((one) => this.#readers.has(one));
        if (next) loaded.add(next);
      }
    }
    const paths = [...this.#readers.keys()].filter((path) => loaded.has(path));
    return (this.#loaded = paths.map((path) => [path, this.textAt(path) ?? '']));
  }

  named(name: string): Definition[] {
    if (!/^[\w$]+$/.test(name)) return [];
    const word = name.replaceAll('$', '\\$');
    const starts = String.raw`(?:function\*?|class|interface|type|namespace|const|let|var|as|get|set) ${word}(?![\w$])`;
    const method = String.raw`(?:^|[{};,]|async|static|public|\*)\s*${word}\??[(<]`;
    const listed = String.raw`[{,]\s*${word}\s*[,}]|['"]${word}['"],`;
    const defines = new RegExp(String.raw`${starts}|(?<![\w$])${word}['"]?(?:\??:| ?=[^=])|${method}|${listed}`, 'm');
    return remembered(this.#named, name, () =>
      this.inFilesWith(name, undefined, defines).filter((definition) => definition.name === name),
    );
  }

  /** What a name means in a file of types: its own declaration, or else those of other files. */
  typesNamed(name: string, from: string): Definition[] {
    const isIt = (one: Definition): boolean => one.name === name && /Declar/.test(one.value.node.type);
    const own = this.inFile(from).filter(isIt);
    const declares = new RegExp(String.raw`(?:interface|type|class|function|const) ${name.replaceAll('$', '\\$')}\b`);
    return own.length > 0
      ? own
      : remembered(this.#named, `type ${name}`, () => this.inFilesWith(name, true, declares).filter(isIt));
  }

  /** Every definition in the files that have this text. */
  inFilesWith(words: string, onlyTypes?: boolean, pattern?: RegExp): Definition[] {
    const hasWords = (text: string): boolean =>
      pattern ? matchAround(text, words, pattern, REACH) !== undefined : text.includes(words);
    const rank = ([path]: [string, string]): number => Number(!posix.basename(path).startsWith(`${words}.`));
    return (onlyTypes === undefined ? [true, false] : [onlyTypes]).flatMap((isType) => {
      let room = this.#largestFile;
      const hasIt = ([path, text]: [string, string]): boolean =>
        isDeclarationFile(path) === isType && !path.endsWith('.json') && hasWords(text);
      const loaded = this.#oneBuild.filter(hasIt);
      return sortedBy(loaded.length > 0 ? loaded : [...this.texts].filter(hasIt), rank)
        .slice(0, 4 * MOST_FILES)
        .filter(([path], _, all) => !isCopy(path, all))
        .slice(0, MOST_FILES)
        .filter(([, text]) => (room -= text.length) >= 0)
        .flatMap(([path]) => this.inFile(path));
    });
  }

  inFile(path: string): Definition[] {
    return remembered(this.#definitions, path, () => definitionsIn(parseSource(path, this.textAt(path) ?? '')));
  }

  /** What the same class, object or module has, in the same file. */
  siblingsOf({ file, owner }: Definition): Definition[] {
    return this.inFile(file.path).filter((one) => one.owner === owner);
  }

  /** The public definitions of a name on an owner with one of these names, or all of them if no owner matches. */
  on(owners: string[], name: string): Definition[] {
    const all = this.named(name).filter(({ owner }) => owner !== null);
    const isMeant = (owner: string | null, hint: string): boolean =>
      owner === hint || (hint === 'exports' && owner === this.#name);
    const own = [isMeant, (owner: string | null, hint: string) => areOneOwner(owner ?? '', hint)].flatMap((test) =>
      owners.map((hint) => all.filter(({ owner }) => test(owner, hint))),
    );
    const [types, code] = [true, false].map(
      (isType) => own.map((some) => some.filter((one) => one.isType === isType)).find((some) => some.length > 0) ?? [],
    ) as [Definition[], Definition[]];
    if (types.length + code.length === 0) return all;
    // A bundler renames a class, and leaves the names of its members.
    const namesOf = (one: Definition): string[] => this.siblingsOf(one).map((sibling) => sibling.name);
    const isLike = (one: Definition): boolean =>
      [...types, ...code].some((known) => likeness(namesOf(known), namesOf(one)) >= 0.5);
    const rest = (isType: boolean): Definition[] => {
      const some = all.filter((one) => one.isType === isType);
      return some.every(({ owner }) => owner === some[0]?.owner) ? some : some.filter(isLike);
    };
    return [...(types.length > 0 ? types : rest(true)), ...(code.length > 0 ? code : rest(false))];
  }
}

function keyOf(part: number, path: string): string {
  return posix.join(part === 0 ? '.' : `(${part})`, path);
}

/** The same file, built for another kind of module. */
function isCopy(path: string, all: [string, string][]): boolean {
  const plain = (one: string): string =>
    one.replace(/\/_?(?:esm?|cjs|umd|mjs|commonjs|legacy|modern|f?esm\d+)(?=\/)/g, '').replace(/\.[cm]([jt]s)$/, '.$1');
  return all.find(([other]) => plain(other) === plain(path))?.[0] !== path;
}

/** As `req` and `Request`. */
function areOneOwner(left: string, right: string): boolean {
  const [short = '', long = ''] = sortedBy([left.toLowerCase(), right.toLowerCase()], (name) => name.length);
  return short === long || (short.length >= 3 && long.startsWith(short));
}
