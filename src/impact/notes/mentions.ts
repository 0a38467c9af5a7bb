/** A name that a release note mentions, such as `Modal.info`. */
export interface Mention {
  parts: string[];
  /** It is written as code, so it is not just an English word. */
  isCode: boolean;
  /** It only says where the change is, as in "groups in `req.params`". */
  isPlace: boolean;
  /** Where it is written as a call with arguments, how many. */
  argumentCount?: number;
}

const CHAIN = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\(\))?[.#][\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const ADDRESS = /\]\([^)\s]*\)|https?:\/\/\S+|\S*\/\S*\.[cm]?[jt]s\b/g;
const EXAMPLE = /^ *(```|~~~)[^]*?(?:^ *\1|$(?![^]))/gm;
const CODE_SPAN = /(`+)[^]*?\1/g;
const PLAIN_ARGUMENTS = /(?<=[\w$])\(([^(){}`]+)\)/g;
// What a note offers as the way out, up to the end of its sentence, is not what it breaks.
const ADVICE =
  /(?:(?<=^|[.,;:(–—-]\s*|\b(?:please|should|must|explicitly|and|now) )[Uu]se|\bused to be|\bin favou?r of|\b(?:[Rr]eplaced|superseded) (?:by|with)|(?<=\b(?:[Rr]enamed?|[Rr]eplaced?|[Mm]oved?)(?: \S+){0,3} )(?:to|with)) (?:`[^`]*`|(?!instead of)[^.;\n`]|\.(?=\S))*/g;

export function mentionsIn(note: string): Mention[] {
  const prose = note.replace(EXAMPLE, blank).replace(ADDRESS, blank).replace(ADVICE, blank);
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
      argumentCount: list === undefined || /\[|\.\.\.|…/.test(list) ? undefined : list.split(',').length,
    };
  });
  // An author who marks code as code means the other lower-case words as English.
  return note.includes('`')
    ? mentions.filter(({ isCode, parts }) => isCode || /^\p{Lu}/u.test(parts[0] ?? ''))
    : mentions;
}

/** Whether a mention is of an export or of the same members of it: `Modal.info` is not `Modal.confirm`. */
export function mentionsPath({ parts }: Mention, [symbol, ...members]: string[]): boolean {
  const at = parts.indexOf(symbol ?? '');
  return at >= 0 && members.every((member, index) => (parts[at + 1 + index] ?? member) === member);
}

/** Whether a mention is of a member or an option, alone or after a name that its owner goes by. */
export function mentionsMember({ parts, isCode, isPlace }: Mention, name: string, owners: string[]): boolean {
  if (!isCode || isPlace || parts.at(-1) !== name) return false;
  const owner = parts.at(-2)?.toLowerCase();
  return owner === undefined || owners.some((known) => known.toLowerCase() === owner);
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
