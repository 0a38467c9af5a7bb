import type { ListReport } from '../../candidates/list.schema.ts';
import { type Line, line, strong } from '../text/line.ts';
import { blocks, bullets, section } from '../text/paragraph.ts';
import { message } from './job-text.ts';
import type { Screen } from './screen.ts';

export const noticesScreen: Screen = {
  favours: 'detail',
  summary: () => line(strong('Warnings, and what the list leaves out')),
  text({ list: { report } }, width) {
    const lines = report ? noticesText(report, width) : [];
    return lines.length > 0
      ? lines
      : message('There are no warnings, and nothing was skipped.', 'esc goes back.', width);
  },
};

export function noticesText({ warnings, notices, skipped }: ListReport, width: number): Line[] {
  const listed = (title: string, texts: string[]): Line[] => section(title, bullets(texts, width));
  return blocks(
    listed(
      'Warnings',
      warnings.map((each) => each.message),
    ),
    listed(
      'Nothing to move to',
      notices.map((each) => `${each.name}: ${each.message}`),
    ),
    listed(
      'Skipped',
      skipped.map(({ name, reason }) => `${name}: ${reason}`),
    ),
  );
}
