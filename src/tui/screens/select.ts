import { counted } from '../../host/plain-text.ts';
import { isRunning, showsNotes } from '../state/changes.ts';
import { derived } from '../state/derived.ts';
import { keepsOperator } from '../state/pins.ts';
import { picksOf, tallyOf } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import { type Line, accent, bad, joined, line, muted, strong, warning } from '../text/line.ts';
import { blocks } from '../text/paragraph.ts';
import { jobText, message } from './job-text.ts';
import { noticesText } from './notices.ts';
import { releaseNotesText } from './release-notes.ts';
import type { Entry, Screen } from './screen.ts';
import { rowDetail } from './select-detail.ts';
import { tableHeader, tableRow } from './select-table.ts';

export const selectScreen: Screen = {
  favours: 'list',
  jobs: ['notes', 'check-row', 'list'],
  summary,
  header: tableHeader,
  entries: ({ list }) => entriesOf(list.rows),
  text,
  status,
};

const entriesOf = derived((rows: Row[]) =>
  rows.map((row): Entry => ({
    id: row.id,
    words: row.name,
    label: (width, state) => tableRow(state, row, width),
    detail: (width, state) => (showsNotes(state) ? releaseNotesText(state, width) : rowDetail(state, row, width)),
  })),
);

function summary(state: State): Line {
  const { report, rows } = state.list;
  if (!report) return line(muted('Dependencies'));
  const { movable, majors, range: inRange, held, pending, failed } = tallyOf(rows);
  const unknown = failed + (isRunning(state, 'list') ? 0 : pending);
  const total = counted(report.project.dependencies, 'dependency', 'dependencies');
  const reach = line(strong(String(movable)), ` of ${total} can move${isRunning(state, 'list') ? ' so far' : ''}`);
  return joined([
    report.project.dependencies > 0 ? reach : muted('Dependencies'),
    unknown > 0 && bad(`${unknown} unknown`),
    report.warnings.length > 0 && warning(`${counted(report.warnings.length, 'warning')} (w)`),
    held > 0 && muted(`${held} held`),
    majors > 0 && muted(`${majors} by a major`),
    inRange.size > 0 && muted(`${inRange.size} in range`),
  ]);
}

function text({ list: { report }, jobs }: State, width: number): Line[] {
  if (jobs.list) return jobText(jobs.list, 'The manifests and the lock come first, then the registry.', width);
  if (!report) return [];
  const { dependencies } = report.project;
  const title = !report.complete
    ? 'Nothing newer was found, but not everything could be read.'
    : dependencies === 0
      ? 'No dependency here comes from a registry.'
      : `${counted(dependencies, 'dependency', 'dependencies')}, and no newer version.`;
  const otherRoots = report.project.roots.length > 1 ? '\no opens another install root.' : '';
  return blocks(
    message(title, `t picks a transitive package, and R asks the registry again.${otherRoots}`, width),
    noticesText(report, width),
  );
}

function status({ list }: State): Line {
  const picks = picksOf(list);
  const operator = keepsOperator(list) && muted('keeping ^ and ~');
  if (picks.length === 0) return joined([muted('Nothing selected'), operator]);
  const names = picks.slice(0, 12).map(({ row, version }) => `${row.name}@${version}`);
  return joined([accent(`${picks.length} selected`), operator, muted(names.join('  '))]);
}
