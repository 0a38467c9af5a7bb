import { plainLine } from '../host/plain-text.ts';

/** Lines of aligned columns. The columns whose index is in `rightAligned` hold numbers. */
export function table(rows: string[][], rightAligned: number[] = []): string[] {
  const cells = rows.map((row) => row.map(plainLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    rightAligned.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
