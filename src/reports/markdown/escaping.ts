import { plainLine, plainText } from '../../host/plain-text.ts';
import { clipped } from '../sources.ts';

/** A zero-width space. A backslash does not stop a mention or a bare link, since hosts look for those in the rendered text. */
const BREAK = '&#8203;';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '`': '&grave;' };
const SYNTAX = /[&<>`\\*_~[\]|$]/g;
/** Where a mention, an address, a reference or a bare link would begin to match. `!12` and its like are GitLab's. */
const LINK_JOINT = /(?<=[@#])(?=\S)|(?<=:)(?=\/\/)|(?<=\bwww)(?=\.)|(?<=\bGH-|[!&$%])(?=\d)/i;
const BLOCK_MARKER = /^(\d*)([-+=#.)])(?=\s|$|\2)/;

const SIMPLE_CODE = /^(?!.*:\/\/)[\w@$.,:=/()[\]{}'"*+^~ -]+$/;

const LONGEST_TEXT = 600;

/** Any text as one line of Markdown that shows it and does nothing else. Plain names in backticks stay code. */
export function markdownText(text: string): string {
  const parts = clipped(plainLine(text).trim(), LONGEST_TEXT).split(/(?<!`)`([^`]+)`(?!`)/);
  return parts
    .map((part, index) =>
      index % 2 === 0 ? escaped(part) : isSimpleCode(part) ? `\`${part}\`` : escaped(`\`${part}\``),
    )
    .join('')
    .replace(BLOCK_MARKER, '$1\\$2');
}

/** A path, a name or a version: as code where that is safe in a table too, and otherwise as escaped text. */
export function markdownCode(text: string): string {
  return isSimpleCode(text) ? `\`${text}\`` : markdownText(text);
}

/** A line of source, outside a table. Nothing in a code span is a link or a mention. */
export function markdownSource(line: string): string {
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return line === '' ? '' : fence.length === 1 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

/** Lines of a diff, in a fence that none of them can close. */
export function markdownDiff(lines: string[]): string[] {
  const shown = lines.map((line) => clipped(plainText(line), LONGEST_TEXT));
  const fence = '`'.repeat(Math.max(2, ...(shown.join().match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [`${fence}diff`, ...shown, fence];
}

function isSimpleCode(text: string): boolean {
  return text.length <= LONGEST_TEXT && SIMPLE_CODE.test(text);
}

function escaped(text: string): string {
  return text
    .split(LINK_JOINT)
    .map((part) => part.replace(SYNTAX, (character) => ENTITIES[character] ?? `\\${character}`))
    .join(BREAK);
}
