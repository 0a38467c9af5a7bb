import type { Node } from '@babel/types';
import type { Path } from '../../../usage/syntax/tree.ts';
import { type SourceFile, type Splice, endOf, inserting, startOf, textOf } from './source-file.ts';

/** New text, or a piece of the project's own code that is kept. */
export type Part = string | Node;

/**
 * Replaces a node with the parts. Pieces that keep their order are not touched, so other edits can apply inside them.
 * Null if a comment would be lost, or if code with side effects would be dropped, repeated or reordered.
 */
export function rewriting(file: SourceFile, whole: Node, pieces: Node[], parts: Part[]): Splice[] | null {
  if (!runsTheSame(file, pieces, parts)) return null;
  // The parentheses around a piece at either end lie outside the text that is replaced.
  const isAtEnd = (piece: Node): boolean => startOf(piece) === startOf(whole) || endOf(piece) === endOf(whole);
  if (pieces.some((piece) => piece.extra?.parenthesized && isAtEnd(piece))) return null;
  // `super` is no value, and only stands before a member.
  const isLoose = (part: Part, index: number): boolean =>
    typeof part !== 'string' && part.type === 'Super' && !/^[.[]/.test(String(parts[index + 1]));
  if (parts.some(isLoose)) return null;
  const splices: Splice[] = [];
  let [start, text] = [startOf(whole), ''];
  const close = (end: number): boolean => {
    const old = file.text.slice(start, end);
    // The layout and the comments of a list stay, and so does what is common to both ends.
    const bare = old.replace(/\/\*[^]*?\*\/|\/\/.*|\s/g, '').replace(/,(?=\)$)/, '');
    if (bare === text.replace(/\s/g, '')) return true;
    // A comment that follows a piece stays behind it.
    const kept = start === startOf(whole) ? 0 : (/^\s*\/\*[^]*?\*\//.exec(old)?.[0].length ?? 0);
    splices.push({ start: start + kept, end, text });
    return !/\/[/*]/.test(old.slice(kept).replace(/(['"`]).*?\1/g, ''));
  };
  for (const part of parts) {
    if (typeof part === 'string' || startOf(part) < start) text += typeof part === 'string' ? part : textOf(file, part);
    else if (close(startOf(part))) [start, text] = [endOf(part), ''];
    else return null;
  }
  return close(endOf(whole)) ? splices : null;
}

/** What has an effect runs once and in its order, as does a member that is read beside it. Nothing is made twice. */
function runsTheSame(file: SourceFile, pieces: Node[], parts: Part[]): boolean {
  const kept = parts.filter((part) => typeof part !== 'string');
  const hasEffects = pieces.some((piece) => !isInert(piece));
  const isOrdered = (node: Node): boolean => !isInert(node) || (hasEffects && node.type === 'MemberExpression');
  const [was, now] = [pieces.filter((one) => !isInert(one) || kept.includes(one)), kept].map((all) =>
    all.filter(isOrdered),
  ) as [Node[], Node[]];
  const isRepeatable = (node: Node): boolean =>
    node.type === 'MemberExpression'
      ? !file.text.includes(`get ${textOf(file, node.property)}(`)
      : !/^(?:Object|Array|(?:Arrow)?Function)Expression$|^RegExpLiteral$/.test(node.type);
  return (
    was.length === now.length &&
    was.every((piece, index) => piece === now[index]) &&
    kept.every((one, index) => kept.indexOf(one) === index || isRepeatable(one))
  );
}

/** Reading it has no effect. */
export function isInert(node: Node): boolean {
  if (node.type === 'MemberExpression') return isInert(node.object) && isInert(node.property);
  if (node.type === 'ArrayExpression') return node.elements.every((one) => one !== null && isInert(one));
  if (node.type === 'ObjectExpression')
    return node.properties.every(
      (one) => one.type !== 'SpreadElement' && (one.type === 'ObjectMethod' || isInert(one.value)),
    );
  return /^(?:Identifier|ThisExpression|(?:Arrow)?FunctionExpression|(?!Template)\w+Literal)$/.test(node.type);
}

/** It needs no parentheses, wherever it stands. */
export function isTight({ type }: Node): boolean {
  return /^(?:Identifier|(?:Member|Call|New|This|Array)Expression|(?:String|Template|Boolean|Null|Numeric)Literal|JSXElement)$/.test(
    type,
  );
}

/** Whether an `await`, a `??` or an `as` can stand here without parentheses. */
export function takesAnyExpression({ key, parent }: Path): boolean {
  if (parent?.node.type === 'AssignmentExpression' || parent?.node.type === 'AssignmentPattern') return true;
  if (key === 'argument') return parent?.node.type === 'ReturnStatement';
  if (key === 'expression') return /^(?:ExpressionStatement|JSXExpressionContainer)$/.test(parent?.node.type ?? '');
  return /^(?:init|value|arguments|elements|body|expressions)$/.test(key);
}

/** Whether a brace here would open a block, and no object. */
export function startsBlock({ key, parent }: Path): boolean {
  return key === 'body' || parent?.node.type === 'ExpressionStatement';
}

export function wrapping(path: Path, before: string, after: string = ''): Splice[] {
  const [open, close] = takesAnyExpression(path) ? ['', ''] : ['(', ')'];
  return [inserting(startOf(path.node), open + before), inserting(endOf(path.node), after + close)].filter(
    ({ text }) => text,
  );
}

export function listed(items: Part[][]): Part[] {
  return items.flatMap((item, index) => (index === 0 ? item : [', ', ...item]));
}
