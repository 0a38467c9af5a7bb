import lt from 'semver/functions/lt.js';
import satisfies from 'semver/functions/satisfies.js';
import { version as BUNDLED_VERSION } from 'typescript';
import { remembered } from '../../host/collections.ts';
import { objectOf } from '../../host/json.ts';
import type { MountedPackage } from '../mount/layout.ts';
import type { Mount } from '../mount/mount.ts';
import type { Config } from '../source/configs.ts';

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
  syntax('5.3', 'an import attribute', /\bwith\s*:?\s*\{\s*['"]?(?:resolution-mode|type)['"]?\s*:\s*['"]/),
  syntax('5.0', '`export type *`', /\bexport\s+type\s*\*/),
  syntax('5.0', 'a `const` type parameter', /[<,]\s*const\s+\w+\s*(?:extends\b|[=,>])/),
  syntax('4.9', 'an `accessor` field', /^\s*(?:\w+ )*accessor [\w$]+\s*[:;]/m),
  syntax('4.7', 'a variance annotation', /[<,]\s*(?:in|out)\s+(?:out\s+)?\w+\s*(?:extends\b|[=,>])/),
  syntax('4.5', 'a `type` modifier on an imported name', /\b(?:import|export)\s*\{(?:[^}]*,)?\s*type\s+(?!as\b)\w/),
];

/** The table has all the syntax that declarations gained after this release, and only some from before. */
const LISTED_AFTER = '4.7.0';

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

const finders = new Map<string, ((text: string) => CompilerNeed | undefined) | null>();

/** With no need to look for, the file is not read. */
function needOf(mount: Mount, file: string, version: string, checksLibraries: boolean): CompilerNeed | undefined {
  const find = remembered(finders, `${version} ${checksLibraries}`, () => {
    const needs = needsBeyond(version, checksLibraries);
    return needs.length > 0 ? (text: string) => firstNeedIn(text, needs) : null;
  });
  return find ? mount.derived(file, find) : undefined;
}

/** Whether declarations have gained more syntax since this release than the table lists. */
export function isVeryOld(version: string): boolean {
  return lt(version, LISTED_AFTER);
}

/** Whether a compiler might fail to parse a declaration file. Only that compiler can tell for sure. */
export function mayNotParse(mount: Mount, file: string, version: string): boolean {
  return isVeryOld(version) || needOf(mount, file, version, false) !== undefined;
}

/** What a package's file needs, unless the package gives this compiler other files. */
export function packageNeed(mount: Mount, file: string, { version, options }: Config): CompilerNeed | undefined {
  const owner = mount.packageAt(file);
  const need = needOf(mount, file, version, !options.skipLibCheck);
  return owner && need && !givesOtherTypes(mount, owner, version) ? need : undefined;
}

/** Whether a package may give this compiler other declarations than it gives apm's. */
export function givesOtherTypes(mount: Mount, owner: MountedPackage, version: string): boolean {
  const { typesVersions, exports = null } = objectOf(mount.manifestIn(mount.folderOf(owner)));
  const conditions = [...JSON.stringify(exports).matchAll(/"types@([^"]+)"/g)].map(([, range = '']) => range);
  return [...Object.keys(objectOf(typesVersions)), ...conditions].some(
    (range) => satisfies(version, range) !== satisfies(BUNDLED_VERSION, range),
  );
}
