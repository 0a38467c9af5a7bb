import { posix } from 'node:path';
import { type Crossing, crosses, crossesMajor } from './crossing.ts';
import type { EvidenceRecord } from './evidence.schema.ts';
import { type Section, recordOf } from './record.ts';
import { changelogSections } from './text/changelog.ts';
import {
  guidePageOf,
  guideSections,
  impliedVersion,
  isOwnUpgrade,
  upgradeSections,
  versionLedTo,
  withoutOwnName,
} from './text/guide.ts';

export type NoteFileKind = 'changelog' | 'guide' | 'readme';

/** A file of a package or of its repository. */
export interface NoteFile {
  path: string;
  source: string;
  text: string;
  /** For a guide that is known by its place and not by its name: the release that this place stands for, if any. */
  guideTo?: string | null;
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
  const title = titleOfPath(path, crossing.packageName);
  const version = versionLedTo(title, crossing.packageName);
  return isOwnUpgrade(title, crossing.packageName) && (version === null || crosses(crossing, version));
}

/** The file's sections on the releases crossed. One that names no release counts where a major is crossed. */
export function recordsOfFile(file: NoteFile, crossing: Crossing): EvidenceRecord[] {
  const kind = kindOf(file) === 'changelog' ? 'changelog' : 'guide';
  return sectionsOf(file, crossing.packageName)
    .filter(({ version }) => (version === null ? crossesMajor(crossing) : crosses(crossing, version)))
    .map((section) => recordOf(section, { package: crossing.name, kind, source: file.source }));
}

function kindOf({ path, guideTo }: NoteFile): NoteFileKind | null {
  return guideTo === undefined ? noteFileKind(path) : 'guide';
}

function sectionsOf(file: NoteFile, packageName: string): Section[] {
  const kind = kindOf(file);
  if (kind === 'changelog') return changelogSections(file.text, packageName);
  if (kind === 'readme') return upgradeSections(file.text, packageName);
  // `v6.md` may be about moving to 6 or away from it, so the page's title counts before its file name.
  const { text, titles } = guidePageOf(file.text);
  const names = [...titles.map((title) => withoutOwnName(title, packageName)), titleOfPath(file.path, packageName)];
  const [title = '', placed = null] = [titles[0], file.guideTo];
  const implied = !title || versionLedTo(title, packageName) ? null : impliedVersion(title, text, placed);
  const named = names.map((name) => versionLedTo(name, packageName)).find(Boolean);
  const version = implied ?? named ?? placed;
  // A guide for those who come from another library may name that one's version, or none.
  const [name = ''] = names;
  const isForNewcomers = !isOwnUpgrade(name, packageName) || (version === null && /\bto *$/i.test(name));
  return isForNewcomers ? [] : guideSections(text, packageName, version);
}

/** A file's name as words, less the date or the number that orders it in a site, and less the package's name. */
export function titleOfPath(path: string, packageName: string): string {
  const words = stemOf(path)
    .replace(/^\d{4}-\d\d-\d\d-|^\d+[-_.](?!to\b|x\b|\d)/, '')
    .replace(/([a-z])([A-Z])|([A-Za-z]{2})(\d)/g, '$1$3 $2$4')
    .replace(/(?<![\d.-])(\d+)[-_](0|x)\b(?:[-_]0)?/g, '$1.$2')
    .replace(/[-_]/g, ' ');
  return withoutOwnName(words, packageName).trim();
}

export function stemOf(path: string): string {
  return posix.basename(path).replace(/\.(?:md|mdx|mdoc|markdown|txt)$/i, '');
}
