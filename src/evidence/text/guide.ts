import coerce from 'semver/functions/coerce.js';
import { type Section, withLineFeeds } from '../record.ts';
import { isNameOf, versionOfTitle } from './changelog.ts';
import { type Block, blocksOf, visibleText } from './markdown.ts';
import { headingLabelOf, isAboutUpgrading } from './labels.ts';

const NUMBER = String.raw`v?\d+(?:\.(?:\d+|x)){0,2}`;
const MENTION = new RegExp(String.raw`(?:(?<before>[\w@/.-]+)[ @]+)?(?<![\w.])(?<number>${NUMBER})(?![\w])`, 'gi');
const LEADS_TO_OWN_VERSION =
  /^(?:from|to|in|for|of|version|release|and|or|migrat\w+|upgrad\w+|guide|breaking|changes|notes|-+|v?\d[\d.x]*)$/i;
const ONLY_VERSIONS = new RegExp(
  String.raw`^(?:from |version )?${NUMBER}(?:\W+(?:to )?(?:version )?${NUMBER})?(?: \(.*\))?$`,
  'i',
);
const STEP = new RegExp(String.raw`\bfrom (?:version |v)\d[\d.x]*(?: \([^)]*\))? to (?:version |v)(\d[\d.]*)`, 'i');
const OTHER_SUBJECT = /\bfrom (?!v?\d|version|(?:an? |the )?(?:older|earlier|previous|prior))([\w@/.-]+)/i;

/** A migration guide, cut at each title that names a version. What stands before the first has `version`. */
export function guideSections(document: string, packageName: string, version: string | null): Section[] {
  const text = withLineFeeds(document);
  const starts: { offset: number; version: string | null }[] = [{ offset: 0, version }];
  let current = version;
  let aside: { level: number; outer: string } | null = null;
  for (const heading of headingsOf(text)) {
    const title = visibleText(heading.content);
    const leads = isUpgradeTitle(title) || ONLY_VERSIONS.test(title);
    const named = leads ? versionLedTo(title, packageName) : versionOfTitle(heading, text, packageName);
    if (aside && heading.level <= aside.level) [current, aside] = [aside.outer, null];
    // In a guide to one release, a heading that names another release applies only to its own section.
    if (named && current !== null && version !== null && heading.level > 1)
      aside ??= { level: heading.level, outer: current };
    current = named ?? current;
    if (current !== starts.at(-1)?.version) starts.push({ offset: heading.lineStart, version: current });
  }
  return starts
    .map(({ offset, ...start }, index) => ({ ...start, text: text.slice(offset, starts[index + 1]?.offset) }))
    .filter((section) => blocksOf(section.text).some(({ type }) => type !== 'heading'));
}

/** A site's page: its text, and what its front matter, its exports or else its first heading says that it is about. */
export function guidePageOf(document: string): { text: string; titles: string[] } {
  const whole = withLineFeeds(document);
  const [matter = ''] = /^---\n(?:.*\n)*?---\n|^(?:(?:import .*|export const \w+ =\s+['"].*)\n+)+/.exec(whole) ?? [];
  const field = (name: string): string[] =>
    new RegExp(String.raw`^(?:${name}:|export const ${name} =)\s+['"]?(.+?)['";]* *$`, 'm').exec(matter)?.slice(1) ??
    [];
  // In MDX this is a comment, which the site does not show.
  const text = whole.slice(matter.length).replace(/^\{\/\*[^]*?\*\/\}/gm, '');
  const [first] = headingsOf(text);
  const heading = first?.level === 1 ? [visibleText(first.content)] : [];
  return { text, titles: [...field('title'), ...heading, ...field('description').filter(isAboutUpgrading)] };
}

/**
 * The release that a page leads to when its title has no version of the package. It is the number after a nickname, as
 * in "Migrating to RK 2", if that equals `expected`. Otherwise it is the version that the first paragraph moves to.
 */
export function impliedVersion(title: string, text: string, expected: string | null): string | null {
  const nicknamed = coerce(new RegExp(String.raw`\bto \w+ (${NUMBER})`, 'i').exec(title)?.[1])?.version;
  if (/\bto\b/i.test(title)) return nicknamed === expected ? expected : null;
  const opening = blocksOf(text).find(({ type }) => type !== 'heading')?.content ?? '';
  return coerce(STEP.exec(opening)?.[1])?.version ?? null;
}

/**
 * Removes the package's name from a title, however it is spelled. For `routekit`, "Migrating to Route Kit 5" becomes
 * "Migrating to 5".
 */
export function withoutOwnName(title: string, packageName: string): string {
  const letters = `${packageName.toLowerCase().replace(/[^a-z]/g, '')}js`;
  const isOwn = (word: string): boolean => !/^(?:from|to|v|x)$/i.test(word) && letters.includes(word.toLowerCase());
  return title.replace(/@?\b([a-z]{2,})\b[./]?/gi, (written, word) => (isOwn(word) ? '' : written)).replace(/ +/g, ' ');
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
  const isStep = versions.length > 1 && !/\d(?:\.x)?(?: or | and |\/)v?\d/.test(title);
  if (isStep || !/\bfrom\b/i.test(title) || /\bto \D{0,12}\d/i.test(title)) return highest.version;
  return highest.major === 0 && highest.minor > 0 ? `0.${highest.minor + 1}.0` : `${highest.major + 1}.0.0`;
}

/** False for "Migrating from another-library". */
export function isOwnUpgrade(title: string, packageName: string): boolean {
  const subject = OTHER_SUBJECT.exec(title)?.[1];
  return subject === undefined || isNameOf(packageName, subject);
}

export function isUpgradeTitle(title: string): boolean {
  return isAboutUpgrading(title) || headingLabelOf(title) === 'breaking';
}

function headingsOf(text: string): Block[] {
  return blocksOf(text).filter(({ type }) => type === 'heading');
}
