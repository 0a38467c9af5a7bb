import { posix } from 'node:path';
import { remembered } from '../host/collections.ts';
import { isObject, jsonOrNull, objectOf, stringsOf } from '../host/json.ts';
import { requirementsOf } from '../managers/manifest.ts';
import type { Aliases } from './aliases.ts';
import { Pattern, valuesUnder } from './config-values.ts';
import { type FileTree, ancestorsOf, manifestIn } from './file-tree.ts';
import { isRelative } from './specifiers.ts';

const CONFIG =
  /^(?:(?:vite|vitest|electron\.vite|webpack|rspack|rsbuild|rollup|rolldown|jest|svelte|astro|nuxt|next|vue|craco|babel)(?:\.[\w-]+)*\.(?:[cm]?[jt]s|json)|\.babelrc(?:\.\w+)?|package\.json)$/;
const KEYS = ['alias', 'moduleNameMapper'];

/** The aliases that bundlers and test runners are given. Their configs are read, and never run. */
export class BundlerAliases {
  readonly #tree: FileTree;
  readonly #root: string;
  readonly #inFolder = new Map<string, Aliases | undefined>();

  constructor(tree: FileTree, root: string) {
    this.#tree = tree;
    this.#root = root;
  }

  /** Those of the nearest package above a file that has any. */
  around(file: string): Aliases | undefined {
    for (const folder of ancestorsOf(posix.dirname(file)).filter(({ length }) => length >= this.#root.length)) {
      const aliases = remembered(this.#inFolder, folder, () => this.#read(folder));
      if (aliases) return aliases;
    }
    return undefined;
  }

  #read(folder: string): Aliases | undefined {
    const tree = this.#tree;
    if (tree.kindOf(`${folder}/package.json`) !== 'file') return undefined;
    const entries = ['', '/config', '/build'].flatMap((inner) => {
      const names = tree.list(folder + inner).files.filter((name) => CONFIG.test(name));
      return names.flatMap((name) => this.#entriesIn(`${folder}${inner}/${name}`, folder));
    });
    const aliases: Aliases = Object.create(null);
    const declared = [folder, this.#root].flatMap((one) => requirementsOf(manifestIn(tree, one) ?? {}));
    // An alias for a declared package is ignored. One tool may swap it for a mock or another build, while the others
    // still load the real one.
    const own = entries.filter(([pattern]) => !declared.some(({ name }) => mayMean(pattern, name)));
    for (const [pattern, target] of own) (aliases[pattern] ??= []).push(target);
    return own.length > 0 ? aliases : undefined;
  }

  #entriesIn(file: string, home: string): [pattern: string, target: string][] {
    const text = this.#tree.read(file) ?? '';
    const isKit = posix.basename(file).startsWith('svelte.') && /\bkit\b/.test(text);
    const isJson = /(?:\.json|rc)$/.test(file);
    if (!isKit && !KEYS.some((key) => text.includes(key))) return [];
    const json =
      isJson && file.endsWith('/package.json') ? JSON.stringify(objectOf(jsonOrNull(text)).jest ?? {}) : text;
    const found = valuesUnder(isJson ? `(${json})` : text, [...KEYS, 'rootDir', 'lib'], { file, home });
    const rootDir = posix.resolve(home, stringsOf(found.get('rootDir'))[0] ?? '.');
    const absolute = (target: string): string => {
      if (target.startsWith('<rootDir>')) return posix.join(rootDir, target.slice('<rootDir>'.length));
      if (target.startsWith(`${this.#root}/`) || target === this.#root) return target;
      const isPath = isKit || isRelative(target) || target.startsWith('/');
      return posix.join(home, isPath ? '' : 'node_modules', target);
    };
    const pairs = [
      ...(found.get('alias') ?? []).flatMap(pairsOf),
      ...(found.get('moduleNameMapper') ?? [])
        .flatMap(pairsOf)
        .map(([key, to]): Pair => [new Pattern(String(key)), to]),
      ...(isKit ? [['$lib', stringsOf(found.get('lib'))[0] ?? 'src/lib'] satisfies Pair] : []),
    ];
    return pairs
      .flatMap(([key, targets]) => stringsOf(targets).flatMap((target) => patternsOf(key, target)))
      .map(([pattern, target]) => [pattern, absolute(target)]);
  }
}

function mayMean(pattern: string, name: string): boolean {
  const [stem, folder] = [`${pattern.replace(/\/?\*.*/, '')}/`, `${name}/`];
  return stem.startsWith(folder) || folder.startsWith(stem);
}

type Pair = [key: unknown, targets: unknown];

/** A table, a list of `find` and `replacement`, or Rollup's `entries` with either. */
function pairsOf(value: unknown): Pair[] {
  if (Array.isArray(value))
    return value.map(objectOf).map((one) => [one.find ?? one.name, one.replacement ?? one.alias]);
  if (!isObject(value)) return [];
  return typeof value.entries === 'object' ? pairsOf(value.entries) : Object.entries(value);
}

/**
 * Turns an alias into the form of a tsconfig's `paths`. A regular expression only counts if it is plain text with one
 * group for the rest.
 */
function patternsOf(key: unknown, target: string): [string, string][] {
  if (key instanceof Pattern) {
    const text = key.source.replace(/^\^/, '').replace(/\(\.[*+]\??\)/, '\0');
    const plain = text.replace(/\$$/, '');
    if (/[[\]()|?*+{]|\\\w/.test(plain)) return [];
    const pattern = plain.replaceAll('\\', '').replace('\0', '*');
    if (pattern.includes('*')) return pattern === '*' ? [] : [[pattern, target.replace('$1', '*')]];
    return [plain === text ? [`${pattern}*`, `${target}*`] : [pattern, target]];
  }
  if (typeof key !== 'string' || key === '') return [];
  if (key.startsWith('^')) return patternsOf(new Pattern(key), target.replace('\\1', '$$1'));
  if (/[*$]$/.test(key)) return [[key.replace(/\$$/, ''), target]];
  const [name, path] = [key.replace(/\/$/, ''), target.replace(/\/$/, '')];
  return [
    [name, path],
    [`${name}/*`, `${path}/*`],
  ];
}
