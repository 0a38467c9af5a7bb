import { hasInstallScripts } from '../../apply/wording.ts';
import { pageOf } from '../screens/page.ts';
import type { ApplyOffer } from '../state/apply-state.ts';
import { isApplied, owesScriptChoice, previewingApply, withApply } from '../state/applying.ts';
import { atStep, forgotten, isRunning, started, withEffect } from '../state/changes.ts';
import type { State } from '../state/state.ts';
import type { Binding, Command } from './binding.ts';
import { quit } from './navigation.ts';
import { STILL_CHECKING, startExport } from './review.ts';

const chooseEnding: Command = (state) => {
  const { plan, autosave } = state.review;
  const id = pageOf(state).current?.id;
  if (!plan || id === undefined) return 'There is nothing to choose.';
  if (id === 'export') return autosave ? withEffect(state, { type: 'quit' }) : startExport(state);
  return isRunning(state, 'check-plan') ? STILL_CHECKING : previewingApply(state, plan, id === 'fix');
};

function endingHint(state: State): string {
  if (pageOf(state).current?.id !== 'export') return 'preview';
  return state.review.autosave ? 'finish' : 'save';
}

/** A command on an apply that is on screen, and has something to do. */
function onOffer(command: (state: State, offer: ApplyOffer) => State | string): Command {
  return (state) => {
    const { offer } = state.apply;
    if (!offer) return isRunning(state, 'preview-apply') ? 'The preview is not ready.' : 'There is nothing to apply.';
    return offer.preview.apply.status === 'ready' ? command(state, offer) : 'The plan is already applied.';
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

export const ENDING_KEYS: Binding[] = [
  {
    keys: ['enter'],
    hint: endingHint,
    description: 'save the plan, and once it is saved finish; or preview the apply',
    command: chooseEnding,
  },
];

/** `enter` has led here from every step, so it must not be the key that writes. */
export const CONFIRM_KEYS: Binding[] = [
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

export const OUTCOME_KEYS: Binding[] = [
  {
    keys: ['enter'],
    hint: (state) => !isRunning(state, 'apply') && (isApplied(state) ? 'finish' : 'choose again'),
    description: 'finish; where nothing was applied, choose again',
    command: leaveOutcome,
  },
];
