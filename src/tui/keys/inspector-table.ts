import { withOverlay } from '../state/changes.ts';
import type { KeyBinding } from './binding.ts';
import {
  askForAddition,
  askForContext,
  askToPrepare,
  currentTreeRow,
  openTreeAfter,
  prepareDiff,
  prepareNow,
  previewOtherLane,
  previewRemoval,
  previewUpgrade,
  stepInOrOut,
  toggleBranch,
  toggleFlat,
  toggleOrder,
  weigh,
} from './inspector.ts';

const onDependency =
  (word: string): KeyBinding['hint'] =>
  (state) =>
    currentTreeRow(state)?.element.kind === 'dependency' && word;

export const TREE_KEYS: KeyBinding[] = [
  {
    keys: ['left', 'right'],
    hint: 'fold',
    description: 'close or open the row, or step out or in',
    command: stepInOrOut,
  },
  { keys: ['enter', 'space'], description: 'open or close the row', command: toggleBranch },
  {
    keys: ['f'],
    hint: ({ inspector }) => (inspector.isFlat ? 'tree' : 'flat'),
    description: 'list every package, or show the tree',
    command: toggleFlat,
  },
  { keys: ['s'], hint: 'sort', description: 'sort by size, or by name', command: toggleOrder },
  { keys: ['t'], hint: 'tokens', description: "count the row's Unicode scalars and tokens", command: weigh },
  {
    keys: ['w'],
    hint: 'lanes',
    description: 'show warnings, lanes, stages and other contexts',
    command: (state) => withOverlay(state, 'snapshot'),
  },
  {
    keys: ['d'],
    hint: onDependency('remove'),
    description: 'preview removing the dependency',
    command: previewRemoval,
  },
  {
    keys: ['u'],
    hint: onDependency('upgrade'),
    description: 'preview upgrading it to its latest',
    command: previewUpgrade,
  },
  { keys: ['m'], description: 'preview moving it to the static or the dynamic lane', command: previewOtherLane },
  { keys: ['a'], hint: 'add', description: 'preview adding a package', command: askForAddition },
  {
    keys: ['c'],
    hint: 'context',
    description: 'change the OS, the CPU and the export conditions',
    command: askForContext,
  },
  { keys: ['p'], description: 'list the missing packages, to download them', command: askToPrepare },
];

export const DIFF_KEYS: KeyBinding[] = [
  { keys: ['enter'], hint: 'tree after', description: 'open the tree as it would be', command: openTreeAfter },
  {
    keys: ['p'],
    hint: 'prepare',
    description: 'download the packages that differ, for exact figures',
    command: prepareDiff,
  },
];

export const DOWNLOAD_KEYS: KeyBinding[] = [
  { keys: ['enter'], hint: 'download', description: "download them into apm's cache", command: prepareNow },
];
