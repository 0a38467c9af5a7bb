import { withoutDenials } from './wording.ts';

/** What a heading, or a label above a list, says about the entries below it. */
export type Label = 'breaking' | 'removed' | 'neutral' | 'harmless' | 'aside';

const BREAKING = /\bbreaking\b|\bincompatib|\bmajor (?:changes?|updates?)\b|^\W*(?:semver[- ])?major\W*$|💥|:boom:/i;
/** "Breaking: `open` is gone" is an entry, and no label. */
const STATEMENT = /\bbreaking(?: changes?)?\W{0,2}(?:[:\])]| [-–—]) *\S+ +\S/i;

/** Each matches a whole title, less its emoji and punctuation. */
const PLAIN_LABELS: [Label, RegExp][] = [
  ['aside', /^(?:links|see also|table of contents|contents|(?:new )?contributors?|committers?|credits|thanks)$/i],
  [
    'removed',
    /^(?:api |feature )?(?:removed?|removals?|dropped|deleted)(?: (?:apis?|features?|deprecat\w+(?: \w+)?))?$/i,
  ],
  [
    'neutral',
    /^(?:(?:what's|notable|other|misc\w*|all|code|core|general|api) )?(?:changed?|changes|changelog|commits|highlights|others?|misc\w*|chores?|refactor\w*|updated?|updates|notes?|summary|overview)$/i,
  ],
  [
    'harmless',
    /^(?:(?:new|other|minor|patch|notable|bug|security|dev|misc\w*|code|performance|internal) )*(?:add(?:ed|itions?)?|new|feat(?:ures?)?|enhancements?|improve(?:d|ments?)|(?:bug ?)?fix(?:e[sd])?|bugs?|doc(?:s|umentation)?|perf(?:ormance)?|tests?|testing|ci|build|internals?|polish|reverts?|examples?|deprecat(?:ed|ions?)|dependenc(?:y|ies)|deps|security|minor|patch(?:es)?|non[- ]breaking)(?: (?:and |& )?\w+)?$/i,
  ],
];

/** Null where the title names a subject and not a kind of entry. */
export function headingLabelOf(title: string): Label | null {
  if (BREAKING.test(withoutDenials(title))) return STATEMENT.test(title) ? null : 'breaking';
  if (/[`@]/.test(title)) return null;
  const words = title
    .replace(/:\w+:/g, '')
    .replace(/[^\p{L}'&-]+/gu, ' ')
    .trim();
  return PLAIN_LABELS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}

export function isAboutUpgrading(title: string): boolean {
  return /\b(?:migrat(?:e|ing|ions?)|upgrad(?:e|ing))\b/i.test(title);
}
