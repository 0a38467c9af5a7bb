import { isDeclarationFile, isTypeScriptFile } from '../../usage/analyzers.ts';

const AUGMENTATION = /(?:^|[;}]|\*\/)\s*(?:export\s+)?declare\s+(?:global\b|module\s+['"])/m;
const LIBRARY = /<reference lib=/;
/** `import 'kit'`, `import type {} from 'kit'` and `<reference types="kit" />`, but not a stylesheet. */
const NAMELESS_IMPORT =
  /(?:^\W?[ \t]*import\s*(?:(?:type\s*)?\{\s*\}\s*from\s*)?|<reference\s+types\s*=\s*)['"]([^.'"][^'"\n]*)(?<!\.(?:s?css|less))['"]/gm;
const COMMONJS = /\brequire\(|\bexports\b/;
const TOKEN =
  /\/\*[^]*?\*\/|\/\/.*|(['"])(?:\\.|(?!\1)[^\\\n])*\1|`(?:\\.|[^\\`])*`|[{}]|(?<![\w$.])(?:export\b|import\b(?!\s*\(|\s+[\w$]+\s*=(?!\s*require\b)))/g;

/** A file with no import or export at its top level. All that it declares is global. */
export function isScript(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    else if (depth === 0 && (token === 'import' || token === 'export')) return false;
  }
  return true;
}

export function declaresGlobals(text: string): boolean {
  return AUGMENTATION.test(text) || isScript(text);
}

/** Whether a file can change what another means, even though that one does not import it. */
export function reachesOthers(text: string): boolean {
  return declaresGlobals(text) || LIBRARY.test(text) || /\bexport as namespace /.test(text);
}

/** What a file imports only for its effect on other files. */
export function namelessImportsIn(text: string): string[] {
  return [...text.matchAll(NAMELESS_IMPORT)].flatMap(([, specifier]) => specifier ?? []);
}

/** Whether a file of the project is part of every compilation, since others may use it without an import. */
export function isAmbient(path: string, text: string): boolean {
  const mayBeScript = isTypeScriptFile(path) || (path.endsWith('.js') && !COMMONJS.test(text));
  return (
    isDeclarationFile(path) || (mayBeScript ? declaresGlobals(text) : AUGMENTATION.test(text)) || LIBRARY.test(text)
  );
}
