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

/** Every string that could be a module specifier. It is a superset, found without parsing. */
export function quotedSpecifiers(text: string): Set<string> {
  const found = new Set<string>();
  for (const [, , specifier = ''] of text.matchAll(text.includes('createRequire') ? SPECIFIER_OR_ARGUMENT : SPECIFIER))
    found.add(specifier);
  for (const [, path, runtime] of text.matchAll(DIRECTIVE))
    found.add(path === undefined ? `${runtime}/jsx-runtime` : path.replace(/^(?!\.{0,2}\/)/, './'));
  return found;
}
