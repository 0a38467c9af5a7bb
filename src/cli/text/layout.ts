import { plainLine } from '../../host/plain-text.ts';

export function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** Lines under a title, or nothing where there are none. */
export function titled(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [title, ...indented(lines)];
}

/** Joins those blocks that have lines, with an empty line between them. */
export function paragraphs(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function workspaceTitle(path: string): string {
  return path === '.' ? 'Project root' : plainLine(path);
}
