import { ApmError } from '../../host/errors.ts';
import { findProjectDirectory } from '../../project/find-root.ts';
import { claimsOn } from './holders.ts';
import { interruptionOf } from './interruption.ts';
import { unfinishedState } from './location.ts';
import { latestJournal } from './store.ts';

export async function describeUnfinished(cwd: string): Promise<string | null> {
  const directory = await findProjectDirectory(cwd);
  if (!unfinishedState(directory)) return null;
  const holder = claimsOn(directory).find(({ isLive }) => isLive);
  if (holder) return `Another apm (process ${holder.pid}) is changing this project right now.`;
  const told = ({ message, hint }: ApmError): string => `${message}\n${hint}`;
  try {
    const journal = latestJournal(directory);
    return journal && told(interruptionOf(journal));
  } catch (error) {
    if (error instanceof ApmError) return `An apply or an undo was interrupted in this project. ${told(error)}`;
    throw error;
  }
}
