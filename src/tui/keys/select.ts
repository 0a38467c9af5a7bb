import { compareVersions } from '../../candidates/ranking.ts';
import { oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import { pageOf } from '../screens/page.ts';
import {
  isRunning,
  started,
  withList,
  withNotice,
  withPlace,
  withReading,
  withSurvey,
  showsNotes,
} from '../state/changes.ts';
import { withGroupChoice } from '../state/group-choice.ts';
import { keepsOperator, withOperatorKept } from '../state/pins.ts';
import { planningSelection } from '../state/planning.ts';
import {
  inRangeTarget,
  isPending,
  latestTarget,
  lockedVersions,
  picksOf,
  tallyOf,
  targetsOf,
  versionInQuestion,
} from '../state/rows.ts';
import { highestClearOf } from '../state/standings.ts';
import type { Row, State } from '../state/state.ts';
import type { Command, Key, KeyBinding } from './binding.ts';

const rowsById = oncePer((rows: Row[]) => new Map<string | undefined, Row>(rows.map((row) => [row.id, row])));

/** A command on the row under the cursor. From then on the cursor follows that row. */
export function onRow(command: (state: State, row: Row, key: Key) => State | string): Command {
  return (state, key) => {
    const id = pageOf(state).current?.id;
    const row = rowsById(state.list.rows).get(id);
    return row ? command(withPlace(state, { cursor: row.id }), row, key) : 'There is no row under the cursor.';
  };
}

function whyNoTarget(row: Row): string {
  if (isPending(row)) return `${row.name} has not been looked up yet.`;
  if (row.cause) return `The versions of ${row.name} are unknown: ${row.cause.message}`;
  return row.transitive ? `v picks a version of ${row.name}.` : `${row.name} is up to date.`;
}

export const toggleRow = onRow((state, row) => {
  if (state.list.choices.has(row.id)) return withGroupChoice(state, row, null);
  const version = row.upTo?.range ?? row.upTo?.latest ?? inRangeTarget(row) ?? latestTarget(row);
  return version === null ? whyNoTarget(row) : withGroupChoice(state, row, version);
});

export const shiftTarget = onRow((state, row, { name }) => {
  const chosen = state.list.choices.get(row.id);
  const targets = targetsOf(row);
  if (targets.length === 0 && chosen === undefined) return whyNoTarget(row);
  if (name === 'left') {
    return withGroupChoice(
      state,
      row,
      targets.findLast((version) => compareVersions(version, chosen ?? null) < 0) ?? null,
    );
  }
  return withGroupChoice(
    state,
    row,
    targets.find((version) => compareVersions(version, chosen ?? null) > 0) ?? chosen ?? null,
  );
});

const LEVELS = {
  range: { noun: 'in-range upgrade', none: 'Nothing here has a newer version inside its range.' },
  minor: { noun: 'upgrade', none: 'Nothing here has a newer version in its major.' },
};

/** Selects the upgrade of every row in view that has no choice yet. With none left, it unselects them. */
export function selectingUpTo(level: keyof typeof LEVELS): Pick<KeyBinding, 'guard' | 'command'> {
  const { noun, none } = LEVELS[level];
  return {
    guard(state) {
      const tally = tallyOf(state.list.rows);
      if (tally.pending > 0 && isRunning(state, 'list')) return 'Versions are still being looked up.';
      return pageOf(state).stops.some(({ id }) => tally[level].has(id)) ? null : none;
    },
    command(state) {
      const shown = new Set(pageOf(state).stops.map(({ id }) => id));
      const upgrades = [...tallyOf(state.list.rows)[level]].filter(([id]) => shown.has(id));
      const choices = new Map(state.list.choices);
      const added = upgrades.filter(([id]) => !choices.has(id));
      if (added.length > 0) {
        const all = withList(state, { choices: new Map([...choices, ...added]) });
        return withNotice(all, 'done', `Selected ${counted(added.length, noun)}.`);
      }
      for (const [id, version] of upgrades) if (choices.get(id) === version) choices.delete(id);
      return withList(state, { choices });
    },
  };
}

export const toggleOperator: Command = (state) => {
  const value = !keepsOperator(state.list);
  const text = value ? 'keeps its ^ or ~: ^1.0.0 becomes ^2.1.0.' : 'is written exactly: ^1.0.0 becomes 2.1.0.';
  return withNotice(withOperatorKept(state, value), 'done', `A version outside its range ${text}`);
};

export const toggleNotes = onRow((state, row) => {
  if (showsNotes(state)) return withReading(state, false);
  const to = versionInQuestion(state.list, row);
  // Of several locked copies of a transitive package, the lowest crosses the most releases.
  const [from] = lockedVersions(row);
  if (to === null || from === undefined) return whyNoTarget(row);
  return started(
    withReading(state, true),
    { name: 'notes', row, from, to },
    `Reading the release notes of ${row.name}`,
  );
});

function checking(highestClean: boolean): Command {
  return onRow((state, row) => {
    if (isRunning(state, 'check-row')) return 'A check is running. esc cancels it.';
    const version = highestClean
      ? (latestTarget(row) ?? versionInQuestion(state.list, row))
      : versionInQuestion(state.list, row);
    if (version === null) return whyNoTarget(row);
    const label = highestClean ? `Finding the highest clean ${row.name}` : `Checking ${row.name} ${version}`;
    return started(state, { name: 'check-row', row, version, highestClean }, label);
  });
}

export const checkRow = checking(false);
export const findHighestClean = checking(true);

export const selectHighestClean = onRow((state, row) => {
  const version = state.list.highestClean.has(row.id)
    ? state.list.highestClean.get(row.id)
    : highestClearOf(state, row);
  if (version === undefined) return `f finds the highest clean version of ${row.name} first.`;
  if (version === null || version === row.current)
    return `No newer ${row.name} is known to be free of breaking findings.`;
  return withGroupChoice(state, row, version);
});

export function whyNothingToPlan({ list, survey }: State): string | null {
  if (survey.awaiting !== null || picksOf(list).length > 0) return null;
  return 'Nothing is selected. Press space on a row, or a for all in range.';
}

export const planSelection: Command = (state) =>
  state.survey.awaiting === null ? planningSelection(state) : withSurvey(state, { awaiting: 'plan' });
