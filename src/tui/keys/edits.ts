import type { Plan } from '../../plan-file/plan.schema.ts';
import { pageOf } from '../screens/page.ts';
import { isRunning, withNotice, withReview } from '../state/changes.ts';
import { offersFor, provedLeft, takenIds, takingEdits, takingProved } from '../state/edits.ts';
import type { State } from '../state/state.ts';
import type { Command, KeyBinding } from './binding.ts';
import { STILL_CHECKING } from './review.ts';

function onEdits(command: (state: State, plan: Plan, taken: string[]) => State | string): Command {
  return (state) => {
    const { plan } = state.review;
    if (!plan || isRunning(state, 'check-plan') || isRunning(state, 'recheck')) return STILL_CHECKING;
    return command(state, plan, takenIds(state));
  };
}

/** The ids of the edits that answer the finding under the cursor: those on offer, and those that the plan came with. */
function editsInView(state: State): string[] {
  const id = pageOf(state).current?.id ?? '';
  const planned = state.review.plan?.repairs.edits.filter(({ findings }) => findings.includes(id)) ?? [];
  return [...new Set([...offersFor(state, id), ...planned].map((edit) => edit.id))];
}

const toggleEdit = onEdits((state, plan, taken) => {
  const own = editsInView(state);
  if (own.length === 0)
    return isRunning(state, 'offers')
      ? 'apm is still looking for edits.'
      : 'apm has no edit for this. e opens the line.';
  const others = taken.filter((id) => !own.includes(id));
  return takingEdits(state, plan, own.every((id) => taken.includes(id)) ? others : [...others, ...own]);
});

const takeProved = onEdits((state, plan) =>
  isRunning(state, 'offers')
    ? withNotice(
        withReview(state, { awaitsProved: true }),
        'done',
        'apm takes the proved edits once it has found them.',
      )
    : takingProved(state, plan),
);

export const EDIT_KEYS: KeyBinding[] = [
  {
    keys: ['t'],
    hint(state) {
      const [own, taken] = [editsInView(state), takenIds(state)];
      return own.length > 0 && (own.every((id) => taken.includes(id)) ? 'leave edit' : 'take edit');
    },
    description: "take the finding's edit into the plan; again to leave it",
    command: toggleEdit,
  },
  {
    keys: ['T'],
    hint: (state) => provedLeft(state).length > 0 && 'take all proved',
    description: 'take every edit that a check has proved, once the search for them ends',
    command: takeProved,
  },
];
