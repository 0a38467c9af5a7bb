import { posix } from 'node:path';
import valid from 'semver/functions/valid.js';
import { remembered } from '../../host/collections.ts';
import { ApmError } from '../../host/errors.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import { ancestorsOf } from '../mount/resolution.ts';
import type { Compiler } from '../types/compiler.ts';
import { type Settings, looseSettings, settingsOf } from './compiler-options.ts';
import { readWrittenOptions } from './tsconfig-chain.ts';

/** A tsconfig or jsconfig, or what stands in for one. */
export interface Config extends Settings {
  files: Set<string>;
}

const CONFIG_NAME = /^[tj]sconfig(\..+)?\.json$/;

/** Finds the config that each file is compiled with. */
export class Configs {
  /** Each config that could not be read, with the cause. */
  readonly faults = new Map<string, string>();
  readonly #mount: Mount;
  readonly #compiler: Compiler;
  readonly #project: string;
  readonly #read = new Map<string, { config: Config; references: string[] } | null>();
  readonly #inFolder = new Map<string, Config[]>();
  readonly #loose = new Map<Config | undefined, Config>();

  constructor(mount: Mount, compiler: Compiler, project: string) {
    this.#mount = mount;
    this.#compiler = compiler;
    this.#project = project;
  }

  /** The nearest config that includes the file. Failing that, the nearest one, or for JavaScript only its aliases. */
  of(file: string): Config {
    let nearest: Config | undefined;
    for (const folder of ancestorsOf(posix.dirname(file)).filter(({ length }) => length >= this.#project.length)) {
      const configs = remembered(this.#inFolder, folder, () => this.#configsIn(folder));
      const including = configs.find(({ files }) => files.has(file));
      if (including) return including;
      nearest ??= configs.find(({ files }) => files.size > 0);
    }
    if (nearest && isTypeScriptFile(this.#compiler.compiledPathOf(file))) return nearest;
    return remembered(this.#loose, nearest, () => {
      const declarations = [...(nearest?.files ?? [])].filter((path) => path.endsWith('.d.ts'));
      return { ...looseSettings(nearest?.aliases), files: new Set(declarations) };
    });
  }

  /** tsconfig.json and what it references come first, then the variants beside it. */
  #configsIn(folder: string): Config[] {
    const names = this.#mount.list(folder).files.filter((name) => CONFIG_NAME.test(name));
    const configs = new Set<Config>();
    const add = (path: string): void => {
      const read = remembered(this.#read, path, () => this.#readConfig(path));
      if (!read || configs.has(read.config)) return;
      configs.add(read.config);
      for (const reference of read.references.filter((other) => posix.dirname(other) === folder)) add(reference);
    };
    const isMain = (name: string): boolean => name === 'tsconfig.json' || name === 'jsconfig.json';
    // A base that others extend includes every file below it, and builds none.
    const variants = names.filter((name) => !isMain(name) && !name.endsWith('.base.json')).sort();
    for (const name of [...names.filter(isMain).sort().reverse(), ...variants]) add(`${folder}/${name}`);
    return [...configs];
  }

  #readConfig(path: string): { config: Config; references: string[] } | null {
    try {
      const written = readWrittenOptions(this.#mount, path);
      const { options, fileNames, projectReferences = [] } = this.#compiler.parseConfig(path);
      const locked = this.#mount.packageSeenFrom(posix.dirname(path), 'typescript');
      const settings = settingsOf(options, written, valid(locked?.version) ?? undefined);
      return {
        config: { ...settings, files: new Set(fileNames) },
        references: projectReferences.map((reference) => reference.path).filter((other) => other.endsWith('.json')),
      };
    } catch (error) {
      if (!(error instanceof ApmError)) throw error;
      this.faults.set(path, error.message);
      return null;
    }
  }
}
