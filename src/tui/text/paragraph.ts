import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { plainText } from '../../host/plain-text.ts';
import { BLANK, type Line, type Span, line, muted, span, widthOf } from './line.ts';
import type { Tone } from './theme.ts';

/** Wrapped text that keeps its own line breaks and indents. It hangs under `lead`, which starts the first line. */
export function paragraph(text: string, width: number, tone: Tone = 'plain', lead: Span | string = ''): Line[] {
  const indent = widthOf(line(lead));
  return wrapped(text, width - indent).map((row, index) => line(index ? ' '.repeat(indent) : lead, span(row, tone)));
}

export function bullets(texts: readonly string[], width: number): Line[] {
  return texts.flatMap((text) => paragraph(text, width, 'plain', muted('· ')));
}

export function quotation(text: string, width: number): Line[] {
  return wrapped(text, width - 2).map((row) => line(muted('┃ '), row));
}

/** Lines under a title, or nothing where there are none. */
export function section(title: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [line(muted(title)), ...lines] : [];
}

/** The blocks that have lines, with a blank line between them. */
export function blocks(...parts: (Line[] | false | null | undefined)[]): Line[] {
  const present = parts.flatMap((part) => (part && part.length > 0 ? [part] : []));
  return present.flatMap((lines, index) => (index > 0 ? [BLANK, ...lines] : lines));
}

function wrapped(text: string, width: number): string[] {
  const rows = plainText(text).replaceAll('\t', '  ').trimEnd().split('\n');
  return rows.flatMap((row) => {
    if (stringWidth(row) <= width) return [row];
    const indent = Math.min(row.length - row.trimStart().length, Math.floor(width / 2));
    return piecesOf(row, Math.max(1, width - indent)).map((piece) => ' '.repeat(indent) + piece);
  });
}

/** wrap-ansi measures each character, which takes a key's whole time on a long page. Most text needs no measuring. */
function piecesOf(row: string, width: number): string[] {
  if (!/^[ -~→·]*$/.test(row)) return wrapAnsi(row, width, { hard: true }).split('\n');
  return (row.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'g')) ?? ['']).map((piece) =>
    piece.trimEnd(),
  );
}
