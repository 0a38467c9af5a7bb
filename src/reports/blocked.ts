import { sortedUnique } from '../host/collections.ts';
import { counted, firstFew } from '../host/plain-text.ts';
import type { Blocker } from '../plan/resolution.schema.ts';

// What the commands and the session both say of a blocked plan.

/** That code also covers a lock that is out of step. */
export const inWords = (code: Blocker['code']): string =>
  code === 'unsupported-lock' ? "a lock that can't be planned" : code.replaceAll('-', ' ');

export function blockedSummary(blockers: Blocker[]): string {
  const names = sortedUnique(blockers.flatMap((blocker) => blocker.package ?? []));
  if (names.length > 0 && blockers.every(({ code }) => code === 'peer-conflict')) {
    return blockers.every(holderOf)
      ? `${counted(blockers.length, 'package holds', 'packages hold')} back ${firstFew(names, 4)}`
      : `${counted(blockers.length, 'peer conflict')} with ${firstFew(names, 4)}`;
  }
  return sortedUnique(blockers.map(({ code }) => inWords(code))).join(', ');
}

/** The other direct dependency that refuses the target. There is none where the range is the target's own. */
export function holderOf({ package: name, holder }: Blocker): string | null {
  return name === null || holder === name ? null : holder;
}
