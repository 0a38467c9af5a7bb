import { posix } from 'node:path';
import { astroScripts, componentScripts } from './components.ts';
import type { Dialect, Script } from './syntax/parse.ts';

/** Finds the scripts in one kind of file. */
type Analyzer = (text: string) => Script[];

const wholeFile =
  (dialect: Dialect): Analyzer =>
  (code) => [{ code, dialect, markup: [] }];

const ANALYZERS: Record<string, Analyzer> = {
  '.js': wholeFile('js'),
  '.jsx': wholeFile('js'),
  '.mjs': wholeFile('js'),
  '.cjs': wholeFile('js'),
  '.ts': wholeFile('ts'),
  '.mts': wholeFile('ts'),
  '.cts': wholeFile('ts'),
  '.tsx': wholeFile('tsx'),
  '.vue': (text) => componentScripts(text, 'vue'),
  '.svelte': (text) => componentScripts(text, 'svelte'),
  '.astro': astroScripts,
};

/** The commands that run a JavaScript or TypeScript file. */
export const RUNNER = /^(?:node(?:js|mon)?|babel-node|ts-node(?:-\w+)?|tsx|bun|deno|zx)$/;

const SHEBANG = /^\uFEFF?#!(.*)/;

export function isSourceFile(path: string): boolean {
  return posix.extname(path).toLowerCase() in ANALYZERS;
}

export function isTypeScriptFile(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

/** `path` is from the project's folder. */
export function isTestFile(path: string): boolean {
  return /(?:^|\/)(?:__tests__|tests?|spec|e2e|cypress)\/|(?:^|[/._-])(?:test|spec|cy)\.[cm]?[jt]sx?$/.test(path);
}

/** It is a test, a story, a tool's config or something that serves those, so no build for users has it. */
export function isDevelopmentFile(path: string): boolean {
  return isTestFile(path) || /(?:^|\/)__mocks__\/|(?:\.config|\.stories|\bsetupTests)\.\w+$/.test(path);
}

/** `path` is from its package's folder. Only at the top do these folders hold helpers and not the product. */
export function isApplicationCode(path: string): boolean {
  const isHelper = /^(?:scripts|build|config|plugins?|examples?|docs?|bench\w*)\//.test(path);
  return !isHelper && !isDevelopmentFile(path) && !isDeclarationFile(path);
}

export function hasNodeShebang(text: string): boolean {
  return runnerOf(text) !== undefined;
}

/** Whether a file that is run or imported is a script. Such a file needs no extension. `text` may be only its start. */
export function isScript(path: string, text: string): boolean {
  return isSourceFile(path) || hasNodeShebang(text) || (!posix.extname(path) && !SHEBANG.test(text));
}

export function scriptsIn(path: string, text: string): Script[] {
  const analyzer = ANALYZERS[posix.extname(path).toLowerCase()];
  if (analyzer || !isScript(path, text)) return analyzer?.(text) ?? [];
  return wholeFile(/^(?:ts|bun|deno)/.test(runnerOf(text) ?? '') ? 'ts' : 'js')(text);
}

function runnerOf(text: string): string | undefined {
  const words = SHEBANG.exec(text)?.[1]?.split(/[\s/]/);
  return words?.find((word) => RUNNER.test(word));
}
