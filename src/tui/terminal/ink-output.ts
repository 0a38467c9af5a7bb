import stringWidth from 'string-width';

interface Piece {
  column: number;
  text: string;
}

type Transformer = (line: string, index: number) => string;

/**
 * Takes the place of Ink's output buffer in the bundle. Ink's own splits every frame into styled cells and joins them
 * again, which was most of the time that a key took. apm cuts each row to its box, so whole pieces can be laid side by side.
 */
export default class Output {
  readonly #rows: Piece[][];

  constructor({ height }: { height: number }) {
    this.#rows = Array.from({ length: height }, () => []);
  }

  write(column: number, row: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    text.split('\n').forEach((line, index) => {
      const styled = transformers.reduce((result, transform) => transform(result, index), line);
      this.#rows[row + index]?.push({ column, text: styled });
    });
  }

  get(): { output: string; height: number } {
    return { output: this.#rows.map(joinedRow).join('\n'), height: this.#rows.length };
  }
}

function joinedRow(pieces: Piece[]): string {
  const join = (row: string, { column, text }: Piece): string =>
    row + ' '.repeat(Math.max(0, column - stringWidth(row))) + text;
  return pieces
    .sort((a, b) => a.column - b.column)
    .reduce(join, '')
    .trimEnd();
}
