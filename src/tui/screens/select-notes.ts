import type { Vulnerability } from '../../advisories/advisories.schema.ts';
import { lowestNode } from '../../candidates/node-fit.ts';
import { isBlocked } from '../../survey/blocks.ts';
import type { SurveyGroup } from '../../survey/survey.schema.ts';
import { verdictCell } from '../../survey/wording.ts';
import { isRunning } from '../state/changes.ts';
import { inRangeTarget, isPending, latestTarget, versionInQuestion } from '../state/rows.ts';
import { type Standing, advisoriesOf, curesHeldBy, highestClearOf, standingOf } from '../state/standings.ts';
import type { Row, State } from '../state/state.ts';
import { isSurveying } from '../state/surveying.ts';
import { type Line, type Span, bad, good, joined, line, muted, warning } from '../text/line.ts';
import { rowVerdict, verdictSpan } from './verdict.ts';

const FLAG_WORDS: Record<Row['flags'][number]['code'], string | null> = {
  deprecated: 'deprecated',
  'ships-own-types': 'own types',
  'needs-newer-node': 'newer Node',
  withheld: null,
  prerelease: 'prerelease',
  'age-unknown': 'age unknown',
  patched: 'patched',
  'follows-node': null,
  'hold-expired': null,
  overridden: 'overridden',
};

/** What stands at the end of a row, the most telling first. */
export function notesOf(state: State, row: Row): Line[] {
  const isCurrent = !row.transitive && !row.cause && !inRangeTarget(row) && !latestTarget(row);
  const standing = standingOf(state, row);
  const verdict = checkedVerdict(state, row) ?? (standing && surveyedVerdict(state, row, standing));
  const others = (standing?.group.targets.length ?? 1) - 1;
  const [mark, hold] = [advisoryMark(advisoriesOf(state, row)), holdNote(state, row)];
  // A hold stands in place of the verdict, until the user selects or checks the row all the same.
  const isKept = row.held !== null && !state.list.choices.has(row.id) && !checkedVerdict(state, row);
  const clear = highestClearOf(state, row);
  const isLowerClear = clear !== undefined && clear !== standing?.version && clear !== state.list.choices.get(row.id);
  const notes = [
    joined(isKept ? [mark, hold] : [verdict, mark, !row.held && hold], ' '),
    isKept ? verdict : row.held && hold,
    isPending(row)
      ? !isRunning(state, 'list') && warning('not asked')
      : row.cause && bad(row.cause.code.replaceAll('-', ' ')),
    isLowerClear && good(`✓ ${clear}`),
    standing?.judged?.reasons[0]?.code === 'no-use-found' && muted('no use found'),
    isCurrent && muted('up to date'),
    row.transitive && muted('transitive'),
    ...flagNotes(row, isLowerClear || state.list.choices.has(row.id) || state.list.checks.has(row.id)),
    others > 0 && muted(`+${others} with it`),
    row.sharesName && muted(row.declarations.map(({ workspace }) => workspace).join(', ')),
  ];
  return notes.map((note) => line(note)).filter((note) => note.length > 0);
}

function holdNote(state: State, row: Row): Span | undefined {
  const { held, flags } = row;
  if (!held) return flags.some(({ code }) => code === 'hold-expired') ? warning('hold ran out') : undefined;
  return curesHeldBy(state, row).length > 0 ? bad('hold hides a cure') : muted(`held: ${held.reason ?? held.source}`);
}

/** Where the latest needs a newer Node, the newest that fits stands beside it, until the row names a version itself. */
function flagNotes({ flags, highestForNode, current }: Row, namesVersion: boolean): Span[] {
  const fitting = highestForNode !== current && highestForNode;
  const words = flags.map(({ code, version, node }) => {
    if (code === 'needs-newer-node' && fitting) return !namesVersion && `${fitting} fits`;
    const floor = code === 'needs-newer-node' && lowestNode(node);
    if (floor) return `needs Node ${floor.replace(/(?:\.0)+$/, '')}`;
    // The row shows an older version, which passed the age limit.
    return code === 'withheld' ? `${version} too new` : FLAG_WORDS[code];
  });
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

function surveyedVerdict(state: State, row: Row, { judged, version }: Standing): Line | undefined {
  if (!judged) return isSurveying(state) ? line(muted('checking…')) : undefined;
  const chosen = state.list.choices.get(row.id);
  if (chosen !== undefined && chosen === highestClearOf(state, row)) return line(good('✓ clear'));
  return line(groupVerdict(judged), versionRemark(state.list, row, version));
}

function groupVerdict(group: SurveyGroup): Span {
  return isBlocked(group) ? bad('! blocked') : { ...verdictSpan(group.verdict), text: verdictCell(group) };
}

function advisoryMark([gravest]: Vulnerability[]): Span | undefined {
  return gravest && (/critical|high/.test(gravest.severity) ? bad : warning)(`⚑ ${gravest.severity}`);
}

/** A verdict is about the selected version, or else the latest. About any other, it says which. */
function versionRemark({ choices }: State['list'], row: Row, version: string): Span | false {
  return version !== (choices.get(row.id) ?? row.latest) && muted(` at ${version}`);
}
