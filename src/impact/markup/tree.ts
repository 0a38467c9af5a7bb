import type { Framework } from '../../usage/markup.ts';

export interface Span {
  start: number;
  end: number;
}

/** The code between braces. Astro's can hold more markup. */
export interface Expression extends Span {
  nested: (Span & { nodes: MarkupNode[] })[];
}

export interface Attribute extends Span {
  /** Empty for `{name}` and `{...all}`. The span is that of the name. */
  name: string;
  /** Without its quotes. */
  value: Span | null;
  expressions: Expression[];
}

/** An element, or a block of Svelte's such as `#if`. The span is that of the tag's name. */
export interface MarkupElement extends Span {
  tag: string;
  attributes: Attribute[];
  children: MarkupNode[];
  /** What follows a block's name. */
  head?: Span;
  hasText?: boolean;
}

export type MarkupNode = MarkupElement | Expression;

const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const RAW = /^(?:script|style)$/;
const STRING_OR_COMMENT = /"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\//y;
const REGEXP = /\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n])+\//y;
const BEFORE_OPERAND = /(?:[(,=:[!&|?{;]|=>|\breturn)$/;

/** Reads the tags, attributes and expressions of all three frameworks. It throws where one of them does not end. */
export function readMarkup(text: string, framework: Framework): MarkupNode[] {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at += match[0].length;
    return match;
  };
  const skipPast = (end: string): number => {
    const found = text.indexOf(end, at);
    if (found < 0) throw new SyntaxError(`${end} is missing`);
    at = found + end.length;
    return found;
  };

  /** From behind the opening brace. */
  const expression = (): Expression => {
    const found: Expression = { start: at, end: at, nested: [] };
    let last = '{';
    while (text[at] !== '}') {
      if (at >= text.length) throw new SyntaxError('} is missing');
      const start = at;
      const wantsOperand = BEFORE_OPERAND.test(last);
      if (take(/\s+/y) || (take(STRING_OR_COMMENT) && text[start] === '/')) continue;
      if (at > start || (wantsOperand && take(REGEXP))) last = 'x';
      else if (framework === 'astro' && wantsOperand && /^<[A-Za-z>!]/.test(text.slice(at, at + 2))) {
        const nodes = nodesUntil((depth) => depth === 0 && at > start && !take(/\s*(?=<[A-Za-z>!])/y));
        found.nested.push({ start, end: at, nodes });
        last = 'x';
      } else {
        last = take(/[\w$]+|=>|[^]/y)?.[0] ?? '';
        if (last === '`') templateLiteral();
        if (last !== '{') continue;
        found.nested.push(...expression().nested);
        last = '}';
      }
    }
    return { ...found, end: at++ };
  };

  const templateLiteral = (): void => {
    while (take(/(?:\\[^]|\$(?!\{)|[^`\\$])*\$\{/y)) expression();
    take(/(?:\\[^]|[^`\\])*`/y);
  };

  const attribute = (): Attribute => {
    const start = at;
    if (framework !== 'vue' && take(/\{/y))
      return { name: '', start, end: start + 1, value: null, expressions: [expression()] };
    const name = take(/[^\s=>][^\s=>/]*/y)?.[0];
    if (name === undefined) throw new SyntaxError('> is missing');
    const found: Attribute = { name, start, end: at, value: null, expressions: [] };
    const quote = take(/\s*=\s*(["'`]?)/y)?.[1];
    if (quote === undefined) return found;
    const from = at;
    const hasCode = framework === 'svelte' || (framework === 'astro' && quote !== '"' && quote !== "'");
    while (at < text.length && (quote ? text[at] !== quote : !/^(?:[\s>]|\/>)/.test(text.slice(at, at + 2))))
      if (text[at++] === '{' && hasCode) found.expressions.push(expression());
    found.value = { start: from, end: at };
    at += quote.length;
    return found;
  };

  const nodesUntil = (isDone: (depth: number) => boolean): MarkupNode[] => {
    const root: MarkupElement = { tag: '<', start: at, end: at, attributes: [], children: [] };
    const open = [root];
    const close = (tag: string): void => {
      const index = open.findLastIndex((one) => one.tag === tag);
      if (index > 0) open.length = index;
    };
    while (at < text.length && !isDone(open.length - 1)) {
      const parent = open.at(-1) ?? root;
      const start = at + 1;
      const add = (tag: string, more?: Partial<MarkupElement>): MarkupElement => {
        const element = { tag, start, end: start + tag.length, attributes: [], children: [], ...more };
        parent.children.push(element);
        return element;
      };
      let match: RegExpExecArray | null;
      if (take(/<!--/y)) skipPast('-->');
      else if ((match = take(/<\/([^\s<>]*)\s*>/y))) close(match[1] ?? '');
      else if ((match = take(framework === 'astro' ? /<([A-Za-z][^\s/>]*|(?=>))/y : /<([A-Za-z][^\s/>]*)/y))) {
        const element = add(match[1] ?? '');
        const { tag, attributes } = element;
        while (!(match = take(/\s*(\/?)>/y))) if (!take(/\s+/y)) attributes.push(attribute());
        const isCustomBlock = framework === 'vue' && parent === root && tag !== 'template';
        if (match[1] || VOID.test(tag)) continue;
        if (RAW.test(tag) || isCustomBlock || attributes.some(({ name }) => name === 'is:raw'))
          for (const end of [`</${tag}`, '>']) skipPast(end);
        else open.push(element);
      } else if (framework === 'vue' && take(/\{\{/y))
        parent.children.push({ start: at, end: skipPast('}}'), nested: [] });
      else if (framework === 'svelte' && (match = take(/\{\s*\/(\w+)\s*\}/y))) close(`#${match[1]}`);
      else if (framework === 'svelte' && (match = take(/\{\s*(#\w+)/y)))
        open.push(add(match[1] ?? '', { head: expression() }));
      else if (framework !== 'vue' && take(/\{/y)) parent.children.push(expression());
      else if (take(/[^][^<{]*/y)?.[0].trim()) parent.hasText = true;
    }
    return root.children;
  };

  return nodesUntil(() => false);
}
