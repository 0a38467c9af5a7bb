import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { remembered, uniqueBy } from '../../host/collections.ts';
import { literalPattern } from '../../host/plain-text.ts';
import { withoutFrontmatter } from '../../usage/components.ts';
import { withoutComments } from '../../usage/tooling/styles.ts';
import type { PackageText } from '../configs/package-text.ts';
import { type Pair, Versions, isCompatible } from '../configs/versions.ts';
import { type Detection, type Symptom, joined } from '../detection.ts';
import type { Workspace } from '../workspace.ts';
import { frameworkOf } from './component.ts';
import { type MarkupNode, readMarkup } from './tree.ts';
import { outerUses } from './unjudged.ts';

/** A piece of syntax that has a meaning to a compiler. `doubtOn` says why the new version may no longer accept it. */
interface Piece {
  name: string;
  offset: number;
  doubtOn(pair: Pair): string | undefined;
}

/** Of an attribute: a directive, a name with a dash, and each modifier. */
const SPECIAL = /^(?!data-|aria-)[a-z]+(?:(?:-[a-z]+)+(?=$|[:.])|(?=:))|[.|][a-zA-Z]{3,}\b/g;
const REFUSES_NEW = /\bcomponent\b[^\n]{0,60}`new [^\n]{0,60} no longer\b/;
const STATEMENT = /@[a-z-]+ [\w-]+(?=\s*;)/g;

/**
 * If a package that compiles the project's files moves, their syntax is looked up in the files of both versions. That
 * only counts as a full check for a patch release, because compilers also change what they accept in minor ones.
 */
export function detectInOwnSyntax(workspace: Workspace): Partial<Detection> {
  const versions = new Versions(workspace);
  const doubts = new Map<string, string | undefined>();
  const uses = outerUses(workspace.job).filter(({ isOwn }) => isOwn);
  return joined(
    uses.map(({ name: compiler, target, file, line, column, via }) => {
      const [before, after] = [versions.seenFrom('before', file, compiler), versions.seenFrom('after', file, compiler)];
      if (!before || !after) return {};
      const path = workspace.pathOf(file);
      const text = before.mount.read(path);
      const pieces = text === undefined ? null : via === 'style' ? statementsIn(text) : piecesIn(text, path);
      const found = joined([]);
      for (const { name, offset, doubtOn } of pieces ?? []) {
        const site = { ...workspace.siteAt(path, offset), via };
        const proof = remembered(doubts, `${before.folder} ${after.folder} ${name}`, () => doubtOn({ before, after }));
        const change = { kind: 'syntax-removed', name } as const;
        if (proof) found.symptoms.push({ target, level: 'possible', basis: 'names', change, proof, sites: [site] });
        else found.reaches.push({ ...site, target, name, owners: [] });
      }
      if (via === 'template') found.symptoms.push(...constructionsOf(workspace, path, { before, after }, target));
      const [from, to] = [before.root.version, after.root.version];
      if (pieces && isCompatible(from, to) && satisfies(to, `~${from}`))
        found.checked.push({ file, line, column, via, target });
      return { ...found, reaches: uniqueBy(found.reaches, ({ name }) => name) };
    }),
  );
}

/** Where code makes a component with `new`, and the new version has a message against that. */
function constructionsOf(workspace: Workspace, component: string, { before, after }: Pair, target: string): Symptom[] {
  if (isCompatible(before.root.version, after.root.version)) return [];
  const imported = new RegExp(`import (\\w+) from ['"][^'"]*/${literalPattern(posix.basename(component))}['"]`);
  return (workspace.imports.importers.get(component) ?? []).flatMap((path) => {
    const text = before.mount.read(path) ?? '';
    const name = imported.exec(text)?.[1];
    const calls = name ? [...text.matchAll(new RegExp(`\\bnew ${name}\\(`, 'g'))] : [];
    const said = calls.length > 0 && after.find('no longer', REFUSES_NEW);
    if (!name || !said || before.find('no longer', REFUSES_NEW)) return [];
    return {
      target,
      level: 'possible',
      basis: 'code',
      change: { kind: 'not-callable', name, owner: null, path: name, now: 'not-constructor' },
      proof: `The new code has a message that says \`new\` no longer works on a component (${said.file}).`,
      sites: calls.map(({ index }) => workspace.siteAt(path, index)),
    };
  });
}

/** If a package uses a statement in one of its own stylesheets, it must accept that statement. */
function statementsIn(sheet: string): Piece[] {
  return [...withoutComments(sheet).matchAll(STATEMENT)].map(({ 0: name, index }) => {
    const shipping = (text: PackageText): string | undefined =>
      text.filesOf().find((path) => path.endsWith('.css') && text.mount.read(path)?.includes(`${name};`));
    const doubtOn = ({ before, after }: Pair): string | undefined => {
      const path = shipping(before);
      return path && !shipping(after) && !after.spells(name)
        ? `Today's version writes this in its own ${posix.basename(path)}, and the new one has it nowhere.`
        : undefined;
    };
    return { name, offset: index, doubtOn };
  });
}

/** Null where the markup does not parse. */
function piecesIn(text: string, path: string): Piece[] | null {
  const within = (nodes: MarkupNode[], parent: string): Piece[] =>
    nodes.flatMap((node) => {
      if (!('tag' in node)) return node.nested.flatMap((inner) => within(inner.nodes, parent));
      const { tag, start: offset, attributes, children } = node;
      if (tag.startsWith('#')) return within(children, parent);
      const words = attributes.flatMap(({ name, start }) =>
        [...name.matchAll(SPECIAL)].map(({ 0: word, index }) => wordAt(word.replace('|', ''), start + index)),
      );
      const isPlain = /^[a-z]+$/.test(parent) && /^(?!slot$)[a-z][a-z\d]*$/.test(tag);
      const nesting = { name: `<${parent}><${tag}>`, offset, doubtOn: (pair: Pair) => misplaced(parent, tag, pair) };
      const own = tag.includes(':') ? wordAt(tag, offset) : { name: `<${tag}>`, offset, doubtOn: () => undefined };
      return [own, ...(isPlain ? [nesting] : []), ...words, ...within(children, tag)];
    });
  const framework = frameworkOf(path);
  try {
    return framework ? within(readMarkup(framework === 'astro' ? withoutFrontmatter(text) : text, framework), '') : [];
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
    throw error;
  }
}

function wordAt(name: string, offset: number): Piece {
  const word = name.replace(/^\./, '');
  const doubtOn = ({ before, after }: Pair): string | undefined => {
    if (!before.spells(word)) return undefined;
    const message = /\W/.test(name) ? after.retirementOf(name) : undefined;
    if (message && !before.retirementOf(name)) return `The new code says "${message.text}" (${message.file}).`;
    const isGone =
      before.find(word, new RegExp(`['"]${literalPattern(word)}['"]`)) && !after.spells(word) && after.isWhole;
    return isGone ? `Today's code has the word ${word}, and the new code has it nowhere.` : undefined;
  };
  return { name, offset, doubtOn };
}

/** A compiler that checks how elements nest has a table of the only children that some may have. */
function misplaced(parent: string, child: string, { before, after }: Pair): string | undefined {
  const row = new RegExp(`\\b${parent}['"]?:\\s*\\{\\s*(?:only|allowed)\\w*:\\s*\\[[^\\]]*\\]`);
  const refusing = (text: PackageText): { file: string } | undefined => {
    const found = text.find(`${parent}:`, row, text.parts, 2000);
    return found && !new RegExp(`['"]${child}['"]`).test(found.text) ? found : undefined;
  };
  const table = refusing(after);
  return table && !refusing(before)
    ? `The new version lists the only elements that <${parent}> may hold, and <${child}> is not among them (${table.file}).`
    : undefined;
}
