import type { Passage } from '../evidence/breaking.ts';
import { MAX_EXCERPT } from './answer.schema.ts';
import { isProse } from './trust-check.ts';

interface Span {
  start: number;
  end: number;
}

/**
 * Where an excerpt may end: after a sentence, before a bullet or a fence, and between paragraphs, but not at a wrapped
 * line.
 */
const BOUNDARY =
  /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|\d))\s+(?=[^a-z\s])|\n\s*\n\s*|\n\s*(?=[-*+] |\d+\. |```|~~~)|(?<=```|~~~)\n\s*/g;
/** How much of one entry a selector reads. */
export const LONGEST_PASSAGE = 4000;
const BULLET = /^(?:[-*+>]|#+|\d+\.) +/;

/** The parts of a passage that may be quoted, in order: the whole where it can be, else runs of whole sentences. */
export function excerptsOf({ text, record }: Passage): string[] {
  const isQuotable = (excerpt: string): boolean => excerpt.length <= MAX_EXCERPT && isProse(excerpt, record);
  if (isQuotable(text)) return [text];
  const runs: Span[] = [];
  for (const sentence of sentencesOf(text.slice(0, LONGEST_PASSAGE))) {
    const run = runs.at(-1);
    if (run && isQuotable(text.slice(run.start, sentence.end))) run.end = sentence.end;
    else if (isQuotable(text.slice(sentence.start, sentence.end))) runs.push(sentence);
  }
  return runs.map(({ start, end }) => text.slice(start, end).replace(BULLET, '')).filter((run) => /\p{L}/u.test(run));
}

function sentencesOf(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { index, 0: boundary } of [...text.matchAll(BOUNDARY), { index: text.length, 0: '' }]) {
    if (index > start) spans.push({ start, end: endWithinLimit(text, start, index) });
    start = index + boundary.length;
  }
  return spans;
}

/** A sentence that is too long by itself, most often for its links, is cut after a word. */
function endWithinLimit(text: string, start: number, end: number): number {
  if (end - start <= MAX_EXCERPT) return end;
  const space = text.lastIndexOf(' ', start + MAX_EXCERPT);
  return space > start ? space : end;
}
