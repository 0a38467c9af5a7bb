import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { ApmError } from '../../host/errors.ts';
import { readDocument } from '../../plan-file/documents.ts';
import { replaceFiles } from '../replace-files.ts';
import { type Journal, journal as journalSchema } from './journal.schema.ts';
import { type JournalState, journalPath, unfinishedState } from './location.ts';

export interface StoredJournal extends Journal {
  state: JournalState;
}

/** The journal that `undo` would use: an unfinished one, or else that of the last apply. */
export function latestJournal(directory: string): StoredJournal | null {
  const state = unfinishedState(directory) ?? 'applied';
  const path = journalPath(directory, state);
  if (!existsSync(path)) return null;
  try {
    return { ...readDocument(path, journalSchema, 'journal'), state };
  } catch (cause) {
    if (!(cause instanceof ApmError) || cause.code === 'newer-format') throw cause;
    throw new ApmError('damaged-journal', cause.message, {
      hint: 'Restore the project from version control if it needs it, and delete the journal.',
      cause,
    });
  }
}

/** Returns once the journal is on the disk. */
export function beginJournal(journal: Journal): StoredJournal {
  const path = journalPath(journal.directory, 'applying');
  makePrivateFolder(dirname(path));
  replaceFiles([{ path, text: JSON.stringify(journal) }], 0o600);
  return { ...journal, state: 'applying' };
}

export function moveJournal(journal: StoredJournal, state: JournalState): StoredJournal {
  const path = journalPath(journal.directory, state);
  makePrivateFolder(dirname(path));
  renameSync(journalPath(journal.directory, journal.state), path);
  return { ...journal, state };
}

export function dropJournal({ directory, state }: StoredJournal): void {
  rmSync(journalPath(directory, state), { force: true });
}

/** Only the user may read this folder, because a journal holds whole files and a catalog file may contain a token. */
export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new ApmError(
      'unwritable-journal',
      `Can't keep a journal in ${folder}, and apm changes nothing without one.`,
      {
        hint: 'Check that the disk has room, or set APM_CONFIG_DIR to a folder that you can write.',
        exitStatus: 1,
        cause,
      },
    );
  }
}
