import { posix } from 'node:path';
import { sortedBy } from '../../../host/collections.ts';
import { isDeclarationFile } from '../../../usage/analyzers.ts';
import { closest, constantText, keyName } from '../../../usage/syntax/tree.ts';
import { nodesIn } from '../syntax/source-file.ts';
import { type Definition, implementationOf } from './definitions.ts';
import type { BothVersions } from './destinations.ts';
import type { PackageSurface } from './package-surface.ts';

/** Short files that do different things can have nearly the same words. */
const LEAST_WORDS = 100;
const LEAST_KEPT = 0.55;
const LEAST_LEAD = 0.15;
const MOST_CANDIDATES = 40;
/** A class may be handed to a function that mixes something into it. */
const NAMED_VALUE = /^(?:module\.exports =|export default) (?:(?:(?:[\w$]+\()?class|function) ([\w$]+)|([\w$]+);?$)/m;

/** If the old version re-exported a name from a file, the new subpaths that lead to that file. */
export function sourcesOf(old: Definition[], { after }: BothVersions): string[] {
  const stems = old.flatMap(stemsBehind);
  return stems.length === 0 ? [] : after.subpaths().filter((home) => stems.includes(stemOf(home)));
}

/** The new exports that pass on the file that the old name stood for: the whole of it, or its old value by that one's own name. */
export function exportsOfSameFile(old: Definition[], { before, after }: BothVersions): Definition[] {
  const isWhole = (one: Definition): boolean => {
    const { node } = implementationOf(one);
    return (
      node.type === 'ImportDefaultSpecifier' || (node.type === 'CallExpression' && keyName(node.callee) === 'require')
    );
  };
  const stems = old.filter(isWhole).flatMap(stemsBehind);
  if (stems.length === 0) return [];
  const isOfFile = (path: string): boolean => stemOf(path) !== 'index' && stems.includes(stemOf(path));
  const named = [...before.code.texts]
    .flatMap(([path, text]) => (isOfFile(path) ? (NAMED_VALUE.exec(text)?.slice(1).find(Boolean) ?? []) : []))
    .flatMap((name) => after.code.named(name))
    .filter(({ file, owner }) => owner === 'exports' && isOfFile(file.path));
  const passed = (after.entry('.')?.files ?? [])
    .flatMap((path) => after.code.inFile(path))
    .filter((one) => isWhole(one) && stemsBehind(one).some((stem) => stem !== 'index' && stems.includes(stem)));
  return passed.length > 0 ? passed : named;
}

function stemsBehind(definition: Definition): string[] {
  const meant = implementationOf(definition);
  const imported = closest(meant, ({ node }) => node.type === 'ImportDeclaration') ?? meant;
  const [path, other] = nodesIn(definition.file, imported.node)
    .flatMap(({ node }) => constantText(node) ?? [])
    .filter((text) => /^\.\.?\//.test(text));
  return path && !other ? [stemOf(path)] : [];
}

/**
 * Finds a renamed file: the one new subpath in the same folder that has most of the old file's words, including its
 * name.
 */
export function renamedFileOf(subpath: string, { before, after }: BothVersions): string[] {
  const own = wordsAt(before, subpath);
  if (own.size < LEAST_WORDS) return [];
  const isBeside = (home: string): boolean => posix.dirname(home) === posix.dirname(subpath);
  const fresh = after.subpaths().filter((home) => isBeside(home) && before.filesAt(home).length === 0);
  const scored = fresh.slice(0, MOST_CANDIDATES).map((home) => {
    const words = wordsAt(after, home);
    return { home, words, kept: [...own].filter((word) => words.has(word)).length / own.size };
  });
  const [best, next] = sortedBy(scored, ({ kept }) => -kept);
  const isClear = best && best.kept >= Math.max(LEAST_KEPT, (next?.kept ?? 0) + LEAST_LEAD);
  return isClear && best.words.has(stemOf(subpath)) ? [best.home] : [];
}

function wordsAt(surface: PackageSurface, subpath: string): Set<string> {
  const files = surface.filesAt(subpath).filter((one) => !isDeclarationFile(one));
  return new Set(files.flatMap((file) => surface.code.textAt(posix.normalize(file))?.match(/\w+/g) ?? []));
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\.[cm]?[jt]s$/, '');
}
