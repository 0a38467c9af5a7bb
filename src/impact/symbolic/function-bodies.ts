/** From a function's `{` to just past its `}`. */
export interface Span {
  start: number;
  end: number;
  inner: Span[];
}

/** Comments and strings are matched whole, so that the brackets inside them are passed over. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|'(?:[^'\\\n]|\\\r?[^])*'|"(?:[^"\\\n]|\\\r?[^])*"|[{}()`/]/g;
const REST_OF_PATTERN = /(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//y;
const REST_OF_TEMPLATE = /(?:[^`\\$]|\\[^]|\$(?!\{))*(?:`|\$\{)/y;
// These look back from a place.
const AFTER_OPERAND =
  /(?<=[\w$)\]'"`]\s*|(?:\+\+|--)\s*)(?<!(?<![\w$.])(?:return|typeof|case|else|in|of|void|yield)\s*)/y;
const AFTER_KEYWORD = /(?<=(?<![\w$.])(?:if|for|while|switch|catch|with|await)\s*)/y;
const AFTER_FUNCTION_NAME = /(?<=\bfunction\b[\s*]*[\w$]*\s*|[{};,/]\s*(?:(?:get|set|static|async)\s+)*#?[\w$]+ ?)/y;
const AFTER_ARROW = /(?<==> ?)/y;

/** A shorter body is quicker to parse than to skip. */
const SHORTEST_BODY = 80;

/**
 * Finds the bodies of a script's functions from its brackets alone, many times faster than a parser would. It may
 * leave some out. Where the brackets don't pair up, it gives none.
 */
export function functionBodiesIn(text: string): Span[] {
  const matchesAt = (pattern: RegExp, index: number): boolean => ((pattern.lastIndex = index), pattern.test(text));
  const open: { index: number; isBody: boolean; firstInner: number }[] = [];
  const spans: Span[] = [];
  let parentheses = { start: 0, end: -1 };
  const followsParentheses = (index: number): boolean =>
    index === parentheses.end || (index === parentheses.end + 1 && text[index - 1] === ' ');

  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: token, index } = match;
    let isTemplate = token === '`';
    if (token === '(' || token === '{') {
      const isBody =
        token === '{' &&
        (followsParentheses(index)
          ? matchesAt(AFTER_FUNCTION_NAME, parentheses.start) && !matchesAt(AFTER_KEYWORD, parentheses.start)
          : matchesAt(AFTER_ARROW, index));
      open.push({ index, isBody, firstInner: spans.length });
    } else if (token === ')' || token === '}') {
      const { index: start = -1, isBody, firstInner = 0 } = open.pop() ?? {};
      if (start < 0 || (text[start] === '(') !== (token === ')')) return [];
      if (token === ')') parentheses = { start, end: index + 1 };
      if (isBody && index - start >= SHORTEST_BODY)
        spans.push({ start, end: index + 1, inner: spans.splice(firstInner) });
      isTemplate = text[start] === '$';
    } else if (token === '/') {
      const startsStatement = followsParentheses(index) && matchesAt(AFTER_KEYWORD, parentheses.start);
      if ((startsStatement || !matchesAt(AFTER_OPERAND, index)) && matchesAt(REST_OF_PATTERN, index + 1))
        TOKEN.lastIndex = REST_OF_PATTERN.lastIndex;
    }
    if (!isTemplate) continue;
    if (!matchesAt(REST_OF_TEMPLATE, index + 1)) return [];
    const end = (TOKEN.lastIndex = REST_OF_TEMPLATE.lastIndex);
    if (text[end - 1] === '{') open.push({ index: end - 2, isBody: false, firstInner: spans.length });
  }
  return open.length === 0 ? spans : [];
}
