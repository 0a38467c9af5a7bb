import { basename } from 'node:path';
import { RecordCache } from '../host/cache.ts';
import { sortedUnique } from '../host/collections.ts';
import { LIMITS, formatBytes } from '../host/limits.ts';
import { buildIdentity } from '../host/own-version.ts';
import type { Failure } from '../registry/lookup.ts';
import type { PackedFiles } from '../registry/packed-files.ts';
import { withLineFeeds } from './record.ts';
import type { Crossing } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { NOTE_FOLDER, type NoteFile, mayConcern, noteFileKind, recordsOfFile } from './note-files.ts';

/** What one source has. */
export interface SourceNotes {
  records: EvidenceRecord[];
  /** Why a release may have no record although the whole source was read. */
  absence: string;
  /** What could not be read. */
  failures: Failure[];
}

const cache = new RecordCache<SourceNotes>('package-notes-1');

/** The notes in the package. `earlier` is the lower version, where that could be had. */
export async function packageNotes(
  crossing: Crossing,
  files: PackedFiles,
  earlier: PackedFiles | null,
): Promise<SourceNotes> {
  const { name, packageName, from, to } = crossing;
  // A pack's folder is named after its content.
  const packs = [files, earlier].map((one) => one && basename(one.folder));
  const key = JSON.stringify([buildIdentity(), name, packageName, from, to, packs]);
  let notes = await cache.get(key);
  if (!notes) await cache.set(key, (notes = readNotes(crossing, files, earlier)));
  return notes;
}

function readNotes(crossing: Crossing, files: PackedFiles, earlier: PackedFiles | null): SourceNotes {
  const paths = notePaths(files).filter((path) => mayConcern(path, crossing));
  const tooLarge = paths.filter((path) => !isWithinLimit(files, path));
  const oldTexts = earlier === null ? [] : oldGuidance(earlier);
  const records = paths
    .filter((path) => !tooLarge.includes(path))
    .flatMap((path) => recordsOfFile(readNoteFile(files, path), crossing))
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

export function readmeOf(files: PackedFiles): string {
  const path = files.list('').files.find((name) => noteFileKind(name) === 'readme' && isWithinLimit(files, name));
  return path === undefined ? '' : readNoteFile(files, path).text;
}

function oldGuidance(files: PackedFiles): string[] {
  return notePaths(files)
    .filter((path) => noteFileKind(path) !== 'changelog' && isWithinLimit(files, path))
    .map((path) => withLineFeeds(readNoteFile(files, path).text));
}

function notePaths(files: PackedFiles): string[] {
  const filesIn = (prefix: string): string[] => {
    const { files: names, directories } = files.list(prefix);
    const inner = directories.filter((name) => NOTE_FOLDER.test(prefix + name));
    return [...names.map((name) => prefix + name), ...inner.flatMap((name) => filesIn(`${prefix}${name}/`))];
  };
  return sortedUnique(filesIn('').filter((path) => noteFileKind(path) !== null));
}

function isWithinLimit(files: PackedFiles, path: string): boolean {
  return files.sizeOf(path) <= LIMITS.sourceBytes;
}

function readNoteFile(files: PackedFiles, path: string): NoteFile {
  return { path, source: path, text: files.read(path) ?? '' };
}
