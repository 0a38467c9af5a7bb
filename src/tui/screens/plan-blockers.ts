import { sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import type { Way } from '../state/ways-forward.ts';
import { type Line, bad, good, line, muted } from '../text/line.ts';
import { blocks, paragraph, section } from '../text/paragraph.ts';
import type { Entry } from './screen.ts';

/** That code also covers a lock that is out of step. */
const inWords = (code: Blocker['code']): string =>
  code === 'unsupported-lock' ? "a lock that can't be planned" : code.replaceAll('-', ' ');

export function blockedSummary(blockers: Blocker[]): string {
  const names = sortedUnique(blockers.flatMap((blocker) => blocker.package ?? []));
  if (names.length > 0 && blockers.every(({ code }) => code === 'peer-conflict')) {
    return blockers.every(holderOf)
      ? `${counted(blockers.length, 'peer conflict holds', 'peer conflicts hold')} back ${names.join(', ')}`
      : `${counted(blockers.length, 'peer conflict')} with ${names.join(', ')}`;
  }
  return sortedUnique(blockers.map(({ code }) => inWords(code))).join(', ');
}

/** The other package whose peer range refuses the target. There is none where the range is the target's own. */
function holderOf({ code, package: name, chain }: Blocker): string | undefined {
  const last = code === 'peer-conflict' && name !== null ? chain.at(-1) : undefined;
  return last?.startsWith(`${name}@`) ? undefined : last;
}

export function blockerEntry(blocker: Blocker, index: number): Entry {
  const holder = holderOf(blocker);
  const offers = [
    ...blocker.remedy.map((selection) => `also ${selection}`),
    ...(blocker.fallback ? [`or only ${blocker.fallback}`] : []),
  ];
  return {
    id: `blocker ${index}`,
    words: blocker.message,
    label: () => line(bad('! '), holder ? line(holder, muted(` holds ${blocker.package} back`)) : blocker.message),
    detail: (width) =>
      blocks(
        [line(muted(inWords(blocker.code))), ...blockerText(blocker, width)],
        section(
          'What would lift it',
          offers.flatMap((offer) => paragraph(offer, width, 'plain', '  ')),
        ),
      ),
  };
}

function blockerText({ message, chain }: Blocker, width: number): Line[] {
  const path = chain.join(' → ');
  return [
    ...paragraph(message, width, 'plain', bad('! ')),
    ...(message.includes(path) ? [] : paragraph(path, width, 'muted', '  ')),
  ];
}

export function wayEntry(way: Way): Entry {
  const { title, consequence } = wordsOf(way);
  const additions = way.kind === 'companions' ? way.selections : [];
  return {
    id: way.id,
    words: title,
    label: () => line(title),
    detail: (width) =>
      blocks(
        [
          ...paragraph(consequence, width, 'strong'),
          ...additions.flatMap((each) => paragraph(each, width, 'plain', good('+ '))),
        ],
        section(
          'Because',
          way.blockers.flatMap((blocker) => blockerText(blocker, width)),
        ),
      ),
  };
}

function wordsOf(way: Way): { title: string; consequence: string } {
  switch (way.kind) {
    case 'companions':
      return {
        title: `Also upgrade ${way.selections.length > 1 ? counted(way.selections.length, 'companion') : way.selections[0]}`,
        consequence: 'Keeps your selection, and plans again with:',
      };
    case 'fallback':
      return {
        title: `Take ${way.name} ${way.version}, the highest that fits`,
        consequence: `Selects ${way.name} ${way.version} instead, and plans again.`,
      };
    case 'leave-out':
      return { title: `Leave ${way.name} out`, consequence: `Unselects ${way.name}, and plans what is left.` };
    case 'back':
      return {
        title: 'Back to the list',
        consequence: 'Keeps your selection. Once the cause is mended, R here plans again.',
      };
    case 'trust':
      return {
        title: 'Trust this project, and plan again',
        consequence: "The resolver will run the project's own hooks and plugins on this machine, for this plan only.",
      };
  }
}
