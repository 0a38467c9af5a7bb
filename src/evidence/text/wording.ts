const CREDITS = /^(?:\W*(?:#\d+|[\da-f]{7,40}\b|thanks \W?@[\w-]+))+[`\])]*[\s!:,.-]*/i;
const JUDGED_LENGTH = 2000;

const NOT_BREAKING =
  /\b(?:non|not|no|without|isn't|never)[- ](?:\w+ ){0,3}breaking\b|\b(?:line|word|page|tie)[- ]breaking\b|\b(?:fix|revert|undo|avoid|prevent|accidental|unintend|unintention)\w* (?:\w+ ){0,2}breaking\b/gi;

const MARKER =
  /\bBREAKING\b|\bSEMVER-MAJOR\b|💥|:boom:|^\W*(?:[\da-f]{7,40}\W+)?\w+(?:\([^)\n]*\))?!:|^\W*(?:⚠|:warning:)/;
const WORDED_MARKER =
  /\bbreaking[- ]changes?\b|[[(*_]breaking\b|\bbreaking[\])*_:!]|^breaking\b|^\W*major\W{0,2}:|\bbackwards?[- ]incompatib|\bnot backwards?[- ]compatib|[[(](?:semver[- ])?major[\])]/i;

const SUPPORT = anyOf(
  /\b(?:drop|remov|end|discontinu)\w* (?:\S+ ){0,5}support\b|\b(?:no longer|only) support/,
  /\b(?:drop|remov)\w* (?:node|ie\b|internet explorer)/,
  /\brequires? (?:at least )?\S+ (?:v|>=? ?|version )?\d|\bminimum\b.{0,60}\d|\d\S* (?:or \w+ )?(?:is )?(?:now )?required\b/,
  /\bas a\s+\W?peer[- ]?dep|\b(?:pure esm|esm[- ]only)\b/,
);
const CHANGE = anyOf(
  SUPPORT,
  /\b(?:remov(?:e[sd]?|ing|al)|drop(?:s|ped|ping)?|renam(?:e[sd]?|ing)|delete[sd]|replace[sd]?|moved? (?:\S+ ){0,6}to)\b/,
  /\bno (?:longer|more)\b|\bnot? (?:\S+ ){1,6}any ?more\b|\b(?:is|are) (?:gone|required)\b|\bno default export|\binstead\b|\bin favou?r of\b/,
  /\bnow (?!supports?\b|accepts?\b|works?\b|allows?\b|possible\b|available\b)(?<!\b(?:can|may) now )\w/,
  /\bmust\b|\b(?:need|have) to\b|\byou(?:'ll| will)? need\b|\b(?:disallow\w*|forbid\w*|prohibit\w*|throws? (?:an? \w+ )?(?:if|when|on))\b/,
  /\b(?:changed?|switch(?:ed)?) (?:\S+ ){0,6}(?:to|from|default|signature|behaviou?r)\b|\b(?:has|have|was|were) (?:been )?changed\b/,
  /\bdefaults? (?:\S+ ){0,5}changed\b|\b(?:by|the) default\b|\bor (?:later|newer|higher|above)\b/,
  /\bwill (?:always |only |not )?(?:throw|ignore|reject|fail|return|error)\b|\b(?:is|are) always\b|\bcan only\b/,
  /^\W*(?:changed?|default|ma[dk]e \S+ (?:required|private|async))\b|X (?:->|=>|→) X/,
  /\b(?:convert|migrat)\w* to (?:esm|es modules?)\b/,
);
const UPKEEP = anyOf(
  /\b(?:unused|unnecessary|unneeded|redundant|dead code|typos?|internal(?:ly|s)?|under the hood|(?:module|bundle|package) size)\b/,
  /\b(?:docs|documentation|readme|changelog|jsdoc|examples?|benchmarks?|coverage|lint(?:er|ing)|ci|travis)\b/,
  /\b(?:makefile|bower|npm scripts?|(?:build|release) (?:process|scripts?|steps?|system|tool\w*))\b/,
  /\b(?<!peer )(?:dev ?)?dependenc(?:y|ies)\b|\b(?:unit|flaky|the|in|from|for) tests?\b|\btest (?:suite|helper|runner)/,
);
const ROUTINE = anyOf(
  /^\W*(?:docs?|tests?|ci|build|style|perf|deps|dev ?deps|meta|readme|internal)\b[^a-z]*[:(\]]/,
  /^\W*(?:fix(?:e[sd])?|add(?:s|ed)?|new|improved?|support|allow)\b/,
  /\bwill be (?:dropped|removed)\b/,
);
const INSTRUCTION =
  /(?:^|[.:;,!] +|\n\W*|\b(?:please|should|must|to) )(?:use|replace|rename|remove|change|switch|migrate|update|upgrade|pass|call|import|set|add|install|move|prefer|wrap|make sure|ensure)\b/i;
const NOTHING = /^\W*(?:none|n\/a|nothing|no (?:breaking )?changes?)\W*$/i;

/** Leaves out "no breaking changes", "line breaking" and the like. */
export function withoutDenials(text: string): string {
  return text.replace(NOT_BREAKING, '');
}

/** Whether the first line of an entry says that it breaks nothing. */
export function callsItselfHarmless(text: string): boolean {
  return /\(non-?breaking\)|\bthis is not a breaking change/i.test(proseOf(text).split('\n', 1)[0] ?? '');
}

/** Whether an entry calls itself breaking, wherever it stands. */
export function isMarkedBreaking(text: string): boolean {
  const claim = withoutDenials(withoutLinks(text));
  return MARKER.test(claim) || WORDED_MARKER.test(claim);
}

/** Whether the text says that something which users rely on is gone or different. */
export function describesChange(text: string): boolean {
  return CHANGE.test(proseOf(text));
}

/** Whether it ends support for a platform or a module format, which breaks under any heading. */
export function endsSupport(text: string): boolean {
  return SUPPORT.test(proseOf(text));
}

/** Whether an entry is about the package's own upkeep, an addition, a fix, or a change that is still to come. */
export function isUpkeep(text: string): boolean {
  const opening = proseOf(text).split(/\n|\. /, 1)[0] ?? '';
  // "`check` now also runs linting" is about `check`.
  return (
    !endsSupport(opening) &&
    (ROUTINE.test(opening) || (UPKEEP.test(opening) && !/\bX\b.* (?:now|no longer)\b/.test(opening)))
  );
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

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** The start of an entry, without addresses. The start is enough to judge it, and the limit keeps the patterns fast. */
function withoutLinks(text: string): string {
  return text
    .slice(0, JUDGED_LENGTH)
    .replace(/\]\([^\s)]*\)/g, ']')
    .replace(/https?:\/\/\S+/g, '');
}

/** An entry without its marker, its links' addresses, and the pull request, commit and author that it may open with. */
export function headlineOf(text: string): string {
  return withoutComments(text.slice(0, JUDGED_LENGTH))
    .replace(/\[([^[\]]*)\]\([^\s)]*\)/g, '$1')
    .replace(/^\s*(?:[-*+]|#+|\d+\.)\s+/, '')
    .replace(CREDITS, '');
}

/** A page of Markdown does not show its HTML comments, except in code. */
export function withoutComments(text: string): string {
  return text.replace(/(`[^`\n]*`)| ?<!--(?:(?!<!--)[^])*?-->/g, '$1');
}

/** Names in code are no evidence of wording: `remove()` may be a new method. */
function proseOf(text: string): string {
  return withoutLinks(text)
    .replace(/(```|~~~)[^]*?\1/g, '')
    .replace(/`[^`\n]*`/g, 'X')
    .replace(/[*_]/g, '')
    .replace(CREDITS, '')
    .replace(/(?<=\S)\n *(?=[a-z])/g, ' ');
}
