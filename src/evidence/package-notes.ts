import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sortedUnique } from '../host/collections.ts';
import { LIMITS, formatBytes } from '../host/limits.ts';
import type { Failure } from '../registry/lookup.ts';
import { withLineFeeds } from './record.ts';
import type { Crossing } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { NOTE_FOLDER, type NoteFile, mayConcern, noteFileKind, recordsOfFile } from './note-files.ts';

/** What one source has. */
export interface Found {
  records: EvidenceRecord[];
  /** Why a release may not be among them, though all was read. */
  absence: string;
  /** What could not be read. */
  failures: Failure[];
}

/** The notes in the unpacked package. `earlier` is the folder of the lower version, where that could be had. */
export function packageNotes(crossing: Crossing, folder: string, earlier: string | null): Found {
  const paths = notePaths(folder).filter((path) => mayConcern(path, crossing));
  const tooLarge = paths.filter((path) => !isWithinLimit(folder, path));
  const oldTexts = earlier === null ? [] : oldGuidance(earlier);
  const records = paths
    .filter((path) => !tooLarge.includes(path))
    .flatMap((path) => recordsOfFile(readNoteFile(folder, path), crossing))
    // Advice that names no release, and that the lower version already gave, is about some earlier upgrade.
    .filter(({ version, text }) => version !== null || !oldTexts.some((old) => old.includes(text)));

  const changelog = paths.find((path) => noteFileKind(path) === 'changelog');
  return {
    records,
    absence: changelog ? `not in the package's ${changelog}` : 'the package has no changelog',
    failures: tooLarge.map((path) => ({
      code: 'bad-response',
      message: `${path} exceeds the limit of ${formatBytes(LIMITS.sourceBytes)}`,
    })),
  };
}

function oldGuidance(folder: string): string[] {
  return notePaths(folder)
    .filter((path) => noteFileKind(path) !== 'changelog' && isWithinLimit(folder, path))
    .map((path) => withLineFeeds(readNoteFile(folder, path).text));
}

function notePaths(folder: string): string[] {
  const filesIn = (prefix: string): string[] =>
    readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((entry) => {
      if (entry.isFile()) return [prefix + entry.name];
      return entry.isDirectory() && NOTE_FOLDER.test(prefix + entry.name) ? filesIn(`${prefix}${entry.name}/`) : [];
    });
  return sortedUnique(filesIn('').filter((path) => noteFileKind(path) !== null));
}

function isWithinLimit(folder: string, path: string): boolean {
  return statSync(join(folder, path)).size <= LIMITS.sourceBytes;
}

function readNoteFile(folder: string, path: string): NoteFile {
  return { path, source: path, text: readFileSync(join(folder, path), 'utf8') };
}
