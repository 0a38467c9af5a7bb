/** A name that a release note mentions, such as `Modal.info`. */
export interface Mention {
  parts: string[];
  /** It is written as code, so it is not just an English word. */
  isCode: boolean;
}

const CHAIN = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\(\))?[.#][\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const ADDRESS = /\]\([^)\s]*\)|https?:\/\/\S+/g;
const CODE_SPAN = /(`+)[^]*?\1/g;
// What a note offers as the way out is not what it breaks.
const REPLACEMENT =
  /\b(?:(?<!(?:not|n't|longer|that|who|you|to) )[Uu]se|in favou?r of|(?:[Rr]eplaced|superseded) (?:by|with)|[Rr]enamed(?: \S+)? to|[Rr]eplaced? \S+ with) (?:the )?(?:`[^`]*`|[\w$.()]+)/g;

export function mentionsIn(note: string): Mention[] {
  const text = note.replace(ADDRESS, blank).replace(REPLACEMENT, withoutLastName);
  const spans = [...text.matchAll(CODE_SPAN)].map(({ 0: span, index }) => [index, index + span.length] as const);
  return [...text.matchAll(CHAIN)]
    .filter(({ index }) => !/\p{N}/u.test(text[index - 1] ?? ''))
    .map(({ 0: chain, index }) => ({
      parts: chain.split(/(?:\(\))?[.#]/).filter((part) => part !== 'prototype'),
      isCode:
        spans.some(([start, end]) => start < index && index < end) ||
        /[a-z][A-Z]|[_.#]/.test(chain) ||
        text[index - 1] === '.' ||
        text[index + chain.length] === '(',
    }));
}

/** Whether a mention is of an export or of the same members of it: `Modal.info` is not `Modal.confirm`. */
export function mentionsPath({ parts }: Mention, [symbol, ...members]: string[]): boolean {
  const at = parts.indexOf(symbol ?? '');
  return at >= 0 && members.every((member, index) => (parts[at + 1 + index] ?? member) === member);
}

/** Whether a mention is of a member or an option, alone or after a name that its owner goes by. */
export function mentionsMember({ parts, isCode }: Mention, name: string, owners: string[]): boolean {
  if (!isCode || parts.at(-1) !== name) return false;
  const owner = parts.at(-2)?.toLowerCase();
  return owner === undefined || owners.some((known) => known.toLowerCase() === owner);
}

function withoutLastName(phrase: string): string {
  return phrase.replace(/`[^`]*`$|\S+$/, blank);
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}
