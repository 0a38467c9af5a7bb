import { serverFS } from 'typescript/fs';
import { API, type Diagnostic, type Program } from 'typescript/sync';
import { isSourceFile, isTypeScriptFile, scriptsIn } from '../../usage/analyzers.ts';
import type { Sides } from '../job.ts';
import { compiledComponent } from '../markup/component.ts';
import { helpersAt } from '../markup/helpers.ts';
import type { Mount } from '../mount/mount.ts';
import type { Settings } from '../source/compiler-options.ts';

const COMPONENT = /\.(vue|svelte|astro)$/;
const COMPONENT_SCRIPT = /(?:(\.(?:vue|svelte|astro))|\.script)\.(?:tsx?|js)$/;
const NAMESPACE_IMPORT = /\bimport \* as ([\w$]+) from (['"][^'"\n]+['"])/g;

/** The file of the project behind a name that the compiler uses. */
export function sourcePathOf(compiledPath: string, mount: Mount): string {
  return COMPONENT_SCRIPT.test(compiledPath) && !mount.kindOf(compiledPath)
    ? compiledPath.replace(COMPONENT_SCRIPT, '$1')
    : compiledPath;
}

/**
 * A compiler process that sees a mount and nothing else. It starts on first use. One serves both sides and every
 * question, since it parses a file only once while some program holds the same text at the same path.
 */
export class Compiler {
  readonly #onLoad: (path: string, bytes: number) => void;
  #mounts: Sides<Mount>;
  /** A program takes all its files when it is made. What it asks later, to word a message, is about the target. */
  #mount: Mount;
  /** Files whose `import * as x` must stay callable, as it is without `esModuleInterop`. */
  #withoutInterop = new Set<string>();
  /** Text in place of some files', for one short-lived program. */
  #edited: Map<string, string> | undefined;
  /** It is reading a config, or the files of a new program. */
  #isLoading = false;
  #inUse: Program[] = [];
  #released: Program[] = [];
  /** The last program of today's install. The next question about the same files starts from it. */
  #baseline: { mount: Mount; inputs: string; program: Program } | undefined;
  #api: API | undefined;

  constructor(mounts: Sides<Mount>, onLoad: (path: string, bytes: number) => void) {
    this.#mounts = mounts;
    this.#mount = mounts.after;
    this.#onLoad = onLoad;
  }

  /** From now on it answers for these installs. */
  use(mounts: Sides<Mount>): void {
    this.#mounts = mounts;
    this.#mount = mounts.after;
  }

  parseConfig(path: string): ReturnType<API['parseConfigFile']> {
    return this.#on(this.#mounts.before, (api) => api.parseConfigFile(path));
  }

  createProgram(
    mount: Mount,
    roots: string[],
    { options, files, interop }: Settings & { files: Set<string> },
  ): Program {
    this.#withoutInterop = new Set(interop ? [] : [...files].filter(isTypeScriptFile));
    const inputs = JSON.stringify([roots, options, interop]);
    const kept = this.#baseline;
    if (kept?.mount === mount && kept.inputs === inputs) return kept.program;
    const program = this.#on(mount, (api) => api.createProgram(roots, options));
    for (const released of this.#released.splice(0)) released.dispose();
    if (mount === this.#mounts.before) {
      this.#baseline = { mount, inputs, program };
      if (kept) this.#released.push(kept.program);
    } else this.#inUse.push(program);
    return program;
  }

  /** The errors that `files` would have on some install, where `edited` gives other text for some of its files. */
  errorsOn(
    mount: Mount,
    roots: string[],
    files: string[],
    { options }: Settings,
    edited?: Map<string, string>,
  ): readonly Diagnostic[] {
    return this.#on(mount, (api) => {
      this.#edited = edited ?? new Map();
      const program = api.createProgram(roots, options);
      this.#edited = undefined;
      this.#isLoading = false;
      const errors = program.getSemanticDiagnostics(files);
      program.dispose();
      return errors;
    });
  }

  /** The programs so far are no longer needed. They last until the next one has taken over their parsed files. */
  release(): void {
    this.#released.push(...this.#inUse.splice(0));
  }

  /** The compiler reads `a.vue` as `a.vue.ts`, and `bin/a` as `bin/a.script.js`. Each script keeps its place. */
  compiledPathOf(file: string): string {
    if (isSourceFile(file) && !COMPONENT.test(file)) return file;
    const dialect = scriptsIn(file, this.#mount.read(file) ?? '')[0]?.dialect ?? 'js';
    return `${file}${COMPONENT.test(file) ? '' : '.script'}.${dialect}`;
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
        directoryExists: (path) => this.#or(path, () => this.#mount.kindOf(path) === 'directory'),
        fileExists: (path) => this.#or(path, () => this.#mount.kindOf(path) === 'file' || this.#isScript(path)),
        getAccessibleEntries: (path) =>
          this.#asked(() => ({ ...listForCompiler(this.#mount, path), symlinks: undefined })),
        readFile: (path) => this.#or(path, () => this.#read(path)),
        realpath: (path) => this.#asked(() => this.#mount.realpath(path)),
        stat: serverFS.fakeStat,
        writeFile: serverFS.noop,
        removeFile: serverFS.noop,
      },
    });
  }

  /** The standard library lies beside the compiler, in a node_modules that the mount would hide. */
  #or<T>(path: string, ask: () => T): T | typeof serverFS.useOS {
    const isStandard = /\/@typescript\/[^/]+\/lib\/lib\.[^/]*d\.ts$/.test(path) && !this.#mount.packageAt(path);
    return isStandard ? serverFS.useOS : this.#asked(ask);
  }

  /** To name a module in a message, the compiler looks into every dependency of the project, used or not. */
  #asked<T>(ask: () => T): T {
    return this.#isLoading ? ask() : this.#mount.withoutFetching(ask);
  }

  #isScript(path: string): boolean {
    if (helpersAt(path)) return true;
    const source = sourcePathOf(path, this.#mount);
    // The declarations that a package ships for a component come before its source.
    if (source !== path && this.#mount.packageAt(path) && this.#mount.kindOf(`${source}.d.ts`)) return false;
    return source !== path && this.#mount.kindOf(source) === 'file' && this.compiledPathOf(source) === path;
  }

  #read(path: string): string | undefined {
    const source = sourcePathOf(path, this.#mount);
    const text = this.#edited?.get(path) ?? helpersAt(path) ?? this.#mount.read(source);
    if (text === undefined) return undefined;
    if (!this.#edited) this.#onLoad(path, text.length);
    if (source !== path) return compiledComponent(this.#mount, source)?.text ?? `${text}\nexport {};`;
    return this.#withoutInterop.has(path) ? withCallableNamespaces(text) : text;
  }
}

/** `import x = require('m')` means what `import * as x` did before interop, and fits in the same columns. */
function withCallableNamespaces(text: string): string {
  return text.replace(
    NAMESPACE_IMPORT,
    (_, name: string, specifier: string) => `import  ${name}=require(${specifier})`,
  );
}

/** Of the many `@types` that a lock hoists, only declared ones and Node's own are worth fetching for their globals. */
export function listForCompiler(mount: Mount, path: string): { files: string[]; directories: string[] } {
  const entries = mount.list(path);
  if (!path.endsWith('/node_modules/@types')) return entries;
  const manifest = JSON.stringify(mount.manifestIn(path.slice(0, -'/node_modules/@types'.length)));
  return {
    files: [],
    directories: entries.directories.filter((name) => name === 'node' || manifest.includes(`"@types/${name}"`)),
  };
}
