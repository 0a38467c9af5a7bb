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
  /** The folder and the manager's record as they were, by which a later install or rebuild shows. */
  folderStamp: z.string(),
  recordStamp: z.string(),
});

/** What apm's last install knew of one build. No manager records that apm put a build back, and some record nothing. */
export type BuildNote = z.infer<typeof note>;

/** Damaged notes count as none, which leaves the evidence that any other checkout has. */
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
