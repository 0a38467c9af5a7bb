import { type Path, keyName } from '../../../usage/syntax/tree.ts';
import type { Edit } from '../repair.schema.ts';
import { type Load, type Taken, loadsIn } from './loads.ts';
import { moveTaken, onNextLine, removal, removalFrom } from './move-taken.ts';
import { braced, isReserved } from './rename-taken.ts';
import {
  type SourceFile,
  type Splice,
  endOf,
  indentAt,
  inserting,
  lineBreakOf,
  parseSource,
  quotedIn,
  replacing,
  spliced,
  startOf,
  textOf,
} from './source-file.ts';

/** A pass rewrites one load, and the next pass parses the result. */
export function withMoves(start: SourceFile, moves: Edit['moves']): SourceFile {
  let file = start;
  const passes = loadsIn(start).length * moves.length;
  const isDone = new Set<string>();
  for (let pass = 0; pass < passes; pass++) {
    const rewritten = loadsIn(file).map((load, index) => {
      const own = load.taken.flatMap((taken) => {
        const move = moves.find(({ from }) => from.specifier === load.specifier && from.name === taken.name);
        return move ? [{ ...move.to, taken }] : [];
      });
      // A module that stays whole, and is now read through a member, still looks unmoved.
      const key = `${index} ${textOf(file, load.statement.node)}`;
      return { key, text: isDone.has(key) ? file.text : spliced(file, moveTaken(file, load, own)) };
    });
    const next = rewritten.find(({ text }) => text !== file.text);
    if (!next) break;
    isDone.add(next.key);
    file = parseSource(file.path, next.text);
  }
  return file;
}

export function withImports(start: SourceFile, imports: Edit['imports']): SourceFile {
  return imports.reduce((file, needed) => {
    const splices = needed.declaration ? declaring(file, needed.name, needed.declaration) : importing(file, needed);
    return parseSource(file.path, spliced(file, splices));
  }, start);
}

/** Whether the file has this export under its own name already, or has no variable of that name. */
export function canImport(file: SourceFile, specifier: string, name: string): boolean {
  const isIt = (one: Taken): boolean => one.name === name && one.local !== null && keyName(one.local) === name;
  return (
    loadsIn(file).some((load) => load.specifier === specifier && load.taken.some(isIt)) ||
    (!isReserved(name) && !file.paths.some((path) => path.node.type === 'Identifier' && isVariable(path, name)))
  );
}

function isVariable({ node, key, parent }: Path, name: string): boolean {
  const isMember = key === 'property' || key === 'key' || (key === 'right' && parent?.node.type === 'TSQualifiedName');
  return keyName(node) === name && !isMember;
}

/** The declaration goes below the imports, and an import of its name goes away. */
function declaring(file: SourceFile, name: string, declaration: string): Splice[] {
  const loads = loadsIn(file).filter(({ kind, statement }) => kind === 'import' && isTopLevel(statement));
  const last = loads.at(-1)?.statement.node;
  if (!last) return [];
  const text = declaration.replaceAll('\n', lineBreakOf(file));
  const isIt = ({ local }: Taken): boolean => local !== null && keyName(local) === name;
  const load = loads.find(({ taken }) => taken.some(isIt));
  const gone = load && (load.taken.length === 1 ? load.statement.node : load.taken.find(isIt)?.node);
  if (gone === last) return [replacing(last, (loads.length > 1 ? lineBreakOf(file) : '') + text)];
  return [...(gone ? [removal(file, gone)] : []), onNextLine(file, last, lineBreakOf(file) + text)];
}

function importing(
  file: SourceFile,
  { specifier, name, local: word = name, isType }: Edit['imports'][number],
): Splice[] {
  const isWhole = name === '*' || name === 'default';
  const firstUse = file.paths.find((path) => isVariable(path, word))?.node;
  // An import hoists, and a `require` further down would come too late.
  const isInTime = ({ kind, statement }: Load): boolean =>
    kind === 'import' || (kind === 'require' && (!firstUse || startOf(statement.node) <= startOf(firstUse)));
  const atTop = loadsIn(file).filter(({ kind, statement }) => kind !== 'export' && isTopLevel(statement));
  const loads = atTop.filter(isInTime);
  const same = loads.filter((load) => load.specifier === specifier);
  const isTypeOnly = ({ statement: { node } }: Load): boolean => 'importKind' in node && node.importKind === 'type';
  const takesIt = ({ taken }: Load): boolean => taken.some(({ local }) => local && textOf(file, local) === word);
  if (atTop.some((load) => load.specifier === specifier && takesIt(load))) return [];
  const last = same
    .flatMap((load) => (isTypeOnly(load) === isType ? load.taken : []))
    .findLast(({ form }) => form === 'listed');
  if (last && !isWhole) {
    const isOnOwnLine = /\n[ \t]*$/.test(file.text.slice(0, startOf(last.node)));
    const gap = isOnOwnLine ? lineBreakOf(file) + indentAt(file, startOf(last.node)) : ' ';
    return [inserting(endOf(last.node), `,${gap}${name}`)];
  }
  const [own] = same;
  const opening =
    own?.kind === 'import' && !isTypeOnly(own) && !isType && own.taken[0]?.form === 'listed'
      ? file.text.indexOf('{', startOf(own.statement.node))
      : -1;
  if (name === 'default' && opening >= 0) return [inserting(opening, `${word}, `)];
  const anchor = (same[0] ?? loads[0])?.statement.node;
  const program = file.paths.find(({ node }) => node.type === 'Program')?.node;
  if (program?.type !== 'Program' || !program.body[0]) return [];
  const source = quotedIn(file, specifier);
  const end = textOf(file, anchor ?? program.body[0]).endsWith(';') || (!anchor && /;\s*$/m.test(file.text)) ? ';' : '';
  const line =
    isType || (anchor ? anchor.type === 'ImportDeclaration' : program.sourceType === 'module')
      ? `import ${isType ? 'type ' : ''}${isWhole ? word : braced(file, name)} from ${source}${end}`
      : `const ${name === '*' ? word : braced(file, isWhole ? `default: ${word}` : name)} = require(${source})${end}`;
  if (anchor) return [onNextLine(file, anchor, line)];
  // A comment on the first statement stays with it.
  const top = program.directives.at(-1) ?? program.interpreter;
  const first = startOf(program.body[0]);
  const at = /\/\*\*(?:(?!\*\/)[^])*\*\/[ \t]*\r?\n[ \t]*$/.exec(file.text.slice(0, first))?.index ?? first;
  return [top ? onNextLine(file, top, line) : inserting(at, line + lineBreakOf(file) + indentAt(file, at))];
}

function isTopLevel({ parent, node }: Load['statement']): boolean {
  return parent?.node.type === 'Program' && /^(?:Import|Variable)Declaration$/.test(node.type);
}

/** Removes only the imports that the edits made unused. A name that occurs in markup or a comment counts as used. */
export function withoutUnusedImports(file: SourceFile, original: SourceFile): SourceFile {
  const localsOf = (source: SourceFile, taken: Taken[]): string[] =>
    taken.flatMap(({ local, references }) => (local && references.length > 0 ? textOf(source, local) : []));
  const wasUsed = new Set(loadsIn(original).flatMap(({ taken }) => localsOf(original, taken)));
  const isMentioned = (name: string): boolean =>
    (name === 'React' && file.paths.some(({ node }) => node.type.startsWith('JSX'))) ||
    (!/\.[cm]?[jt]sx?$/.test(file.path) && file.text.split(/[^\w$]+/).filter((word) => word === name).length > 1);
  for (const load of loadsIn(file)) {
    const { kind, taken, statement } = load;
    const unused = taken.find(({ local, references }) => {
      const name = local ? textOf(file, local) : '';
      return kind !== 'export' && references.length === 0 && wasUsed.has(name) && !isMentioned(name);
    });
    const isAlone = statement.node.type !== 'VariableDeclaration' || statement.node.declarations.length === 1;
    if (!unused || (taken.length === 1 && (!isAlone || statement.key !== 'body'))) continue;
    const gone = taken.length === 1 ? removal(file, statement.node) : removalFrom(file, load, unused);
    const text = spliced(file, [gone]);
    return withoutUnusedImports(parseSource(file.path, text), original);
  }
  return file;
}
