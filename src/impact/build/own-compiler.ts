import { constants, createContext, runInContext } from 'node:vm';
import { messageOf } from '../../host/errors.ts';
import type { FileTree } from '../../modules/file-tree.ts';

export interface Diagnosis {
  /** Null where it is about the options. */
  file: string | null;
  start: number;
  code: number;
  message: string;
}

interface Request {
  config: string;
  roots: string[];
  /** The project's files to report on. Those of packages always are. */
  files: string[];
  libraries: string;
}

type Ask = (method: keyof FileTree, path: string) => string | undefined;

/** The little that is used of the interface that every TypeScript before 7 has. */
interface TypeScript {
  readConfigFile(path: string, read: unknown): { config: unknown };
  parseJsonConfigFileContent(
    config: unknown,
    host: object,
    folder: string,
    none: undefined,
    path: string,
  ): { options: object; errors: Raw[] };
  createProgram(roots: string[], options: object, host: object): Program;
  createSourceFile(path: string, text: string, options: unknown): unknown;
  getDefaultLibFileName(options: unknown): string;
  flattenDiagnosticMessageText(message: unknown, separator: string): string;
}

interface Program {
  getSourceFiles(): { fileName: string }[];
  getOptionsDiagnostics(): Raw[];
  getSyntacticDiagnostics(file: unknown): Raw[];
  getSemanticDiagnostics(file: unknown): Raw[];
}

interface Raw {
  file?: { fileName: string };
  start?: number;
  code: number;
  category: number;
  messageText: unknown;
}

/**
 * The errors that the TypeScript in `folder` reports for a config, or null where that package has no compiler to call.
 * It runs in a context with no `require` and no `process`, and only text passes between the two.
 */
export function ownErrors(tree: FileTree, folder: string, request: Omit<Request, 'libraries'>): Diagnosis[] | null {
  const code = tree.read(`${folder}/lib/typescript.js`);
  if (!code?.includes('createProgram')) return null;
  const context = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false, wasm: false } });
  const connect = runInContext(`'use strict'; (${compileInside})`, context) as typeof compileInside;
  const compile = connect((method, path) => {
    try {
      return JSON.stringify(tree[method](String(path)));
    } catch (error) {
      return JSON.stringify({ failure: messageOf(error) });
    }
  });
  runInContext(
    `var module = { exports: {} };\n${code}\n;globalThis.compiler = typeof ts === 'object' ? ts : module.exports;`,
    context,
  );
  return JSON.parse(compile(JSON.stringify({ ...request, libraries: `${folder}/lib` }))) as Diagnosis[];
}

/** Its text is evaluated in the context, so it can use nothing of this module's. */
function compileInside(ask: Ask): (request: string) => string {
  const { parse, stringify } = JSON;
  const tree = <Method extends keyof FileTree>(method: Method, path: string): ReturnType<FileTree[Method]> => {
    const text = ask(method, path);
    const answer = text && parse(text);
    if (answer?.failure) throw new Error(answer.failure);
    return answer;
  };
  return (text) => {
    const { config, roots, files, libraries } = parse(text) as Request;
    const ts = (globalThis as unknown as { compiler: TypeScript }).compiler;
    const folder = config.slice(0, config.lastIndexOf('/'));
    const readFile = (path: string): string | undefined => tree('read', path);
    const fileExists = (path: string): boolean => tree('kindOf', path) === 'file';
    const reading = {
      readFile,
      fileExists,
      directoryExists: (path: string) => tree('kindOf', path) === 'directory',
      realpath: (path: string) => tree('realpath', path),
      getCurrentDirectory: () => folder,
    };
    const parsed = ts.parseJsonConfigFileContent(
      ts.readConfigFile(config, readFile).config,
      { ...reading, useCaseSensitiveFileNames: true, readDirectory: () => roots },
      folder,
      undefined,
      config,
    );
    // Referenced projects are read from their source, and nothing is emitted.
    const options = { ...parsed.options, noEmit: true, composite: false, incremental: false, rootDir: undefined };
    const program = ts.createProgram(roots, options, {
      ...reading,
      getDirectories: (path: string) => tree('list', path).directories,
      getSourceFile: (path: string, settings: unknown) => {
        const source = readFile(path);
        return source === undefined ? undefined : ts.createSourceFile(path, source, settings);
      },
      getDefaultLibFileName: (settings: unknown) => `${libraries}/${ts.getDefaultLibFileName(settings)}`,
      getCanonicalFileName: (path: string) => path,
      useCaseSensitiveFileNames: () => true,
      getNewLine: () => '\n',
      writeFile: () => undefined,
    });
    const own = new Set(files);
    const reported = program
      .getSourceFiles()
      .filter(
        ({ fileName }) =>
          own.has(fileName) || (fileName.includes('/node_modules/') && !fileName.startsWith(`${libraries}/`)),
      );
    const raw = [
      ...parsed.errors,
      ...program.getOptionsDiagnostics(),
      ...reported.flatMap((file) => [
        ...program.getSyntacticDiagnostics(file),
        ...program.getSemanticDiagnostics(file),
      ]),
    ];
    const errors = raw.filter(({ category }) => category === 1);
    return stringify(
      errors.map(({ file, start = 0, code, messageText }): Diagnosis => ({
        file: file?.fileName ?? null,
        start,
        code,
        message: ts.flattenDiagnosticMessageText(messageText, '\n'),
      })),
    );
  };
}
