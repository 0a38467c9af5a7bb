import { lastScroll, pageOf } from '../screens/page.ts';
import { isApplied, stoppingApply } from '../state/applying.ts';
import {
  cancelled,
  forgotten,
  isRunning,
  screenName,
  started,
  withCursor,
  withEffect,
  withNotice,
  withPlace,
  withReading,
  withView,
  withoutOverlay,
  atStep,
} from '../state/changes.ts';
import { capturing, withoutWhatIf } from '../state/inspecting.ts';
import { unsavedWork, planning } from '../state/planning.ts';
import { isReview, listing } from '../state/start.ts';
import type { JobName, State, Step } from '../state/state.ts';
import type { Command } from './binding.ts';

const STEP_BEFORE: Record<Step, Step | null> = {
  select: null,
  plan: 'select',
  map: 'plan',
  findings: 'map',
  checklist: 'findings',
  export: 'checklist',
  confirm: 'export',
  apply: 'export',
};

/** Cancelling these would leave findings on screen that no longer hold, or lose a choice. */
const UPKEEP: JobName[] = ['recheck', 'take-edits'];

const clamp = (value: number, highest: number): number => Math.max(0, Math.min(value, highest));

/** Moves the cursor, or scrolls the detail, by a distance that may depend on the height of the pane. */
function moved(state: State, distance: (rows: number) => number): State {
  const page = pageOf(state);
  const { place, layout, stops, current } = page;
  if (place.reading || !current) {
    const from = Math.min(place.scroll, lastScroll(page));
    return withPlace(state, { scroll: clamp(from + distance(layout.detail.rows), lastScroll(page)) });
  }
  const next = stops[clamp(stops.indexOf(current) + distance(layout.list.rows), stops.length - 1)];
  return withCursor(state, (next ?? current).id);
}

/** Whether the menu component has the keys, rather than the detail pane. */
function isInMenu(state: State): boolean {
  const { screen, place, current } = pageOf(state);
  return screen.isMenu === true && current !== undefined && !place.reading;
}

export const moveByLine: Command = (state, { name }) => {
  const isDown = name === 'down' || name === 'j';
  if (isInMenu(state)) return withEffect(state, { type: 'menu-key', sequence: isDown ? 'j' : 'k' });
  return moved(state, () => (isDown ? 1 : -1));
};

export const moveByPage: Command = (state, { name }) =>
  moved(state, (rows) => (name === 'pagedown' ? 1 : -1) * Math.max(1, rows - 1));

export const moveToEdge: Command = (state, { name }) =>
  moved(state, () => (name === 'G' || name === 'end' ? Infinity : -Infinity));

export const toggleReading: Command = (state) => {
  const { current, place } = pageOf(state);
  if (!current) return 'There is only one pane here.';
  return withReading(withPlace(state, { cursor: current.id }), !place.reading);
};

export const startFilter: Command = (state) => {
  const { screen, place } = pageOf(state);
  if (!screen.entries) return 'There is no list here to filter.';
  return withView(withReading(state, false), {
    prompt: { purpose: 'filter', text: place.filter, offered: false },
  });
};

function jobToCancel(state: State): JobName | undefined {
  const { screen, place } = pageOf(state);
  // Clearing a filter should not cost the work that is still filling the list.
  const spared: JobName[] = [...UPKEEP, ...(place.filter ? (['list', 'survey'] as const) : [])];
  return screen.jobs?.find((name) => isRunning(state, name) && !spared.includes(name));
}

/** Goes back one level. In order: the focus on the detail, running work, the filter, an overlay, then the step. */
export const goBack: Command = (state) => {
  const { screen, place } = pageOf(state);
  const { overlays, step } = state.view;
  if (place.reading) return withReading(state, false);
  const running = jobToCancel(state);
  if (place.filter && !running) return withoutFilter(state);
  if (state.inspector.standalone && overlays.length === 1)
    return running ? withNotice(cancelled(state, running), 'refused', 'Cancelled. R captures again.') : 'q quits.';
  if (overlays.length > 0) return withoutWhatIf(withoutOverlay(forgotten(state, ...(screen.jobs ?? []))));

  if (running === 'apply') return stoppingApply(state, state.apply.afterwards ?? 'stay');
  if (isApplied(state)) return 'The plan is applied. enter finishes, and `apm undo` takes it back.';

  const stopped = running ? withNotice(cancelled(state, running), 'refused', 'Cancelled.') : state;
  if (running && (step === 'select' || running === 'try' || isReview(state))) return stopped;
  const before = running === 'check-plan' ? 'plan' : STEP_BEFORE[step];
  const isAbsent = (before === 'select' && isReview(state)) || (before === 'plan' && state.review.base !== null);
  if (before === null || isAbsent) return 'This is the first step. q quits.';
  return atStep(stopped, before);
};

export function withoutFilter(state: State): State {
  return withPlace(state, { filter: '', cursor: pageOf(state).current?.id ?? pageOf(state).place.cursor });
}

export function backHint(state: State): string | false {
  const { place } = pageOf(state);
  if (place.reading) return 'back';
  if (jobToCancel(state)) return 'cancel';
  if (place.filter) return 'clear filter';
  return typeof goBack(state, { name: 'esc', text: '' }) !== 'string' && 'back';
}

export const retry: Command = (state) => {
  const { request } = state.review;
  if (screenName(state) === 'export' && state.jobs.try) return 'enter on Try runs the scripts again.';
  if (screenName(state) === 'select') return listing(state, { refresh: true });
  if (screenName(state) === 'tree' && !state.inspector.isWhatIf) return capturing(state);
  if (screenName(state) === 'plan' && request) return planning(state, request);
  const { verify } = state.jobs;
  if (screenName(state) === 'apply' && verify?.status === 'failed') return started(state, verify.job, verify.label);
  // An apply is never started again without its confirmation.
  if (screenName(state) === 'apply') return 'R does not apply. An apply starts only from its preview.';
  const stopped = pageOf(state)
    .screen.jobs?.map((name) => state.jobs[name])
    .find((job) => job && job.status !== 'running');
  return stopped ? started(state, stopped.job, stopped.label) : 'Nothing here has failed.';
};

export const quit: Command = (state, { name }) => {
  const unsaved = unsavedWork(state);
  const isSure = name === 'ctrl-c' || state.view.notice?.kind === 'unsaved' || unsaved === null;
  if (isSure) return isRunning(state, 'apply') ? stoppingApply(state, 'quit') : withEffect(state, { type: 'quit' });
  const keeping = state.review.base === null ? 'x exports them' : 'Repair, in the last step, writes them';
  return withNotice(state, 'unsaved', `Your ${unsaved} are not saved. ${keeping}, and q again quits.`);
};
