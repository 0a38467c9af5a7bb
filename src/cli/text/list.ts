import type { Candidate, Flag, ListReport } from '../../candidates/list.schema.ts';
import { USE_WORDS } from '../../candidates/wording.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import { describeHold } from '../../project/holds/hold.ts';
import { table } from '../table.ts';
import { freshnessLines } from './freshness.ts';
import { paragraphs } from './layout.ts';

const SOURCE_LABELS = { lock: '', unknown: '', installed: 'as installed', range: 'newest in range' };

const COUNTS = ['majors', 'files', 'calls'];

/** Where the table is wider than `width`, it leaves out the counts that matter least. */
export function listText(report: ListReport, width: number = Infinity): string {
  const { project, candidates, skipped, notices, warnings, complete, freshness } = report;
  const movable = candidates.filter(({ availability }) => availability === 'known');
  const unknown = candidates.length - movable.length;
  const total = counted(project.dependencies, 'dependency', 'dependencies');
  const summary =
    candidates.length === 0 && complete
      ? `${total}, and no newer version.`
      : `${movable.length} of ${total} can move${unknown > 0 ? `, and ${unknown} could not be looked up` : ''}.`;
  const flags = [
    ...candidates.flatMap(({ name, flags: own }) => own.map((flag) => ({ name, ...flag }))),
    ...notices,
  ].filter(({ code }) => code !== 'needs-newer-node');
  const unlisted = skipped.filter(({ reason }) => reason !== 'workspace dependency');
  return paragraphs([
    [summary],
    candidates.length > 0 ? tableLines(candidates, width) : [],
    holdLines(candidates),
    [...groupBy(flags, ({ message }) => message)].map(([message, same]) => plainLine(`${namesOf(same)}: ${message}`)),
    [...groupBy(unlisted, ({ reason }) => reason)].map(([reason, same]) =>
      plainLine(`Skipped ${namesOf(same)}: ${reason}.`),
    ),
    [...warnings.map(({ message }) => plainLine(message)), ...freshnessLines(freshness)],
    movable.length > 0 ? ['`apm survey` shows which of these would break your code.'] : [],
  ]);
}

function namesOf(some: { name: string }[]): string {
  return sortedUnique(some.map(({ name }) => name)).join(', ');
}

function tableLines(candidates: Candidate[], width: number): string[] {
  const rows = candidates.map(cellsOf);
  // Only where a range is narrower than the major, as a pin is, does that column say anything new.
  const hasInMajor = candidates.some(
    ({ availability, wanted, newestMinor, latest }) =>
      availability === 'known' && newestMinor !== wanted && newestMinor !== latest,
  );
  const linesOf = (titles: string[]): string[] =>
    table(
      [titles, ...rows.map((row) => titles.map((title) => row[title] ?? ''))],
      COUNTS.map((title) => titles.indexOf(title)),
    );
  let titles = ['package', 'current', 'in range', ...(hasInMajor ? ['in major'] : []), 'latest', ...COUNTS];
  for (const spare of ['calls', 'majors'])
    if (linesOf(titles).some((line) => line.length > width)) titles = titles.filter((title) => title !== spare);
  const [header = '', ...lines] = linesOf([...titles, 'notes']);
  const hasNotesColumn = header.length <= width && rows.some(({ notes }) => notes);
  return [hasNotesColumn ? header : (linesOf(titles)[0] ?? ''), ...lines];
}

function cellsOf(candidate: Candidate): Record<string, string> {
  const { name, packageName, current, use, cause, declarations } = candidate;
  const unlessCurrent = (version: string | null): string =>
    version === null ? '?' : version === current ? '-' : version;
  const workspaces = [...new Set(declarations.map(({ workspace }) => workspace))];
  const notes = [
    cause ? `unknown: ${cause.message}` : use === 'no-import-found' ? 'no import found' : '',
    packageName === name ? '' : `alias of ${packageName}`,
    SOURCE_LABELS[candidate.currentSource],
    candidate.held ? 'held' : '',
    ...new Set(candidate.flags.map((flag) => flagWords(flag, candidate))),
    candidate.sharesName || declarations.some(({ catalog }) => catalog) ? `in ${workspaces.join(', ')}` : '',
  ];
  return {
    package: name,
    current: current ?? '?',
    'in range': unlessCurrent(candidate.wanted),
    'in major': unlessCurrent(candidate.newestMinor),
    latest: unlessCurrent(candidate.latest),
    majors: String(candidate.majorsBehind ?? '?'),
    files: USE_WORDS[use] ?? String(candidate.importingFiles),
    calls: USE_WORDS[use] ? '' : String(candidate.callSites),
    notes: notes.filter(Boolean).join('; '),
  };
}

/** A Node that doesn't fit is told in the row alone, since an old project has dozens. */
function flagWords({ code, version, node }: Flag, { latest, current, highestForNode }: Candidate): string {
  if (code === 'withheld') return `${version} is too new`;
  if (code !== 'needs-newer-node') return code.replaceAll('-', ' ');
  const fits =
    highestForNode === null ? 'none fits' : highestForNode === current ? 'no newer one fits' : `${highestForNode} fits`;
  return `${version === latest ? '' : `${version} `}needs ${node ? `Node ${node}` : 'a newer Node'}, ${fits}`;
}

/** One line for each hold, however many packages it falls on. */
function holdLines(candidates: Candidate[]): string[] {
  const held = candidates.flatMap(({ name, held: hold }) => (hold ? [{ name, hold }] : []));
  return [...groupBy(held, ({ hold }) => JSON.stringify({ ...hold, range: null })).values()].map((same) => {
    const isOneRange = same.every(({ hold }) => hold.range === same[0].hold.range);
    const names = same.map(({ name, hold }) => (isOneRange || hold.range === null ? name : `${name} ${hold.range}`));
    return plainLine(
      `${sortedUnique(names).join(', ')}: ${describeHold(isOneRange ? same[0].hold : { ...same[0].hold, range: null })}`,
    );
  });
}
