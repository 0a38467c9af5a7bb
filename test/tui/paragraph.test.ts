import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { joined, wholeParts } from '../../src/tui/text/line.ts';
import { paragraph } from '../../src/tui/text/paragraph.ts';

const rowsOf = (text, width) => paragraph(text, width).map((line) => line.map((span) => span.text).join(''));

test('words stay whole where they fit, and an indent is kept', () => {
  expect(rowsOf('  one two three abcdefghijklm', 10)).toEqual(['  one two', '  three', '  abcdefgh', '  ijklm']);
});

test('wrapping loses nothing but spaces, and no row is too wide', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'bcd', ' ', '  ', '→', '日'), size: 'medium' });
  const property = fc.property(text, fc.integer({ min: 4, max: 20 }), (words, width) => {
    const rows = rowsOf(words, width);
    expect(rows.join('').replaceAll(' ', '')).toBe(words.replaceAll(' ', ''));
    expect(rows.filter((row) => stringWidth(row) > width)).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('a summary that is too long loses whole parts', () => {
  const summary = joined(['Findings', '3 lines to mend', '0 of 3 marked']);
  expect(
    wholeParts(summary, 35)
      .map(({ text }) => text)
      .join(''),
  ).toBe('Findings · 3 lines to mend');
});
