import { serverFS } from 'typescript/fs';
import { API, type CompilerOptions, type Diagnostic, flattenDiagnosticMessage } from 'typescript/sync';
import type { Tsconfigs } from '../../modules/tsconfigs.ts';
import { isDeclarationFile } from '../../usage/analyzers.ts';
import type { Mount } from '../mount/mount.ts';
import { type Diagnosis, type Run, type Tsc, type TscOutcome, treeForCompiler } from './tsc.ts';

/** The bundled compiler's defaults, which its API does not expose. A test compares them with its `--help`. */
export const BUNDLED_DEFAULTS = {
  types: '',
  strict: 'true',
  noUncheckedSideEffectImports: 'true',
  esModuleInterop: 'true',
  target: 'es2026',
  module: 'esnext',
};

/** apm's own TypeScript, with the project's files and options exactly as they are written. Close it when done. */
export class BundledCompiler implements Tsc {
  readonly #mount: Mount;
  readonly #tsconfigs: Tsconfigs;
  #api: API | undefined;
  #isLoading = false;

  constructor(mount: Mount, tsconfigs: Tsconfigs) {
    this.#mount = mount;
    this.#tsconfigs = tsconfigs;
  }

  run({ config, flags, roots, files, skipsDeclarations }: Run): TscOutcome {
    const api = (this.#api ??= this.#start());
    this.#isLoading = true;
    const line = api.parseCommandLine(flags);
    const parsed = config ? api.parseConfigFile(config) : undefined;
    const options: CompilerOptions & { baseUrl?: string } = { ...parsed?.options, ...line.options };
    // The compiler refuses `baseUrl`. It is turned into `paths`, or every import that depends on it would be an error
    // too.
    if (config && options.baseUrl) options.paths = this.#tsconfigs.at(config).aliases;
    const program = api.createProgram(files?.length === 0 ? [] : (roots ?? (parsed ?? line).fileNames), options);
    this.#isLoading = false;
    const reported = program.getSourceFileNames().filter((file) => files?.includes(file) ?? !this.#isStandard(file));
    const declared = (options.declaration || options.composite) && !skipsDeclarations ? reported : [];
    const general = [...line.errors, ...(parsed?.errors ?? []), ...program.getProgramDiagnostics()];
    const sources = declared.filter((file) => !isDeclarationFile(file));
    const inFiles = [
      ...(reported.length > 0 ? program.getSyntacticDiagnostics(reported) : []),
      ...(reported.length > 0 ? program.getSemanticDiagnostics(reported) : []),
      ...(sources.length > 0 ? program.getDeclarationDiagnostics(sources) : []),
    ];
    program.dispose();
    return {
      errors: [...told(general, true), ...told(inFiles)],
      defaults: Object.fromEntries(Object.entries(BUNDLED_DEFAULTS).filter(([name]) => !(name in options))),
      emits: !options.noEmit && !options.emitDeclarationOnly,
      references: parsed?.projectReferences?.map(({ path }) => path) ?? [],
    };
  }

  close(): void {
    this.#api?.close();
  }

  #start(): API {
    const tree = treeForCompiler(this.#mount, () => this.#isLoading);
    return new API({
      cwd: this.#mount.layout.root,
      fs: {
        directoryExists: (path) => tree.kindOf(path) === 'directory',
        fileExists: (path) => (this.#isStandard(path) ? serverFS.useOS : tree.kindOf(path) === 'file'),
        getAccessibleEntries: (path) => ({ ...tree.list(path), symlinks: undefined }),
        readFile: (path) => (this.#isStandard(path) ? serverFS.useOS : tree.read(path)),
        realpath: tree.realpath,
        stat: serverFS.fakeStat,
        writeFile: serverFS.noop,
        removeFile: serverFS.noop,
      },
    });
  }

  #isStandard(path: string): boolean {
    return /\/@typescript\/[^/]+\/lib\/lib\.[^/]*d\.ts$/.test(path) && !this.#mount.packageAt(path);
  }
}

function told(errors: readonly Diagnostic[], isGeneral?: true): Diagnosis[] {
  return errors
    .filter(({ category }) => category === 1)
    .map((error) => ({
      file: error.fileName ?? null,
      start: Math.max(error.pos, 0),
      code: error.code,
      message: flattenDiagnosticMessage(error, '\n'),
      isGeneral,
    }));
}
