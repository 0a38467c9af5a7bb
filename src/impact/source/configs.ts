import { posix } from 'node:path';
import valid from 'semver/functions/valid.js';
import { remembered } from '../../host/collections.ts';
import { LIMITS } from '../../host/limits.ts';
import type { Aliases } from '../../modules/aliases.ts';
import { BundlerAliases } from '../../modules/bundler-aliases.ts';
import { ancestorsOf } from '../../modules/file-tree.ts';
import { ModuleGraph } from '../../modules/module-graph.ts';
import type { Lead } from '../../modules/resolve.ts';
import { Tsconfigs } from '../../modules/tsconfigs.ts';
import { isSourceFile, isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Job, Sides } from '../job.ts';
import type { Mount } from '../mount/mount.ts';
import type { Compiler } from '../types/compiler.ts';
import { type Settings, looseSettings, runnerSettings, settingsOf, writtenOptionsOf } from './compiler-options.ts';

/** A tsconfig or jsconfig, or default settings for files that have none. */
export interface Config extends Settings {
  files: Set<string>;
  /** The file of a real config. Only files with such a config are compiled by the project's own build. */
  path?: string;
  /** The flags of a command that builds it, which its settings include. */
  flags?: string[];
  /** True if a tsconfig is near but leaves these files out, so that a type error in them fails no build. */
  isLeftOut?: boolean;
}

interface ReadConfig {
  config: Config;
  references: string[];
}

/** Finds the config that each file is compiled with. That depends on what imports it, so the imports are walked here. */
export class Configs {
  /** Each config that could not be read, with the cause. */
  readonly faults = new Map<string, string>();
  /** Where the imports of each file lead. It covers the job's files, and every project file that they reach. */
  readonly leads = new Map<string, Lead[]>();
  readonly tsconfigs: Tsconfigs;
  /** The configs as they read after the upgrade, which can move a package that they extend. */
  readonly tsconfigsAfter: Tsconfigs;
  readonly #mount: Mount;
  readonly #after: Mount;
  readonly #compiler: Compiler;
  readonly #project: string;
  readonly #read = new Map<string, ReadConfig | null>();
  readonly #inFolder = new Map<string, Config[]>();
  readonly #including = new Map<string, Config | undefined>();
  readonly #importing = new Map<string, Config>();
  readonly #bundlers: BundlerAliases;
  readonly #graph: ModuleGraph;
  readonly #loose = new Map<Config | undefined, Map<Aliases | undefined, Config>>();
  readonly #run = new Map<Config, Config>();

  constructor(
    { before: mount, after }: Sides<Mount>,
    compiler: Compiler,
    { project, files }: Pick<Job, 'project' | 'files'>,
  ) {
    this.#mount = mount;
    this.#after = after;
    this.#compiler = compiler;
    this.#project = project;
    this.tsconfigs = new Tsconfigs(mount, (path) => mount.withoutLocations(path));
    this.tsconfigsAfter = new Tsconfigs(after, (path) => after.withoutLocations(path));
    this.#bundlers = new BundlerAliases(mount, project);
    const nearest = (file: string): Config | undefined =>
      this.#includedBy(file) ?? this.#around(file, (one) => one.files.size > 0);
    this.#graph = new ModuleGraph(mount, {
      aliasesOf: (file) => [nearest(file)?.aliases ?? [], this.#bundlers.around(file) ?? []].flat(),
      configsOf: (file) => [nearest(file)?.path ?? []].flat().map((path) => this.tsconfigs.at(path)),
    });
    this.#walk(files);
  }

  /** The nearest config that includes the file, or else one whose program imports it, or else default settings. */
  of(file: string): Config {
    const compiling = this.#includedBy(file) ?? this.#importing.get(file);
    if (compiling) return compiling;
    const nearest = this.#around(file, ({ files }) => files.size > 0);
    const standIn = (settings: Settings): Config => {
      const declarations = [...(nearest?.files ?? [])].filter((path) => path.endsWith('.d.ts'));
      return { ...settings, files: new Set(declarations), path: undefined };
    };
    if (!nearest || !isTypeScriptFile(this.#compiler.compiledPathOf(file))) {
      const bundled = this.#bundlers.around(file);
      const known = remembered(this.#loose, nearest, () => new Map<Aliases | undefined, Config>());
      return remembered(known, bundled, () => standIn(looseSettings({ ...bundled, ...nearest?.aliases })));
    }
    // The compiler lists no component, but the tools that check components take them from the same config.
    if (!isTypeScriptFile(file) && isSourceFile(file)) return nearest;
    return remembered(this.#run, nearest, () => ({ ...standIn(runnerSettings(nearest)), isLeftOut: true }));
  }

  /** The configs of the folders that files were looked up from. */
  get nearby(): Config[] {
    return [...this.#inFolder.values()].flat();
  }

  /** A config with the flags of a command, and then all that it references. */
  withReferences(path: string, flags: string[]): Config[] {
    const paths = new Set([path]);
    for (const one of paths) for (const reference of this.#at(one)?.references ?? []) paths.add(reference);
    return [...paths].flatMap((one) => this.#at(one, flags)?.config ?? []);
  }

  /** These files and all that they import, with where their imports lead. They need not be the job's own. */
  leadsBelow(starts: string[]): Map<string, Lead[]> {
    const leadsOf = (file: string): Lead[] => {
      const [visit] = this.#graph.walk([file], () => (isSourceFile(file) ? this.#skim(file) : undefined));
      return [...(visit?.leads.values() ?? [])];
    };
    const found = new Map<string, Lead[]>();
    const files = new Set(starts);
    for (const file of files) {
      const leads = this.leads.get(file) ?? leadsOf(file);
      found.set(file, leads);
      for (const imported of leads.flatMap((lead) => lead.files)) files.add(imported);
    }
    return found;
  }

  #skim(file: string): string | undefined {
    const text = this.#mount.skim(file);
    return text !== undefined && text.length <= LIMITS.sourceBytes ? text : undefined;
  }

  #at(path: string, flags: string[] = []): ReadConfig | null {
    return remembered(this.#read, [path, ...flags].join(' '), () => this.#readConfig(path, flags));
  }

  #walk(files: string[]): void {
    const own = new Set(files);
    const read = (file: string): string | undefined =>
      own.has(file) || isSourceFile(file) ? this.#skim(file) : undefined;
    for (const { file, leads } of this.#graph.walk(files, read)) this.leads.set(file, [...leads.values()]);

    for (const file of this.leads.keys()) {
      const config = this.of(file);
      if (config.path) this.#importing.set(file, config);
    }
    for (const [file, config] of this.#importing) {
      for (const imported of this.leads.get(file)?.flatMap((lead) => lead.files) ?? []) {
        const isCompiled = isTypeScriptFile(imported) || (config.options.allowJs && /\.[cm]?jsx?$/.test(imported));
        if (isCompiled && !this.#importing.has(imported)) this.#importing.set(imported, config);
      }
    }
  }

  #includedBy(file: string): Config | undefined {
    return remembered(this.#including, file, () => this.#around(file, ({ files }) => files.has(file)));
  }

  #around(file: string, isWanted: (config: Config) => boolean): Config | undefined {
    for (const folder of ancestorsOf(posix.dirname(file)).filter(({ length }) => length >= this.#project.length)) {
      const config = remembered(this.#inFolder, folder, () => this.#configsIn(folder)).find(isWanted);
      if (config) return config;
    }
    return undefined;
  }

  /** What a config references beside it comes right after it. */
  #configsIn(folder: string): Config[] {
    const configs = new Set<Config>();
    const add = (path: string): void => {
      const read = this.#at(path);
      if (!read || configs.has(read.config)) return;
      configs.add(read.config);
      for (const reference of read.references.filter((other) => posix.dirname(other) === folder)) add(reference);
    };
    // A base that others extend includes every file below it, and builds none.
    for (const path of this.tsconfigs.pathsIn(folder)) if (!path.endsWith('.base.json')) add(path);
    return [...configs];
  }

  #readConfig(path: string, flags: string[]): ReadConfig | null {
    if (this.#mount.kindOf(path) !== 'file') return null;
    const written = this.tsconfigs.at(path);
    if (written.fault) {
      this.faults.set(path, written.fault);
      return null;
    }
    const { options, fileNames, projectReferences = [] } = this.#compiler.parseConfig(path);
    const [today, planned] = [this.#mount, this.#after].map(
      (mount) => valid(mount.packageSeenFrom(posix.dirname(path), 'typescript')?.version) ?? undefined,
    );
    const settings = settingsOf(
      { ...options, ...(flags.length > 0 && this.#compiler.parseFlags(flags).options) },
      { ...written, options: { ...written.options, ...writtenOptionsOf(flags) } },
      planned,
      today,
    );
    // A base that a framework generates may not exist yet. It would repeat the bundler's aliases, so those are used.
    if (!written.isWhole || path.endsWith('/jsconfig.json'))
      settings.options.paths = settings.aliases = { ...this.#bundlers.around(path), ...settings.aliases };
    return {
      config: { ...settings, files: new Set(fileNames), path, flags },
      references: projectReferences.map(({ path: other }) =>
        other.endsWith('.json') ? other : `${other}/tsconfig.json`,
      ),
    };
  }
}
