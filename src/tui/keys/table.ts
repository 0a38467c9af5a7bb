import { isLargeMap } from '../screens/impact-map.ts';
import { pageOf } from '../screens/page.ts';
import { atStep, screenName, withOverlay, withView, withoutOverlay } from '../state/changes.ts';
import { pinInQuestion } from '../state/pins.ts';
import { isMostlyPinned } from '../state/rows.ts';
import type { HelpRow, ScreenName, State } from '../state/state.ts';
import { waysForward } from '../state/ways-forward.ts';
import { CONFIRM_KEYS, ENDING_KEYS, OUTCOME_KEYS } from './apply.ts';
import { type KeyBinding, keyLabel } from './binding.ts';
import { EDIT_KEYS } from './edits.ts';
import { toggleHold } from './holds.ts';
import { DIFF_KEYS, DOWNLOAD_KEYS, TREE_KEYS } from './inspector-table.ts';
import { inspectPlan, inspectRow } from './inspector.ts';
import { openRoots, openTransitive, openVersions, submitMenu } from './menus.ts';
import {
  backHint,
  goBack,
  moveByLine,
  moveByPage,
  moveToEdge,
  quit,
  retry,
  startFilter,
  toggleReading,
} from './navigation.ts';
import { acceptRemedy, answeringPin, leavePlan } from './plan.ts';
import { PROMPT_KEYS } from './prompt.ts';
import { checkNow, confirmMap, editSite, marking, startExport, startNote, stepSite, toggleFiles } from './review.ts';
import {
  checkRow,
  findHighestClean,
  planSelection,
  selectHighestClean,
  selectingUpTo,
  shiftTarget,
  toggleNotes,
  toggleOperator,
  toggleRow,
  whyNothingToPlan,
} from './select.ts';
import { STEP_KEYS } from './steps.ts';
import { SURVEY_KEYS } from './survey.ts';

const MENUS: ScreenName[] = ['versions', 'transitive', 'roots'];
const ITEMS: ScreenName[] = ['findings', 'checklist'];
const REVIEW: ScreenName[] = ['map', ...ITEMS];

const on = (screens: ScreenName[], bindings: KeyBinding[]): KeyBinding[] =>
  bindings.map((binding) => ({ ...binding, screens }));

/** Every key. Dispatch, the key bar, the help and docs/keys.md all read this table. The key bar keeps its order. */
export const KEYS: KeyBinding[] = [
  ...on(
    ['select'],
    [
      {
        keys: ['enter'],
        hint: 'plan',
        description: 'plan the selection',
        guard: whyNothingToPlan,
        command: planSelection,
      },
      {
        keys: ['space'],
        hint: 'select',
        description: 'select or unselect (the in-range version, else the newest that fits)',
        command: toggleRow,
      },
      {
        keys: ['left', 'right'],
        hint: 'target',
        description: 'change the target: none, in range, newest in this major, newest that fits, latest',
        command: shiftTarget,
      },
      ...SURVEY_KEYS,
      { keys: ['v'], hint: 'version', description: 'pick any version', command: openVersions },
      {
        keys: ['c'],
        hint: 'check',
        description: 'check which lines the target, or else the newest that fits, breaks',
        command: checkRow,
      },
      {
        keys: ['h'],
        hint: 'hold',
        description: 'hold the package where it is, with a reason, in apm.config.json; again to lift it',
        command: toggleHold,
      },
      { keys: ['i'], hint: 'inspect', description: 'inspect what the row costs, and why', command: inspectRow },
      { keys: ['f'], description: 'find the highest version with no breaking finding', command: findHighestClean },
      {
        keys: ['s'],
        hint: (state) => Boolean(state.list.highestClean.get(pageOf(state).current?.id ?? '')) && 'select clean',
        description: 'select the version that f or the survey found',
        command: selectHighestClean,
      },
      {
        keys: ['a'],
        hint: ({ list }) => !isMostlyPinned(list.rows) && 'all in range',
        description: 'select every in-range upgrade in view; again to unselect',
        ...selectingUpTo('range'),
      },
      {
        keys: ['m'],
        hint: ({ list }) => isMostlyPinned(list.rows) && 'all in major',
        description: 'select the newest in its major for every row in view, pins too; again to unselect',
        ...selectingUpTo('minor'),
      },
      { keys: ['n'], hint: 'notes', description: 'read the release notes up to the target', command: toggleNotes },
      { keys: ['r'], description: 'keep ^ and ~ on versions outside the range, or not', command: toggleOperator },
      { keys: ['t'], description: 'pick a transitive package', command: openTransitive },
      {
        keys: ['o'],
        hint: ({ list }) => list.root !== undefined && 'root',
        description: 'open another install root',
        command: openRoots,
      },
      {
        keys: ['w'],
        description: 'show warnings and skipped dependencies',
        command: (state) => withOverlay(state, 'notices'),
      },
    ],
  ),
  ...on(MENUS, [{ keys: ['enter'], hint: 'choose', description: 'choose the entry', command: submitMenu }]),
  ...on(
    ['plan'],
    [
      {
        keys: ['enter'],
        hint: ({ review }) => (review.plan?.status === 'blocked' ? 'choose' : 'impact'),
        description: 'go on to the impact; when blocked, take the way forward',
        command: leavePlan,
      },
      {
        keys: ['a'],
        hint: ({ review }) => waysForward(review).some(({ kind }) => kind === 'companions') && 'accept remedy',
        description: 'accept the remedy, and plan again',
        command: acceptRemedy,
      },
      {
        keys: ['y'],
        hint: (state) => pinInQuestion(state) !== undefined && 'keep',
        description: 'when asked: keep ^ and ~ from now on, and plan again',
        command: answeringPin(true),
      },
      {
        keys: ['n'],
        hint: (state) => pinInQuestion(state) !== undefined && 'pin',
        description: 'when asked: write exact versions from now on',
        command: answeringPin(false),
      },
      {
        keys: ['i'],
        hint: 'inspect',
        description: 'inspect a target; on the cost, list every change',
        command: inspectPlan,
      },
    ],
  ),
  ...on(
    ['map'],
    [
      {
        keys: ['enter'],
        hint: ({ review: { plan } }) =>
          plan?.review.impactMap && !plan.review.impactMapConfirmed ? 'confirm map' : 'findings',
        description: 'confirm the map, and go on to the findings',
        command: confirmMap,
      },
      {
        keys: ['f'],
        hint: (state) => isLargeMap(state) && (pageOf(state).place.unfolded ? 'fold' : 'files'),
        description: 'show or fold the files of a large map',
        command: toggleFiles,
      },
    ],
  ),
  ...on(
    ['findings'],
    [
      {
        keys: ['enter'],
        hint: 'checklist',
        description: 'go on to the checklist',
        command: (state) => atStep(state, 'checklist'),
      },
      ...EDIT_KEYS,
    ],
  ),
  ...on(
    ['checklist'],
    [
      {
        keys: ['enter'],
        hint: 'last step',
        description: 'go on to the last step',
        command: (state) => atStep(state, 'export'),
      },
    ],
  ),
  ...on(['export'], ENDING_KEYS),
  ...on(['confirm'], CONFIRM_KEYS),
  ...on(['apply'], OUTCOME_KEYS),
  ...on(['plan', ...REVIEW, 'export'], [STEP_KEYS]),
  ...on(ITEMS, [
    {
      keys: ['space'],
      hint: 'reviewed',
      description: 'mark as reviewed, and step on; again to unmark',
      command: marking('reviewed'),
    },
    {
      keys: ['n'],
      hint: 'not applicable',
      description: 'mark as not applicable, and step on',
      command: marking('not-applicable'),
    },
    { keys: ['w'], hint: 'needs work', description: 'mark as needing work', command: marking('needs-work') },
    { keys: ['m'], hint: 'note', description: 'add or change a note', command: startNote },
  ]),
  ...on(REVIEW, [
    { keys: ['e'], hint: 'edit', description: 'open the line in $EDITOR', command: editSite },
    {
      keys: ['left', 'right'],
      hint: (state) => (pageOf(state).current?.sites?.length ?? 0) > 1 && 'site',
      description: 'show the previous or the next site',
      command: stepSite,
    },
    {
      keys: ['c'],
      hint: ({ review, jobs }) =>
        review.plan !== null && review.plan.review.status !== 'checked' && !jobs['check-plan'] && 'check',
      description: 'check the plan, or check it again',
      command: checkNow,
    },
  ]),
  ...on(
    ['plan', ...REVIEW, 'export', 'confirm', 'apply'],
    [
      {
        keys: ['x'],
        hint: ({ review }) => review.base === null && 'export',
        description: 'export the plan to a file',
        command: startExport,
      },
    ],
  ),
  ...on(['tree'], TREE_KEYS),
  ...on(['diff'], DIFF_KEYS),
  ...on(['downloads'], DOWNLOAD_KEYS),

  {
    keys: ['up', 'down', 'k', 'j'],
    hint: (state) => (!pageOf(state).current || pageOf(state).place.reading ? scrollHint(state) : false),
    description: 'move, or scroll',
    command: moveByLine,
  },
  { keys: ['pageup', 'pagedown'], description: 'move by a page', command: moveByPage },
  { keys: ['g', 'G', 'home', 'end'], description: 'go to the first or the last', command: moveToEdge },
  { keys: ['esc'], hint: backHint, description: 'go back, or cancel running work', command: goBack },
  {
    keys: ['/'],
    hint: (state) => pageOf(state).current !== undefined && 'filter',
    description: 'filter the list (enter keeps it, esc clears it)',
    command: startFilter,
  },
  {
    keys: ['tab'],
    hint: (state) => pageOf(state).current !== undefined && (pageOf(state).place.reading ? 'list' : 'details'),
    description: 'switch between the list and the details',
    command: toggleReading,
  },
  { keys: ['R'], description: 'look up or plan again; retry what failed', command: retry },
  { keys: ['?'], hint: 'help', description: 'show or hide the keys', command: toggleHelp },
  { keys: ['q', 'ctrl-c'], hint: 'quit', description: 'quit', command: quit },
];

function scrollHint(state: State): string | false {
  const page = pageOf(state);
  return page.detail().length > page.layout.detail.rows && 'scroll';
}

export function activeBindings(state: State): KeyBinding[] {
  return state.view.prompt ? PROMPT_KEYS : KEYS.filter(({ screens }) => screens?.includes(screenName(state)) ?? true);
}

/** Why the binding would do nothing now, or null where it works. */
export function refusalOf({ keys: [name = ''], guard, command }: KeyBinding, state: State): string | null {
  if (guard) return guard(state);
  const outcome = command === toggleHelp ? state : command(state, { name, text: '' });
  return typeof outcome === 'string' ? outcome : null;
}

function toggleHelp(state: State): State {
  if (screenName(state) === 'help') return withoutOverlay(state);
  const help = activeBindings(state).map((binding): HelpRow => ({
    keys: binding.keys.map(keyLabel).join(' '),
    description: binding.description,
    general: binding.screens === undefined,
    refusal: binding.screens ? refusalOf(binding, state) : null,
  }));
  return withOverlay(withView(state, { help }), 'help');
}
