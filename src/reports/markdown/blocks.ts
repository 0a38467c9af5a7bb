import { markdownText } from './escaping.ts';

/** Lines with no empty one between them. */
export type MarkdownBlock = string[];

/** The most entries in a list: in one that is in view, and in one that is folded away. */
export interface Room {
  open: number;
  folded: number;
}

/** GitHub refuses a comment of more than 65,536 characters. This leaves some for whoever posts it. */
const MOST_BYTES = 60_000;

/** What is folded gives way first. */
const ROOMS: Room[] = [
  { open: 30, folded: 50 },
  { open: 30, folded: 20 },
  { open: 30, folded: 5 },
  { open: 15, folded: 3 },
  { open: 5, folded: 1 },
  { open: 1, folded: 0 },
];

/** The fullest form of a document that fits in a comment. */
export function fitted(blocksIn: (room: Room) => MarkdownBlock[]): string {
  let document = '';
  for (const room of ROOMS) {
    const blocks = blocksIn(room).filter((lines) => lines.length > 0);
    document = `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
    if (Buffer.byteLength(document) <= MOST_BYTES) break;
  }
  return document;
}

/** The first entries, and how many are left out. */
export function list<T>(entries: T[], most: number, linesOf: (entry: T) => string | string[]): MarkdownBlock {
  const rest = entries.length > most ? [`- … and ${entries.length - most} more, which \`--json\` lists`] : [];
  return [...entries.slice(0, most).flatMap(linesOf), ...rest];
}

export function bullet(sentence: string): string {
  return `- ${markdownText(sentence)}`;
}

export function table(header: string[], rows: string[][]): MarkdownBlock {
  return rows.length === 0 ? [] : [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

export function section(title: string, ...blocks: MarkdownBlock[]): MarkdownBlock[] {
  return blocks.some((lines) => lines.length > 0) ? [[`### ${title}`], ...blocks] : [];
}

/** The summary is HTML, so it takes only apm's own words. */
export function fold(summary: string, ...blocks: MarkdownBlock[]): MarkdownBlock[] {
  return blocks.some((lines) => lines.length > 0)
    ? [['<details>', `<summary>${summary}</summary>`], ...blocks, ['</details>']]
    : [];
}
