import type {
  Effect,
  Job,
  JobName,
  JobStatus,
  ListState,
  Notice,
  Overlay,
  Place,
  ReviewState,
  ScreenName,
  State,
  Step,
  SurveyState,
  View,
} from './state.ts';

export const TOP: Place = { cursor: null, filter: '', reading: false, scroll: 0, site: 0, unfolded: false };

export function withView(state: State, change: Partial<View>): State {
  return { ...state, view: { ...state.view, ...change } };
}

export function withList(state: State, change: Partial<ListState>): State {
  return { ...state, list: { ...state.list, ...change } };
}

export function withReview(state: State, change: Partial<ReviewState>): State {
  return { ...state, review: { ...state.review, ...change } };
}

export function withSurvey(state: State, change: Partial<SurveyState>): State {
  return { ...state, survey: { ...state.survey, ...change } };
}

/** A new list or an edit may change any verdict. Those that were in view, or on their way, are found again. */
export function withoutVerdicts(state: State): State {
  const { report, due } = state.survey;
  const isInUse = due === 'all' || isRunning(state, 'survey') || (report?.groups.length ?? 0) > 0;
  return withSurvey(forgotten(state, 'known-verdicts'), {
    report: report && { ...report, groups: [], searching: [], waiting: [...report.groups, ...report.waiting] },
    isWhole: false,
    due: isInUse ? 'all' : 'known',
  });
}

export function withEffect(state: State, effect: Effect): State {
  return { ...state, effects: [...state.effects, effect] };
}

export function withNotice(state: State, kind: Notice['kind'], text: string): State {
  return withView(state, { notice: { kind, text } });
}

export function screenName({ view }: State): ScreenName {
  return view.overlays.at(-1) ?? view.step;
}

export function placeOf(state: State, screen: ScreenName = screenName(state)): Place {
  return state.view.places[screen] ?? TOP;
}

export function withPlace(state: State, change: Partial<Place>, screen: ScreenName = screenName(state)): State {
  return withView(state, { places: { ...state.view.places, [screen]: { ...placeOf(state, screen), ...change } } });
}

export function withCursor(state: State, cursor: string, screen?: ScreenName): State {
  return withPlace(state, { cursor, reading: false, scroll: 0, site: 0 }, screen);
}

export function atStep(state: State, step: Step): State {
  return withPlace(withView(state, { step, overlays: [] }), { reading: false, scroll: 0 });
}

export function withOverlay(state: State, overlay: Overlay): State {
  return withPlace(withView(state, { overlays: [...state.view.overlays, overlay] }), TOP);
}

export function withoutOverlay(state: State): State {
  return withView(state, { overlays: state.view.overlays.slice(0, -1) });
}

export function withJobStatus(state: State, name: JobName, status: JobStatus | undefined): State {
  return { ...state, jobs: { ...state.jobs, [name]: status } };
}

export function isRunning(state: State, name: JobName): boolean {
  return state.jobs[name]?.status === 'running';
}

/** Starts a job, in place of any other of its name. */
export function started(state: State, job: Job, label: string): State {
  const running = withJobStatus(state, job.name, { job, label, status: 'running', progress: null });
  return withEffect(running, { type: 'start', job });
}

export function cancelled(state: State, name: JobName): State {
  const current = state.jobs[name];
  if (current?.status !== 'running') return state;
  const stopped = withJobStatus(state, name, { job: current.job, label: current.label, status: 'cancelled' });
  return withEffect(stopped, { type: 'cancel', name });
}

/** Stops the jobs, and drops how they ended. */
export function forgotten(state: State, ...names: JobName[]): State {
  return names.reduce((next, name) => withJobStatus(cancelled(next, name), name, undefined), state);
}

/** Moves the focus to the detail pane, or back to the list. Release notes last only while they are being read. */
export function withReading(state: State, reading: boolean): State {
  return withPlace(withList(forgotten(state, 'notes'), { notes: null }), { reading, scroll: 0 });
}

export function showsNotes(state: State): boolean {
  return placeOf(state, 'select').reading && (state.list.notes !== null || state.jobs.notes !== undefined);
}
