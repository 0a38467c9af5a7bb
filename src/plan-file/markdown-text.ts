import { plainLine } from '../host/plain-text.ts';

/** A zero-width space. A backslash does not stop a mention or a bare link, since hosts look for those in the rendered text. */
const BREAK = '&#8203;';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '`': '&#96;' };
const SYNTAX = /[&<>`\\*_~[\]|$]/g;
/** Where a mention, an address, an issue reference or a bare link would begin to match. */
const LINK_JOINT = /(?<=[@#])(?=\S)|(?<=:)(?=\/\/)|(?<=\bwww)(?=\.)|(?<=\bGH-)(?=\d)/i;
const BLOCK_MARKER = /^(\d*)([-+=#.)])(?=\s|$|\2)/;

const SIMPLE_CODE = /^(?!.*:\/\/)[\w@$.,:=/()[\]{}'"*+^~ -]+$/;

/** Any text as one line of Markdown that shows it and does nothing else. Plain names in backticks stay code. */
export function markdownText(text: string): string {
  const parts = plainLine(text)
    .trim()
    .split(/(?<!`)`([^`]+)`(?!`)/);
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

function isSimpleCode(text: string): boolean {
  return SIMPLE_CODE.test(text);
}

function escaped(text: string): string {
  return text
    .split(LINK_JOINT)
    .map((part) => part.replace(SYNTAX, (character) => ENTITIES[character] ?? `\\${character}`))
    .join(BREAK);
}
