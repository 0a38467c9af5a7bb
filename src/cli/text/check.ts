import { counted, plainLine, shellWord } from '../../host/plain-text.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { byRemedy } from '../../plan/blockers.ts';
import type { Blocker } from '../../plan/resolution.schema.ts';
import { repairSentences } from '../../reports/fix-command.ts';
import { highestCleanSentences, nothingMoved, outcomesOf, tallyOf } from '../../reports/outcomes.ts';
import { SourceLines } from '../../reports/sources.ts';
import { evidenceBlocks } from './evidence.ts';
import { freshnessLines } from './freshness.ts';
import { paragraphs, titled } from './layout.ts';
import { verdictBlocks } from './verdicts.ts';
import { warningMessages } from './warnings.ts';

const MOST_ALIKE = 3;
/** The reasons that count the uses themselves. */
const COUNTING = ['all-checked', 'unchecked-uses', 'nothing-checked'];

/** The answer, then the lines, then what to do. */
export function checkText(report: CheckReport, directory: string, verbose: boolean): string {
  const { targets, verdicts, coverage, freshness } = report;
  const sources = new SourceLines(directory);
  const repairs = repairSentences(report);
  const isOneStory = outcomesOf(report).length === 1;
  const uncompared = coverage.skipped.filter(({ reason }) => reason === 'not-compared');
  // If nothing moves, the `already-locked` warning is the main answer, and is not repeated here.
  const warnings = report.warnings.filter(({ code }) => code !== 'already-locked' || targets.length > 0);
  const answer = targets.length === 0 ? [nothingMoved(report)] : isOneStory ? [] : [tallyOf(verdicts), ...repairs];
  return paragraphs([
    answer.length > 0 ? [plainLine(answer.join(' '))] : [],
    ...verdictBlocks(report, { sources, advice: isOneStory ? repairs : [], isBare: verbose }),
    uncompared.map(({ name, message }) => plainLine(`? ${name} was not compared: ${message}`)),
    ...(verbose && targets.length > 0 ? evidenceBlocks(report, sources) : []),
    warningMessages(warnings, verdicts, verbose),
    blockerLines(report, verbose),
    highestCleanSentences(report).map(plainLine),
    [...(verbose || targets.length === 0 ? [] : [closingLine(report)]), ...freshnessLines(freshness)],
  ]);
}

/** A verdict names what must move with it. Where selecting those is the remedy, the conflicts are only detail. */
function blockerLines({ blockers, base }: CheckReport, verbose: boolean): string[] {
  const adviceOn = ({ remedy }: Blocker): string =>
    base
      ? `Remedy: upgrade ${remedy.map(shellWord).join(' ')}`
      : `To check them together, pass --with-companions, or also select ${remedy.map(shellWord).join(' ')}`;
  const groups = byRemedy(blockers);
  const brief = groups.filter(([{ remedy }]) => remedy.length > 0 && !verbose && !base);
  const told = groups.flatMap((same) => {
    if (brief.includes(same)) return [];
    const shown = verbose ? same : same.slice(0, MOST_ALIKE);
    return [
      ...shown.map(({ message }) => message),
      ...(shown.length < same.length ? [`--verbose has ${same.length - shown.length} more like that.`] : []),
      ...(same[0].remedy.length > 0 ? [adviceOn(same[0])] : []),
    ];
  });
  return [
    ...titled(base ? 'Conflicts' : 'A plan would be blocked', told.map(plainLine)),
    ...brief.map(([first]) => plainLine(adviceOn(first))),
  ];
}

function closingLine({ coverage, verdicts }: CheckReport): string {
  const isTold = verdicts.length === 1 && verdicts[0]?.reasons.some(({ code }) => COUNTING.includes(code));
  const checked =
    isTold || coverage.uses === 0 ? '' : `Checked ${coverage.checked} of ${counted(coverage.uses, 'use')}. `;
  return `${checked}--verbose shows the evidence, the reach and the risks.`;
}
