import type { Plan } from '../../plan-file/plan.schema.ts';
import type { ApplyResult, ApplyState } from './apply-state.ts';
import { TOP, atStep, isRunning, started, withEffect, withPlace } from './changes.ts';
import type { State } from './state.ts';

export function withApply(state: State, change: Partial<ApplyState>): State {
  return { ...state, apply: { ...state.apply, ...change } };
}

/** Starts to work out what an apply would do. Every confirmation begins with no choice on scripts. */
export function previewingApply(state: State, plan: Plan, withFixes: boolean): State {
  const fresh = withPlace(atStep(withApply(state, { withFixes, offer: null, runScripts: undefined }), 'confirm'), TOP);
  const label = withFixes ? 'Looking for source edits' : 'Checking the plan against the project';
  return started(fresh, { name: 'preview-apply', plan, base: state.review.base, withFixes }, label);
}

/** The job stays running until it has put the old files back. */
export function stoppingApply(state: State, afterwards: 'stay' | 'quit'): State {
  return withEffect(withApply(state, { afterwards }), { type: 'cancel', name: 'apply' });
}

/** Whether a package with build scripts moves, and the user has not yet decided whether scripts run. */
export function owesScriptChoice({ offer, runScripts }: ApplyState): boolean {
  return runScripts === undefined && offer !== null && offer.preview.apply.installScripts.moving.length > 0;
}

export function isApplied({ apply }: State): boolean {
  return apply.outcome?.apply?.status === 'applied';
}

export function withApplyResult(state: State, result: ApplyResult): State {
  switch (result.type) {
    case 'apply-offered':
      return withApply(state, { offer: result.offer });
    case 'apply-outcome':
      return withApply(state, { outcome: result.outcome });
    case 'apply-signalled':
      return stoppingApply(state, 'quit');
  }
}

/** Carries out a quit that was waiting for the apply. */
export function withDeferredQuit(state: State): State {
  return state.apply.afterwards === 'quit' && !isRunning(state, 'apply') ? withEffect(state, { type: 'quit' }) : state;
}
