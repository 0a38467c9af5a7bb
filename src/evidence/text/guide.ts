import coerce from 'semver/functions/coerce.js';
import { type Section, withLineFeeds } from '../record.ts';
import { isNameOf, versionOfTitle } from './changelog.ts';
import { type Block, blocksOf, visibleText } from './markdown.ts';
import { isAboutUpgrading, labelOf } from './labels.ts';

const NUMBER = String.raw`v?\d+(?:\.(?:\d+|x)){0,2}`;
const MENTION = new RegExp(String.raw`(?:(?<before>[\w@/.-]+)[ @]+)?(?<![\w.])(?<number>${NUMBER})(?![\w])`, 'gi');
const LEADS_TO_OWN_VERSION =
  /^(?:from|to|in|for|of|version|release|and|migrat\w+|upgrad\w+|guide|changes|notes|-+|v?\d[\d.x]*)$/i;
const ONLY_VERSIONS = new RegExp(
  String.raw`^(?:from |version )?${NUMBER}(?:\W+(?:to )?(?:version )?${NUMBER})?(?: \(.*\))?$`,
  'i',
);
const OTHER_SUBJECT = /\bfrom (?!v?\d|version|(?:an? |the )?(?:older|earlier|previous|prior))([\w@/.-]+)/i;

/** A migration guide, cut at each title that names a version. What stands before the first has `version`. */
export function guideSections(document: string, packageName: string, version: string | null): Section[] {
  const text = withLineFeeds(document);
  const starts: { offset: number; version: string | null }[] = [{ offset: 0, version }];
  for (const heading of headingsOf(text)) {
    const title = visibleText(heading.content);
    const leads = isUpgradeTitle(title) || ONLY_VERSIONS.test(title);
    const named = leads ? versionLedTo(title, packageName) : versionOfTitle(heading, text, packageName);
    if (named && named !== starts.at(-1)?.version) starts.push({ offset: heading.lineStart, version: named });
  }
  return starts
    .map(({ offset, ...start }, index) => ({ ...start, text: text.slice(offset, starts[index + 1]?.offset) }))
    .filter((section) => blocksOf(section.text).some(({ type }) => type !== 'heading'));
}

/** The parts of a README that are about upgrading this package. */
export function upgradeSections(readme: string, packageName: string): Section[] {
  const text = withLineFeeds(readme);
  const headings = headingsOf(text);
  const sections: Section[] = [];
  let taken = 0;
  for (const { lineStart, level, content } of headings) {
    const title = visibleText(content);
    if (lineStart < taken || !isUpgradeTitle(title) || !isOwnUpgrade(title, packageName)) continue;
    taken = headings.find((next) => next.lineStart > lineStart && next.level <= level)?.lineStart ?? text.length;
    sections.push(...guideSections(text.slice(lineStart, taken), packageName, null));
  }
  return sections;
}

/** The release that a title or a file's name leads to: 5.0.0 for "v4 to v5", "Upgrading to 5" and "Migrating from 4.x". */
export function versionLedTo(title: string, packageName: string): string | null {
  const own = [...title.matchAll(MENTION)].filter(
    ({ groups }) => !groups?.before || LEADS_TO_OWN_VERSION.test(groups.before) || isNameOf(packageName, groups.before),
  );
  const versions = own.flatMap(({ groups }) => coerce(groups?.number) ?? []);
  const highest = versions.sort((a, b) => a.compare(b)).at(-1);
  if (!highest) return null;
  if (versions.length > 1 || !/\bfrom\b/i.test(title) || /\bto \D{0,12}\d/i.test(title)) return highest.version;
  return highest.major === 0 && highest.minor > 0 ? `0.${highest.minor + 1}.0` : `${highest.major + 1}.0.0`;
}

/** False for "Migrating from another-library". */
export function isOwnUpgrade(title: string, packageName: string): boolean {
  const subject = OTHER_SUBJECT.exec(title)?.[1];
  return subject === undefined || isNameOf(packageName, subject);
}

function isUpgradeTitle(title: string): boolean {
  return isAboutUpgrading(title) || labelOf(title) === 'breaking';
}

function headingsOf(text: string): Block[] {
  return blocksOf(text).filter(({ type }) => type === 'heading');
}
