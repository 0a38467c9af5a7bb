import type { Node } from '@babel/types';
import { type Load, type Taken, loadsIn } from './loads.ts';
import { braced, canRenameLocal, itemText, renameTaken } from './rename-taken.ts';
import {
  type SourceFile,
  type Splice,
  endOf,
  indentAt,
  inserting,
  lineBreakOf,
  removing,
  replacing,
  startOf,
  textOf,
} from './source-file.ts';

export interface Move {
  taken: Taken;
  specifier: string;
  name: string;
}

/** Rewrites an import or `require` for these moves. Some moves may be left for another pass. */
export function moveTaken(file: SourceFile, load: Load, moves: Move[]): Splice[] {
  const [first] = moves;
  if (!first) return [];
  const specifier = first.specifier;
  const movesWhole = moves.length === load.taken.length && moves.every((move) => move.specifier === specifier);
  if (specifier !== load.specifier && !movesWhole) return splitOff(file, load, first) ?? [];
  const renames = moves
    .filter((move) => move.specifier === specifier)
    .map(({ taken, name }) => renameTaken(file, load, taken, name));
  if (renames.includes(null)) return [];
  return [replacing(load.source, quoted(file, load, specifier)), ...renames.flatMap((splices) => splices ?? [])];
}

/** Takes one item out of its list, into a load of the new specifier: one that the file has, or a new one on the next line. */
function splitOff(file: SourceFile, load: Load, { taken, specifier, name }: Move): Splice[] | null {
  const { statement, source } = load;
  const [firstItem] = load.taken;
  const isAlone = statement.node.type !== 'VariableDeclaration' || statement.node.declarations.length === 1;
  if (taken.form !== 'listed' || !taken.local || !firstItem || !isAlone || statement.key !== 'body') return null;

  const modifier = file.text.slice(startOf(taken.node), startOf(taken.key));
  const isRenamed =
    name !== taken.name &&
    taken.local.start === taken.key.start &&
    load.kind !== 'export' &&
    canRenameLocal(file, taken, name);
  const item = modifier + itemText(load, name, isRenamed ? name : textOf(file, taken.local));
  const own = [
    removalFrom(file, load, taken),
    ...(isRenamed ? taken.references.map(({ node }) => replacing(node, name)) : []),
  ];
  const keywordOf = (each: Load): string | undefined => /^\w+(?: type\b)?/.exec(textOf(file, each.statement.node))?.[0];
  const existing = loadsIn(file)
    .filter((other) => other.specifier === specifier && keywordOf(other) === keywordOf(load))
    .filter((other) => other.statement.parent === statement.parent)
    // An import hoists, and a `require` further down would come too late.
    .find((other) => load.kind !== 'require' || startOf(other.source) < startOf(source))
    ?.taken.findLast(({ form }) => form === 'listed');
  if (existing) return [...own, inserting(endOf(existing.node), `, ${item}`)];

  const head = file.text.slice(endOf(load.taken.at(-1)?.node ?? source), startOf(source));
  const tail = file.text.slice(endOf(source), endOf(statement.node));
  const link = head.slice(head.lastIndexOf('}') + 1);
  const added = `${keywordOf(load)} ${braced(file, item)}${link}${quoted(file, load, specifier)}${tail}`;
  return [...own, onNextLine(file, statement.node, added)];
}

function quoted(file: SourceFile, { source }: Load, specifier: string): string {
  const quote = textOf(file, source).charAt(0);
  return quote + specifier + quote;
}

/** Removing the last name between the braces removes the braces too. */
export function removalFrom(file: SourceFile, { taken: [first, second, third] }: Load, taken: Taken): Splice {
  const isLastListed = first?.form === 'bare' && taken === second && taken.form === 'listed' && !third;
  return isLastListed
    ? removing(endOf(first.node), file.text.indexOf('}', endOf(taken.node)) + 1)
    : removal(file, taken.node);
}

/** An item with one comma, or a statement, and its line where nothing else is on it. Comments stay. */
export function removal({ text }: SourceFile, item: Node): Splice {
  const [start, end] = [startOf(item), ownEndOf(text, item)];
  const comma = /^\s*,[ \t]*/.exec(text.slice(end))?.[0].length ?? 0;
  const indent = /(?:^|\n)([ \t]*)$/.exec(text.slice(0, start))?.[1];
  const lineEnd = /^[ \t]*\r?\n(?:\r?\n)?/.exec(text.slice(end + comma))?.[0];
  // Removing a file's first line also removes a blank line below it.
  if (indent !== undefined && lineEnd)
    return removing(start - indent.length, end + comma + (start === 0 ? lineEnd.length : lineEnd.indexOf('\n') + 1));
  const earlierComma = comma > 0 ? 0 : (/,[ \t]*$/.exec(text.slice(0, start))?.[0].length ?? 0);
  return removing(start - earlierComma, end + comma);
}

/** A semicolon on a later line guards the statement there. */
function ownEndOf(text: string, node: Node): number {
  return endOf(node) - (/\s*\n\s*;$/.exec(text.slice(startOf(node), endOf(node)))?.[0].length ?? 0);
}

export function onNextLine(file: SourceFile, statement: Node, added: string): Splice {
  const end = ownEndOf(file.text, statement);
  const ownComment = /^[ \t]*\/\/[^\r\n]*/.exec(file.text.slice(end))?.[0].length ?? 0;
  return inserting(end + ownComment, lineBreakOf(file) + indentAt(file, startOf(statement)) + added);
}
