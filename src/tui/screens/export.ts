import { BLANK, good, joined, line, muted, strong } from '../text/line.ts';
import { blocks } from '../text/paragraph.ts';
import { nextCommands, outcomeOf } from './outcome.ts';
import type { Screen } from './screen.ts';

export const exportScreen: Screen = {
  favours: 'detail',
  jobs: ['check-plan'],
  summary: ({ review: { saved, autosave } }) =>
    joined([strong('Export'), saved && autosave ? good(`✓ saved as ${saved.name}`) : muted('not saved yet')]),
  text: ({ review: { plan, saved, autosave } }) =>
    plan ? [BLANK, ...blocks(outcomeOf(plan), saved && autosave && nextCommands(plan, saved.path))] : [],
  status: () => line(muted('Only the plan file is written. Your manifests and lock stay as they are.')),
};
