/** A name that a release note mentions, such as `Modal.info`. */
export interface Mention {
  parts: string[];
  /** It is written as code, so it is not just an English word. */
  isCode: boolean;
  /** It only says where the change is, as in "groups in `req.params`". */
  isPlace: boolean;
  /** It is what its sentence says has changed, and not something that the change involves. */
  isSubject: boolean;
  /** Where it is written as a call with arguments, how many. */
  argumentCount?: number;
}

const CHAIN = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\(\))?[.#][\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const ADDRESS = /\]\([^)\s]*\)|https?:\/\/\S+|\S*\/\S*\.[cm]?[jt]s\b/g;
const EXAMPLE = /^ *(```|~~~)[^]*?(?:^ *\1|$(?![^]))/gm;
// "**Table:** `sort` is gone" is about `sort`.
const SCOPE = /^[\s*_-]*`?[\w$.]+`?[*_]*:[*_]*(?=\s[^]*`)/;
const CODE_SPAN = /(`+)[^]*?\1/g;
const PLAIN_ARGUMENTS = /(?<=[\w$])\(([^(){}`]+)\)/g;
// What a note offers as the way out, up to the end of its sentence, is not what it breaks.
const ADVICE =
  /(?:(?<=^|[.,;:(–—-]\s*|\b(?:[Pp]lease|[Jj]ust|should|must|explicitly|and|now) )[Uu]se|\bused to be|\bexcept|\bin favou?r of|\b(?:[Rr]eplaced|superseded) (?:by|with)|(?<=\b(?:[Rr]enamed?|[Rr]eplaced?|[Mm]oved?)(?: \S+){0,3} )(?:to|with)) (?:`[^`]*`|(?!instead of)[^.;\n`]|\.(?=\S))*/g;

const CHANGE = /\b(?:no longer|now|removed?|renamed?|dropped|changed?|deprecated|must)\b/i;

const LONGEST_LEAD_IN = 12;

export function mentionsIn(note: string): Mention[] {
  const prose = withoutAsides(
    note.replace(SCOPE, blank).replace(EXAMPLE, blank).replace(ADDRESS, blank).replace(ADVICE, blank),
  );
  const spans = [...prose.matchAll(CODE_SPAN)].map(({ 0: span, index }) => [index, index + span.length] as const);
  const counts = new Map([...prose.matchAll(PLAIN_ARGUMENTS)].map(({ 1: list = '', index }) => [index, list]));
  const mentions = [...prose.replace(PLAIN_ARGUMENTS, blank).matchAll(CHAIN)].map(({ 0: chain, index }): Mention => {
    const end = index + chain.length;
    const list = counts.get(end);
    const isMarked =
      spans.some(([from, to]) => from < index && index < to) || prose[index - 1] === '.' || prose[end] === '(';
    return {
      parts: chain.split(/(?:\(\))?[.#]/).filter((part) => part !== 'prototype'),
      isCode: isMarked || /[a-z][A-Z]|[_.#]/.test(chain),
      isPlace: /\b(?:in|of|from|on|like) (?:the )?`?$/.test(prose.slice(Math.max(0, index - 12), index)),
      isSubject: isSubjectAt(prose, index),
      argumentCount: list === undefined || /\[|\.\.\.|…/.test(list) ? undefined : list.split(',').length,
    };
  });
  // An author who marks code as code means the other lower-case words as English.
  return note.includes('`')
    ? mentions.filter(({ isCode, parts }) => isCode || /^\p{Lu}/u.test(parts[0] ?? ''))
    : mentions;
}

/** Whether a mention is of an export or of the same members of it: `Modal.info` is not `Modal.confirm`. */
export function mentionsPath({ parts, isSubject }: Mention, [symbol, ...members]: string[]): boolean {
  const at = parts.indexOf(symbol ?? '');
  return isSubject && at >= 0 && members.every((member, index) => (parts[at + 1 + index] ?? member) === member);
}

/** Whether a mention is of a member or an option, alone or after a name that its owner goes by. */
export function mentionsMember({ parts, isCode, isPlace }: Mention, name: string, owners: string[]): boolean {
  if (!isCode || isPlace || parts.at(-1) !== name) return false;
  const owner = parts.at(-2)?.toLowerCase();
  return owner === undefined || owners.some((known) => known.toLowerCase() === owner);
}

/** After its first sentence, a note names things in passing, unless it announces another change. */
function withoutAsides(note: string): string {
  const sentences = note.split(/(?<=[.!?]\s)(?=\s*[\p{Lu}`])/u);
  const first = sentences.findIndex((sentence) => sentence.includes('`'));
  return sentences.map((one, index) => (first < 0 || index <= first || CHANGE.test(one) ? one : blank(one))).join('');
}

/** In "`a` no longer takes `b`" that is `a`, and in "Removed `a` and `b`" both. */
function isSubjectAt(prose: string, index: number): boolean {
  const sentences = prose.slice(0, index + 1).split(/(?<=[.!?]\s|\n\s*[-*]\s)(?=\s*[\p{Lu}`])/u);
  const earlier = sentences.at(-1) ?? '';
  const verb = CHANGE.exec(earlier);
  if (!verb) return true;
  const lead = earlier.slice(0, verb.index);
  return !lead.includes('`') && (sentences.length === 1 || lead.trim().length < LONGEST_LEAD_IN);
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
