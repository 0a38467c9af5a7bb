import { posix } from 'node:path';
import { type Crossing, crosses, crossesMajor } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { type Section, recordOf } from './record.ts';
import { changelogSections } from './text/changelog.ts';
import { guideSections, isOwnUpgrade, upgradeSections, versionLedTo } from './text/guide.ts';

export type NoteFileKind = 'changelog' | 'guide' | 'readme';

/** A file of a package or of its repository. */
export interface NoteFile {
  path: string;
  source: string;
  text: string;
}

const KINDS: [NoteFileKind, RegExp][] = [
  [
    'changelog',
    /^(?:change[-_ ]?log|changes|history|releases|release[-_ ]?notes|news)(?:[-_.](?:v?\d[\w.]*|old|archive|en(?:-us)?))?$/i,
  ],
  ['guide', /(?:^|[-_. ])(?:migrat(?:e|ing|ion)|upgrad(?:e|ing)|breaking[-_ ]changes)(?:$|[-_. ])/i],
  ['readme', /^readme$/i],
];

/** Folders that hold notes, by their path from the package's own. */
export const NOTE_FOLDER = /^(?:docs?|guides?|docs?\/(?:guides?|migrat\w+|upgrad\w+))$/i;

/** Null for a file that holds no notes. */
export function noteFileKind(path: string): NoteFileKind | null {
  const name = posix.basename(path);
  if (!/^[^.]+$|\.(?:md|mdx|markdown|txt)$/i.test(name)) return null;
  const stem = stemOf(path);
  const isInGuides = /(?:^|\/)docs?\/(?:migrat|upgrad)\w+\//i.test(path);
  const kind = isInGuides ? 'guide' : (KINDS.find(([, pattern]) => pattern.test(stem))?.[0] ?? null);
  // Without an extension, `migrate` is a script, and `MIGRATING` a text.
  return kind === 'guide' && stem === name && name !== name.toUpperCase() ? null : kind;
}

/** False for a guide whose name says that it is for another release, or for coming from another library. */
export function mayConcern(path: string, crossing: Crossing): boolean {
  if (noteFileKind(path) !== 'guide') return true;
  const version = versionLedTo(titleOf(path), crossing.packageName);
  return isOwnUpgrade(titleOf(path), crossing.packageName) && (version === null || crosses(crossing, version));
}

/** The file's sections on the releases crossed. One that names no release counts where a major is crossed. */
export function recordsOfFile(file: NoteFile, crossing: Crossing): EvidenceRecord[] {
  const kind = noteFileKind(file.path) === 'changelog' ? 'changelog' : 'guide';
  return sectionsOf(file, crossing.packageName)
    .filter(({ version }) => (version === null ? crossesMajor(crossing) : crosses(crossing, version)))
    .map((section) => recordOf(section, { package: crossing.name, kind, source: file.source }));
}

function sectionsOf({ path, text }: NoteFile, packageName: string): Section[] {
  const kind = noteFileKind(path);
  if (kind === 'changelog') return changelogSections(text, packageName);
  if (kind === 'readme') return upgradeSections(text, packageName);
  return guideSections(text, packageName, versionLedTo(titleOf(path), packageName));
}

function titleOf(path: string): string {
  return stemOf(path).replace(/[-_]/g, ' ');
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\.(?:md|mdx|markdown|txt)$/i, '');
}
