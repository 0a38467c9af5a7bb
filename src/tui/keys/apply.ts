import { hasInstallScripts } from '../../apply/wording.ts';
import type { Site } from '../../impact/findings.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { pageOf } from '../screens/page.ts';
import { passingPlan, undecidedTry } from '../screens/trial.ts';
import { CHECK_JOBS } from '../screens/unchecked-plan.ts';
import type { ApplyOffer } from '../state/apply-state.ts';
import { isApplied, owesScriptChoice, previewingApply, withApply } from '../state/applying.ts';
import { atStep, forgotten, isRunning, started, withEffect, withReview, withView } from '../state/changes.ts';
import { checkingPlan, withPicksOf, withoutPlan } from '../state/planning.ts';
import type { Job, State } from '../state/state.ts';
import type { Command, KeyBinding } from './binding.ts';
import { quit } from './navigation.ts';
import { STILL_CHECKING, startExport } from './review.ts';

const chooseEnding: Command = (state, key) => {
  const { plan, autosave, base } = state.review;
  const id = pageOf(state).current?.id;
  if (!plan || id === undefined) return 'There is nothing to choose.';
  if (id === 'export') return autosave || base !== null ? quit(state, key) : startExport(state);
  if (CHECK_JOBS.some((name) => isRunning(state, name))) return STILL_CHECKING;
  if (state.review.awaitsProved && isRunning(state, 'offers'))
    return 'apm is still looking for the edits that you took.';
  if (isRunning(state, 'try')) return 'The scripts are still running. esc stops them.';
  // The prompt starts empty, so that an extra `enter` runs no code.
  if (id === 'try') return withView(state, { prompt: { purpose: 'scripts', text: '', offered: false } });
  const passing = passingPlan(state);
  if (id === 'without' && passing) return goingOnWith(state, passing);
  return previewingApply(state, plan, id === 'fix');
};

function goingOnWith(state: State, plan: Plan): State {
  const { request } = state.review;
  const cleared = withoutPlan(state, request);
  const next = request ? withPicksOf(cleared, plan, { ...request, surveyed: null }) : cleared;
  return checkingPlan(withReview(next, { plan }), plan);
}

function startingTry(state: State, job: Job): State {
  return started(withReview(state, { trial: null }), job, 'Trying the plan in a copy');
}

function decidingScripts(runScripts: boolean): Command {
  return (state) => {
    const job = undecidedTry(state);
    return job ? startingTry(state, { ...job, runScripts }) : 'There is no question to answer.';
  };
}

export function trying(state: State, text: string): State | string {
  const { plan } = state.review;
  const scripts = text.split(/[\s,]+/).filter(Boolean);
  if (!plan || scripts.length === 0) return 'Type the name of a script, such as test, or press esc.';
  return startingTry(state, { name: 'try', plan, scripts });
}

function endingHint(state: State): string {
  const id = pageOf(state).current?.id;
  if (id !== 'export') return id === 'try' || id === 'without' ? 'choose' : 'preview';
  return state.review.autosave || state.review.base !== null ? 'finish' : 'save';
}

/** A command on an apply that is on screen, and has something to do. */
function onOffer(command: (state: State, offer: ApplyOffer) => State | string): Command {
  return (state) => {
    const { offer } = state.apply;
    if (!offer) return isRunning(state, 'preview-apply') ? 'The preview is not ready.' : 'There is nothing to apply.';
    return offer.preview.apply.status === 'ready' ? command(state, offer) : 'There is nothing to write.';
  };
}

const confirm = onOffer((state, { preview }) => {
  if (owesScriptChoice(state.apply)) return 'Choose first: s runs the install scripts, i ignores them.';
  const idle = forgotten(state, 'plan-cost', 'check-row');
  const next = atStep(withApply(idle, { afterwards: null, outcome: null }), 'apply');
  return started(next, { name: 'apply', preview, runScripts: state.apply.runScripts }, 'Applying');
});

const toggleScripts = onOffer((state, { preview }) =>
  hasInstallScripts(preview.apply.installScripts)
    ? withApply(state, { runScripts: !state.apply.runScripts })
    : 'Nothing here has an install script.',
);

const ignoreScripts = onOffer((state) => withApply(state, { runScripts: false }));

function scriptsHint({ apply: { offer, runScripts } }: State): string | false {
  if (!offer || !hasInstallScripts(offer.preview.apply.installScripts)) return false;
  return runScripts ? 'skip scripts' : 'run scripts';
}

const leaveOutcome: Command = (state, key) => {
  if (isRunning(state, 'apply')) return 'The apply is still running.';
  return isApplied(state) ? quit(state, key) : atStep(state, 'export');
};

function firstLeft(state: State): Site | undefined {
  const left = (isApplied(state) && state.apply.outcome?.remaining) || [];
  return (left.find(({ level }) => level === 'breaking') ?? left.find(({ level }) => level === 'possible'))?.sites[0];
}

const editFirstLeft: Command = (state) => {
  const site = firstLeft(state);
  return site ? withEffect(state, { type: 'edit', site }) : 'No line is left for you.';
};

export const ENDING_KEYS: KeyBinding[] = [
  {
    keys: ['enter'],
    hint: endingHint,
    description: 'save the plan, and once it is saved finish; preview the apply; or try the plan',
    command: chooseEnding,
  },
  {
    keys: ['s'],
    hint: (state) => undecidedTry(state) !== null && 'run scripts',
    description: 'when asked: try the plan with the install scripts',
    command: decidingScripts(true),
  },
  {
    keys: ['i'],
    hint: (state) => undecidedTry(state) !== null && 'ignore scripts',
    description: 'when asked: try the plan without the install scripts',
    command: decidingScripts(false),
  },
];

/** `enter` has led here from every step, so it must not be the key that writes. */
export const CONFIRM_KEYS: KeyBinding[] = [
  { keys: ['y'], hint: 'apply', description: 'write the files, install and verify', command: confirm },
  { keys: ['s'], hint: scriptsHint, description: 'run the install scripts, or not', command: toggleScripts },
  {
    keys: ['i'],
    hint: ({ apply }) => owesScriptChoice(apply) && 'ignore scripts',
    description: 'skip the install scripts, even where a built package moves',
    command: ignoreScripts,
  },
  { keys: ['enter'], description: 'nothing: only y applies', command: onOffer(() => 'Only y applies. esc goes back.') },
];

export const OUTCOME_KEYS: KeyBinding[] = [
  {
    keys: ['enter'],
    hint: (state) => !isRunning(state, 'apply') && (isApplied(state) ? 'finish' : 'choose again'),
    description: 'finish; where nothing was applied, choose again',
    command: leaveOutcome,
  },
  {
    keys: ['e'],
    hint: (state) => firstLeft(state) !== undefined && 'edit',
    description: 'open the first line that is left in $EDITOR',
    command: editFirstLeft,
  },
];
