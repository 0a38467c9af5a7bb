import type { Candidate, Flag, ListReport } from '../../candidates/list.schema.ts';
import { groupBy, sortedUnique } from '../../host/collections.ts';
import { counted, plainLine } from '../../host/plain-text.ts';
import { describeHold } from '../../project/holds/hold.ts';
import { table } from '../table.ts';
import { freshnessLines } from './freshness.ts';
import { paragraphs } from './layout.ts';

const USE_LABELS = {
  imported: '',
  types: 'types',
  scripts: 'used by scripts',
  config: 'used by config',
  templates: 'used by templates',
  styles: 'used by styles',
  'no-import-found': 'no import found',
};
const SOURCE_LABELS = { lock: '', unknown: '', installed: 'as installed', range: 'newest in range' };

export function listText({ project, candidates, skipped, notices, warnings, complete, freshness }: ListReport): string {
  const movable = candidates.filter(({ availability }) => availability === 'known');
  const unknown = candidates.length - movable.length;
  const total = counted(project.dependencies, 'dependency', 'dependencies');
  const summary =
    candidates.length === 0 && complete
      ? `${total}, and no newer version.`
      : `${movable.length} of ${total} can move${unknown > 0 ? `, and ${unknown} could not be looked up` : ''}.`;
  // Only where a range is narrower than the major, as a pin is, does this column say anything new.
  const hasInMajor = movable.some(
    ({ wanted, newestMinor, latest }) => newestMinor !== wanted && newestMinor !== latest,
  );
  const header = [
    'package',
    'current',
    'in range',
    ...(hasInMajor ? ['in major'] : []),
    'latest',
    'majors',
    'files',
    'calls',
    'notes',
  ];
  const numeric = ['majors', 'files', 'calls'].map((title) => header.indexOf(title));
  const flags = [
    ...candidates.flatMap(({ name, flags: own }) => own.map((flag) => ({ name, ...flag }))),
    ...notices,
  ].filter(({ code }) => code !== 'needs-newer-node');
  const sections = [
    [summary],
    candidates.length > 0 ? table([header, ...candidates.map((each) => rowOf(each, hasInMajor))], numeric) : [],
    holdLines(candidates),
    flags.map(({ name, message }) => plainLine(`${name}: ${message}`)),
    skipped
      .filter(({ reason }) => reason !== 'workspace dependency')
      .map(({ name, reason }) => plainLine(`Skipped ${name}: ${reason}.`)),
    [...warnings.map(({ message }) => plainLine(message)), ...freshnessLines(freshness)],
  ];
  return paragraphs(sections);
}

function rowOf(candidate: Candidate, hasInMajor: boolean): string[] {
  const { name, packageName, current, wanted, latest, majorsBehind, cause, declarations } = candidate;
  const unlessCurrent = (version: string | null): string =>
    version === null ? '?' : version === current ? '-' : version;
  const workspaces = [...new Set(declarations.map(({ workspace }) => workspace))];
  const notes = [
    cause ? `unknown: ${cause.message}` : USE_LABELS[candidate.use],
    packageName === name ? '' : `alias of ${packageName}`,
    SOURCE_LABELS[candidate.currentSource],
    candidate.held ? 'held' : '',
    ...new Set(candidate.flags.map((flag) => flagWords(flag, candidate))),
    candidate.sharesName || declarations.some(({ catalog }) => catalog) ? `in ${workspaces.join(', ')}` : '',
  ];
  const counts = [majorsBehind ?? '?', candidate.importingFiles, candidate.callSites].map(String);
  return [
    name,
    current ?? '?',
    unlessCurrent(wanted),
    ...(hasInMajor ? [unlessCurrent(candidate.newestMinor)] : []),
    unlessCurrent(latest),
    ...counts,
    notes.filter(Boolean).join('; '),
  ];
}

/** A Node that doesn't fit is told in the row alone, since an old project has dozens. */
function flagWords({ code, version, node }: Flag, { latest, current, highestForNode }: Candidate): string {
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
