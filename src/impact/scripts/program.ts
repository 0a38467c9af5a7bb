import { remembered, sortedBy } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { resolveModule } from '../../modules/resolve.ts';
import { isRelative, packageNameOf } from '../../modules/specifiers.ts';
import { matchAround } from '../match-around.ts';
import { Installed, treeOf } from './installed.ts';
import type { Refusal } from './refusals.ts';
import { ANY_COMMAND, type Listing, type Table, listingOf } from './tables.ts';

export interface Found extends Table {
  /** Its package's name, and its path there. */
  file: string;
}

const SCRIPT = /(?:\.[cm]?js|\/[\w-]+)$/;
/** Files that a program finds by a computed name. */
const LOADED_BY_NAME = /(?:^|\/)(?:bin|cli|commands|cmds)(?:\/[^.]*)?(?:\.[cm]?js)?$/;
const COMMAND_FILE = /(?:^|\/)(?:commands|cmds)\/([a-z][\w-]*)(?:\/index)?\.[cm]?js$/;
const COMMAND_MODULE = /(?:^|[/-])cli(?:$|[/.])/;
/** A package with less code than this is taken to be a launcher for another. */
const THIN = 4000;
const LONG = 60_000;
const FARTHEST_FAILURE = 2000;
const SPEAKS_OF_FLAGS = /\bargv\b|['"`]--[a-z]{3}[a-z-]*[ '"`]/;
/** A larger dependency is a tool with a command line of its own. */
const LARGEST_PARSER = 300_000;
const MOST_TEXT = 20_000_000;
/** How far from a word the syntax that lists it can lie. */
const REACH = 100;

const REFUSES_UNKNOWN =
  /['"`][^'"`\n]{0,30}(?:(?:unknown|unrecognized)(?: or unexpected)? (?:cli )?(?:option|argument|flag|parameter|switch)|invalid option ')/i;
const PARSES_ARGUMENTS = /\b(?:argv|rawArgs)\b|['"]--['"]/;
/** Matches argument parsers that only reject unknown flags in strict mode. The next pattern matches turning that on. */
const ONLY_WHEN_TOLD = /\b(?:strictOptions|unknownArguments|allowUnknownFlags)\b|Unknown argument: %s|Parsed unknown/;
const TOLD_TO_REFUSE = /\.strict(?:Options)?\((?:true|!0)?\)|allowUnknownFlags: ?(?:false|!1)|\bparseArgs\)?\(\{/;
const TOLD_TO_ACCEPT =
  /\.allowUnknownOptions?\((?!false|!1)|\b(?:permissive|partial|stopAtFirstUnknown): ?(?:true|!0)|\.strict\((?:false|!1)|\bparseArgs\b[^]{0,4000}?\bstrict: ?(?:false|!1)|(?:ignor\w+|warn\w*\W+) ?unknown (?:option|argument|flag)/i;

/** The tables of each file, by a digest of its text. Most files of a tool are the same in its next release. */
const listingsByText = new Map<string, Listing>();

/**
 * The code behind a command: the files that its bin loads, in its own package and in those that it forwards its
 * arguments to.
 */
export class ToolProgram {
  readonly home: Installed;
  readonly #entry: string;
  readonly #texts = new Map<string, string>();
  readonly #packages = new Map<string, Installed>();
  readonly #listings = new Map<string, Listing>();

  constructor(home: Installed, entry: string) {
    this.home = home;
    this.#entry = entry;
    this.#enter(home, entry, true);
  }

  /** The tables of each file that may hold one of these words. A long file is left unread once one table `isEnough`. */
  tablesNear(words: string[], isEnough: (table: Table) => boolean = () => false): Found[] {
    const likely = this.#listingsNear(words, true, ({ tables }) => tables.some(isEnough));
    const isFound = likely.some(([, { tables }]) =>
      tables.some((table) => words.some((word) => table.words.has(word))),
    );
    const inCode = [
      ...likely,
      ...(isFound || !words[0]?.startsWith('-') ? [] : this.#listingsNear(words, false)),
    ].flatMap(([path, { tables }]) => tables.map((table) => ({ ...table, file: this.#nameOf(path) })));
    const asFiles = [...this.#packages.values()].map(({ files, mounted }): Found => {
      const names = files.flatMap((file) => COMMAND_FILE.exec(file)?.[1] ?? []).filter((name) => name !== 'index');
      return { kind: 'told', words: new Map(names.map((name) => [name, { names: [name] }])), file: mounted.name };
    });
    return [...inCode, ...asFiles];
  }

  refusalsOf(word: string): (Refusal & { file: string })[] {
    const failsNearby = new RegExp(
      `(?:${keysOf(word).join('|')})\\b[^]{0,${FARTHEST_FAILURE}}?\\b(?:throw|exit|exitCode)\\b`,
    );
    // A program may declare a flag only to refuse it later. It has no need to do so with a subcommand.
    const isEnough = ({ tables }: Listing): boolean =>
      !word.startsWith('-') && tables.some(({ kind, words }) => kind === 'declared' && words.has(word));
    const mayRefuse = (text: string): boolean => text.length < LONG || failsNearby.test(text);
    return this.#listingsNear([word], true, isEnough, mayRefuse).flatMap(([path, { refusals }]) =>
      refusals
        .filter((one) => (one.isKey ? word.startsWith('--') && keysOf(word).includes(one.word) : one.word === word))
        .map((refusal) => ({ ...refusal, file: this.#nameOf(path) })),
    );
  }

  /** Whether the word occurs in the command's code or, with `isAnywhere`, in any file of its packages. */
  mentions(word: string, isAnywhere: boolean = false): boolean {
    const pattern = mentionOf(word);
    const isInFiles = (one: Installed): boolean => one.files.some((file) => pattern.test(one.read(file) ?? ''));
    return this.has(pattern) || (isAnywhere && [...this.#packages.values()].some(isInFiles));
  }

  countOf(word: string): number {
    const pattern = new RegExp(mentionOf(word), 'gm');
    return [...this.#texts.values()].reduce((count, text) => count + (text.match(pattern)?.length ?? 0), 0);
  }

  /** How many places in its long files could list one of these words. */
  countInLongFiles(words: string[]): number {
    const pattern = new RegExp(patternOf(words), 'gm');
    const long = [...this.#texts.values()].filter((text) => text.length >= LONG && SPEAKS_OF_FLAGS.test(text));
    return long.reduce((count, text) => count + (text.match(pattern)?.length ?? 0), 0);
  }

  has(pattern: RegExp): boolean {
    return [...this.#texts.values()].some((text) => pattern.test(text));
  }

  /** Whether a word is a whole string of its code. */
  quotes(word: string): boolean {
    return this.has(new RegExp(`['"\`]${word}['"\`]`));
  }

  /** The files of its packages, without their extensions. */
  get stems(): string[] {
    return [...this.#packages.values()].flatMap(({ files }) => files.map((file) => file.replace(/\.\w+$/, '')));
  }

  /**
   * Whether a flag that is missing from this file's table may still be declared, in a form that is not understood or in
   * a file that it loads.
   */
  mayTake(flag: string, file: string): boolean {
    const { near, loaded } = this.#around(file);
    const pattern = patternOf([flag]);
    const declares = ([path, text]: [string, string]): boolean =>
      pattern.test(text) &&
      this.#listingOf(path, text).tables.some(({ kind, words }) => kind === 'declared' && words.has(flag));
    return (
      new RegExp(`(?<!import |from |require\\()['"\`](?:${keysOf(flag).join('|')})['"\`]`).test(near[0] ?? '') ||
      this.has(new RegExp(`(?<!\\.option\\(\\s*)['"](?:-\\w, )?${flag}(?:['"]| [<[])`)) ||
      loaded.some((texts) => [...texts].some(declares))
    );
  }

  /**
   * Whether a file that it loads from a package named after it, such as `kit-core` for `kit`, declares a flag for these
   * commands. A flag belongs to the command that is declared last before it.
   */
  hasInParts(flag: string, subcommands: string[]): boolean {
    const names = [...this.#packages.values()].map(({ mounted }) => mounted.name);
    const option = new RegExp(`[oO]ption\\(\\s*['"](?:-\\w, )?${literalPattern(flag)}['" ]`);
    const declares = (text: string): boolean =>
      text.split(/\.command\(\s*['"]/).some((part, index) => {
        const isOwn = index === 0 || subcommands.includes(/^[\w:-]*/.exec(part)?.[0] ?? '');
        return isOwn && option.test(part);
      });
    return [...this.#texts.keys()].some((path) =>
      this.#importsOf(
        path,
        (specifier) => names.some((name) => specifier.startsWith(`${name}-`)) && this.#isDependency(path, specifier),
      ).some((part) => declares(this.home.mount.read(part) ?? '')),
    );
  }

  /** Whether an unknown flag is an error, in this file or in the argument parser that it loads. */
  refusesUnknown(file: string): boolean {
    const { near, loaded } = this.#around(file);
    if (near.some((code) => TOLD_TO_ACCEPT.test(code))) return false;
    const refuses = (code: string): boolean =>
      REFUSES_UNKNOWN.test(code) && PARSES_ARGUMENTS.test(code) && !ONLY_WHEN_TOLD.test(code);
    return (
      near.some((code) => refuses(code) || (TOLD_TO_REFUSE.test(code) && /yargs|meow|\butil['"]/.test(code))) ||
      loaded.map((texts) => [...texts.values()]).some((texts) => sizeOf(texts) < LARGEST_PARSER && texts.some(refuses))
    );
  }

  /** The code of a file and of those that import it, and that of each package which they load. */
  #around(file: string): { near: string[]; loaded: Map<string, string>[] } {
    const own = [...this.#texts].filter(([path]) => this.#nameOf(path) === file);
    const importers = [...this.#texts].filter(([path]) =>
      this.#importsOf(path, isRelative).includes(own[0]?.[0] ?? ''),
    );
    const near = [...own, ...importers];
    const starts = near.flatMap(([path]) => this.#importsOf(path, (specifier) => this.#isDependency(path, specifier)));
    return {
      near: near.map(([, text]) => text),
      loaded: [...new Set(starts)].map((start) => this.#closureOf([start], this.#texts, LARGEST_PARSER)),
    };
  }

  /** `isFirst` means that only launchers have been passed so far. */
  #enter(one: Installed, start: string, isFirst: boolean): void {
    const { mount, folder, files } = one;
    const byName = this.#packages.has(folder) ? [] : files.filter((file) => LOADED_BY_NAME.test(file));
    this.#packages.set(folder, one);
    const reached = this.#closureOf([start], this.#texts);
    const isThin = isFirst && sizeOf([...reached.values()]) < THIN;
    const all = [...this.#closureOf([...reached.keys(), ...byName.map((file) => `${folder}/${file}`)], reached)];
    const fresh = all.filter(([path]) => !this.#texts.has(path));
    for (const [path, text] of fresh) this.#texts.set(path, text);

    const handedTo = fresh.flatMap(([from]) =>
      this.#importsOf(
        from,
        (specifier) => (isThin || COMMAND_MODULE.test(specifier)) && this.#isDependency(from, specifier),
      ),
    );
    for (const path of handedTo) {
      const mounted = mount.packageAt(path);
      if (mounted && !this.#texts.has(path)) this.#enter(new Installed(mount, mounted), path, isThin);
    }
  }

  #isDependency(path: string, specifier: string): boolean {
    return Object.hasOwn(this.home.mount.packageAt(path)?.links ?? {}, packageNameOf(specifier) ?? '');
  }

  /** These files and those of their own packages that they load, the nearest first. */
  #closureOf(starts: string[], known: Map<string, string>, most: number = MOST_TEXT): Map<string, string> {
    const texts = new Map<string, string>();
    const paths = new Set(starts);
    let size = 0;
    for (const path of paths) {
      const text = SCRIPT.test(path) && size < most ? (known.get(path) ?? this.home.mount.read(path)) : undefined;
      if (text === undefined || text.slice(0, 100).includes('\0')) continue;
      size += text.length;
      texts.set(path, text);
      for (const next of this.#importsOf(path, isRelative)) paths.add(next);
    }
    return texts;
  }

  #importsOf(path: string, isWanted: (specifier: string) => boolean): string[] {
    return this.home.mount
      .specifiersIn(path)
      .filter(isWanted)
      .flatMap((specifier) => {
        const required = resolveModule(this.home.mount, path, specifier, 'require');
        const found = required.kind === 'file' ? required : resolveModule(this.home.mount, path, specifier, 'import');
        return found.kind === 'file' ? found.path : [];
      });
  }

  /** Long bundles that never mention flags count as unlikely. They are slow to parse, so they are tried last. */
  #listingsNear(
    words: string[],
    isLikely: boolean,
    isEnough: (listing: Listing) => boolean = () => false,
    isWanted: (text: string) => boolean = () => true,
  ): [string, Listing][] {
    const mayList = searchFor(words, patternOf);
    const declares = searchFor(words, declarationOf);
    const listings = new Map<string, Listing>();
    const candidates = [...this.#texts].filter(([, text]) => mayList(text));
    const rankOf = ([, text]: [string, string]): number => (text.length < LONG ? 0 : declares(text) ? 1 : 2);
    for (const [path, text] of sortedBy(candidates, rankOf, ([, { length }]) => length)) {
      if (text.length >= LONG && [...listings.values()].some(isEnough)) break;
      if (isLikely === (text.length < LONG || SPEAKS_OF_FLAGS.test(text)) && isWanted(text))
        listings.set(path, this.#listingOf(path, text));
    }
    return [...this.#texts.keys()].flatMap((path) =>
      listings.has(path) ? [[path, listings.get(path) as Listing]] : [],
    );
  }

  #listingOf(path: string, text: string): Listing {
    return remembered(this.#listings, path, () => {
      const bins = [...this.home.bins.keys()];
      const isEntry = path === this.#entry && text.length < THIN;
      return remembered(listingsByText, `${isEntry} ${bins} ${sha256Hex(text)}`, () => {
        const tree = treeOf(text);
        // Its strings would otherwise keep the whole text in memory.
        return tree ? structuredClone(listingOf(tree, text, bins, isEntry)) : { tables: [], refusals: [] };
      });
    });
  }

  #nameOf(path: string): string {
    return this.home.mount.withoutLocations(path);
  }
}

function mentionOf(word: string): RegExp {
  const [name, key] = keysOf(word);
  return name?.length === 1 ? patternOf([word]) : new RegExp(`\\b(?:${name}|${key})\\b`);
}

function sizeOf(texts: string[]): number {
  return texts.reduce((size, text) => size + text.length, 0);
}

/** The keys under which parsers keep a flag. */
export function keysOf(flag: string): string[] {
  const name = flag.replace(/^--?/, '');
  return [name, name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())];
}

/** Matches wherever a table could list one of the words, which hold no special character but that of `ANY_COMMAND`. */
function patternOf(words: string[]): RegExp {
  const forms = [...new Set(words.flatMap((word) => (word === ANY_COMMAND ? [] : keysOf(word))))].map((key) =>
    key.length > 1
      ? `[-'"\`|]${key}\\b|\\b${key}(?:: ?[{['"\\w]|\\.[cm]?js)|(?:arg[sv]|flags|opt\\w+|program|cli\\w*)\\.${key}\\b|[{,]\\s*${key}\\(|\\w ${key}(?:\\||$| [<[ -])`
      : `['"]${key}['"](?<=(?:alias|short|char\\W|option)[^;]{0,2000})|['"\`, ]-${key}[ ,'"\`]|[\\s'"]${key}['"]?: [{['"]`,
  );
  return new RegExp(forms.join('|'), 'm');
}

/** Matches where a word is most likely declared to a parser. */
function declarationOf(words: string[]): RegExp {
  const forms = words.map((word) =>
    word.startsWith('-') ? `['"\`](?:-\\w, )?${word}\\b` : `ommand\\w*\\W{1,4}${word}\\b`,
  );
  return new RegExp(forms.join('|'));
}

/** A test of whether a text has the pattern of one of the words. */
function searchFor(words: string[], patternFor: (words: string[]) => RegExp): (text: string) => boolean {
  const named = words.filter((word) => word !== ANY_COMMAND);
  const searches = named.map((word) => ({ keys: [...new Set(keysOf(word))], pattern: patternFor([word]) }));
  return (text) =>
    named.length === 0 ||
    searches.some(({ keys, pattern }) =>
      keys.some((key) => (key.length > 1 ? matchAround(text, key, pattern, REACH) !== undefined : pattern.test(text))),
    );
}
