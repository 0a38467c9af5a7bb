import { unreviewed } from '../../plan-file/marks.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { repairsNotice } from '../../plan-file/repairs.ts';
import { NO_APPLY } from './apply-state.ts';
import { atStep, started, withCursor, withNotice, withReview, withoutVerdicts } from './changes.ts';
import { inspecting, withInspector } from './inspecting.ts';
import { CLOSED_INSPECTOR, type InspectorState } from './inspector-state.ts';
import type { ListState, ReviewState, SavedPlan, State, SurveyState, View } from './state.ts';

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
  advisories: null,
  heldCures: [],
  byVerdict: false,
  picker: null,
  transitive: [],
  notes: null,
};

export const NO_SURVEY: SurveyState = { report: null, isWhole: false, due: null, taken: null, awaiting: null };

const NO_PLAN: ReviewState = {
  request: null,
  plan: null,
  cost: null,
  earlierMarks: [],
  earlierEdits: [],
  awaitsProved: false,
  saved: null,
  autosave: false,
  base: null,
  offers: null,
  trial: null,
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
    survey: NO_SURVEY,
    inspector: CLOSED_INSPECTOR,
    jobs: {},
    effects: [],
  };
}

/** A quiet listing leaves the rows as they are until it is whole. */
export function listing(state: State, { refresh = false, isQuiet = false } = {}): State {
  return started(withoutVerdicts(state), { name: 'list', refresh, isQuiet }, 'Reading the project');
}

export function newSession(display: Display): State {
  return listing(blank(display));
}

/** `apm inspect`: the tree, with no list under it. */
export function newInspection(display: Display, context: InspectorState['context']): State {
  return inspecting(withInspector(blank(display), { standalone: true, context }), null);
}

/** `apm --base`: the findings of what a branch has changed, with no list under them. */
export function newBranchReview(display: Display, base: string): State {
  const state = atStep(withReview(blank(display), { base }), 'findings');
  return started(state, { name: 'check-branch', base }, `Checking what has changed since ${base}`);
}

/** A saved plan, opened at the first thing in it that is still to do. */
export function resumedReview(display: Display, saved: SavedPlan): State {
  const { plan } = saved;
  const state = withReview(blank(display), { plan, saved, autosave: true });
  if (plan.status === 'blocked' || plan.targets.length === 0) return atStep(state, 'plan');
  // A plan with source edits opens on them, since anyone may have written the plan.
  const notice = repairsNotice(plan);
  if (notice !== null) return withNotice(atStep(state, 'plan'), 'refused', notice);
  if (!plan.review.impactMapConfirmed && plan.review.marks.length === 0) return atStep(state, 'map');
  const [next] = unreviewed(plan);
  if (next === undefined) return atStep(state, 'export');
  return withCursor(atStep(state, isFinding(plan, next) ? 'findings' : 'checklist'), next);
}

function isFinding(plan: Plan, id: string): boolean {
  return plan.review.findings.some((finding) => finding.id === id);
}

/** Whether the session is `apm review` or `apm --base`, which have no list. */
export function isReview({ review }: State): boolean {
  return review.base !== null || (review.plan !== null && review.request === null);
}
