import { ApmError } from '../../host/errors.ts';
import { pathsIn } from './file-states.ts';
import type { StoredJournal } from './store.ts';

/** What an unfinished journal says happened, and what to do about it. */
export function interruptionOf(journal: StoredJournal): ApmError {
  const clauses = (
    [
      ['after', 'New content'],
      ['before', 'Old content'],
      ['edited', 'Edited since'],
    ] as const
  ).flatMap(([state, label]) => {
    const paths = pathsIn(journal, state);
    return paths.length === 0 ? [] : [`${label}: ${paths.join(', ')}.`];
  });
  const what = journal.state === 'undoing' ? 'undo' : 'apply';
  const message = `An ${what} was interrupted in this project, and its install may be incomplete. ${clauses.join(' ')}`;
  return new ApmError('interrupted-apply', message, {
    hint: '`apm undo` restores the old files. `apm undo --discard` keeps them as they are.',
    exitStatus: 1,
  });
}
