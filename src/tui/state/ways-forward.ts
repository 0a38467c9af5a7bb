import { sortedUnique, uniqueBy } from '../../host/collections.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import type { ReviewState } from './state.ts';

/** Something that the user can choose to do about a blocked plan. */
export type Way = { id: string; blockers: Blocker[] } & (
  | { kind: 'companions'; selections: string[] }
  | { kind: 'fallback'; name: string; version: string }
  | { kind: 'leave-out'; name: string }
  | { kind: 'back' | 'trust' }
);

/** What the blockers offer. Trusting the project comes last, where a key pressed twice can't choose it. */
export function waysForward({ plan, request }: ReviewState): Way[] {
  if (plan?.status !== 'blocked' || !request) return [];
  const { blockers } = plan;
  const remediable = request.withCompanions ? [] : blockers.filter(({ remedy }) => remedy.length > 0);
  const selections = sortedUnique(remediable.flatMap(({ remedy }) => remedy));
  const untrusted = blockers.filter(({ code }) => code === 'untrusted-code');

  const ways: Way[] = [];
  if (selections.length > 0) ways.push({ id: 'companions', kind: 'companions', selections, blockers: remediable });
  for (const name of sortedUnique(request.picks.map(({ row }) => row.name))) {
    const own = blockers.filter((blocker) => blocker.package === name);
    for (const fallback of own.flatMap((blocker) => blocker.fallback ?? [])) {
      const version = fallback.slice(fallback.lastIndexOf('@') + 1);
      ways.push({ id: `take ${name}@${version}`, kind: 'fallback', name, version, blockers: own });
    }
    if (own.length > 0) ways.push({ id: `leave ${name}`, kind: 'leave-out', name, blockers: own });
  }
  if (ways.length === 0) ways.push({ id: 'back', kind: 'back', blockers });
  if (untrusted.length > 0) ways.push({ id: 'trust', kind: 'trust', blockers: untrusted });
  return uniqueBy(ways, ({ id }) => id);
}
