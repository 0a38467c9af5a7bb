import { posix } from 'node:path';
import { groupBy, remembered, sortedBy } from '../../../host/collections.ts';
import { ApmError } from '../../../host/errors.ts';
import { readTextFile } from '../../../host/files.ts';
import { type JsonObject, isObject, objectOf, parseJsonObject, stringOf, stringsOf } from '../../../host/json.ts';
import { type Project, allWorkspaces } from '../../../project/project.ts';
import { packageNameOf } from '../../../usage/module-references.ts';

/** `baseUrl` and `paths`, with each folder relative to the project. */
interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; substitute: (specifier: string) => string[] };
}

const CONFIG_FILE = /(?:^|\/)[jt]sconfig(?:\.[\w.-]+)?\.json$/;
const CONFIG_DIR = '${configDir}';

/** Reads the `paths` and `baseUrl` of the project's tsconfig files, with no compiler and no install. */
export class PathAliases {
  /** Why a config could not be read, for each one that was needed. */
  readonly failures: string[] = [];
  readonly #project: Project;
  readonly #configsIn: Map<string, string[]>;
  readonly #byFolder = new Map<string, { folder: string; aliases: Aliases }[]>();
  readonly #byFile = new Map<string, Aliases>();

  constructor(project: Project) {
    this.#project = project;
    const configs = project.files.filter((file) => CONFIG_FILE.test(file));
    // A plain tsconfig.json comes before its variants.
    this.#configsIn = groupBy(
      sortedBy(configs, (file) => file.length),
      (file) => posix.dirname(file),
    );
  }

  /** The paths that a bare specifier may stand for in a folder's files, the likeliest first. */
  candidates(from: string, specifier: string): string[] {
    return this.#nearest(from).flatMap(({ folder, aliases: { baseUrl, paths } }) => {
      const place = (base: string, path: string): string => {
        const joined = path.startsWith(CONFIG_DIR) ? path : `${base}/${path}`;
        return posix.normalize(joined.replace(CONFIG_DIR, () => folder));
      };
      const mapped = paths ? paths.substitute(specifier).map((to) => place(baseUrl ?? paths.folder, to)) : [];
      return baseUrl === undefined ? mapped : [...mapped, place(baseUrl, specifier)];
    });
  }

  #nearest(folder: string): { folder: string; aliases: Aliases }[] {
    return remembered(this.#byFolder, folder, () => {
      const configs = this.#configsIn.get(folder);
      if (configs) return configs.map((config) => ({ folder, aliases: this.#read(config) }));
      return folder === '.' ? [] : this.#nearest(posix.dirname(folder));
    });
  }

  #read(path: string): Aliases {
    const known = this.#byFile.get(path);
    if (known) return known;
    // Kept before it is filled, so that configs that extend each other come to an end.
    const aliases: Aliases = {};
    this.#byFile.set(path, aliases);
    const folder = posix.dirname(path);
    const config = this.#parse(path);
    for (const base of stringsOf(config.extends)) Object.assign(aliases, this.#read(this.#locate(folder, base)));
    const options = objectOf(config.compilerOptions);
    const baseUrl = stringOf(options.baseUrl);
    if (baseUrl !== null) aliases.baseUrl = baseUrl.startsWith(CONFIG_DIR) ? baseUrl : posix.join(folder, baseUrl);
    if (isObject(options.paths)) aliases.paths = { folder, substitute: substituter(options.paths) };
    return aliases;
  }

  #locate(folder: string, base: string): string {
    const withExtension = (path: string): string => (path.endsWith('.json') ? path : `${path}.json`);
    if (base.startsWith('.')) return withExtension(posix.join(folder, base));
    const name = packageNameOf(base) ?? base;
    const home = allWorkspaces(this.#project).find((workspace) => workspace.name === name)?.path;
    return withExtension(posix.join(home ?? `node_modules/${name}`, base.slice(name.length) || 'tsconfig'));
  }

  #parse(path: string): JsonObject {
    try {
      const file = readTextFile(this.#project.directory, path);
      return file?.text.trim() ? parseJsonObject(file, { comments: true }) : {};
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      this.failures.push(error.message);
      return {};
    }
  }
}

/** As the compiler does: an exact pattern, or else the one with the longest text before its star. */
function substituter(paths: JsonObject): (specifier: string) => string[] {
  const wildcards = Object.entries(paths).flatMap(([pattern, targets]) => {
    const [prefix = '', suffix] = pattern.split('*');
    return suffix === undefined ? [] : [{ prefix, suffix, targets: stringsOf(targets) }];
  });
  // A large monorepo has hundreds of patterns, but their prefixes have few lengths.
  const byPrefix = groupBy(wildcards, ({ prefix }) => prefix);
  const lengths = sortedBy(new Set(wildcards.map(({ prefix }) => prefix.length)), (length) => -length);
  return (specifier) => {
    if (Object.hasOwn(paths, specifier)) return stringsOf(paths[specifier]);
    for (const length of lengths) {
      const rest = specifier.slice(length);
      const match = byPrefix.get(specifier.slice(0, length))?.find(({ suffix }) => rest.endsWith(suffix));
      const starred = rest.slice(0, rest.length - (match?.suffix.length ?? 0));
      if (match) return match.targets.map((target) => target.replace('*', () => starred));
    }
    return [];
  };
}
