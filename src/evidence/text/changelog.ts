import valid from 'semver/functions/valid.js';
import { type Section, withLineFeeds } from '../record.ts';
import { type Block, blocksOf, visibleText } from './markdown.ts';

/** A line that opens a release's notes. Its version is null where it is unreleased, or another package's. */
interface Title {
  block: Block;
  version: string | null;
}

const DATE =
  /\b\d{4}[-/.]\d\d?[-/.]\d\d?\b|\b\d\d?[-/]\d\d?[-/]\d{4}\b|\b[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}\b/gi;
const TITLE =
  /^[^\p{L}\d@]*(?:(?<word>version|release|changes in(?: version)?|what's new in)\s+|(?<name>[@a-z][\w./-]*?)(?<joint>@|:? +|-(?=v?\d+\.\d+\.\d)))??(?<v>v\.? ?)?(?<major>\d+)(?:\.(?<minor>\d+|x)(?:\.(?<patch>\d+|x))?)?(?:[-. ]?(?<tag>(?:alpha|beta|rc)(?:[.-]?\d+)*)|-(?<pre>[\da-z][\da-z.-]*))?(?<rest>$|[^\w.].*|\.(?:\s.*)?$)/iu;
const UNRELEASED = /^\W*(?:unreleased|upcoming|not yet released)\b/i;

/** A changelog's releases, in its own order. Each section starts with its title. */
export function changelogSections(document: string, packageName: string): Section[] {
  const text = withLineFeeds(document);
  const titles = titlesIn(text, packageName);
  return titles.flatMap(({ block, version }, index) =>
    version === null ? [] : [{ version, text: text.slice(block.lineStart, titles[index + 1]?.block.lineStart) }],
  );
}

/** Titles are headings, or in a file that has no such heading, the first lines of paragraphs and bullets. */
function titlesIn(text: string, packageName: string): Title[] {
  const blocks = blocksOf(text);
  const titlesOfType = (...types: Block['type'][]): Title[] =>
    blocks.flatMap((block) => {
      const version = types.includes(block.type) ? versionOfTitle(block, text, packageName) : undefined;
      return version === undefined ? [] : [{ block, version }];
    });
  const headings = titlesOfType('heading');
  return headings.some(({ version }) => version) ? headings : titlesOfType('heading', 'paragraph', 'item');
}

/** Undefined where the block is no release's title, and null where that release is not one of this package's. */
export function versionOfTitle(block: Block, text: string, packageName: string): string | null | undefined {
  const isHeading = block.type === 'heading';
  const source = isHeading ? block.content : (text.slice(block.start, block.end).split('\n', 1)[0] ?? '');
  if (UNRELEASED.test(source)) return null;
  if (!/\d/.test(source)) return undefined;
  const parts = TITLE.exec(visibleText(source).replace(DATE, ''))?.groups;
  if (!parts) return undefined;

  const { word, name, joint, v, major, minor, patch, tag, pre, rest = '' } = parts;
  if (name && !isNameOf(packageName, name)) return joint === '@' ? null : undefined;
  // "1. Install" and "2.1 Options" number the parts of one release's notes.
  const isAlone = !/^\.?\s*[\p{L}`]/u.test(rest);
  if (patch === undefined && !(word || v || name ? isAlone || minor : isAlone && minor)) return undefined;
  if (!isHeading && (patch === undefined || !isAlone)) return undefined;
  const numbers = [major, minor, patch].map((part) => Number(part) || 0).join('.');
  return valid((tag ?? pre) ? `${numbers}-${tag ?? pre}` : numbers) ?? undefined;
}

/** Titles and tags write a name loosely: without its scope, in capitals, or with `.js`. */
export function isNameOf(packageName: string, written: string): boolean {
  return [packageName, packageName.replace(/^@.*\//, '')].some((name) => lettersOf(name) === lettersOf(written));
}

export function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]|js$/g, '');
}
