import { groupBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import { parseSelection } from '../../plan/targets/selection.ts';
import type { ReviewState } from './state.ts';

/** Something that the user can choose to do about a blocked plan. */
export type Way = { id: string; blockers: Blocker[] } & (
  | { kind: 'companions'; selections: string[] }
  | { kind: 'fallback'; name: string; version: string }
  | { kind: 'leave-out'; names: string[] }
  | { kind: 'back' | 'trust' }
);

/**
 * What the blockers offer. Those with no remedy must go before a remedy is of use, so their ways come first. Trusting
 * the project comes last, where a key pressed twice can't choose it.
 */
export function waysForward({ plan, request }: ReviewState): Way[] {
  if (plan?.status !== 'blocked' || !request) return [];
  const { blockers } = plan;
  const picked = new Set(request.picks.map(({ row }) => row.name));
  const remediable = request.withCompanions ? [] : blockers.filter(({ remedy }) => remedy.length > 0);
  const stuck = blockers.filter((blocker) => !remediable.includes(blocker));
  const selections = sortedUnique(remediable.flatMap(({ remedy }) => remedy));
  const untrusted = blockers.filter(({ code }) => code === 'untrusted-code');

  const leavingOut = (some: Blocker[]): Way[] => {
    const atFault = some.flatMap(({ without, package: name }) => (without.length > 0 ? without : (name ?? [])));
    const names = sortedUnique(atFault.filter((name) => picked.has(name)));
    return names.length > 0 ? [{ id: `leave ${names.join()}`, kind: 'leave-out', names, blockers: some }] : [];
  };
  const byPackage = (some: Blocker[]): Way[] =>
    [...groupBy(some, (blocker) => blocker.package).values()].flatMap((own) => [
      ...own.flatMap(({ fallback }): Way[] => {
        if (fallback === null) return [];
        const { name, wish } = parseSelection(fallback);
        return wish.kind === 'version' && picked.has(name)
          ? [{ id: `take ${name}@${wish.version}`, kind: 'fallback', name, version: wish.version, blockers: own }]
          : [];
      }),
      ...leavingOut(own),
    ]);

  const ways: Way[] = [
    ...(new Set(stuck.map((blocker) => blocker.package)).size > 1 ? leavingOut(stuck) : []),
    ...byPackage(stuck),
    ...(selections.length > 0
      ? [{ id: 'companions', kind: 'companions' as const, selections, blockers: remediable }]
      : []),
    ...byPackage(remediable),
  ];
  if (ways.length === 0) ways.push({ id: 'back', kind: 'back', blockers });
  if (untrusted.length > 0) ways.push({ id: 'trust', kind: 'trust', blockers: untrusted });
  return uniqueBy(ways, ({ id }) => id);
}
