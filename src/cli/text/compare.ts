import { plainLine } from '../../host/plain-text.ts';
import type { Comparison, PreviewReport, Shift } from '../../inspect/report.schema.ts';
import {
  KINDS_OF_CHANGE,
  QUALITY_LEGEND,
  changeInWords,
  changesInWords,
  contextInWords,
  measureInWords,
  versionsInWords,
} from '../../inspect/wording.ts';
import { table } from '../table.ts';
import { preparationLines } from './inspect.ts';
import { paragraphs, titled } from './layout.ts';

export function comparisonText(comparison: Comparison): string {
  const { bytes, lanes, laneChanges, diagnostics } = comparison;
  const cells = ({ before, after, change }: Shift): string[] => [
    measureInWords(before),
    measureInWords(after),
    changeInWords(change),
  ];
  const rows = lanes.map(({ lane, ...shifts }) => [lane, ...cells(shifts.bytes), changeInWords(shifts.reached.change)]);
  return paragraphs([
    [
      plainLine(
        `${changeInWords(bytes.change)} on disk for ${contextInWords(comparison.after.context)}: ${changesInWords(comparison)}`,
      ),
    ],
    ...KINDS_OF_CHANGE.map((kind) =>
      titled(
        kind.replace(/^./, (first) => first.toUpperCase()),
        table(
          comparison[kind].map((shift) => [shift.name, versionsInWords(shift), changeInWords(shift.bytes)]),
          [2],
        ),
      ),
    ),
    titled('In another lane', table(laneChanges.map(({ name, from, to }) => [name, `${from} → ${to}`]))),
    [
      ...table(
        [['lane', 'before', 'after', 'change', 'change in reached'], ...rows, ['all', ...cells(bytes)]],
        [1, 2, 3, 4],
      ),
      QUALITY_LEGEND,
    ],
    diagnostics.map(({ message }) => `! ${plainLine(message)}`),
  ]);
}

export function previewText(report: PreviewReport): string {
  return paragraphs([
    [comparisonText(report)],
    titled(
      'Placements',
      report.placements.map(({ name, lane, status, reason }) =>
        plainLine(`${name} in the ${lane} lane: ${status}. ${reason ?? ''}`).trimEnd(),
      ),
    ),
    titled(
      'A plan of this would be blocked',
      report.blockers.flatMap(({ message }) => message.split('\n')),
    ),
    preparationLines(report.preparation),
    ['Nothing in your project has changed.'],
  ]);
}
