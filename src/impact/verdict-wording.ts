import { plainLine } from '../host/plain-text.ts';
import type { Verdict } from './verdict.schema.ts';

// The words that the commands, the session and Markdown share.

/** The worst first. */
export const VERDICTS = ['breaks', 'unknown', 'review', 'clear'] as const;

export const VERDICT_GLYPHS: Record<(typeof VERDICTS)[number], string> = {
  breaks: '✗',
  unknown: '?',
  review: '~',
  clear: '✓',
};

export function worstFirst(verdicts: Verdict[]): Verdict[] {
  return VERDICTS.flatMap((word) => verdicts.filter(({ verdict }) => verdict === word));
}

/** Undefined where nothing moves. */
export function worstOf(verdicts: Verdict[]): Verdict['verdict'] | undefined {
  return worstFirst(verdicts)[0]?.verdict;
}

export function moveOf({ name, from, to }: Pick<Verdict, 'name' | 'from' | 'to'>): string {
  return plainLine(from && to ? `${name} ${from} → ${to}` : `${name} ${from || to} ${to ? 'added' : 'removed'}`);
}

/** Why the verdict is what it is, after what keeps it from being installed. */
export function verdictSentences({ installs, needs, reasons }: Verdict): string[] {
  const refusal =
    needs.length > 0
      ? `It can't be installed unless ${needs.join(', ')} move${needs.length > 1 ? '' : 's'} too.`
      : "It can't be installed.";
  return [...(installs === false ? [refusal] : []), ...reasons.map(({ message }) => message)].map(plainLine);
}
