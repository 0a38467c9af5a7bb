import stringWidth from 'string-width';
import { plainLine } from '../../host/plain-text.ts';
import type { SourceExcerpt } from '../../library/project-files.ts';
import { type Line, bad, clipped, line, muted, span } from './line.ts';

const withoutTabs = (text: string): string => plainLine(text.replaceAll('\t', '  '));

/** Numbered source lines, with the word at the site underlined. A site far to the right is scrolled into view. */
export function codeFrame(
  { firstLine, lines }: SourceExcerpt,
  at: { line: number; column: number },
  width: number,
): Line[] {
  const digits = String(firstLine + lines.length - 1).length;
  const room = width - digits - 5;
  const marked = lines[at.line - firstLine] ?? '';
  const word = /^(?:[\p{ID_Continue}$]+|(['"]).*?\1)/u.exec(marked.slice(at.column - 1))?.[0] ?? ' ';
  const before = withoutTabs(marked.slice(0, at.column - 1));
  const isInView = stringWidth(before + word) < room;
  const skipped = isInView ? 0 : Math.max(0, before.length - Math.floor(room / 3));
  const visible = (text: string): string => (skipped > 0 && text ? `…${text.slice(skipped + 1)}` : text);

  const rows = lines.flatMap((text, index) => {
    const isSite = firstLine + index === at.line;
    const gutter = muted(`${String(firstLine + index).padStart(digits)} │ `);
    const row = line(isSite ? bad('> ') : '  ', gutter, span(visible(withoutTabs(text)), isSite ? 'plain' : 'muted'));
    if (!isSite) return [row];
    const offset = ' '.repeat(stringWidth(visible(before)));
    return [row, line(muted(`${' '.repeat(digits + 2)} │ `), offset, bad('^'.repeat(stringWidth(word))))];
  });
  return rows.map((row) => clipped(row, width));
}
