import { realpathSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { groupBy, remembered, sortedBy } from '../../../host/collections.ts';
import { ApmError } from '../../../host/errors.ts';
import { exists, isInside, readTextFile } from '../../../host/files.ts';
import { type JsonObject, isObject, objectOf, parseJsonObject, stringOf, stringsOf } from '../../../host/json.ts';
import { type Project, allWorkspaces } from '../../../project/project.ts';
import { packageNameOf } from '../../../usage/module-references.ts';

/** One tsconfig, through all that it extends. Each folder is relative to the project. */
export interface Tsconfig {
  folder: string;
  options: JsonObject;
  baseUrl?: string;
  paths?: { folder: string; patterns: JsonObject };
  /** Whether every file of the chain was read. */
  isWhole: boolean;
}

const CONFIG_FILE = /(?:^|\/)[jt]sconfig(?:\.[\w.-]+)?\.json$/;
export const CONFIG_DIR = '${configDir}';

/** Reads the project's tsconfig and jsconfig files, with no compiler and no install. */
export class Tsconfigs {
  /** Why a config could not be read, for each one that was needed. */
  readonly failures: string[] = [];
  readonly #project: Project;
  readonly #staysInside: boolean;
  readonly #configsIn: Map<string, string[]>;
  readonly #byFolder = new Map<string, Tsconfig[]>();
  readonly #byFile = new Map<string, Tsconfig>();

  /** With `staysInside`, a config that lies outside the project counts as one that can't be read. */
  constructor(project: Project, { staysInside = false }: { staysInside?: boolean } = {}) {
    this.#project = project;
    this.#staysInside = staysInside;
    const configs = project.files.filter((file) => CONFIG_FILE.test(file));
    // A plain tsconfig.json comes before its variants.
    this.#configsIn = groupBy(
      sortedBy(configs, (file) => file.length),
      (file) => posix.dirname(file),
    );
  }

  /** The configs in this folder, or else in the nearest above it that has any. */
  nearest(folder: string): Tsconfig[] {
    return remembered(this.#byFolder, folder, () => {
      const configs = this.#configsIn.get(folder);
      if (configs) return configs.map((config) => this.#read(config));
      return folder === '.' ? [] : this.nearest(posix.dirname(folder));
    });
  }

  #read(path: string): Tsconfig {
    const known = this.#byFile.get(path);
    if (known) return known;
    const [folder, data] = [posix.dirname(path), this.#parse(path)];
    // Kept before it is filled, so that configs that extend each other come to an end.
    const config: Tsconfig = { folder, options: {}, isWhole: data !== null };
    this.#byFile.set(path, config);
    for (const specifier of stringsOf(data?.extends)) {
      const base = this.#read(this.#locate(folder, specifier));
      config.options = { ...config.options, ...base.options };
      config.baseUrl = base.baseUrl ?? config.baseUrl;
      config.paths = base.paths ?? config.paths;
      config.isWhole &&= base.isWhole;
    }
    const own = objectOf(data?.compilerOptions);
    const baseUrl = stringOf(own.baseUrl);
    config.options = { ...config.options, ...own };
    if (baseUrl !== null) config.baseUrl = baseUrl.startsWith(CONFIG_DIR) ? baseUrl : posix.join(folder, baseUrl);
    if (isObject(own.paths)) config.paths = { folder, patterns: own.paths };
    return config;
  }

  #locate(folder: string, base: string): string {
    const withExtension = (path: string): string => (path.endsWith('.json') ? path : `${path}.json`);
    if (base.startsWith('.')) return withExtension(posix.join(folder, base));
    const name = packageNameOf(base) ?? base;
    const home = allWorkspaces(this.#project).find((workspace) => workspace.name === name)?.path;
    return withExtension(posix.join(home ?? `node_modules/${name}`, base.slice(name.length) || 'tsconfig'));
  }

  #parse(path: string): JsonObject | null {
    const { directory } = this.#project;
    if (!exists(directory, path)) return null;
    if (this.#staysInside && !isInside(directory, realpathSync(resolve(directory, path)))) {
      this.failures.push(`${path} lies outside the project, and was not read.`);
      return null;
    }
    try {
      const file = readTextFile(directory, path);
      return file?.text.trim() ? parseJsonObject(file, { comments: true }) : {};
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      this.failures.push(error.message);
      return null;
    }
  }
}
