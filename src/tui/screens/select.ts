import { countedAdvisories } from '../../advisories/wording.ts';
import { sortedBy, oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import { isRunning, showsNotes } from '../state/changes.ts';
import { keepsOperator } from '../state/pins.ts';
import { picksOf, tallyOf } from '../state/rows.ts';
import { isBlocked } from '../../survey/blocks.ts';
import { standingOf, tagsOf } from '../state/standings.ts';
import type { Row, State } from '../state/state.ts';
import { hasVerdicts, isSurveying } from '../state/surveying.ts';
import { type Line, accent, bad, joined, line, muted, spread, strong, warning, widthOf } from '../text/line.ts';
import { blocks } from '../text/paragraph.ts';
import { jobText, message } from './job-text.ts';
import { noticesText } from './notices.ts';
import { releaseNotesText } from './release-notes.ts';
import type { Entry, Screen } from './screen.ts';
import { rowDetail } from './select-detail.ts';
import { tableHeader, tableRow } from './select-table.ts';
import { verdictTally } from './verdict.ts';

const LEAST_WORK_FIRST = ['clear', 'review', 'unknown', 'breaks', undefined];

const AWAITED = { selection: 'taking what is clear', plan: 'the plan follows' };

export const selectScreen: Screen = {
  favours: 'list',
  jobs: ['notes', 'check-row', 'hold', 'list', 'survey'],
  aside: 'survey',
  summary,
  header: tableHeader,
  entries: (state) => entriesOf(state.list.byVerdict ? byVerdict(state) : state.list.rows),
  text,
  status,
};

const entryOf = oncePer((row: Row): Entry => ({
  id: row.id,
  words: row.name,
  tags: (state) => tagsOf(state, row),
  label: (width, state) => tableRow(state, row, width),
  detail: (width, state) => (showsNotes(state) ? releaseNotesText(state, width) : rowDetail(state, row, width)),
}));

const entriesOf = oncePer((rows: Row[]) => rows.map(entryOf));

function byVerdict(state: State): Row[] {
  const judged = state.list.rows.map((row) => ({ row, group: standingOf(state, row)?.judged }));
  return sortedBy(
    judged,
    ({ group }) => LEAST_WORK_FIRST.indexOf(group?.verdict),
    ({ group }) => Number(group?.installs === false),
    ({ group }) => (group ? group.breakingLines - group.repairableLines : 0),
    ({ group }) => group?.leads ?? 0,
    ({ group }) => group?.id ?? '',
  ).map(({ row }) => row);
}

/** The parts that come last are dropped where the terminal is narrow. The advisories keep the right edge. */
function summary(state: State): Line {
  const { report, rows } = state.list;
  if (!report) return line(muted('Dependencies'));
  const { movable, majors, range, held, pending, failed } = tallyOf(rows);
  const unknown = failed + (isRunning(state, 'list') ? 0 : pending);
  const total = counted(report.project.dependencies, 'dependency', 'dependencies');
  const reach = line(strong(String(movable)), ` of ${total} can move${isRunning(state, 'list') ? ' so far' : ''}`);
  const isJudged = hasVerdicts(state) || (isSurveying(state) && (state.survey.report?.waiting.length ?? 0) > 0);
  const parts = [
    isJudged ? surveyTally(state) : report.project.dependencies > 0 ? reach : muted('Dependencies'),
    unknown > 0 && bad(`${unknown} ${isJudged ? 'not looked up' : 'unknown'}`),
    report.warnings.length > 0 && warning(`${counted(report.warnings.length, 'warning')} (w)`),
    !isJudged && held > 0 && muted(`${held} held`),
    !isJudged && majors > 0 && muted(`${majors} by a major`),
    !isJudged && range.size > 0 && muted(`${range.size} in range`),
  ].filter(Boolean);
  const width = state.view.size.columns - 2;
  const [long, short] = advisoryTallies(state);
  const right = widthOf(line(joined(parts), long)) < width ? long : short;
  while (parts.length > 2 && widthOf(line(joined(parts), right)) >= width) parts.pop();
  return spread(joined(parts), right, width);
}

function surveyTally(state: State): Line {
  // Stored verdicts may cover only some of the rows. A held row is counted as that alone.
  const { rows } = state.list;
  const { held } = tallyOf(rows);
  const standings = rows
    .filter((row) => !row.held)
    .flatMap((row) => standingOf(state, row) ?? (row.upTo?.latest && !state.survey.isWhole ? { judged: null } : []));
  const total = standings.length + held;
  const groups = standings.flatMap(({ judged }) => judged ?? []);
  const blocked = groups.filter(isBlocked).length;
  const waiting = standings.length - groups.length;
  return line(
    strong(String(total)),
    ` ${total === 1 ? 'upgrade' : 'upgrades'}: `,
    joined([
      verdictTally(groups.filter((group) => !isBlocked(group)).map(({ verdict }) => verdict)),
      blocked > 0 && bad(`${blocked} blocked`),
      held > 0 && muted(`${held} held`),
      waiting > 0 && muted(`${waiting} ${isSurveying(state) ? 'checking' : 'to survey'}`),
    ]),
  );
}

/** A long and a short form. A failed look-up is never shown as "no advisories". */
function advisoryTallies({ list: { advisories }, jobs }: State): [Line, Line] {
  const isUnknown = advisories?.availability === 'unknown' || jobs.advisories?.status === 'failed';
  const total = advisories?.total ?? 0;
  if (total === 0) return isUnknown ? [line(muted('advisories unknown (w)')), line(muted('⚑ ? (w)'))] : [[], []];
  return [
    line(bad(`⚑ ${isUnknown ? 'at least ' : ''}${countedAdvisories(total)}`)),
    line(bad(`⚑ ${total}${isUnknown ? '+' : ''}`)),
  ];
}

function text(state: State, width: number): Line[] {
  const { jobs } = state;
  const { report } = state.list;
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
    noticesText(state, width),
  );
}

function status(state: State): Line {
  const { list, survey } = state;
  const picks = picksOf(list);
  const work = survey.awaiting && AWAITED[survey.awaiting];
  const operator = keepsOperator(list) && muted('keeping ^ and ~');
  if (picks.length === 0) return joined([work, muted('Nothing selected'), operator]);
  const names = picks.slice(0, 12).map(({ row, version }) => `${row.name}@${version}`);
  return joined([work, accent(`${picks.length} selected`), operator, muted(names.join('  '))]);
}
