/** Stays on one line: what is in backticks, and a command that ends the line, so that it can be copied. */
const WORD = /\s*(?:(?<=^\s*|: )(?:apm|npm|pnpm|yarn|bun) [^`]*[^.`]$|(?:`[^`]*`|\S)+)/g;
const LEAST_ROOM = 30;
const LONGEST_WRAPPED = 5000;

/** Breaks long lines between words. The rest of a line hangs under its last column, or else under its start. */
export function wrapped(text: string, width: number): string {
  return text
    .split('\n')
    .flatMap((line) => (line.length <= width || line.length > LONGEST_WRAPPED ? line : piecesOf(line, width)))
    .join('\n');
}

function piecesOf(line: string, width: number): string[] {
  const start = line.search(/\S/);
  const lastGap = line.lastIndexOf('  ') + 2;
  const hasColumns = lastGap > start + 1;
  const hang = ' '.repeat(hasColumns && lastGap <= width - LEAST_ROOM ? lastGap : start + 2);
  const row = line.slice(0, lastGap).trimEnd();
  // A last column with too little room moves to a line of its own.
  if (hasColumns && hang.length < lastGap && row.length <= width)
    return [row, ...piecesOf(hang + line.slice(lastGap), width)];
  const pieces = [''];
  for (const word of line.match(WORD) ?? []) {
    const last = pieces.at(-1) ?? '';
    if (last === '' || last.length + word.length <= width) pieces[pieces.length - 1] += word;
    else pieces.push(hang + word.trimStart());
  }
  return pieces;
}
