const ADDRESS = /\]\([^)\s]*\)|https?:\/\/\S+|\S*\/\S*\.[cm]?[jt]s\b|[\w-]+\.(?:[cm]?[jt]s|json)\b(?![(.]\w*[(\w)])/g;
/** A link to another topic of the same page, by that one's title. */
const CROSS_REFERENCE = /\[[^\]]* [^\]]* [^\]]*\]\(#[^)\s]*\)/g;
const EXAMPLE = /^ *(```|~~~)[^]*?(?:^ *\1|$(?![^]))/gm;
// "**Table:** `sort` is gone" is about `sort`.
const SCOPE = /^[\s*_-]*`?[\w$.]+`?[*_]*:[*_]*(?=\s[^]*`)/;
const EMPHASIS = /(`+)[^]*?\1|(?<![\w.$])_(\p{L}+(?: \p{L}+)*)_(?![\w(])/gu;
const ADVICE_OPENINGS = [
  /(?<=^|[.,;:(–—-][\s*_]*|\b(?:[Pp]lease|[Jj]ust|should|must|explicitly|and|now|instead) )[Uu]se/,
  /(?<=[.;][\s*_]*|\binstead,? )(?:[Ss]et|[Pp]ass|[Cc]all)/,
  /\bused to be|\badded|\bexcept|\bin favou?r of|\b(?:[Rr]eplaced|superseded) (?:by|with)|(?<=` )(?:->|=>|→)/,
  /(?<=\b(?:[Rr]enamed?|[Rr]eplaced?|[Mm]oved?)(?: \S+){0,3} )(?:to|with)/,
];
// Advice on what to use instead, up to the end of its sentence. The names in it are not what breaks.
const ADVICE = new RegExp(
  `(?:${ADVICE_OPENINGS.map(({ source }) => source).join('|')}) (?:\`[^\`]*\`|(?!instead of)[^.;\\n\`]|\\.(?=\\S))*`,
  'g',
);
const SENTENCE_START = /(?<=[.!?]\s|\n *[-*] |\n\n)(?=\s*[\p{Lu}`])|(?=\n *\|)/u;
/** In a table, the first cell that has code says what has changed, and the later ones what to do. */
const FIRST_CELL = /^ ?\|[^`]*`[^]*?`[^|`]*(?:`[^`]*`[^|`]*)*/;
const PERMISSION = /\b(?:can|may) (?:now|also|(?:be )+able)\b/;
/** The other detectors have already compared the types and the imports, and a package's insides are not in use. */
const NOT_ABOUT_USE = [
  /^\W*(?:internal\b|[\w ]*\(types?\)\W*:)|\b(?:type(?:script)?|ts) (?:definition|declaration|file)s?\b|\btypings\b/i,
  /\b(?:typescript|ts|stricter) types\b|\bgeneric (?:arg|param)\w*\b|` generic\b|\btype[- ]guards?\b/i,
  /\bdefault[- ](?:export|import)\b|\bexports? default\b/i,
];
const LATER_REMOVAL = /\b(?:will|to|may|would)(?: (?:not|never|ever))* be (?:removed|dropped)/gi;
const MORE_THAN_DEPRECATED =
  /\b(?:remov\w+|drop\w*|delet\w+|renam\w+|chang\w+|throws?|must|now(?! deprecated)|no longer(?! ne|\srecommended))\b/i;

const SWITCHED =
  /\b(?:(?:en|dis)abled?s?|(?:turn|switch)(?:s|e[sd])? (?:on|off)|(?:is|are|now) (?:on|off))\b.*\bby default\b/i;
const NEW_DEFAULT = [
  /\b(?:now|no longer)\b.*\b(?:by default|defaults? to)\b|\bdefaults to\b.*\b(?:now|instead)\b/i,
  /\bdefault\b.*\b(?:is now|changed (?:from|to))\b|\bchanged?s? (?:the )?default\b/i,
];

export const CHANGE = /\b(?:no longer|now|removed?|renamed?|dropped|changed?|deprecated|must)\b/i;

/** The sentences of a note that say what breaks, without links, examples and advice. */
export function claimsIn(note: string): string[] {
  const prose = [SCOPE, EXAMPLE, CROSS_REFERENCE, ADDRESS, ADVICE].reduce(
    (text, one) => text.replace(one, blank),
    note.replace(EMPHASIS, (whole: string, _ticks: unknown, words?: string) => words ?? whole),
  );
  const sentences = prose.split(SENTENCE_START).map((sentence) => sentence.replace(/\s+/g, ' '));
  // A title speaks for its whole topic.
  const title = hasTitle(note) ? (sentences[0] ?? '') : '';
  if (isNotAboutUse(title) || (/deprecat/i.test(title) && onlyDeprecates(prose))) return [];
  const first = sentences.findIndex((sentence) => sentence.includes('`'));
  // After its first sentence, a note names things in passing, unless it announces another change.
  return sentences
    .filter((sentence, index) => index <= Math.max(first, 0) || CHANGE.test(sentence) || FIRST_CELL.test(sentence))
    .map((sentence) => FIRST_CELL.exec(sentence)?.[0] ?? sentence)
    .filter(
      (sentence) =>
        !isNotAboutUse(sentence) &&
        !onlyDeprecates(sentence) &&
        !PERMISSION.test(sentence.split(/\bno longer\b|\bremoved\b|\bdropped\b/i, 1)[0] ?? ''),
    );
}

/** Whether a note is a topic of a guide, whose first claim is then its title. */
export function hasTitle(note: string): boolean {
  return /^[^\n]*[^.:\n]\n\n/.test(note);
}

function isNotAboutUse(sentence: string): boolean {
  return NOT_ABOUT_USE.some((pattern) => pattern.test(sentence));
}

/** What is deprecated still works. */
function onlyDeprecates(text: string): boolean {
  return (
    /deprecat|\bcontinues? to work/i.test(text) &&
    !MORE_THAN_DEPRECATED.test(text.replace(LATER_REMOVAL, '').replace(/`[^`]*`/g, ''))
  );
}

/** Whether a sentence tells of a new default, and if so, whether that turns something on or off. */
export function defaultIn(claim: string): 'switched' | 'changed' | null {
  const prose = claim.replaceAll('`', '');
  return SWITCHED.test(prose) ? 'switched' : NEW_DEFAULT.some((pattern) => pattern.test(prose)) ? 'changed' : null;
}

export function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
