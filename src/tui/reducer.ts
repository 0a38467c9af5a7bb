import type { Key } from './keys/binding.ts';
import { pressed } from './keys/dispatch.ts';
import { currentTreeRow } from './keys/inspector.ts';
import { chooseFromMenu } from './keys/menus.ts';
import { pageOf } from './screens/page.ts';
import { withDeferredQuit } from './state/applying.ts';
import { screenName, withCursor, withEffect, withReview, withView } from './state/changes.ts';
import { withOffersSought } from './state/edits.ts';
import { withTreeLoading } from './state/inspecting.ts';
import { withFreshFindings } from './state/refreshing.ts';
import { type Result, withResult } from './state/results.ts';
import type { Size, State } from './state/state.ts';
import { withSurveyWork } from './state/surveying.ts';

export type SessionEvent =
  | { type: 'key'; key: Key }
  | { type: 'resize'; size: Size }
  | { type: 'menu-moved' | 'menu-chose'; id: string }
  | Result;

/** Steps that run after every event, and start whatever the new state calls for. */
const UPKEEP = [
  withDeferredQuit,
  withSurveyWork,
  withFreshFindings,
  withOffersSought,
  withSourceInView,
  withTreeInView,
];

/** The next state. It does nothing itself: what must be done is in that state's `effects`. */
export function reduce(state: State, event: SessionEvent): State {
  return UPKEEP.reduce((next, keepUp) => keepUp(next), handled({ ...state, effects: [] }, event));
}

function handled(state: State, event: SessionEvent): State {
  switch (event.type) {
    case 'key':
      return pressed(state, event.key);
    case 'resize':
      return withView(state, { size: event.size });
    case 'menu-moved':
      return withCursor(state, event.id);
    case 'menu-chose':
      return chooseFromMenu(state, event.id);
    default:
      return withResult(state, event);
  }
}

function withTreeInView(state: State): State {
  return screenName(state) === 'tree' ? withTreeLoading(state, currentTreeRow(state)) : state;
}

/** Asks for the lines around the site on screen, whichever event brought it there. */
function withSourceInView(state: State): State {
  const site = state.review.plan && pageOf(state).site;
  if (!site || site === state.review.source?.site) return state;
  const waiting = withReview(state, { source: { site, excerpt: null, problem: null } });
  return withEffect(waiting, { type: 'read-source', site });
}
