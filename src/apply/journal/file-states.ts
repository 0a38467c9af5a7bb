import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../../plan-file/repairs.schema.ts';
import type { Journal } from './journal.schema.ts';

/** `edited`: the file holds neither text, so something other than apm has changed it. */
export type JournalFileState = 'before' | 'after' | 'edited';

export function stateOf(directory: string, { path, before, after }: FileChange): JournalFileState {
  const file = join(directory, path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return before === null ? 'before' : after === null ? 'after' : 'edited';
  const bytes = stats.isFile() ? readFileSync(file) : null;
  if (after !== null && bytes?.equals(Buffer.from(after))) return 'after';
  return before !== null && bytes?.equals(Buffer.from(before)) ? 'before' : 'edited';
}

export function pathsIn({ directory, changes }: Journal, state: JournalFileState): string[] {
  return changes.filter((change) => stateOf(directory, change) === state).map(({ path }) => path);
}
