import { type ParserOptions, parse, parseExpression } from '@babel/parser';
import type { Function as FunctionNode, FunctionExpression, Program } from '@babel/types';
import { BROKEN_SYNTAX } from '../../usage/syntax/parse.ts';
import { type Span, functionBodiesIn } from './function-bodies.ts';
import type { Source } from './scope.ts';

const OPTIONS: ParserOptions = {
  errorRecovery: true,
  allowReturnOutsideFunction: true,
  allowSuperOutsideMethod: true,
  allowUndeclaredExports: true,
  attachComment: false,
  createImportExpressions: true,
};
const UNKNOWN_BODY = '{ return unknown$.call(this); }';
const LONGEST_HEAD = 'async function*()'.length;

/** For each program, the bodies that are still empty in its tree, by where they start. */
const unparsed = new WeakMap<Program, Map<number, Span>>();
export const unreadable = new WeakSet<FunctionNode>();

/**
 * Parses standard JavaScript without its functions' bodies, since most of a package's functions are never followed.
 * Positions are those of the text, and lines are not. Null where that fails.
 */
export function parseLazily(text: string): Program | null {
  try {
    const spans = functionBodiesIn(text).flatMap((span) => (span.start < LONGEST_HEAD ? span.inner : span));
    const code = hollowed(text, { start: 0, end: text.length, inner: spans });
    const { program, errors } = parse(code, { ...OPTIONS, sourceType: 'unambiguous' });
    if (errors?.some(({ reasonCode }) => BROKEN_SYNTAX.test(reasonCode))) return null;
    unparsed.set(program, new Map(spans.map((span) => [span.start, span])));
    return program;
  } catch {
    return null;
  }
}

/** A function's body, parsed now if it was left out. One that can't be parsed gives something unknown, and is `unreadable`. */
export function bodyOf(node: FunctionNode, { program, text }: Source): FunctionNode['body'] {
  const spans = unparsed.get(program);
  const span = spans?.get(node.body.start ?? -1);
  if (!spans || !span) return node.body;
  spans.delete(span.start);
  for (const inner of span.inner) spans.set(inner.start, inner);
  const head = `${node.async ? 'async ' : ''}function${node.generator ? '*' : ''}()`;
  const options = { ...OPTIONS, startIndex: span.start - head.length };
  try {
    return (node.body = (parseExpression(head + hollowed(text, span), options) as FunctionExpression).body);
  } catch {
    unreadable.add(node);
    return (node.body = (parseExpression(head + UNKNOWN_BODY, options) as FunctionExpression).body);
  }
}

/** A span's text, with a blank comment of the same length in each body inside it. */
function hollowed(text: string, { start, end, inner }: Span): string {
  let code = '';
  let position = start;
  for (const body of inner) {
    code += `${text.slice(position, body.start)}{/*${' '.repeat(body.end - body.start - 6)}*/}`;
    position = body.end;
  }
  return code + text.slice(position, end);
}
