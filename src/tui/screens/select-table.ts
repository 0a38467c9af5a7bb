import { isRunning } from '../state/changes.ts';
import { derived } from '../state/derived.ts';
import { inRangeTarget, isPending, latestTarget, versionInQuestion } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import {
  type Line,
  type Span,
  accent,
  bad,
  cell,
  joined,
  line,
  muted,
  span,
  spread,
  warning,
  widthOf,
} from '../text/line.ts';
import { rowVerdict } from './verdict.ts';

const GLYPH_WIDTH = 2;
const NOTE_WIDTH = '  unreachable'.length;
/** Names get this much before any optional column is shown. */
const NAME_WIDTH = 18;
/** A row with a longer version leaves the columns, so that one prerelease doesn't widen them all. */
const VERSION_WIDTH = 11;
const VERSION_TITLES = ['current', 'in range', 'latest'];

/** Optional columns, the first to be dropped last. */
const COUNTS = [
  { title: 'majors', of: (row: Row) => row.majorsBehind },
  { title: 'files', of: (row: Row, scanned: boolean) => (scanned && !row.transitive ? row.importingFiles : null) },
  { title: 'calls', of: (row: Row, scanned: boolean) => (scanned && !row.transitive ? row.callSites : null) },
];

const FLAG_WORDS: Record<Row['flags'][number]['code'], string> = {
  deprecated: 'deprecated',
  'ships-own-types': 'own types',
  'needs-newer-node': 'newer Node',
  withheld: 'too new',
  prerelease: 'prerelease',
  'age-unknown': 'age unknown',
  patched: 'patched',
  'follows-node': 'follows Node',
  'hold-expired': 'hold ran out',
  overridden: 'overridden',
};

interface Columns {
  name: number;
  /** Current, in range and latest. */
  versions: number[];
  counts: typeof COUNTS;
}

const versionsOf = (row: Row): (string | null)[] => [row.current, inRangeTarget(row), latestTarget(row)];

const naturalWidths = derived((rows: Row[]): Omit<Columns, 'counts'> => {
  const widest = (title: string, textOf: (row: Row) => string | null | undefined, limit: number): number =>
    rows
      .map((row) => textOf(row)?.length ?? 0)
      .reduce((most, length) => (length > limit ? most : Math.max(most, length)), title.length);
  return {
    name: widest('package', ({ name }) => name, Infinity),
    // With room for the brackets.
    versions: VERSION_TITLES.map((title, index) => widest(title, (row) => versionsOf(row)[index], VERSION_WIDTH) + 2),
  };
});

function columnsFor(rows: Row[], width: number): Columns {
  const { name, versions } = naturalWidths(rows);
  const least = Math.min(name, NAME_WIDTH);
  let room = width - GLYPH_WIDTH - NOTE_WIDTH - versions.reduce((sum, each) => sum + each);
  const counts: typeof COUNTS = [];
  for (const count of COUNTS) {
    if (room - count.title.length - 1 < least) break;
    counts.push(count);
    room -= count.title.length + 1;
  }
  // Short of room, the note gives way to the name.
  return { name: Math.min(name, Math.max(room, Math.min(least, room + NOTE_WIDTH))), versions, counts };
}

export function tableHeader({ list }: State, width: number): Line {
  const { name, versions, counts } = columnsFor(list.rows, width);
  const titles = VERSION_TITLES.map((title, index) => ` ${title}`.padEnd(versions[index] ?? 0));
  return line(muted(`  ${'package'.padEnd(name)}${titles.join('')}${counts.map(({ title }) => ` ${title}`).join('')}`));
}

export function tableRow(state: State, row: Row, width: number): Line {
  const { list } = state;
  const columns = columnsFor(list.rows, width);
  const chosen = list.choices.get(row.id);
  const versions = versionsOf(row);
  const chosenAt = chosen === undefined ? -1 : versions.lastIndexOf(chosen);
  const cells = versions.map((version, index) => {
    const text =
      index === chosenAt
        ? accent(`[${version}]`)
        : span(` ${version ?? absence(row)}`, version && index > 0 ? 'plain' : 'muted');
    return cell(text, columns.versions[index] ?? 0);
  });
  const start = line(
    glyphOf(state, row),
    cell(span(shortName(row.name, columns.name), chosen ? 'strong' : 'plain'), columns.name),
    ...cells,
  );
  const picked = line(chosen !== undefined && chosenAt < 0 && accent(`[${chosen}]`));
  const isOverlong = versions.some((version) => (version?.length ?? 0) > VERSION_WIDTH);
  if (isOverlong || widthOf(start) + widthOf(picked) + (picked.length > 0 ? 2 : 0) > width)
    return looseRow(state, row, width);

  // What the user asked for, a picked version or a verdict, takes the room of the counts where it must.
  const asked = joined([picked, verdictOf(state, row)], ' ');
  const counts = columns.counts.map(({ title, of }) => cell(countOf(of(row, list.scanned)), title.length + 1, 'right'));
  while (counts.length > 0 && widthOf(line(start, ...counts, '  ', asked)) > width) counts.pop();
  const whole = line(start, ...counts, '  ', joined([asked, remarksOf(state, row)]));
  return asked.length > 0 && widthOf(whole) > width ? line(start, ...counts, '  ', asked) : whole;
}

/** Names of one scope differ at the end, so the middle goes. */
function shortName(name: string, width: number): string {
  if (name.length <= width) return name;
  const start = Math.floor((width - 1) / 2.5);
  return `${name.slice(0, start)}…${name.slice(name.length - (width - 1 - start))}`;
}

function looseRow(state: State, row: Row, width: number): Line {
  const chosen = state.list.choices.get(row.id);
  const target = chosen ? accent(`[${chosen}]`) : span(latestTarget(row) ?? absence(row));
  const both = line(muted(`${row.current ?? '?'} → `), target);
  const versions = widthOf(both) + NAME_WIDTH <= width ? both : line(muted('→ '), target);
  return spread(
    line(glyphOf(state, row), joined([row.name, verdictOf(state, row), remarksOf(state, row)], '  ')),
    versions,
    width,
  );
}

function absence(row: Row): string {
  return isPending(row) ? '·' : row.availability === 'unknown' ? '?' : '–';
}

function countOf(count: number | null): Span {
  return count ? span(String(count)) : muted(count === null ? '' : '0');
}

function glyphOf({ list }: State, row: Row): Span {
  if (list.choices.has(row.id)) return accent('● ');
  return row.availability === 'unknown' && !isPending(row) ? bad('! ') : muted('○ ');
}

function remarksOf(state: State, row: Row): Line {
  if (isPending(row)) return line(!isRunning(state, 'list') && warning('not asked'));
  const isCurrent = !row.transitive && !row.cause && !inRangeTarget(row) && !latestTarget(row);
  const flags = [...new Set(row.flags.map(({ code }) => FLAG_WORDS[code]))];
  return joined([
    row.cause && bad(row.cause.code.replaceAll('-', ' ')),
    isCurrent && muted('up to date'),
    row.transitive && muted('transitive'),
    ...flags.map(warning),
    row.sharesName && muted(row.declarations.map(({ workspace }) => workspace).join(', ')),
  ]);
}

function verdictOf({ list, jobs }: State, row: Row): Line | undefined {
  const running = jobs['check-row'];
  if (running?.job.name === 'check-row' && running.job.row.id === row.id && running.status !== 'cancelled') {
    return line(running.status === 'running' ? muted('checking…') : bad('check failed'));
  }
  const report = list.checks.get(row.id)?.get(versionInQuestion(list, row) ?? '');
  return report && rowVerdict(report, row.name);
}
