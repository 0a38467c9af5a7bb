import { posix } from 'node:path';
import { remembered, sortedBy } from '../host/collections.ts';
import { ApmError } from '../host/errors.ts';
import { type JsonObject, objectOf, parseJsonObject, stringOf, stringsOf } from '../host/json.ts';
import type { Aliases } from './aliases.ts';
import type { FileTree } from './file-tree.ts';
import { resolveModule } from './resolve.ts';
import type { Rules } from './rules.ts';
import { isRelative } from './specifiers.ts';

/**
 * A tsconfig or jsconfig as it is written, with all that it extends. apm reads it itself, because the compiler drops
 * options that it no longer supports.
 */
export interface Tsconfig {
  options: JsonObject;
  /** `paths` and `baseUrl` together. */
  aliases: Aliases;
  /** Its `rootDirs`, as absolute paths. */
  rootDirs: string[];
  /** Its `outDir` and `declarationDir`, as absolute paths. */
  outputs: string[];
  /** Its own `include`. */
  include: string[];
  /** Without `include` or `files` it takes in all that is below it, although it may only share its options. */
  listsFiles: boolean;
  /** The files that it is made of, the most basic first. */
  chain: Link[];
  /** Whether every file of the chain was found and read. */
  isWhole: boolean;
  /** Why a file of the chain could not be read. */
  fault: string | undefined;
}

interface Link {
  path: string;
  data?: JsonObject;
  fault?: string;
}

const CONFIG_DIR = '${configDir}';
const EXTENDS: Rules = { conditions: [['node', 'require', 'types']], extensions: ['.json'], mainFields: ['tsconfig'] };

/** Reads configs with no compiler. */
export class Tsconfigs {
  /** Why a config could not be read, for each one that was needed. */
  readonly faults = new Set<string>();
  readonly #tree: FileTree;
  readonly #nameOf: (path: string) => string;
  readonly #mayRead: (path: string) => boolean;
  readonly #links = new Map<string, Link>();
  readonly #configs = new Map<string, Tsconfig>();

  /** `nameOf` gives a path as messages write it. */
  constructor(tree: FileTree, nameOf: (path: string) => string, mayRead: (path: string) => boolean = () => true) {
    this.#tree = tree;
    this.#nameOf = nameOf;
    this.#mayRead = mayRead;
  }

  /** The configs in a folder: tsconfig.json, jsconfig.json, and then their variants. */
  pathsIn(folder: string): string[] {
    const rankOf = (name: string): number => -['jsconfig.json', 'tsconfig.json'].indexOf(name);
    const names = this.#tree.list(folder).files.filter(isConfigFile);
    return sortedBy(names, rankOf, (name) => name).map((name) => `${folder}/${name}`);
  }

  at(path: string): Tsconfig {
    return remembered(this.#configs, path, () => {
      const chain = this.#chainOf(path, []);
      const fault = chain.find((link) => link.fault)?.fault;
      if (fault) this.faults.add(fault);
      const options: JsonObject = Object.assign({}, ...chain.map(optionsOf));
      const include = stringsOf(chain.at(-1)?.data?.include);
      const listsFiles = chain.some(({ data = {} }) => 'include' in data || 'files' in data);
      const isWhole = chain.every(({ data }) => data);
      const pathsOf = (key: string): string[] =>
        stringsOf(options[key]).map((value) => absolute(path, folderSetting(path, chain, key), value));
      const places = { rootDirs: pathsOf('rootDirs'), outputs: ['outDir', 'declarationDir'].flatMap(pathsOf) };
      return {
        options,
        aliases: aliasesOf(path, chain, options),
        ...places,
        include,
        listsFiles,
        chain,
        isWhole,
        fault,
      };
    });
  }

  /** The most basic file comes first. */
  #chainOf(path: string, extending: string[]): Link[] {
    if (extending.includes(path)) return [];
    const link = remembered(this.#links, path, () => this.#read(path));
    const bases = stringsOf(link.data?.extends).flatMap((specifier) => {
      const base = this.#findBase(path, specifier);
      return base === undefined ? { path: specifier } : this.#chainOf(base, [...extending, path]);
    });
    return [...bases, link];
  }

  #findBase(from: string, written: string): string | undefined {
    const specifier = posix.isAbsolute(written) ? `./${posix.relative(posix.dirname(from), written)}` : written;
    // Older compilers pass over `exports`, as a path through node_modules does.
    const plain = isRelative(specifier) ? specifier : `./node_modules/${specifier}`;
    return [specifier, `${specifier}/tsconfig.json`, plain, `${plain}/tsconfig.json`]
      .map((one) => resolveModule(this.#tree, from, one, EXTENDS))
      .flatMap((found) => (found.kind === 'file' && !/\.[cm]?js$/.test(found.path) ? found.path : []))[0];
  }

  #read(path: string): Link {
    const name = this.#nameOf(path);
    if (!this.#mayRead(path)) return { path, fault: `${name} lies outside the project, and was not read.` };
    const text = this.#tree.read(path);
    if (!text?.trim()) return { path, data: text === undefined ? undefined : {} };
    try {
      return { path, data: parseJsonObject({ path: name, text }, { comments: true }) };
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      return { path, fault: error.message };
    }
  }
}

export function isConfigFile(path: string): boolean {
  return /(?:^|\/)[tj]sconfig(?:\.[^/]+)?\.json$/.test(path);
}

function optionsOf({ data }: Link): JsonObject {
  return objectOf(data?.compilerOptions);
}

/** The folder of the file that sets an option. Its paths start there. */
function folderSetting(config: string, chain: Link[], key: string): string {
  return posix.dirname(chain.findLast((link) => key in optionsOf(link))?.path ?? config);
}

function absolute(config: string, folder: string, value: string): string {
  return value.startsWith(CONFIG_DIR)
    ? posix.join(posix.dirname(config), value.slice(CONFIG_DIR.length))
    : posix.join(folder, value);
}

function aliasesOf(path: string, chain: Link[], options: JsonObject): Aliases {
  const baseUrl = stringOf(options.baseUrl);
  const base =
    baseUrl === null
      ? folderSetting(path, chain, 'paths')
      : absolute(path, folderSetting(path, chain, 'baseUrl'), baseUrl);
  const aliases: Aliases = {};
  for (const [pattern, values] of Object.entries(objectOf(options.paths))) {
    aliases[pattern] = stringsOf(values).map((value) => absolute(path, base, value));
  }
  if (baseUrl !== null) aliases['*'] = [...(aliases['*'] ?? []), posix.join(base, '*')];
  return aliases;
}
