import { sortedUnique } from '../host/collections.ts';
import { listed, plainLine } from '../host/plain-text.ts';
import type { Reason, Verdict } from './verdict.schema.ts';

// The words that the commands, the session and Markdown share.

/** The worst first. */
export const VERDICTS = ['breaks', 'unknown', 'review', 'clear'] as const;

export const VERDICT_GLYPHS: Record<(typeof VERDICTS)[number], string> = {
  breaks: '✗',
  unknown: '?',
  review: '~',
  clear: '✓',
};

const FOR_THE_OTHERS: Map<string, string> = new Map<Reason['code'], string>([
  ['node-floor-raised', 'More of the new packages need a newer Node.'],
  ['young-release', 'More of the new packages are that young.'],
]);

/** These reasons name their own subject, so several upgrades can have the very same one. */
const SHARED: Reason['code'][] = [
  'lost-trust',
  'new-advisory',
  'new-install-script',
  'new-remote-dependency',
  'node-floor-raised',
  'not-analysed',
  'stricter-licence',
  'unloadable-dependency',
  'unread-advisories',
  'young-release',
];

export function namesItsSubject({ code }: { code: string }): boolean {
  return SHARED.some((shared) => shared === code);
}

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
  return [...(installs === false ? [refusal] : []), ...folded(reasons).map(({ message }) => message)].map(plainLine);
}

/** A tool that needs a newer Node brings many packages that do too. The first of such reasons stands for them all. */
export function folded<T extends { code: string; message: string }>(reasons: T[]): T[] {
  return reasons.flatMap((reason) => {
    const others = FOR_THE_OTHERS.get(reason.code);
    if (others === undefined) return reason;
    const alike = reasons.filter(({ code }) => code === reason.code);
    if (reason !== alike[0]) return [];
    return alike.every(({ message }) => message === reason.message)
      ? reason
      : { ...reason, message: `${reason.message} ${others}` };
  });
}

/** For verdicts that are shown one below the other: each loses the reasons that an earlier one had, and points to that. */
export function tellingOnce(): (verdict: Verdict) => { verdict: Verdict; pointers: string[] } {
  const tellers = new Map<string, string>();
  return (verdict) => {
    const earlier = sortedUnique(verdict.reasons.flatMap(({ message }) => tellers.get(message) ?? []));
    const reasons = verdict.reasons.filter(({ message }) => !tellers.has(message));
    for (const { code, message } of reasons) if (SHARED.includes(code)) tellers.set(message, verdict.name);
    const pointers = earlier.length > 0 ? [plainLine(`It shares a cause with ${listed(earlier)}, above.`)] : [];
    return { verdict: { ...verdict, reasons }, pointers };
  };
}
