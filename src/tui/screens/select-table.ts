import { USE_WORDS } from '../../candidates/wording.ts';
import { oncePer } from '../../host/collections.ts';
import { inRangeTarget, isMostlyPinned, isPending, latestTarget } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import { hasVerdicts, isSurveying } from '../state/surveying.ts';
import { type Line, type Span, accent, bad, cell, joined, line, muted, span, spread, widthOf } from '../text/line.ts';
import { notesOf } from './select-notes.ts';

const GLYPH_WIDTH = 2;
const GAP = '  ';
/** What is kept for the notes before any optional column is shown, without and with verdicts among them. */
const NOTE_WIDTH = '  deprecated'.length;
const VERDICT_WIDTH = '  ✗ 14 lines · ✓ 10.17.0'.length;
/** No optional column takes the room that an unknown verdict needs for its cause. */
const SPARE_FOR_A_CAUSE = '  ? unknown · no use found'.length - VERDICT_WIDTH;
/** A row with a longer version leaves the columns, so that one prerelease doesn't widen them all. */
const VERSION_WIDTH = 11;

/** The share of the names that keep to their column. A longer one pushes its row's cells aside, and is not cut. */
const ALIGNED_NAMES = 0.85;
/** This share keeps to it where the notes leave room, even if an optional column must go. */
const ALIGNED_WITH_ROOM = 0.97;

type Key = 'current' | 'near' | 'latest' | 'majors' | 'files' | 'calls';

interface Column {
  key: Key;
  title: string;
  width: number;
  /** Without it, the column is a count. */
  versionOf?: (row: Row) => string | null;
}

interface Table {
  name: number;
  isJudged: boolean;
  columns: Column[];
}

const measured = oncePer((rows: Row[]): { names: number[]; columns: Column[] } => {
  const versions = (key: Key, title: string, margin: number, versionOf: (row: Row) => string | null): Column => {
    const lengths = rows.map((row) => versionOf(row)?.length ?? 0).filter((each) => each <= VERSION_WIDTH);
    return { key, title, width: Math.max(title.length, ...new Set(lengths)) + margin, versionOf };
  };
  return {
    names: rows.map(({ name }) => name.length).sort((a, b) => a - b),
    columns: [
      versions('current', 'current', 1, (row) => row.current),
      // These have room for the brackets.
      isMostlyPinned(rows)
        ? versions('near', 'in major', 2, (row) => (row.newestMinor === row.current ? null : row.newestMinor))
        : versions('near', 'in range', 2, inRangeTarget),
      versions('latest', 'latest', 2, latestTarget),
      { key: 'majors', title: 'majors', width: 7 },
      { key: 'files', title: 'files', width: 7 },
      { key: 'calls', title: 'calls', width: 6 },
    ],
  };
});

/**
 * Width goes first to most names and the two versions. Then come the notes, two more columns, the longest names, and
 * the rest.
 */
function tableOf(state: State, width: number): Table {
  const { names, columns } = measured(state.list.rows);
  const isJudged = hasVerdicts(state) || isSurveying(state);
  const widthAt = (key: Key): number => columns.find((column) => column.key === key)?.width ?? 0;
  const free = width - GLYPH_WIDTH - widthAt('current') - widthAt('latest');
  const notes = isJudged ? VERDICT_WIDTH : NOTE_WIDTH;
  const lengthAt = (share: number): number => names[Math.floor(names.length * share)] ?? 0;
  const roomy = names.findLast((length) => length <= Math.min(lengthAt(ALIGNED_WITH_ROOM), free - notes)) ?? 0;
  const usual = Math.max('package'.length, Math.min(free, lengthAt(ALIGNED_NAMES)), roomy);
  let room = free - usual - notes - (isJudged ? SPARE_FOR_A_CAUSE : 0);
  const shown: Key[] = ['current', 'latest'];
  const offer = (key: Key): void => {
    if (room < widthAt(key)) return;
    room -= widthAt(key);
    shown.push(key);
  };
  (isJudged ? (['files', 'majors'] as const) : (['near', 'files'] as const)).forEach(offer);
  const name = Math.max(usual, names.findLast((length) => length <= usual + room) ?? 0);
  room -= name - usual;
  offer(isJudged ? 'near' : 'majors');
  if (shown.includes('majors')) offer('calls');
  return { name, isJudged, columns: columns.filter(({ key }) => shown.includes(key)) };
}

const isCount = ({ versionOf }: Column): boolean => !versionOf;

export function tableHeader(state: State, width: number): Line {
  const { name, isJudged, columns } = tableOf(state, width);
  const titles = columns.map((column) =>
    isCount(column) ? column.title.padStart(column.width) : ` ${column.title}`.padEnd(column.width),
  );
  return line(muted(`  ${'package'.padEnd(name)}${titles.join('')}${isJudged ? '  verdict' : ''}`));
}

export function tableRow(state: State, row: Row, width: number): Line {
  const { name, columns } = tableOf(state, width);
  const chosen = state.list.choices.get(row.id);
  const chosenAt = columns.findLast(({ versionOf }) => versionOf && versionOf(row) === chosen);
  const cellOf = (column: Column): Line => {
    if (isCount(column)) return cell(countOf(column, row, state), column.width, 'right');
    const version = column.versionOf?.(row);
    const tone = !version || column.key === 'current' ? 'muted' : isUnfit(row, version) ? 'warning' : 'plain';
    return cell(column === chosenAt ? accent(`[${chosen}]`) : span(` ${version ?? absence(row)}`, tone), column.width);
  };
  const start = line(glyphOf(state, row), span(row.name.padEnd(name), chosen ? 'strong' : 'plain'));
  const picked = line(chosen !== undefined && !chosenAt && accent(`[${chosen}]`));
  const [note, ...others] = notesOf(state, row);
  let notes = joined([picked, note], ' ');

  // A long name takes the room of the cells that the detail pane repeats, and a long first note that of the counts.
  const widthIn = (some: Column[]): number => some.reduce((sum, column) => sum + column.width, 0);
  const notesAt = Math.min(GLYPH_WIDTH + name + widthIn(columns), width - GAP.length - widthOf(notes));
  const isEnd = (column: Column): boolean => column === chosenAt || column.key === 'current' || column.key === 'latest';
  const shown = columns.filter((column) => row.name.length <= name || isEnd(column));
  while (widthOf(start) + widthIn(shown) > notesAt && shown.some(isCount)) shown.pop();
  // Cells that have left their columns would read as the column that they land under.
  const isAside = (column: Column): boolean => column.key === 'current' && row.name.length > name;
  const cells = line(start, ...shown.map((one) => (isAside(one) ? muted(` ${row.current ?? '?'} →`) : cellOf(one))));
  const whole = (end: Line): Line =>
    end.length === 0 ? cells : line(cell(cells, Math.max(notesAt, widthOf(cells))), GAP, end);
  const isOverlong = columns.some(({ versionOf }) => (versionOf?.(row)?.length ?? 0) > VERSION_WIDTH);
  if (isOverlong || widthOf(whole(row.name.length > name ? notes : picked)) > width) return looseRow(state, row, width);
  // The other notes are shown whole or not at all.
  for (const other of others) if (widthOf(whole(joined([notes, other]))) <= width) notes = joined([notes, other]);
  return whole(notes);
}

function isUnfit({ flags }: Row, version: string): boolean {
  return flags.some((flag) => flag.code === 'needs-newer-node' && flag.version === version);
}

function looseRow(state: State, row: Row, width: number): Line {
  const chosen = state.list.choices.get(row.id);
  const target = chosen ? accent(`[${chosen}]`) : span(latestTarget(row) ?? absence(row));
  const start = line(glyphOf(state, row), joined([row.name, notesOf(state, row)[0]], '  '));
  const both = line(muted(`${row.current ?? '?'} → `), target);
  return spread(start, widthOf(start) + widthOf(both) < width ? both : line(muted('→ '), target), width);
}

function absence(row: Row): string {
  return isPending(row) ? '·' : row.availability === 'unknown' ? '?' : '–';
}

function countOf({ key }: Column, row: Row, { list }: State): Span {
  const isCounted = list.scanned && !row.transitive;
  const word = isCounted && key === 'files' && USE_WORDS[row.use];
  if (word) return muted(word);
  const count =
    key === 'majors' ? row.majorsBehind : !isCounted ? null : key === 'files' ? row.importingFiles : row.callSites;
  return count ? span(String(count)) : muted(count === null ? '' : '0');
}

function glyphOf({ list }: State, row: Row): Span {
  if (list.choices.has(row.id)) return accent('● ');
  if (row.availability === 'unknown' && !isPending(row)) return bad('! ');
  return muted(row.held ? '– ' : '○ ');
}
