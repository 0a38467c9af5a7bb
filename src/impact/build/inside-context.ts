import type { FileTree } from '../../modules/file-tree.ts';
import type { Diagnosis, Run, TscOutcome } from './tsc.ts';

/** `identify` gives a name for the contents of a package's file, so that a known one need not be read. */
type Ask = (method: keyof FileTree | 'identify', path: string, isLoading: boolean) => string | undefined;
type Options = Record<string, unknown>;

/** The little that is used of the interface that TypeScript has from 3 to 6. */
interface TypeScript {
  versionMajorMinor: string;
  JSDocParsingMode?: { ParseForTypeErrors: number };
  optionDeclarations: { name: string; type: Map<string, number>; defaultValueDescription?: unknown }[];
  parseCommandLine(args: string[], read: unknown): Parsed;
  getParsedCommandLineOfConfigFile(path: string, flags: Options, host: object): Parsed | undefined;
  getConfigFileParsingDiagnostics(parsed: Parsed): Raw[];
  matchFiles(...args: unknown[]): string[];
  createProgram(roots: string[], options: Options, host: object): Program;
  createSourceFile(path: string, text: string, settings: unknown): SourceFile;
  getDefaultLibFileName(options: unknown): string;
  getAutomaticTypeDirectiveNames(options: Options, host: object): string[];
  getEmitScriptTarget(options: Options): number;
  getEmitModuleKind(options: Options): number;
  getEmitModuleResolutionKind(options: Options): number;
  flattenDiagnosticMessageText(message: unknown, separator: string): string;
}

interface Parsed {
  options: Options;
  fileNames: string[];
  errors: Raw[];
  projectReferences?: { path: string }[];
}

interface Program extends Record<`get${'Options' | 'Global'}Diagnostics`, () => Raw[]> {
  getSourceFiles(): SourceFile[];
  getSyntacticDiagnostics(file: SourceFile): Raw[];
  getSemanticDiagnostics(file: SourceFile): Raw[];
  getDeclarationDiagnostics(file: SourceFile): Raw[];
}

interface SourceFile {
  fileName: string;
  text: string;
  resolvedModules?: unknown;
  resolvedTypeReferenceDirectiveNames?: unknown;
  isDeclarationFile: boolean;
}

interface Raw {
  file?: SourceFile;
  start?: number;
  code: number;
  category: number;
  messageText: unknown;
}

/** This function's text is evaluated inside the compiler's context, so it can't use anything else from this module. */
export function connectInside(ask: Ask, libraries: string): (request: string) => string {
  const context = globalThis as unknown as { compiler: TypeScript; parsed?: Map<string, SourceFile>[] };
  const ts = context.compiler;
  let isLoading = false;
  /** The options that affect how a file is parsed and bound. Only programs that agree on them can share a file. */
  let optionsKey = '';
  const answers = new Map<string, string | undefined>();
  const tree = <Method extends keyof FileTree>(method: Method, path: string): ReturnType<FileTree[Method]> => {
    const key = `${method} ${path}`;
    const text = answers.has(key) ? answers.get(key) : ask(method, path, isLoading);
    if (isLoading && (method !== 'read' || path.endsWith('.json'))) answers.set(key, text);
    return text && method !== 'read' ? JSON.parse(text) : (text as ReturnType<FileTree[Method]>);
  };
  const readFile = (path: string): string | undefined => tree('read', path);
  const realpath = (path: string): string => tree('realpath', path);
  const directoryExists = (path: string): boolean => tree('kindOf', path) === 'directory';
  // Most declaration files are the same as in one of the last connections, so their syntax trees are reused.
  const earlier = context.parsed?.filter(({ size }) => size > 0).slice(0, 2) ?? [];
  const declarations = new Map<string, SourceFile>();
  context.parsed = [declarations, ...earlier];

  // Before 5.3 every doc comment is parsed, though none in a declaration file can cause an error.
  const withoutDocs = (path: string, text?: string): string | undefined =>
    !ts.JSDocParsingMode && path.endsWith('.d.ts') ? text?.replace(/^([ \t]*\/\*)\*(?!\/)/gm, '$1 ') : text;
  /** The last program, which the next run takes if only its questions differ. */
  let last: { inputs: string; program: Program } | undefined;

  const hostIn = (folder: string): object => ({
    readFile,
    realpath,
    directoryExists,
    fileExists: (path: string) => tree('kindOf', path) === 'file',
    getCurrentDirectory: () => folder,
    getDirectories: (path: string) => tree('list', path).directories,
    readDirectory: (path: string, extensions: unknown, excludes: unknown, includes: unknown, depth: unknown) => {
      const list = (one: string): unknown => tree('list', one);
      return ts.matchFiles(path, extensions, excludes, includes, true, folder, depth, list, realpath, directoryExists);
    },
    getSourceFile: (path: string, settings?: { impliedNodeFormat?: number }) => {
      const identity = ask('identify', path, isLoading);
      const key = `${optionsKey} ${settings?.impliedNodeFormat} ${identity} ${path}`;
      const known = [declarations, ...earlier].find((one) => one.has(key))?.get(key);
      const isCurrent = declarations.has(key) || (known && identity);
      const text = isCurrent ? known?.text : withoutDocs(path, readFile(path));
      // Like tsc, it parses only those comments that can cause an error.
      const sparing = { ...settings, jsDocParsingMode: ts.JSDocParsingMode?.ParseForTypeErrors };
      const given = typeof settings === 'object' ? sparing : settings;
      // Before 5.3, a file also holds where its imports led in the last program, which may have had another install.
      if (known) known.resolvedModules = known.resolvedTypeReferenceDirectiveNames = undefined;
      if (text === undefined) return undefined;
      const source = known?.text === text ? known : ts.createSourceFile(path, text, given);
      if (source.isDeclarationFile) declarations.set(key, source);
      return source;
    },
    getDefaultLibFileName: (options: unknown) => `${libraries}/${ts.getDefaultLibFileName(options)}`,
    getCanonicalFileName: (path: string) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
    writeFile: () => undefined,
    onUnRecoverableConfigFileDiagnostic: () => undefined,
  });

  const defaultsOf = (options: Options, host: object): TscOutcome['defaults'] => {
    const chosen: Record<string, number> = {
      target: ts.getEmitScriptTarget(options),
      module: ts.getEmitModuleKind(options),
      moduleResolution: ts.getEmitModuleResolutionKind(options),
    };
    const defaults = ts.optionDeclarations.flatMap(({ name, type, defaultValueDescription }) => {
      if (options[name] !== undefined) return [];
      if (name === 'types') return [[name, ts.getAutomaticTypeDirectiveNames(options, host).join()]];
      if (name in chosen) return [[name, [...type].find(([, value]) => value === chosen[name])?.[0]]];
      return defaultValueDescription === true ? [[name, 'true']] : [];
    });
    return Object.fromEntries(defaults);
  };

  const told = (errors: Raw[], isGeneral?: true): Diagnosis[] =>
    errors
      .filter(({ category }) => category === 1)
      .map(({ file, start = 0, code, messageText }) => {
        const message = ts.flattenDiagnosticMessageText(messageText, '\n');
        return { file: file?.fileName ?? null, start, code, message, isGeneral };
      });

  return (text) => {
    const { folder, config, flags, roots, files, skipsDeclarations, skipsGeneral } = JSON.parse(text) as Run;
    const host = hostIn(folder);
    isLoading = true;
    const line = ts.parseCommandLine(flags, readFile);
    const parsed = config ? ts.getParsedCommandLineOfConfigFile(config, line.options, host) : undefined;
    const { options, fileNames, projectReferences = [] } = parsed ?? line;
    optionsKey = JSON.stringify([options.target, options.strict, options.alwaysStrict, options.moduleDetection]);
    const rootNames = files?.length === 0 ? [] : (roots ?? fileNames);
    const inputs = JSON.stringify([folder, config, flags, rootNames]);
    if (last?.inputs !== inputs) last = { inputs, program: ts.createProgram(rootNames, options, host) };
    const { program } = last;
    const defaults = defaultsOf(options, host);
    isLoading = false;
    const wanted = files && new Set(files);
    const folders = files?.filter((path) => path.endsWith('/')) ?? [];
    const isReported = ({ fileName }: SourceFile): boolean =>
      wanted
        ? wanted.has(fileName) || folders.some((path) => fileName.startsWith(path))
        : !fileName.startsWith(`${libraries}/`);
    const reported = program.getSourceFiles().filter(isReported);
    const general = (): Raw[] => [
      ...line.errors,
      ...(parsed ? ts.getConfigFileParsingDiagnostics(parsed) : []),
      ...program.getOptionsDiagnostics(),
      ...(files?.length !== 0 ? program.getGlobalDiagnostics() : []),
    ];
    const ofProgram = skipsGeneral ? [] : general();
    // From 5.6 on, `noEmit` no longer hides the errors of writing declarations.
    const isHidden = skipsDeclarations || (options.noEmit && parseFloat(ts.versionMajorMinor) < 5.6);
    const declares = (options.declaration || options.composite) && !isHidden;
    const inFiles = reported.flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
      ...(declares && !file.isDeclarationFile ? program.getDeclarationDiagnostics(file) : []),
    ]);
    const outcome: TscOutcome = {
      errors: [...told(ofProgram, true), ...told(inFiles)],
      defaults,
      emits: !options.noEmit && !options.emitDeclarationOnly,
      references: projectReferences.map(({ path }) => path),
    };
    return JSON.stringify(outcome);
  };
}
