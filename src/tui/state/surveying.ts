import { counted } from '../../host/plain-text.ts';
import { clearSelections } from '../../survey/clear-selections.ts';
import type { SurveyReport } from '../../survey/survey.schema.ts';
import { isRunning, forgotten, started, withList, withNotice, withSurvey } from './changes.ts';
import { planningSelection } from './planning.ts';
import { picksOf } from './rows.ts';
import { picksFor } from './standings.ts';
import type { State } from './state.ts';

export function isSurveying(state: State): boolean {
  const job = state.jobs.survey;
  return job ? job.status === 'running' : state.survey.due === 'all';
}

/** A survey that failed or was cancelled starts again only when the user asks. */
export function surveying(state: State): State {
  return isSurveying(state) ? state : withSurvey(forgotten(state, 'survey'), { due: 'all' });
}

export function hasVerdicts({ survey: { report } }: State): boolean {
  return (report?.groups.length ?? 0) > 0;
}

/** Starts the survey that is due while the list is in view, and carries out what was waiting for it. */
export function withSurveyWork(state: State): State {
  const { due, awaiting } = state.survey;
  if (isRunning(state, 'survey')) return state;
  const isInView = state.view.step === 'select';
  if (isSurveying(state)) {
    // A survey would make the look-ups that the list is making.
    if (!isInView || isRunning(state, 'list')) return state;
    return started(withSurvey(forgotten(state, 'known-verdicts'), { due: null }), { name: 'survey' }, 'Surveying');
  }
  if (awaiting !== null) return withSurveyWork(finishedTaking(state));
  if (due === null || !isInView || state.list.rows.length === 0) return state;
  return started(withSurvey(state, { due: null }), { name: 'known-verdicts' }, 'Reading the known verdicts');
}

/** What a survey finds after a file has changed under it is not shown. */
export function withSurveyed(state: State, report: SurveyReport | null, isWhole: boolean): State {
  if (state.survey.due !== null) return state;
  const next = withSurvey(state, { report, isWhole });
  return state.survey.awaiting === null ? next : withClearTaken(next);
}

/** Selects what has become clear since the last time. A version that the user chose stays, and so does one they dropped. */
export function withClearTaken(state: State): State {
  const { report, taken } = state.survey;
  const clear = report ? clearSelections(report) : [];
  const before = taken ?? [];
  const choices = new Map(state.list.choices);
  const gone = before.filter((each) => !clear.includes(each));
  const fresh = clear.filter((each) => !before.includes(each));
  for (const { row, version } of picksFor(state.list, gone))
    if (choices.get(row.id) === version) choices.delete(row.id);
  for (const { row, version } of picksFor(state.list, fresh)) if (!choices.has(row.id)) choices.set(row.id, version);
  return withSurvey(withList(state, { choices }), { taken: clear });
}

function finishedTaking(state: State): State {
  const { awaiting, taken } = state.survey;
  const done = withSurvey(state, { awaiting: null });
  // A survey that failed or was cancelled says so itself, and a part of it is not planned unasked.
  if (state.jobs.survey || state.view.step !== 'select') return done;
  if (awaiting === 'plan' && picksOf(state.list).length > 0) return planningSelection(done);
  const count = picksFor(state.list, taken ?? []).length;
  return count > 0
    ? withNotice(done, 'done', `Selected ${counted(count, 'clear upgrade')}. enter plans, and checks them together.`)
    : withNotice(done, 'refused', 'No upgrade is clear.');
}
