const CELL = { width: 8.4, height: 18 };
const MARGIN = 16;
const BACKGROUND = '#14171d';
const FOREGROUND = '#d9dee7';
const PALETTE = ['#14171d', '#f47067', '#7bc98a', '#e3b95c', '#6cb6ff', '#dcbdfb', '#56d4dd', '#d9dee7'];
const FONT = "ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";

/** Rules are drawn and not typed, so that they join in any font. Each is its strokes from the middle of the cell. */
const RULES = { '─': 'lr', '│': 'ud', '┬': 'lrd', '┴': 'lru', '├': 'udr', '└': 'ur' };
const STROKES = {
  l: `h${-CELL.width / 2}`,
  r: `h${CELL.width / 2}`,
  u: `v${-CELL.height / 2}`,
  d: `v${CELL.height / 2}`,
};

const xOf = (column) => Number((MARGIN + column * CELL.width).toFixed(1));
const yOf = (row) => MARGIN + row * CELL.height;

/** The screen of an @xterm/headless terminal as a picture. */
export function svgOf({ buffer, cols, rows }) {
  const lines = Array.from({ length: rows }, (_, row) => cellsOf(buffer.active.getLine(row), cols, row));
  const [width, height] = [xOf(cols) + MARGIN, yOf(rows) + MARGIN];
  const rules = lines
    .flat()
    .flatMap(({ text, column, row }) =>
      [...(RULES[text] ?? '')].map((way) => `M${xOf(column + 0.5)} ${yOf(row + 0.5)}${STROKES[way]}`),
    );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONT}" font-size="14">`,
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    `<path d="${rules.join('')}" stroke="#454c59"/>`,
    ...lines.flatMap(wordsOf).map(textOf),
    '</svg>\n',
  ].join('\n');
}

function cellsOf(line, columns, row) {
  return Array.from({ length: columns }, (_, column) => {
    const cell = line.getCell(column);
    const fill = cell.isFgPalette() ? PALETTE[cell.getFgColor() % 8] : cell.isDim() ? '#8690a0' : FOREGROUND;
    return {
      text: cell.getChars().trim(),
      column,
      row,
      style: `fill="${fill}"${cell.isBold() ? ' font-weight="bold"' : ''}`,
    };
  });
}

/** Each word is placed by itself, so that no font's widths can move a column. */
function wordsOf(cells) {
  const words = [];
  for (const cell of cells.filter(({ text }) => text && !RULES[text])) {
    const last = words.at(-1);
    if (last?.style === cell.style && last.column + last.text.length === cell.column) last.text += cell.text;
    else words.push({ ...cell });
  }
  return words;
}

function textOf({ text, column, row, style }) {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return `<text x="${xOf(column)}" y="${yOf(row) + 14}" ${style}>${escaped}</text>`;
}
