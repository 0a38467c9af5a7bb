import type { HelpRow } from '../state/state.ts';
import { type Line, line, span, strong } from '../text/line.ts';
import { blocks, paragraph, section } from '../text/paragraph.ts';
import type { Screen } from './screen.ts';

export const helpScreen: Screen = {
  favours: 'detail',
  summary: () => line(strong('Keys')),
  text({ view: { help } }, width) {
    const keysWidth = Math.max(...help.map(({ keys }) => keys.length));
    const rows = (general: boolean): Line[] =>
      help.filter((row) => row.general === general).flatMap((row) => helpLines(row, keysWidth, width));
    return blocks(section('On this screen', rows(false)), section('Everywhere', rows(true)));
  },
};

function helpLines({ keys, description, refusal }: HelpRow, keysWidth: number, width: number): Line[] {
  const lead = span(`  ${keys.padEnd(keysWidth)}  `, refusal ? 'muted' : 'accent');
  const why = refusal ? paragraph(`Not now: ${refusal}`, width, 'muted', ' '.repeat(keysWidth + 4)) : [];
  return [...paragraph(description, width, 'plain', lead), ...why];
}
