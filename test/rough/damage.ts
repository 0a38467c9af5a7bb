import fc from 'fast-check';

const ODD_WORDS = [
  '',
  '@',
  '@a',
  '.',
  '..',
  '../x',
  '/',
  '(',
  ')',
  '%',
  '#',
  '::',
  ',',
  '*',
  '$',
  '>',
  '\u0000',
  'é😀',
];
const ODD_NAMES = ['__proto__', 'constructor', 'node_modules', 'npm:', 'link:', 'patch:', 'catalog:', 'workspace:*'];
const ODD_VALUES = ['null', 'true', '0', '[]', '[null]', '[[1]]', '{}', '{"a":null}', '{"a":{"b":1}}', '""'];

/** Each takes the pieces of a text, a place among them, and a second number to choose with. */
const HARMS = [
  [/(?<=\n)/, (lines, at) => lines.toSpliced(at, 1)],
  [/(?<=\n)/, (lines, at, other) => lines.toSpliced(at, 0, lines[other % lines.length])],
  [/(?<=\n)/, (lines, at) => lines.slice(0, at)],
  [/([\w.^/@-]+)/, (words, at, other) => words.toSpliced(at | 1, 1, pick([...ODD_WORDS, ...ODD_NAMES], other))],
  [/([\w.^-]+)/, (words, at, other) => words.toSpliced(at | 1, 1, pick(words, other | 1))],
  [/([\w.^-]+)/, (words, at, other) => words.toSpliced(at, 0, pick([...ODD_WORDS, ...ODD_NAMES], other))],
  // A value of another type, in JSON and then in YAML. The text stays well formed, so the damage gets past the syntax.
  [/(?<=[:,[] ?)("[^"\n]*"(?!:)|\{[^{}]*\}|\[[^[\]]*\])/, withOddValue],
  [/(?<=^ {2}[^\n]*[^ ]:)( [^\n]*|(?:\n {6}[^\n]*)+)/m, withOddValue],
] as const;

function pick(items, index) {
  return items[index % items.length];
}

function withOddValue(pieces, at, other) {
  return pieces.toSpliced(at | 1, 1, ` ${pick(ODD_VALUES, other)}`);
}

/** A text with one to three things wrong, as a bad merge, a careless edit or a failing disk leaves it. */
export function damaged(text: string) {
  const number = fc.noBias(fc.nat(99_999));
  const harm = fc.tuple(fc.noBias(fc.constantFrom(...HARMS)), number, number);
  return fc.array(harm, { minLength: 1, maxLength: 3 }).map((harms) =>
    harms.reduce((result, [[separator, change], at, other]) => {
      const pieces = result.split(separator);
      return change(pieces, at % pieces.length, other).join('');
    }, text),
  );
}

/** Any sequence of the pieces that a grammar is made of. */
export function soup(...pieces: string[]) {
  return fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }).map((chosen) => chosen.join(''));
}
