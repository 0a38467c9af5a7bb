import type { AdvisoryChanges } from '../../advisories/advisories.schema.ts';
import { advisoryLines, countedAdvisories } from '../../advisories/wording.ts';
import type { WrittenFile } from '../../apply/apply.schema.ts';
import { sortedBy, oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { diffOf } from '../../plan-file/repairs.ts';
import type { PackageChange, Target } from '../../plan/resolution.schema.ts';
import {
  type Line,
  accent,
  bad,
  good,
  joined,
  line,
  muted,
  span,
  spread,
  strong,
  warning,
  widthOf,
} from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { moveTitle } from './moves.ts';
import type { Entry } from './screen.ts';

/** Beyond this, the two ends of a row are too far apart to read together. */
const ROW_WIDTH = 64;

/** The lock comes last, so that a ready plan opens on a manifest's diff. */
export function fileEntries({ files, changes }: Plan): Entry[] {
  const ordered = sortedBy(files, ({ role }) => Number(role === 'lock'));
  return ordered.map((file) => fileEntry({ ...file, isNew: file.before === null }, changes));
}

/** The source edits that the plan would write, whatever it says of them. */
export function sourceEntries(plan: Plan): Entry[] {
  const added = plan.repairs.packages.map(({ name, range, file }): Entry => ({
    id: `added ${file} ${name}`,
    words: name,
    label: () => line(good('+ '), name, muted(` ${range}`)),
    detail: (width) => paragraph(`The edits import ${name}, so ${file} gains it, as ${range}.`, width),
  }));
  const files = diffsOf(plan.repairs).map((diff) => ({ ...fileEntry(diff, []), id: `source ${diff.path}` }));
  return [...files, ...added];
}

const diffsOf = oncePer(({ files }: Plan['repairs']) => files.map(diffOf));

/** A file's diff. A lock has none, and shows the packages that change. */
export function fileEntry(
  { path, isNew, isRemoved, diff }: Pick<WrittenFile, 'path' | 'isNew' | 'diff'> & { isRemoved?: boolean },
  changes: PackageChange[],
): Entry {
  return {
    id: `file ${path}`,
    words: path,
    label: (width) => spread(path, sizeOf(diff, changes), Math.min(width, ROW_WIDTH)),
    detail: (width) => [
      line(strong(path), isNew && muted(' · new'), isRemoved && bad(' · removed')),
      ...(diff === null ? movesFirst(changes).flatMap((change) => changeText(change, width)) : diffText(diff, width)),
    ],
  };
}

function hunksOf(diff: string): string[] {
  return diff
    .slice(Math.max(0, diff.search(/^@@/m)))
    .trimEnd()
    .split('\n');
}

function sizeOf(diff: string | null, changes: PackageChange[]): Line {
  if (diff === null) return line(muted(counted(changes.length, 'package')));
  const count = (sign: string): number => hunksOf(diff).filter((row) => row.startsWith(sign)).length;
  return line(good(`+${count('+')}`), ' ', bad(`-${count('-')}`));
}

export function diffText(diff: string, width: number): Line[] {
  return hunksOf(diff).flatMap((row) => {
    const tone = row.startsWith('+') ? 'good' : row.startsWith('-') ? 'bad' : null;
    return tone
      ? paragraph(row.slice(1), width, tone, span(row.charAt(0), tone))
      : [line(muted(row.replaceAll('\t', '  ')))];
  });
}

function movesFirst(changes: PackageChange[]): PackageChange[] {
  return sortedBy(
    changes,
    ({ from }) => Number(from.length === 0),
    ({ to }) => Number(to.length === 0),
  );
}

function changeText({ name, from, to }: PackageChange, width: number): Line[] {
  if (from.length === 0) return paragraph(`${name} ${to.join(', ')}`, width, 'plain', good('+ '));
  if (to.length === 0) return paragraph(`${name} ${from.join(', ')}`, width, 'plain', bad('- '));
  return paragraph(`${name} ${from.join(', ')} → ${to.join(', ')}`, width, 'plain', accent('~ '));
}

const isAsked = ({ origin }: Target): boolean => origin === 'selected' || origin === 'default';

export function targetEntries({ targets }: Plan): Entry[] {
  return sortedBy(targets, (target) => Number(!isAsked(target))).map(targetEntry);
}

function targetEntry(target: Target, index: number): Entry {
  const { name, from, to, reason, edits, workspaces, crossesMajor } = target;
  const glyph = isAsked(target) ? accent('● ') : good('+ ');
  const rewrites = edits.map(({ file, before, after }) => `${file}: ${before} → ${after}`);
  return {
    id: `target ${index}`,
    words: name,
    label: (width) => {
      const start = line(glyph, name, crossesMajor && warning(' major'));
      const ends = [line(muted(`${from} → `), to), line(muted('→ '), to)];
      return spread(
        start,
        ends.find((end) => widthOf(start) + widthOf(end) < width),
        Math.min(width, Math.max(ROW_WIDTH, widthOf(line(start, ends[0])) + 1)),
      );
    },
    detail: (width) =>
      blocks(
        [...moveTitle(name, from, to, width), ...paragraph(reason, width, 'plain', muted('Why: '))],
        edits.length > 0
          ? section('Rewrites', bullets(rewrites, width))
          : paragraph('No manifest changes: only the lock moves.', width, 'muted'),
        workspaces.some((path) => path !== '.') && section('Workspaces', bullets(workspaces, width)),
      ),
  };
}

export function advisoryEntries({ advisories }: Plan): Entry[] {
  const tally = advisories && advisoryTally(advisories);
  if (!advisories || !tally?.length) return [];
  const detail = (width: number): Line[] => advisoryLines(advisories).flatMap((text) => paragraph(text, width));
  return [{ id: 'advisories', words: 'advisories', label: () => tally, detail }];
}

/** Empty if there is nothing to say. A failed look-up is never shown as "no advisories". */
export function advisoryTally({ cleared, brought, remaining, availability }: AdvisoryChanges): Line {
  const isMoved = brought.length + cleared.length > 0;
  return joined([
    brought.length > 0 && bad(`⚑ brings ${countedAdvisories(brought.length)}`),
    cleared.length > 0 && good(`clears ${countedAdvisories(cleared.length)}`),
    !isMoved && remaining.length > 0 && muted(`leaves ${countedAdvisories(remaining.length)}`),
    availability === 'unknown' && muted('advisories unknown'),
  ]);
}

export function remarkEntries({ warnings, unknown }: Plan): Entry[] {
  const texts = [
    ...warnings.map(({ message }) => message),
    ...unknown.map(({ name, message }) => `${name} is unknown: ${message}`),
  ];
  return texts.map((text, index) => ({
    id: `warning ${index}`,
    words: text,
    label: () => line(warning('! '), text),
    detail: (width) => paragraph(text, width),
  }));
}

export function stepsEntry({ steps, executor, shipment }: Plan): Entry {
  const manager = [executor.manager, executor.major].filter((part) => part !== null).join(' ');
  return {
    id: 'steps',
    words: 'steps shipment',
    label: () => line(counted(steps.length, 'step'), manager && muted(` with ${manager}`)),
    detail: (width) =>
      blocks(
        steps.flatMap(({ description }, index) => paragraph(description, width, 'plain', muted(`${index + 1}. `))),
        shipment.overTheAir !== 'unknown' &&
          section(`Over the air: ${shipment.overTheAir}`, paragraph(shipment.reason, width)),
      ),
  };
}
