import { describeVulnerability } from '../../advisories/wording.ts';
import type { State } from '../state/state.ts';
import { type Line, line, strong } from '../text/line.ts';
import { blocks, bullets, section } from '../text/paragraph.ts';
import { message } from './job-text.ts';
import type { Screen } from './screen.ts';

export const noticesScreen: Screen = {
  favours: 'detail',
  summary: () => line(strong('Warnings, and what the list leaves out')),
  text(state, width) {
    const lines = noticesText(state, width);
    return lines.length > 0
      ? lines
      : message('There are no warnings, and nothing was skipped.', 'esc goes back.', width);
  },
};

export function noticesText({ list: { report, rows, advisories }, jobs }: State, width: number): Line[] {
  if (!report) return [];
  const { warnings, notices, skipped } = report;
  const unanswered = jobs.advisories?.status === 'failed' ? [jobs.advisories] : (advisories?.unknown ?? []);
  const withoutRow = (advisories?.dependencies ?? []).filter(({ name }) => !rows.some((row) => row.name === name));
  const listed = (title: string, texts: string[]): Line[] => section(title, bullets(texts, width));
  return blocks(
    listed(
      'Warnings',
      warnings.map((each) => each.message),
    ),
    listed(
      'Advisories',
      unanswered.map((each) => each.message),
    ),
    listed(
      'Advisories under dependencies with no newer version (`apm audit` has the cures)',
      withoutRow.flatMap(({ name, advisories: own }) => own.map((one) => `${name}: ${describeVulnerability(one)}`)),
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
