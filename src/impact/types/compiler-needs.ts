import lt from 'semver/functions/lt.js';
import { objectOf } from '../../host/json.ts';
import type { Mount } from '../mount/mount.ts';

/** Something in a declaration file that older compilers refuse. */
export interface CompilerNeed {
  since: string;
  what: string;
  pattern: RegExp;
  /** Syntax is refused even with `skipLibCheck`. */
  isSyntax: boolean;
}

const syntax = (since: string, what: string, pattern: RegExp): CompilerNeed => ({
  since,
  what,
  pattern,
  isSyntax: true,
});
const library = (since: string, what: string, pattern: RegExp): CompilerNeed => ({
  ...syntax(since, what, pattern),
  isSyntax: false,
});

/** The newest first. */
const NEEDS = [
  library('5.7', 'a typed array with a type argument', /\b(?:(?:Big)?(?:Int|Uint)\d+(?:Clamped)?Array|Float\d+Array)</),
  syntax('5.6', 'an export that is named by a string', /\bexport\s*\{[^}]*\bas\s+['"]/),
  library('5.6', 'a built-in iterator type', /(?<![\w.])(?:(?:Array|Map|Set)Iterator|IteratorObject)</),
  library('5.4', '`NoInfer`', /(?<![\w.])NoInfer</),
  syntax('5.0', 'a `const` type parameter', /[<,]\s*const\s+\w+\s*(?:extends\b|[=,>])/),
  syntax('4.7', 'a variance annotation', /[<,]\s*(?:in|out)\s+(?:out\s+)?\w+\s*(?:extends\b|[=,>])/),
  syntax('4.5', 'a `type` modifier on an imported name', /\b(?:import|export)\s*\{(?:[^}]*,)?\s*type\s+(?!as\b)\w/),
];

const COMMENT = /\/\*[^]*?\*\/|^\s*\/\/.*/gm;

export function needsBeyond(version: string, checksLibraries: boolean): CompilerNeed[] {
  return NEEDS.filter(({ since, isSyntax }) => lt(version, `${since}.0-0`) && (isSyntax || checksLibraries));
}

/** A standard library name does not count if the file declares or imports that name itself. */
export function firstNeedIn(declarations: string, needs: CompilerNeed[]): CompilerNeed | undefined {
  const code = declarations.replace(COMMENT, '');
  return needs.find(({ pattern, isSyntax }) => {
    const found = pattern.exec(code)?.[0];
    if (found === undefined || isSyntax) return found !== undefined;
    return !new RegExp(`\\b(?:type|interface|class|import\\b[^;]*?)\\s*\\b${found.slice(0, -1)}\\b`).test(code);
  });
}

/** What a package's file needs, unless the package gives older compilers other files. */
export function packageNeed(mount: Mount, file: string, needs: CompilerNeed[]): CompilerNeed | undefined {
  const owner = mount.packageAt(file);
  const need = firstNeedIn(mount.read(file) ?? '', needs);
  if (!owner || !need) return undefined;
  const { typesVersions, exports = null } = objectOf(mount.manifestIn(mount.folderOf(owner)));
  const byVersion = Object.keys(objectOf(typesVersions)).some((range) => range !== '*');
  return byVersion || JSON.stringify(exports).includes('"types@') ? undefined : need;
}
