import { isRunning } from '../state/changes.ts';
import { inRangeTarget, isPending, latestTarget, versionInQuestion } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import { type Line, type Span, bad, line, muted, warning } from '../text/line.ts';
import { rowVerdict } from './verdict.ts';

const FLAG_WORDS: Record<Row['flags'][number]['code'], string | null> = {
  deprecated: 'deprecated',
  'ships-own-types': 'own types',
  'needs-newer-node': 'newer Node',
  withheld: 'too new',
  prerelease: 'prerelease',
  'age-unknown': 'age unknown',
  patched: 'patched',
  'follows-node': null,
  'hold-expired': 'hold ran out',
  overridden: 'overridden',
};

/** What stands at the end of a row, the most telling first. */
export function notesOf(state: State, row: Row): Line[] {
  if (isPending(row)) return isRunning(state, 'list') ? [] : [line(warning('not asked'))];
  const isCurrent = !row.transitive && !row.cause && !inRangeTarget(row) && !latestTarget(row);
  const verdict = checkedVerdict(state, row);
  const notes = [
    verdict,
    row.cause && bad(row.cause.code.replaceAll('-', ' ')),
    row.held && muted(row.held.reason ? `held: ${row.held.reason}` : 'held'),
    isCurrent && muted('up to date'),
    row.transitive && muted('transitive'),
    ...flagNotes(row, verdict !== undefined || state.list.choices.has(row.id)),
    row.sharesName && muted(row.declarations.map(({ workspace }) => workspace).join(', ')),
  ];
  return notes.map((note) => line(note)).filter((note) => note.length > 0);
}

/** Where the latest needs a newer Node, the newest that fits stands beside it, until the row names a version itself. */
function flagNotes({ flags, highestForNode, current }: Row, namesVersion: boolean): Span[] {
  const fitting = highestForNode !== current && highestForNode;
  const words = flags.map(({ code }) =>
    code === 'needs-newer-node' && fitting ? !namesVersion && `${fitting} fits` : FLAG_WORDS[code],
  );
  return [...new Set(words)].flatMap((word) => (word ? warning(word) : []));
}

function checkedVerdict({ list, jobs }: State, row: Row): Line | undefined {
  const running = jobs['check-row'];
  if (running?.job.name === 'check-row' && running.job.row.id === row.id && running.status !== 'cancelled') {
    return line(running.status === 'running' ? muted('checking…') : bad('check failed'));
  }
  const version = versionInQuestion(list, row) ?? '';
  const report = list.checks.get(row.id)?.get(version);
  return report && line(rowVerdict(report, row.name), versionRemark(list, row, version));
}

/** A verdict is about the selected version, or else the latest. About any other, it says which. */
function versionRemark({ choices }: State['list'], row: Row, version: string): Span | false {
  return version !== (choices.get(row.id) ?? row.latest) && muted(` at ${version}`);
}
