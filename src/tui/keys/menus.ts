import { pageOf } from '../screens/page.ts';
import {
  atStep,
  forgotten,
  screenName,
  started,
  withCursor,
  withEffect,
  withList,
  withNotice,
  withOverlay,
  withPlace,
  withReview,
  withSurvey,
  withView,
  withoutOverlay,
} from '../state/changes.ts';
import { withChoice } from '../state/rows.ts';
import { EMPTY_LIST, NO_SURVEY, listing } from '../state/start.ts';
import type { Row, State } from '../state/state.ts';
import type { Command } from './binding.ts';
import { onRow } from './select.ts';

function withPicker(state: State, row: Row): State {
  const opened = withOverlay(withList(state, { picker: { row, versions: [] } }), 'versions');
  return started(opened, { name: 'versions', row }, `Looking up the versions of ${row.name}`);
}

export const openVersions = onRow(withPicker);

export const openTransitive: Command = (state) =>
  started(withOverlay(withList(state, { transitive: [] }), 'transitive'), { name: 'transitive' }, 'Reading the lock');

export const openRoots: Command = (state) => {
  const { root, report } = state.list;
  if (root !== undefined) return withCursor(withOverlay(state, 'roots'), root);
  return (report?.project.roots.length ?? 0) > 1
    ? '--workspace has fixed the install root.'
    : 'This project has one install root.';
};

export const submitMenu: Command = (state) =>
  pageOf(state).current
    ? withEffect(withPlace(state, { reading: false }), { type: 'menu-key', sequence: '\r' })
    : 'There is nothing to choose yet.';

export function chooseFromMenu(state: State, id: string): State {
  const { picker, transitive } = state.list;
  if (screenName(state) === 'roots') return withRoot(state, id);
  if (screenName(state) === 'versions') return picker ? withVersion(state, picker.row, id) : state;
  const row = transitive.find((each) => each.id === id);
  return row ? withPicker(state, row) : state;
}

function withVersion(state: State, row: Row, version: string): State {
  const closed = atStep(state, 'select');
  if (version === row.current)
    return withNotice(withChoice(closed, row, null), 'refused', `${row.name} stays at ${version}.`);
  if (state.list.rows.some(({ id }) => id === row.id)) return withCursor(withChoice(closed, row, version), row.id);
  const listed = withPlace(withList(closed, { rows: [row, ...state.list.rows] }), { filter: '' });
  return withCursor(withChoice(listed, row, version), row.id);
}

function withRoot(state: State, root: string): State {
  if (root === state.list.root) return withoutOverlay(state);
  const { keepOperator, report } = state.list;
  // The roots stay known, so that one which can't be read is not a dead end.
  const outline = report && {
    ...report,
    candidates: [],
    warnings: [],
    project: { ...report.project, name: null, dependencies: 0 },
  };
  const idle = withSurvey(
    forgotten(state, 'check-row', 'survey', 'known-verdicts', 'advisories', 'held-cures'),
    NO_SURVEY,
  );
  const emptied = withList(idle, { ...EMPTY_LIST, root, keepOperator, report: outline });
  return listing(withView(withReview(emptied, { plan: null, request: null }), { overlays: [], places: {} }));
}
