import { unreviewed } from '../../plan-file/marks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { NO_APPLY } from './apply-state.ts';
import { atStep, started, withCursor, withReview } from './changes.ts';
import { inspecting, withInspector } from './inspecting.ts';
import { CLOSED_INSPECTOR, type InspectorState } from './inspector-state.ts';
import type { ListState, ReviewState, SavedPlan, State, View } from './state.ts';

export type Display = Pick<View, 'size' | 'linear'>;

export const EMPTY_LIST: ListState = {
  root: undefined,
  report: null,
  scanned: false,
  rows: [],
  choices: new Map(),
  keepOperator: { chosen: null, stored: null },
  checks: new Map(),
  highestClean: new Map(),
  picker: null,
  transitive: [],
  notes: null,
};

const NO_PLAN: ReviewState = {
  request: null,
  plan: null,
  cost: null,
  earlierMarks: [],
  saved: null,
  autosave: false,
  isOutOfDate: false,
  source: null,
};

function blank(display: Display): State {
  const view: View = { ...display, step: 'select', overlays: [], places: {}, prompt: null, notice: null, help: [] };
  return {
    view,
    list: EMPTY_LIST,
    review: NO_PLAN,
    apply: NO_APPLY,
    inspector: CLOSED_INSPECTOR,
    jobs: {},
    effects: [],
  };
}

export function listing(state: State, refresh: boolean = false): State {
  return started(state, { name: 'list', refresh }, 'Reading the project');
}

export function newSession(display: Display): State {
  return listing(blank(display));
}

/** `apm inspect`: the tree, with no list under it. */
export function newInspection(display: Display, context: InspectorState['context']): State {
  return inspecting(withInspector(blank(display), { standalone: true, context }), null);
}

/** A saved plan, opened at the first thing in it that is still to do. */
export function resumedReview(display: Display, saved: SavedPlan): State {
  const { plan } = saved;
  const state = withReview(blank(display), { plan, saved, autosave: true });
  if (plan.status === 'blocked' || plan.targets.length === 0) return atStep(state, 'plan');
  if (!plan.review.impactMapConfirmed && plan.review.marks.length === 0) return atStep(state, 'map');
  const [next] = unreviewed(plan);
  if (next === undefined) return atStep(state, 'export');
  return withCursor(atStep(state, isFinding(plan, next) ? 'findings' : 'checklist'), next);
}

function isFinding(plan: Plan, id: string): boolean {
  return plan.review.findings.some((finding) => finding.id === id);
}

/** Whether the session is `apm review`, which has a plan and no list. */
export function isReview({ review }: State): boolean {
  return review.plan !== null && review.request === null;
}
