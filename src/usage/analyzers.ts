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

export function isSourceFile(path: string): boolean {
  return posix.extname(path).toLowerCase() in ANALYZERS;
}

export function isTypeScriptFile(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isDeclarationFile(path: string): boolean {
  return /\.d\.[cm]?ts$/.test(path);
}

export function scriptsIn(path: string, text: string): Script[] {
  return ANALYZERS[posix.extname(path).toLowerCase()]?.(text) ?? [];
}
