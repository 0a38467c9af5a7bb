import { plainLine, shellWord } from '../../host/plain-text.ts';
import type { TryReport } from '../../trial/try.schema.ts';
import { describeCulprit, describeMoves, describeUnreliable, tryHeadline } from '../../trial/wording.ts';
import { indented, paragraphs } from './layout.ts';

const SHOWN_LINES = 25;
/** These would push the error itself out of sight. */
const NODES_OWN_FRAME = /^\s+at .*\bnode:[\w/]+:\d+:\d+\)?$/;

export function tryText(report: TryReport, file: string, out: string | undefined): string {
  const { culprits, unreliable, leftOut, warnings } = report;
  return paragraphs([
    [plainLine(tryHeadline(report))],
    ...culprits.map((culprit) => withOutput(describeCulprit(culprit), culprit.output)),
    ...unreliable.map((each) => withOutput(describeUnreliable(each), report.status === 'passed' ? '' : each.output)),
    leftOut.length > 0 ? [plainLine(`Left out too, for needing what is at fault: ${describeMoves(leftOut)}.`)] : [],
    warnings.map(({ message }) => plainLine(message)),
    [
      `Your project is unchanged. ${out && !report.kept ? `Nothing was saved to ${out}.` : ''}`.trim(),
      nextStep(report, file, out),
    ],
  ]);
}

function withOutput(sentence: string, output: string): string[] {
  const lines = output.split('\n').filter((line) => line.trim() !== '' && !NODES_OWN_FRAME.test(line));
  return [
    plainLine(sentence),
    ...indented([...(lines.length > SHOWN_LINES ? ['…'] : []), ...lines.slice(-SHOWN_LINES)]),
  ];
}

function nextStep({ status, kept }: TryReport, file: string, out: string | undefined): string {
  if (!kept) return 'Mend that first, or name another script.';
  if (status === 'passed') return `Next: apm apply ${shellWord(out ?? file)}`;
  if (kept.length === 0) return 'No upgrade is left to take.';
  return out
    ? `Next, to take those that pass: apm apply ${shellWord(out)}`
    : 'Pass --out FILE to save the plan of those that pass.';
}
