import { serverFS } from 'typescript/fs';
import { API, type Diagnostic, type Program, type Snapshot } from 'typescript/sync';
import { oncePer, remembered, sortedBy, sortedUnique } from '../../host/collections.ts';
import { isSourceFile, isTypeScriptFile, scriptsIn } from '../../usage/analyzers.ts';
import type { Sides } from '../job.ts';
import { compiledComponent } from '../markup/component.ts';
import { helpersAt } from '../markup/helpers.ts';
import type { Mount } from '../mount/mount.ts';
import type { Settings } from '../source/compiler-options.ts';
import { type Downloads, type Import, foreseeFiles } from './foreseen-files.ts';
import { withOwnSurroundings } from './foreign-source.ts';
import { KnownAnswers } from './known-answers.ts';

const COMPONENT = /\.(vue|svelte|astro)$/;
const COMPONENT_SCRIPT = /(?:(\.(?:vue|svelte|astro))|\.script)\.(?:tsx?|js)$/;
const NAMESPACE_IMPORT = /\bimport \* as ([\w$]+) from (['"][^'"\n]+['"])/g;

/** Earlier programs of today's install are kept while they have no more files than this in all. */
const MOST_KEPT_FILES = 1500;

const configsIn = oncePer((_mount: Mount) => new Map<string, ReturnType<API['parseConfigFile']>>());

/** The file of the project behind a name that the compiler uses. */
export function sourcePathOf(compiledPath: string, mount: Mount): string {
  return COMPONENT_SCRIPT.test(compiledPath) && !mount.kindOf(compiledPath)
    ? compiledPath.replace(COMPONENT_SCRIPT, '$1')
    : compiledPath;
}

/** Whether a file is of the bundled compiler's standard library. */
export function isStandardFile(path: string, mount: Mount): boolean {
  return /\/@typescript\/[^/]+\/lib\/lib\.[^/]*d\.ts$/.test(path) && !mount.packageAt(path);
}

type Compiled = Settings & { files: Set<string>; path?: string };

/** A program lasts as long as its snapshot. */
interface Built {
  program: Program;
  snapshot: Snapshot;
  files: Set<string>;
  size: number;
}

/**
 * A compiler process that can only read a mount. It starts on first use. It is shared by both sides and all questions,
 * because it reuses a parsed file while any program has the same text at the same path.
 */
export class Compiler {
  readonly #onLoad: (path: string, bytes: number) => void;
  #mounts: Sides<Mount>;
  /**
   * A program reads all its files when it is created. Later reads, made to word a message, are about the new versions.
   */
  #mount: Mount;
  /** The config of the last program. */
  #config: Compiled | undefined;
  /** Errors are reported in these, so their text must keep its positions. */
  #roots = new Set<string>();
  readonly #known: KnownAnswers;
  #workspace = '';
  /** Whether the program being made is dropped as soon as its errors are read. Its files then count for no memory. */
  #isPassing = false;
  #isAsWritten = false;
  /** Whether the compiler is reading a config, or the files of a new program. */
  #isLoading = false;
  #inUse: Built[] = [];
  #released: Built[] = [];
  /** The last programs of today's install, the latest first. A question about the same files starts from one of them. */
  #baselines: { mount: Mount; inputs: string; built: Built }[] = [];
  #api: API | undefined;

  constructor(mounts: Sides<Mount>, onLoad: (path: string, bytes: number) => void) {
    this.#mounts = mounts;
    this.#mount = mounts.after;
    this.#onLoad = onLoad;
    this.#known = new KnownAnswers(mounts.before, (mount, path) => !mount.kindOf(path) && !this.#isScript(path, mount));
  }

  /** From now on it answers for these installs. */
  use(mounts: Sides<Mount>, workspace: string): void {
    this.#mounts = mounts;
    this.#mount = mounts.after;
    this.#known.use(mounts.before);
    // Another workspace has little use for what the last one parsed, so no released program is kept for its size.
    const isOther = workspace !== this.#workspace;
    if (isOther || !this.#baselines[0]?.mount.sharesDiskWith(mounts.before)) this.#keepBaselines(0);
    if (isOther) for (const built of this.#released) built.size = 0;
    this.#workspace = workspace;
  }

  parseConfig(path: string, mount: Mount = this.#mounts.before): ReturnType<API['parseConfigFile']> {
    return remembered(configsIn(mount), path, () => this.#on(mount, (api) => api.parseConfigFile(path)));
  }

  parseFlags(flags: string[], mount: Mount = this.#mounts.before): ReturnType<API['parseCommandLine']> {
    return this.#on(mount, (api) => api.parseCommandLine(flags));
  }

  /** `loaded` has the project's files that the roots lead to, in order. Other roots may give the very same program. */
  createProgram(mount: Mount, roots: string[], config: Compiled, loaded: string[] = roots): Program {
    const { options, interop } = (this.#config = config);
    const inputs = JSON.stringify([loaded, options, interop]);
    const kept = this.#baselines.find(
      (one) => one.mount === mount && one.inputs === inputs && roots.every((root) => one.built.files.has(root)),
    );
    if (kept) {
      this.#baselines = [...new Set([kept, ...this.#baselines])];
      return kept.built.program;
    }
    const built = this.#build(mount, roots, options);
    // Released programs are dropped now. One that is much larger than the new one stays, to keep its files parsed.
    const [largest, ...others] = sortedBy(this.#released, ({ size }) => -size);
    this.#released = largest && largest.size > built.size * 2 ? [largest] : [];
    for (const done of [largest, ...others]) if (done !== this.#released[0]) done?.snapshot.dispose();
    if (mount === this.#mounts.before) {
      this.#baselines.unshift({ mount, inputs, built });
      this.#keepBaselines(MOST_KEPT_FILES);
    } else this.#inUse.push(built);
    return built.program;
  }

  /** Looks up beforehand what a program with these imports will ask of packages. */
  foresee(mount: Mount, imports: Import[], { options }: Settings, { prefetch, isAvailable }: Downloads): void {
    const take = (path: string): boolean => {
      if (this.#known.has(path)) return false;
      if (this.#mounts.before.packageAt(path)) this.#note(path, mount.read(path));
      return true;
    };
    const [isDirectory, isFile] = [this.#isDirectory.bind(this), this.#isFile.bind(this)];
    this.#on(mount, () => foreseeFiles(mount, imports, options, { isDirectory, isFile, take, prefetch, isAvailable }));
  }

  /** The errors that `files` would have on some install, where `edited` gives other text for some of its files. */
  errorsOn(
    mount: Mount,
    roots: string[],
    files: string[],
    { options }: Settings,
    edited?: Map<string, string>,
  ): readonly Diagnostic[] {
    return this.#briefly(mount, roots, options, (program) => program.getSemanticDiagnostics(files), edited);
  }

  /** Reads a program of the files exactly as they are written, in which no script stands in for a component. */
  readAsWritten<T>(mount: Mount, roots: string[], options: Settings['options'], read: (program: Program) => T): T {
    this.#isAsWritten = true;
    try {
      return this.#briefly(mount, roots, options, read);
    } finally {
      this.#isAsWritten = false;
    }
  }

  /** Marks the current programs as unused. They are kept until the next one has reused their parsed files. */
  release(): void {
    this.#released.push(...this.#inUse.splice(0));
  }

  /** The compiler reads `a.vue` as `a.vue.ts`, and `bin/a` as `bin/a.script.js`. Each script keeps its place. */
  compiledPathOf(file: string): string {
    if (isSourceFile(file) && /\.[a-z]+$/.test(file) && !COMPONENT.test(file)) return file;
    const dialect = scriptsIn(file, this.#mount.read(file) ?? '')[0]?.dialect ?? 'js';
    return `${file}${COMPONENT.test(file) ? '' : '.script'}.${dialect}`;
  }

  /** The latest stays, whatever its size. */
  #keepBaselines(mostFiles: number): void {
    let files = 0;
    const end = this.#baselines.findIndex(({ built }, index) => index > 0 && (files += built.size) > mostFiles);
    if (end > 0) this.#released.push(...this.#baselines.splice(end).map(({ built }) => built));
  }

  #briefly<T>(
    mount: Mount,
    roots: string[],
    options: Settings['options'],
    read: (program: Program) => T,
    edited?: Map<string, string>,
  ): T {
    this.#isPassing = true;
    const { program, snapshot } = this.#build(mount, roots, options, edited);
    this.#isPassing = false;
    this.#mount = mount;
    const result = read(program);
    this.#mount = this.#mounts.after;
    snapshot.dispose();
    return result;
  }

  #build(mount: Mount, rootFiles: string[], compilerOptions: Settings['options'], edited?: Map<string, string>): Built {
    this.#roots = new Set(rootFiles);
    return this.#on(mount, (api) => {
      const { base, fileSystem } = this.#known.baseFor(api, mount, edited);
      const snapshot = base.update({ createPrograms: [{ rootFiles, compilerOptions }], fileSystem });
      const [program] = snapshot.operation.createdPrograms;
      const files = program.getSourceFileNames();
      // The compiler did not ask for the files that it has cached, so count their memory and fetch their packages here.
      const held = files.filter((file) => this.#known.sizes.has(file));
      for (const owner of new Set(held.map((file) => mount.packageAt(file))))
        if (owner) mount.kindOf(mount.folderOf(owner));
      if (!this.#isPassing) for (const file of held) this.#onLoad(file, this.#known.sizes.get(file) ?? 0);
      return { program, snapshot, files: new Set(files), size: files.length };
    });
  }

  #on<T>(mount: Mount, ask: (api: API) => T): T {
    this.#mount = mount;
    this.#isLoading = true;
    try {
      return ask((this.#api ??= this.#start()));
    } finally {
      this.#isLoading = false;
      this.#mount = this.#mounts.after;
    }
  }

  #start(): API {
    return new API({
      cwd: this.#mount.layout.root,
      fs: {
        directoryExists: (path) => this.#or(path, () => this.#isDirectory(path)),
        fileExists: (path) => this.#known.isSending || this.#or(path, () => this.#isFile(path)),
        getAccessibleEntries: (path) =>
          this.#asked(() => ({ ...listForCompiler(this.#mount, path), symlinks: undefined })),
        readFile: (path) => {
          if (isStandardFile(path, this.#mount)) this.#known.noteStandard(path);
          return this.#or(path, () => this.#read(path));
        },
        realpath: (path) => this.#asked(() => this.#mount.realpath(path)),
        stat: serverFS.fakeStat,
        writeFile: serverFS.noop,
        removeFile: serverFS.noop,
      },
    });
  }

  /** The standard library is read from the real disk. It is in a node_modules folder that the mount would hide. */
  #or<T>(path: string, ask: () => T): T | typeof serverFS.useOS {
    return isStandardFile(path, this.#mount) ? serverFS.useOS : this.#asked(ask);
  }

  /**
   * Outside loading, nothing is fetched. To name a module in a message, the compiler reads every dependency of the
   * project.
   */
  #asked<T>(ask: () => T): T {
    return this.#isLoading ? ask() : this.#mount.withoutFetching(ask);
  }

  #note(path: string, text?: string | null): void {
    if (this.#isLoading && !this.#isAsWritten) this.#known.note(this.#mount, path, text);
  }

  #isDirectory(path: string): boolean {
    const kind = this.#mount.kindOf(path);
    this.#note(path, kind === null && this.#mount.packageAt(path) && !this.#isScript(path) ? null : undefined);
    return kind === 'directory';
  }

  #isFile(path: string): boolean {
    const kind = this.#mount.kindOf(path);
    const isFile = kind === 'file' || this.#isScript(path);
    this.#note(path, isFile || kind ? undefined : null);
    return isFile;
  }

  #isScript(path: string, mount: Mount = this.#mount): boolean {
    if (this.#isAsWritten) return false;
    if (helpersAt(path)) return true;
    const source = sourcePathOf(path, mount);
    if (source === path || mount.kindOf(source) !== 'file') return false;
    // The declarations that a package ships for a component come before its source, also where a link leads there.
    if (mount.kindOf(`${source}.d.ts`) && mount.packageAt(mount.realpath(source))) return false;
    return this.compiledPathOf(source) === path;
  }

  #read(path: string): string | undefined {
    if (this.#isAsWritten) return this.#mount.read(path);
    const source = sourcePathOf(path, this.#mount);
    const text = helpersAt(path) ?? this.#mount.read(source);
    if (text === undefined) return undefined;
    if (!this.#isPassing) this.#onLoad(path, text.length);
    if (source !== path) return compiledComponent(this.#mount, source)?.text ?? `${text}\nexport {};`;
    const config = this.#config;
    if (config?.files.has(path) && !config.interop && isTypeScriptFile(path)) return withCallableNamespaces(text);
    this.#note(path, text);
    const isOwn = !config || config.files.has(path) || this.#roots.has(path);
    return isOwn ? text : withOwnSurroundings(this.#mounts.before, path, text, config);
  }
}

/** `import x = require('m')` means what `import * as x` did before interop, and fits in the same columns. */
function withCallableNamespaces(text: string): string {
  return text.replace(
    NAMESPACE_IMPORT,
    (_, name: string, specifier: string) => `import  ${name}=require(${specifier})`,
  );
}

/** Of the many `@types` that a lock hoists, only Node's own, declared ones and those that change are worth fetching. */
export function listForCompiler(mount: Mount, path: string): { files: string[]; directories: string[] } {
  const entries = mount.list(path);
  // `include` can lead into a workspace's node_modules, whether or not that is installed.
  if (Object.hasOwn(mount.layout.importers, path))
    return { ...entries, directories: sortedUnique([...entries.directories, 'node_modules']) };
  if (!path.endsWith('/node_modules/@types')) return entries;
  const manifest = JSON.stringify(mount.manifestIn(path.slice(0, -'/node_modules/@types'.length)));
  return {
    files: [],
    directories: entries.directories.filter(
      (name) =>
        name === 'node' ||
        manifest.includes(`"@types/${name}"`) ||
        mount.layout.changedTypes?.includes(`@types/${name}`),
    ),
  };
}
