import { atStep } from '../state/changes.ts';
import { isReview } from '../state/start.ts';
import type { State, Step } from '../state/state.ts';
import type { Command, KeyBinding } from './binding.ts';
import { pastPlan, whyNoPlan } from './plan.ts';

const STEPS: Record<string, Step> = { 1: 'select', 2: 'plan', 3: 'map', 4: 'checklist', 5: 'export' };

const goToStep: Command = (state, { name }) => {
  const { plan, base } = state.review;
  const step = STEPS[name] ?? 'export';
  if (step === 'select' ? isReview(state) : step === 'plan' && base !== null) return `There is no step ${name} here.`;
  if (!plan) return whyNoPlan(state);
  if (step === 'select' || step === 'plan') return atStep(state, step);
  if (plan.status === 'blocked' || plan.targets.length === 0) return 'This plan has nothing to review.';
  return pastPlan(state, plan, step);
};

function isAllClear({ review: { plan }, view }: State): boolean {
  const verdicts = plan?.review.verdicts ?? [];
  return view.step !== 'export' && verdicts.length > 0 && verdicts.every(({ verdict }) => verdict === 'clear');
}

export const STEP_KEYS: KeyBinding = {
  keys: ['5', '4', '3', '2', '1'],
  hint: (state) => isAllClear(state) && 'finish',
  description: 'go straight to that step',
  command: goToStep,
};
