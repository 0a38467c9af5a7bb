import type { Plan } from '../../plan-file/plan.schema.ts';
import type { State } from '../state/state.ts';
import { type Line, cell, good, joined, line, muted, strong } from '../text/line.ts';
import { blocks, paragraph } from '../text/paragraph.ts';
import { nextCommands, outcomeOf } from './outcome.ts';
import type { Entry, Screen } from './screen.ts';

const TITLE_WIDTH = 18;

/** The ways to end a session. The one under the cursor at first writes nothing but the plan. */
export const exportScreen: Screen = {
  favours: 'detail',
  jobs: ['check-plan', 'recheck'],
  summary: ({ review: { saved, autosave } }) =>
    joined([strong('Export or apply'), saved && autosave ? good(`✓ saved as ${saved.name}`) : muted('not saved yet')]),
  entries: (state) => (state.review.plan ? endings(state, state.review.plan) : []),
  text: () => [],
  status: () => line(muted('An apply shows what it would do, and asks, before it writes.')),
};

function endings({ review: { saved, autosave } }: State, plan: Plan): Entry[] {
  const ending = (id: string, title: string, gist: string, text: string, more: Line[] = []): Entry => ({
    id,
    words: title,
    label: () => line(cell(title, TITLE_WIDTH), muted(gist)),
    detail: (width) => blocks(paragraph(text, width), outcomeOf(plan), more),
  });
  const untouched = 'Your manifests and lock stay as they are.';
  const exporting =
    saved && autosave
      ? ending('export', 'Finish', 'keep the saved plan', untouched, nextCommands(plan, saved.path))
      : ending('export', 'Export', 'save the plan', `Writes the plan and your marks to a file. ${untouched}`);
  if (plan.status === 'blocked' || plan.targets.length === 0) return [exporting];
  return [
    exporting,
    ending('apply', 'Apply', 'write and install', 'Writes the reviewed files, installs them, and verifies the result.'),
    ending(
      'fix',
      'Apply with fixes',
      'edit source too',
      'Applies the plan, with the source edits that a new check confirms. You see their diff first.',
    ),
  ];
}
