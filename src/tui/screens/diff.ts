import { oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { PackageShift, PreviewReport, Shift } from '../../inspect/report.schema.ts';
import {
  KINDS_OF_CHANGE,
  QUALITY_LEGEND,
  changeInWords,
  changesInWords,
  downloadsInWords,
  measureInWords,
  versionsInWords,
} from '../../inspect/wording.ts';
import type { State } from '../state/state.ts';
import { type Line, bad, joined, line, muted, spread, strong, warning } from '../text/line.ts';
import { blocks, bullets, paragraph, section } from '../text/paragraph.ts';
import { figureTable, laneWord } from './cost-cells.ts';
import { failureText, jobText } from './job-text.ts';
import { type Entry, type Screen, group } from './screen.ts';

/** Beyond this, the two ends of a row are too far apart to read together. */
const ROW_WIDTH = 64;

export const diffScreen: Screen = {
  favours: 'detail',
  jobs: ['preview'],
  summary({ inspector: { diff } }) {
    const report = diff?.report;
    if (report?.status === 'incompatible') return joined([strong(diff?.title ?? ''), bad('✗ incompatible')]);
    return joined([
      strong(diff?.title ?? ''),
      report && `${changeInWords(report.bytes.change)} on disk`,
      report && muted(changesInWords(report)),
    ]);
  },
  entries: ({ inspector: { diff } }) => (diff?.report ? diffEntries(diff.report) : []),
  text: ({ jobs }, width) =>
    jobs.preview ? jobText(jobs.preview, "The project's own package manager works on a copy.", width) : [],
  status({ inspector: { diff } }) {
    const preparation = diff?.report?.preparation;
    if (preparation?.downloads.length)
      return line(warning('! '), `p downloads ${downloadsInWords(preparation)} for exact figures.`);
    return line(muted('Nothing in your project has changed.'));
  },
};

const diffEntries = oncePer((report: PreviewReport): Entry[] => [
  {
    id: 'lanes',
    words: 'lanes',
    label: () => line('The change in each lane'),
    detail: (width) => changeText(report, width),
  },
  ...KINDS_OF_CHANGE.flatMap((kind) => group(kind.toUpperCase(), report[kind].map(shiftEntry))),
  ...group(
    'IN ANOTHER LANE',
    report.laneChanges.map(({ name, from, to }) => ({
      id: `lane ${name}`,
      words: name,
      label: (width) => spread(name, line(laneWord(from), muted(' → '), laneWord(to)), Math.min(width, ROW_WIDTH)),
      detail: (width) => paragraph(`${name} goes from the ${from} lane to the ${to} lane.`, width),
    })),
  ),
]);

function shiftEntry(shift: PackageShift): Entry {
  const { name, from, to, bytes } = shift;
  const copies = (title: string, versions: string[], width: number): Line[] =>
    section(`${title}: ${counted(versions.length, 'copy', 'copies')}`, bullets(versions, width));
  return {
    id: `package ${name}`,
    words: name,
    label: (width) =>
      spread(line(name, muted(` ${versionsInWords(shift)}`)), changeInWords(bytes), Math.min(width, ROW_WIDTH)),
    detail: (width) =>
      blocks(
        [joined([strong(name), `${changeInWords(bytes)} on disk`])],
        copies('Before', from, width),
        copies('After', to, width),
      ),
  };
}

function changeText({ lanes, bytes, placements, blockers, diagnostics }: PreviewReport, width: number): Line[] {
  const cells = ({ before, change }: Shift): string[] => [measureInWords(before), changeInWords(change)];
  const remarks = [...blockers, ...diagnostics].map(({ message }) => message);
  return blocks(
    placements.flatMap(({ reason }) => (reason === null ? [] : paragraph(reason, width, 'plain', warning('! ')))),
    [
      ...figureTable(
        ['today', 'on disk', 'reached'],
        [
          ...lanes.map(({ lane, ...shifts }): Parameters<typeof figureTable>[1][number] => [
            laneWord(lane),
            ...cells(shifts.bytes),
            changeInWords(shifts.reached.change),
          ]),
          ['all', ...cells(bytes)],
        ],
        width,
      ),
      line(muted(QUALITY_LEGEND)),
    ],
    remarks.flatMap((text) => paragraph(text, width, 'plain', warning('! '))),
  );
}

export const PLAN_COST = 'cost';

/** The plan's change in cost, as one entry of the Plan step. */
export function planCostEntries({ review: { cost }, jobs }: State): Entry[] {
  const job = jobs['plan-cost'];
  if (!cost && !job) return [];
  const figure = cost ? changeInWords(cost.bytes.change) : job?.status === 'running' ? muted('working…') : '?';
  const detail = (width: number): Line[] => {
    if (cost)
      return blocks(
        paragraph(
          `${changesInWords(cost)}. i lists them${cost.status === 'ready' ? '' : ', and can download them for exact figures'}.`,
          width,
        ),
        changeText(cost, width),
      );
    return job?.status === 'failed'
      ? failureText(job, width)
      : paragraph('Measuring the packages, and following their imports.', width, 'muted');
  };
  return [
    {
      id: PLAN_COST,
      words: 'cost',
      label: (width) => spread('Change on disk', figure, Math.min(width, ROW_WIDTH)),
      detail,
    },
  ];
}
