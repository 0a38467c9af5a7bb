import { counted } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import type { State } from '../state/state.ts';
import { type Line, cell, good, joined, line, muted, strong } from '../text/line.ts';
import { blocks, paragraph } from '../text/paragraph.ts';
import { branchCommands, nextCommands, outcomeOf } from './outcome.ts';
import type { Entry, Screen } from './screen.ts';
import { passingPlan, trialText, undecidedTry } from './trial.ts';
import { CHECK_JOBS, uncheckedText } from './unchecked-plan.ts';

const TITLE_WIDTH = 18;

/** The ways to end a session. The one under the cursor at first writes nothing but the plan. */
export const exportScreen: Screen = {
  favours: 'detail',
  jobs: [...CHECK_JOBS, 'try'],
  startsAt: 'export',
  summary: ({ review: { saved, autosave, base } }) =>
    base !== null
      ? line(strong('Finish'))
      : joined([
          strong('Export or apply'),
          saved && autosave ? good(`✓ saved as ${saved.name}`) : muted('not saved yet'),
        ]),
  entries: (state) => (state.review.plan ? endings(state, state.review.plan) : []),
  text: (state, width) => uncheckedText(state, width) ?? [],
  question: (state) =>
    undecidedTry(state)
      ? 'A built package moves. In the copy, s runs the install scripts and i ignores them.'
      : undefined,
  status: ({ review }) =>
    line(review.base === null && muted('An apply shows what it would do, and asks, before it writes.')),
};

function endings(state: State, plan: Plan): Entry[] {
  const { saved, autosave, base, offers } = state.review;
  const ending = (id: string, title: string, gist: string, text: string, more: Line[] = []): Entry => ({
    id,
    words: title,
    label: () => line(cell(title, TITLE_WIDTH), muted(gist)),
    detail: (width) => blocks(id === 'try' && trialText(state, width), paragraph(text, width), outcomeOf(plan), more),
  });
  if (base !== null) {
    const taken = plan.repairs.edits.length;
    const which = taken > 0 ? `the ${counted(taken, 'edit')} that you took` : 'every edit that a new check confirms';
    const repair = ending(
      'fix',
      'Repair',
      'edit the source',
      `Writes ${which}, after a preview. Nothing is installed.`,
    );
    return [
      ...(taken > 0 || offers?.edits.some(({ standing }) => standing === 'proved') ? [repair] : []),
      ending('export', 'Finish', 'leave the session', 'Nothing is written.', branchCommands(plan, base)),
    ];
  }
  const untouched = 'Your manifests and lock stay as they are.';
  const exporting =
    saved && autosave
      ? ending('export', 'Finish', 'keep the saved plan', untouched, nextCommands(plan, saved.path))
      : ending('export', 'Export', 'save the plan', `Writes the plan and your marks to a file. ${untouched}`);
  if (plan.status === 'blocked' || plan.targets.length === 0) return [exporting];
  const passing = passingPlan(state);
  return [
    ending(
      'try',
      'Try',
      'run your scripts',
      "Installs the plan in a copy and runs the scripts that you name. If one fails, apm finds the upgrade at fault. This runs your project's and its packages' code.",
    ),
    ...(passing
      ? [
          ending(
            'without',
            'Keep what passes',
            'drop the rest',
            `Goes on with the plan of the ${counted(passing.targets.length, 'upgrade')} that passed.`,
          ),
        ]
      : []),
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
