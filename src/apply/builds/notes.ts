import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { readTextFile } from '../../host/files.ts';
import { jsonOrNull } from '../../host/json.ts';
import { buildNotesPath } from '../journal/location.ts';
import { makePrivateFolder } from '../journal/store.ts';
import { replaceFiles } from '../replace-files.ts';

const note = z.object({
  /** A package's `name@version`, or `.` for the project's own scripts. */
  label: z.string(),
  folder: z.string(),
  state: z.enum(['built', 'unbuilt', 'unknown']),
  byProject: z.boolean(),
  leavesFiles: z.boolean(),
  /** Stamps of the folder and of the manager's record. They show whether something was installed or rebuilt since. */
  folderStamp: z.string(),
  recordStamp: z.string(),
});

/**
 * What apm knew about one build after its last install. No manager records that apm restored a build, and some record
 * nothing at all.
 */
export type BuildNote = z.infer<typeof note>;

/** Damaged notes are ignored. apm then knows as much as it would in a fresh checkout. */
export function readNotes(rootDirectory: string): BuildNote[] {
  const text = readTextFile('.', buildNotesPath(rootDirectory))?.text ?? '';
  return z.array(note).safeParse(jsonOrNull(text)).data ?? [];
}

export function writeNotes(rootDirectory: string, notes: BuildNote[]): void {
  const path = buildNotesPath(rootDirectory);
  if (notes.length === 0) return void (existsSync(path) && rmSync(path));
  makePrivateFolder(dirname(path));
  replaceFiles([{ path, text: JSON.stringify(notes) }]);
}
