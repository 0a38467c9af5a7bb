import { isDeclarationFile, isTypeScriptFile } from './analyzers.ts';

/** Sizes are in characters. */
const MINIFIED = { size: 20_000, line: 300 };
const LARGER_THAN_HANDWRITTEN = 250_000;
/** What compilers and bundlers leave in their output. */
const MARKS = /^\/\/# sourceMappingURL=|\(exports, ?['"]__esModule['"]|__webpack_|^var __\w+ = |^\/\/ src\/\S+$/m;

/** Too much generated code for findings in it to help, and the time would go into it. */
export function isBundle(path: string, text: string): boolean {
  // Generated TypeScript is compiled with the project, however large it is.
  if (text.length < MINIFIED.size || (isTypeScriptFile(path) && !isDeclarationFile(path))) return false;
  return text.length > LARGER_THAN_HANDWRITTEN || text.length / text.split('\n').length > MINIFIED.line;
}

export function looksCompiled(path: string, text: string): boolean {
  return isDeclarationFile(path) || isBundle(path, text) || MARKS.test(text);
}
