import { sortedBy, sortedUnique, uniqueBy } from '../../host/collections.ts';
import { counted, listed, workspaceInWords } from '../../host/plain-text.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import { holderOf, inWords } from '../../reports/blocked.ts';
import type { Way } from '../state/ways-forward.ts';
import { type Line, bad, good, line, muted, warning } from '../text/line.ts';
import { blocks, paragraph, section } from '../text/paragraph.ts';
import type { Entry } from './screen.ts';

export function blockerEntry(blocker: Blocker, index: number): Entry {
  const { code, message, package: name, heldBackBy, fallback } = blocker;
  const holder = holderOf(blocker);
  const isFinal = holder !== null && heldBackBy.includes(holder);
  return {
    id: `blocker ${index}`,
    words: `${holder ?? ''} ${message}`,
    label: () =>
      line(
        bad('! '),
        holder ? line(holder, muted(isFinal ? ` has no release for ${name}` : ` holds ${name} back`)) : message,
      ),
    detail: (width) =>
      blocks(
        [line(muted(inWords(code))), ...blockerText(blocker, width)],
        section('What would lift it', [
          ...companionsText([blocker], width),
          ...(fallback ? paragraph(`or only ${fallback}`, width, 'plain', '  ') : []),
        ]),
      ),
  };
}

function companionsOf(blockers: Blocker[]): Blocker['companions'] {
  return uniqueBy(
    blockers.flatMap(({ companions }) => companions),
    ({ name, from }) => `${name}@${from}`,
  );
}

/** A remedy that is not told move by move, as in a plan from an earlier release, shows its selections. */
function companionsText(blockers: Blocker[], width: number): Line[] {
  const majorsFirst = sortedBy(companionsOf(blockers), ({ crossesMajor }) => Number(!crossesMajor));
  const moves = majorsFirst.flatMap(({ name, from, to, crossesMajor }) =>
    crossesMajor
      ? paragraph(`${name} ${from} → ${to}, a major`, width, 'plain', warning('! '))
      : paragraph(`${name} ${from} → ${to}`, width, 'plain', good('+ ')),
  );
  const selections = sortedUnique(blockers.flatMap(({ remedy }) => remedy));
  return moves.length > 0 ? moves : selections.flatMap((each) => paragraph(each, width, 'plain', good('+ ')));
}

function blockerText({ message, chain }: Blocker, width: number): Line[] {
  const path = chain.map(workspaceInWords).join(' → ');
  const isDirect = chain[0] === '.' && chain.length <= 2;
  return [
    ...paragraph(message, width, 'plain', bad('! ')),
    ...(isDirect || message.includes(path) ? [] : paragraph(path, width, 'muted', '  ')),
  ];
}

export function wayEntry(way: Way): Entry {
  const { title, consequence } = wordsOf(way);
  return {
    id: way.id,
    words: title,
    label: () => line(title),
    detail: (width) =>
      blocks(
        [
          ...paragraph(consequence, width, 'strong'),
          ...(way.kind === 'companions' ? companionsText(way.blockers, width) : []),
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
    case 'companions': {
      const { selections, blockers } = way;
      const majors = companionsOf(blockers).filter(({ crossesMajor }) => crossesMajor).length;
      const some = `${counted(selections.length, 'companion')}${majors > 0 ? `, ${majors} by a major` : ''}`;
      return {
        title: `Also upgrade ${selections.length > 1 ? some : `${selections[0]}${majors > 0 ? ', a major' : ''}`}`,
        consequence: 'Keeps your selection, and plans again with:',
      };
    }
    case 'fallback':
      return {
        title: `Take ${way.name} ${way.version}, the highest that fits`,
        consequence: `Selects ${way.name} ${way.version} instead, and plans again.`,
      };
    case 'leave-out':
      return {
        title: `Leave ${way.names.length > 2 ? counted(way.names.length, 'package') : listed(way.names)} out`,
        consequence: `Unselects ${listed(way.names)}, keeps the rest of your selection, and plans again.`,
      };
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
