/** The package that a specifier names, or null for a path, a URL or a `#` import. */
export function packageNameOf(specifier: string): string | null {
  return /^(?:@[^/]+\/)?[^./#@][^/?:]*(?=$|[/?])/.exec(specifier)?.[0] ?? null;
}

export function isRelative(specifier: string): boolean {
  return /^\.\.?(?:\/|$)/.test(specifier);
}

// These patterns start at the quote and look back, which is several times faster than starting at the keywords.
/**
 * A string after a keyword that loads a module, after a comment, or at the start of a line. Also any relative path that
 * is passed to a call.
 */
const SPECIFIER =
  /(['"`])(?:(?<=(?:\b(?:from|import|require|module|types\s*=)[^\S\n]*\(?|\*\/|^)[^\S\n]*.)|(?=\.\.?\/[^'"`])(?<=\([^\S\n]*.))(?=(.{1,1024}?)\1)/gm;
/** The function that `createRequire` returns can have any name, so every first argument counts. */
const SPECIFIER_OR_ARGUMENT = /(['"`])(?<=(?:\bfrom|\bimport|\(|\*\/|^)[^\S\n]*.)(?=(.{1,1024}?)\1)/gm;
const DIRECTIVE = /<reference\s+path\s*=\s*['"]([^'"\n]+)|@jsxImportSource\s+([^\s*]+)/g;

/** The load or the variable that a path is written for. It is matched against the text before `__dirname`. */
const TAKER = /(?:\b(?:require|import)\s*\(|\b(\w+)\s*=)\s*(?:`\$\{|(?:[\w.]|require\([^()]*\))*\(\s*)?$/;
/** As in `__dirname + '/db'`, `${__dirname}/db` and `join(__dirname, 'lib', 'db')`. */
const BELOW_DIRNAME = /\b__dirname(?:\}(\/[^`$\n]+)`|((?:\s*[+,]\s*['"`][^'"`\n]*['"`])+))/g;
const BY_MAIN = /\brequire\.main\.require\(\s*['"`](\.[^'"`\n]+)/g;
const FOLDERS_ABOVE = ['', '../', '../../', '../../../', '../../../../'];

/** A specifier of the main file as another file would write it, for each folder that the main file is likely to be in. */
export function fromFoldersAbove(specifier: string): string[] {
  return FOLDERS_ABOVE.map((above) => above + specifier);
}

/** The relative specifiers that stand for loads by `__dirname` or through the main file. */
export function builtSpecifiers(text: string): string[] {
  const isLoaded = ({ index }: RegExpExecArray): boolean => {
    const [taker = '', variable] = TAKER.exec(text.slice(Math.max(0, index - 100), index)) ?? [];
    return /\b(?:require|import)\b/.test(taker) || (variable !== undefined && text.includes(`require(${variable})`));
  };
  const paths = text.includes('__dirname') ? [...text.matchAll(BELOW_DIRNAME)].filter(isLoaded) : [];
  const byMain = text.includes('require.main') ? [...text.matchAll(BY_MAIN)] : [];
  return [
    ...paths.map(([, path, parts = '']) => `.${path ?? parts.replace(/\s*([+,])\s*.([^'"`]*)./g, joinedPart)}`),
    ...byMain.flatMap(([, specifier = '']) => fromFoldersAbove(specifier)),
  ].filter(isRelative);
}

function joinedPart(_: string, operator: string, part: string): string {
  return operator === ',' ? `/${part}` : part;
}

/** Every string that could be a module specifier. It is a superset, found without parsing. */
export function quotedSpecifiers(text: string): Set<string> {
  const found = new Set<string>();
  for (const [, , specifier = ''] of text.matchAll(text.includes('createRequire') ? SPECIFIER_OR_ARGUMENT : SPECIFIER))
    found.add(specifier);
  for (const [, path, runtime] of text.matchAll(DIRECTIVE))
    found.add(path === undefined ? `${runtime}/jsx-runtime` : path.replace(/^(?!\.{0,2}\/)/, './'));
  for (const specifier of builtSpecifiers(text)) found.add(specifier);
  return found;
}
