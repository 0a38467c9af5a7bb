/** What a heading, or a label above a list, says about the entries below it. */
export type Label = 'breaking' | 'harmless' | 'neutral';

const NOT_BREAKING =
  /\b(?:non|not|no|without|isn't|never)[- ](?:\w+ ){0,3}breaking\b|\b(?:line|word|page|tie)[- ]breaking\b|\b(?:fix|revert|undo|avoid|prevent|accidental|unintend|unintention)\w* (?:\w+ ){0,2}breaking\b/gi;

const BREAKING_LABEL =
  /\bbreaking\b|\bincompatib|\bmajor (?:changes?|updates?)\b|^\W*(?:semver[- ])?major\W*$|^\W*(?:removed?|removals?|dropped)(?: (?:apis?|features?|deprecations?|deprecated \w+))?\W*$|^\W*(?:api|feature) removals?\W*$|💥|:boom:/i;
const GUIDE_LABEL = /\b(?:migrat(?:e|ing|ions?)|upgrad(?:e|ing))\b/i;
const HARMLESS_LABEL =
  /^(?:(?:new|other|minor|patch|notable|bug|security|dev|misc\w*|code|performance|internal) )*(?:add(?:ed|itions?)?|new|feat(?:ures?)?|enhancements?|improve(?:d|ments?)|(?:bug ?)?fix(?:e[sd])?|bugs?|doc(?:s|umentation)?|perf(?:ormance)?|tests?|testing|ci|build(?: system)?|internals?|polish|reverts?|examples?|contributors?|committers?|credits|thanks|deprecat(?:ed|ions?)|dependenc(?:y|ies)(?: updates?| upgrades?)?|deps|security|(?:minor|patch) changes|minor|patch(?:es)?|non[- ]breaking(?: changes?)?)(?: (?:and |& )?\w+)?$/i;
const NEUTRAL_LABEL =
  /^(?:(?:what's|notable|other|api|misc\w*|all|code|core|general) )?(?:changed?|changes|changelog|commits|highlights|others?|misc\w*|chores?|refactor\w*|updated?|updates|notes?|summary|overview)$/i;

const MARKER =
  /\bBREAKING\b|\bSEMVER-MAJOR\b|💥|:boom:|^\W*(?:[\da-f]{7,40}\W+)?\w+(?:\([^)\n]*\))?!:|^\W*(?:⚠|:warning:)/;
const WORDED_MARKER =
  /\bbreaking[- ]changes?\b|[[(*_]breaking\b|\bbreaking[\])*_:!]|^breaking\b|\bbackwards?[- ]incompatib|\bnot backwards?[- ]compatib|[[(](?:semver[- ])?major[\])]/i;

const CHANGE = new RegExp(
  [
    /\b(?:remov(?:e[sd]?|ing|al)|drop(?:s|ped|ping)?|renam(?:e[sd]?|ing)|delete[sd]|replace[sd]?|moved? (?:\S+ ){0,6}to)\b/,
    /\bno (?:longer|more)\b|\bnot? \w+ any ?more\b|\b(?:is|are) gone\b|\binstead\b|\bin favou?r of\b/,
    /\bnow (?:\w+ )?(?:require|throw|return|default|reject|expect|take|need|error|fail|only|use)\w*/,
    /\b(?:is|are) now\b|\bwill now\b|\bmust\b|\b(?:need|have) to\b/,
    /\bchange[sd]? (?:\S+ ){0,6}(?:to|from|default|signature|behaviou?r)\b|\b(?:has|have|was|were) (?:been )?changed\b/,
    /\bdefaults? (?:\S+ ){0,5}(?:changed|now)\b|\b(?:enabled|disabled|on|off) by default\b/,
    /\brequires? (?:at least )?\S+ (?:v|>=? ?|version )?\d|\bminimum\b.{0,60}\d|\bor (?:later|newer|higher|above)\b/,
    /\b(?:pure esm|esm[- ]only)\b|\b(?:convert|switch|migrat|mov)\w* to (?:esm|es modules?)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const HOUSEKEEPING =
  /^\W*(?:docs?|tests?|ci|build|style|perf|deps|dev ?deps|meta|readme|internal)\b[^a-z]*[:(\]]|\b(?:unused|unnecessary|unneeded|redundant|dead code|typos?|readme|lint(?:er|ing)?|travis|coverage|dev ?dependenc\w+|internal(?:ly|s)?|tests?|benchmarks?)\b/i;
const ADDITION_OR_FIX = /^\W*(?:fix(?:e[sd])?|add(?:s|ed)?|new|improved?|support)\b/i;
const INSTRUCTION =
  /(?:^|[.:;,!] +|\n\W*|\b(?:please|should|must|to) )(?:use|replace|rename|remove|change|switch|migrate|update|upgrade|pass|call|import|set|add|install|move|prefer|wrap|make sure|ensure)\b/i;
const NOTHING = /^\W*(?:none|n\/a|nothing|no (?:breaking )?changes?)\W*$/i;

/** Null where the title names a subject and not a kind of entry. */
export function labelOf(title: string): Label | null {
  const words = title
    .replace(/:\w+:/g, '')
    .replace(/[^\p{L}'& -]/gu, ' ')
    .replace(/ +/g, ' ')
    .trim();
  if (BREAKING_LABEL.test(title.replace(NOT_BREAKING, ''))) return 'breaking';
  if (HARMLESS_LABEL.test(words) && !title.includes('`')) return 'harmless';
  return NEUTRAL_LABEL.test(words) ? 'neutral' : null;
}

export function isAboutUpgrading(title: string): boolean {
  return GUIDE_LABEL.test(title);
}

/** Whether an entry calls itself breaking, wherever it stands. */
export function isMarkedBreaking(text: string): boolean {
  const claim = withoutLinks(text).replace(NOT_BREAKING, '');
  return MARKER.test(claim) || WORDED_MARKER.test(claim);
}

/** Whether the text says that something which users rely on is gone or different. */
export function describesChange(text: string): boolean {
  return CHANGE.test(proseOf(text));
}

/** Whether an entry is about the package's own upkeep, an addition or a fix. */
export function isRoutine(text: string): boolean {
  const firstLine = proseOf(text).split('\n', 1)[0] ?? '';
  return HOUSEKEEPING.test(firstLine) || ADDITION_OR_FIX.test(firstLine);
}

export function givesInstruction(text: string): boolean {
  return INSTRUCTION.test(proseOf(text));
}

export function saysNothing(text: string): boolean {
  return NOTHING.test(text) || !/\p{L}/u.test(text);
}

/** The same for two entries that differ only in links, commit hashes, credits and punctuation. */
export function gistOf(text: string): string {
  return withoutLinks(text)
    .replace(/ by @[\w-]+(?: in\b)?|#\d+|\b[\da-f]{7,40}\b/g, '')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
}

function withoutLinks(text: string): string {
  return text.replace(/\]\([^\s)]*\)/g, ']').replace(/https?:\/\/\S+/g, '');
}

/** Names in code are no evidence of wording: `remove()` may be a new method. */
function proseOf(text: string): string {
  return withoutLinks(text)
    .replace(/(```|~~~)[^]*?\1/g, '')
    .replace(/`[^`\n]*`/g, 'X')
    .replace(/[*_]/g, '')
    .replace(/(?<=\S)\n *(?=[a-z])/g, ' ');
}
