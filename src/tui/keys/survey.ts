import { placeOf, withList, withNotice, withPlace, withSurvey } from '../state/changes.ts';
import { tagsOf } from '../state/standings.ts';
import { hasVerdicts, isSurveying, surveying, withClearTaken } from '../state/surveying.ts';
import type { Command, KeyBinding } from './binding.ts';

const FILTERS = ['clear', 'review', 'breaks', 'unknown', 'blocked', 'vulnerable', 'held'];

const startSurvey: Command = (state) => (isSurveying(state) ? 'The survey is running.' : surveying(state));

const takeClear: Command = (state) => {
  const asked = withSurvey(state, { taken: [], awaiting: state.survey.awaiting ?? 'selection' });
  return withClearTaken(state.survey.isWhole ? asked : surveying(asked));
};

const nextFilter: Command = (state) => {
  const present = new Set(state.list.rows.flatMap((row) => tagsOf(state, row)));
  const filters = FILTERS.filter((tag) => present.has(tag)).map((tag) => `is:${tag}`);
  if (filters.length === 0) return 'No row has a verdict, an advisory or a hold. S finds the verdicts.';
  return withPlace(state, { filter: filters[filters.indexOf(placeOf(state).filter) + 1] ?? '', cursor: null });
};

const toggleOrder: Command = (state) => {
  const byVerdict = !state.list.byVerdict;
  if (byVerdict && !hasVerdicts(state) && !isSurveying(state)) return 'There are no verdicts yet. S finds them.';
  const sorted = withPlace(withList(state, { byVerdict }), { cursor: null });
  return withNotice(sorted, 'done', byVerdict ? 'The least work comes first.' : 'The most majors behind come first.');
};

/** These commands look at every row, which is too much for each frame. */
const always = (): null => null;

export const SURVEY_KEYS: KeyBinding[] = [
  {
    keys: ['S'],
    hint: (state) => !isSurveying(state) && !state.survey.isWhole && 'survey',
    description: 'survey: give every row a verdict',
    command: startSurvey,
  },
  {
    keys: ['A'],
    hint: (state) => (isSurveying(state) || hasVerdicts(state)) && 'take all clear',
    description: 'select all that is clear, and survey first where needed',
    guard: always,
    command: takeClear,
  },
  {
    keys: ['F'],
    hint: (state) => (hasVerdicts(state) || Boolean(state.list.advisories?.total)) && 'show only',
    description: 'show only the rows of one verdict, the vulnerable or the held; again for the next',
    guard: always,
    command: nextFilter,
  },
  {
    keys: ['O'],
    hint: (state) => hasVerdicts(state) && 'order',
    description: 'order the rows by verdict, or by rank',
    command: toggleOrder,
  },
];
