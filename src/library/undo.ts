import type { UndoSummary } from '../apply/apply.schema.ts';
import { withProjectLock } from '../apply/journal/lock.ts';
import { type UndoChoice, undoLast } from '../apply/undo.ts';
import { ApmError } from '../host/errors.ts';
import { findProjectDirectory } from '../project/find-root.ts';
import { openCheckout } from './apply.ts';
import { type ProjectOptions, openContext } from './context.ts';

export interface UndoOptions extends ProjectOptions, UndoChoice {}

/** Restores the files of the last apply or fix, finished or not, and installs the old lock. */
export async function undo(options: UndoOptions = {}): Promise<UndoSummary> {
  if (options.force && options.discard)
    throw new ApmError('invalid-option', "An undo can't both restore the files by force and leave them as they are.");
  const directory = await findProjectDirectory(options.cwd ?? '.');
  return withProjectLock(directory, () =>
    undoLast(directory, options, async (root) => openCheckout(await openContext(options), root)),
  );
}
