import MarkdownIt, { type Token } from 'markdown-it';

/** A block of a Markdown text, by its offsets. A list is just its items, and a table its rows. */
export interface Block {
  type: 'heading' | 'paragraph' | 'item' | 'row' | 'code' | 'html';
  /** Where its first line starts. */
  lineStart: number;
  /** Where its words start, after any bullet or `#`. */
  start: number;
  end: number;
  /** A heading's level, from 1 to 6. */
  level: number;
  /** The inline source of a heading or a paragraph. */
  content: string;
  children: Block[];
}

// Inline parsing is most of the cost, and only headings and labels need it.
const blockParser = new MarkdownIt({ html: true }).disable(['inline', 'text_join']);
const inlineParser = new MarkdownIt({ html: true });

const LONGEST_TITLE = 1000;
const TYPES: Record<string, Block['type']> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  list_item_open: 'item',
  tr_open: 'row',
  fence: 'code',
  code_block: 'code',
  html_block: 'html',
};

/** The text must have LF line endings. */
export function blocksOf(text: string): Block[] {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const lineAt = (line: number): number => lineStarts[line] ?? text.length;
  const top: Block[] = [];
  const openItems: Block[] = [];
  const tokens = tokensOf(text, 0);

  for (const [index, token] of tokens.entries()) {
    if (token.type === 'list_item_close') openItems.pop();
    const type = TYPES[token.type];
    if (!type || !token.map || tokens[index - 1]?.type === 'thead_open') continue;
    const lineStart = lineAt(token.map[0]);
    const source = text.slice(lineStart, lineAt(token.map[1])).trimEnd();
    const content = type === 'heading' || type === 'paragraph' ? (tokens[index + 1]?.content ?? '') : '';
    const start = lineStart + startOfWords(source, content);
    const level = type === 'heading' ? Number(token.tag.slice(1)) : 0;
    const block: Block = { type, lineStart, start, end: lineStart + source.length, level, content, children: [] };
    (openItems.at(-1)?.children ?? top).push(block);
    if (type === 'item') openItems.push(block);
  }
  return top;
}

/** What a reader sees of a title: no link targets, tags or emphasis. Code keeps its backticks. */
export function visibleText(inline: string): string {
  const tokens = inlineParser.parseInline(inline.slice(0, LONGEST_TITLE), {})[0]?.children ?? [];
  const shown = ({ type, content }: Token): string => {
    if (type === 'code_inline') return `\`${content}\``;
    return type === 'text' ? content : type.endsWith('break') ? ' ' : '';
  };
  return tokens.map(shown).join('').trim();
}

export function codeBlocksIn(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => (block.type === 'code' ? [block] : codeBlocksIn(block.children)));
}

function tokensOf(text: string, firstLine: number): Token[] {
  return blockParser.parse(text, {}).flatMap((token) => {
    if (token.map) token.map = [token.map[0] + firstLine, token.map[1] + firstLine];
    // Older changelogs indent their bullets by four spaces, which Markdown takes for code.
    const isList = token.type === 'code_block' && firstLine === 0 && /^ {0,3}[-*+] /.test(token.content);
    return isList && token.map?.[0] ? tokensOf(token.content, token.map[0]) : [token];
  });
}

function startOfWords(source: string, content: string): number {
  if (content) return Math.max(source.indexOf(content.split('\n', 1)[0] ?? ''), 0);
  return /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?/.exec(source)?.[0].length ?? 0;
}
