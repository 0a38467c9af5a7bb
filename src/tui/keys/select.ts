import { compareVersions } from '../../candidates/ranking.ts';
import { counted } from '../../host/plain-text.ts';
import { pageOf } from '../screens/page.ts';
import { atStep, isRunning, started, withEffect, withList, withNotice, withPlace } from '../state/changes.ts';
import { isPlanned, planning } from '../state/planning.ts';
import { inRangeTarget, isPending, latestTarget, picksOf, versionInQuestion, withChoice } from '../state/rows.ts';
import type { Row, State } from '../state/state.ts';
import type { Command, Key } from './binding.ts';

/** A command on the row under the cursor. From then on the cursor follows that row. */
export function onRow(command: (state: State, row: Row, key: Key) => State | string): Command {
  return (state, key) => {
    const id = pageOf(state).current?.id;
    const row = state.list.rows.find((each) => each.id === id);
    return row ? command(withPlace(state, { cursor: row.id }), row, key) : 'There is no row under the cursor.';
  };
}

export function whyNoTarget(row: Row): string {
  if (isPending(row)) return `${row.name} has not been looked up yet.`;
  if (row.cause) return `The versions of ${row.name} are unknown: ${row.cause.message}`;
  return row.transitive ? `v picks a version of ${row.name}.` : `${row.name} is up to date.`;
}

export const toggleRow = onRow((state, row) => {
  if (state.list.choices.has(row.id)) return withChoice(state, row, null);
  const version = inRangeTarget(row) ?? latestTarget(row);
  return version === null ? whyNoTarget(row) : withChoice(state, row, version);
});

export const shiftTarget = onRow((state, row, { name }) => {
  const chosen = state.list.choices.get(row.id);
  const targets = [inRangeTarget(row), latestTarget(row)].filter((version) => version !== null);
  if (targets.length === 0 && chosen === undefined) return whyNoTarget(row);
  if (name === 'left') {
    return withChoice(state, row, targets.findLast((version) => compareVersions(version, chosen ?? null) < 0) ?? null);
  }
  return withChoice(
    state,
    row,
    targets.find((version) => compareVersions(version, chosen ?? null) > 0) ?? chosen ?? null,
  );
});

/** Selects the in-range upgrade of every row in view that has no choice yet. With none left, it unselects them. */
export const selectInRange: Command = (state) => {
  if (state.list.rows.some(isPending) && isRunning(state, 'list')) return 'Versions are still being looked up.';
  const shown = new Set(pageOf(state).stops.map(({ id }) => id));
  const upgrades = state.list.rows.flatMap((row) => {
    const version = shown.has(row.id) && inRangeTarget(row);
    return version ? [[row.id, version] as const] : [];
  });
  if (upgrades.length === 0) return 'Nothing here has a newer version inside its range.';

  const choices = new Map(state.list.choices);
  const added = upgrades.filter(([id]) => !choices.has(id));
  if (added.length > 0) {
    const all = withList(state, { choices: new Map([...choices, ...added]) });
    return withNotice(all, 'done', `Selected ${counted(added.length, 'in-range upgrade')}.`);
  }
  for (const [id, version] of upgrades) if (choices.get(id) === version) choices.delete(id);
  return withList(state, { choices });
};

export const toggleOperator: Command = (state) => {
  const value = !state.list.keepOperator;
  const text = value ? 'keeps its ^ or ~: ^1.0.0 becomes ^2.1.0.' : 'is written exactly: ^1.0.0 becomes 2.1.0.';
  const told = withNotice(withList(state, { keepOperator: value }), 'done', `A version outside its range ${text}`);
  return withEffect(told, { type: 'store-keep-operator', value });
};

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
  const version = state.list.highestClean.get(row.id);
  if (version === undefined) return `f finds the highest clean version of ${row.name} first.`;
  if (version === null || version === row.current)
    return `No newer ${row.name} is known to be free of breaking findings.`;
  return withChoice(state, row, version);
});

export const planSelection: Command = (state) => {
  const picks = picksOf(state.list);
  if (picks.length === 0) return 'Nothing is selected. space selects a row, and a every in-range upgrade.';
  if (isPlanned(state, picks)) return atStep(state, 'plan');
  return planning(state, { picks, keepOperator: state.list.keepOperator, withCompanions: false, trustProject: false });
};
