import { groupBy } from '../../host/collections.ts';
import { counted, plainLine, shellWord } from '../../host/plain-text.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { byRemedy } from '../../plan/blockers.ts';
import { repairSentences } from '../../reports/fix-command.ts';
import { highestCleanSentences, nothingMoved, outcomesOf, tallyOf } from '../../reports/outcomes.ts';
import { Sources } from '../../reports/sources.ts';
import { evidenceBlocks } from './evidence.ts';
import { freshnessLines } from './freshness.ts';
import { paragraphs } from './layout.ts';
import { verdictBlocks } from './verdicts.ts';

const MOST_ALIKE = 3;
/** The reasons that count the uses themselves. */
const COUNTING = ['all-checked', 'unchecked-uses', 'nothing-checked'];

/** The answer, then the lines, then what to do. */
export function checkText(report: CheckReport, directory: string, verbose: boolean): string {
  const { targets, verdicts, coverage, freshness } = report;
  const sources = new Sources(directory);
  const repairs = repairSentences(report);
  const isOneStory = outcomesOf(report).length === 1;
  const uncompared = coverage.skipped.filter(({ reason }) => reason === 'not-compared');
  const answer = targets.length === 0 ? [nothingMoved(report)] : isOneStory ? [] : [tallyOf(verdicts), ...repairs];
  return paragraphs([
    answer.length > 0 ? [plainLine(answer.join(' '))] : [],
    ...verdictBlocks(report, { sources, advice: isOneStory ? repairs : [], isBare: verbose }),
    uncompared.map(({ name, message }) => plainLine(`? ${name} was not compared: ${message}`)),
    ...(verbose && targets.length > 0 ? evidenceBlocks(report, sources) : []),
    blockerLines(report, verbose).map(plainLine),
    [...warningLines(report, verbose), ...highestCleanSentences(report)].map(plainLine),
    [...(verbose || targets.length === 0 ? [] : [closingLine(report)]), ...freshnessLines(freshness)],
  ]);
}

function blockerLines({ blockers, base }: CheckReport, verbose: boolean): string[] {
  return byRemedy(blockers).flatMap((same) => {
    const [shown, { remedy }] = [verbose ? same : same.slice(0, MOST_ALIKE), same[0]];
    return [
      ...shown.map(({ message }) => `${base ? 'Conflict' : 'A plan would be blocked'}: ${message}`),
      ...omitted(same.length - shown.length),
      ...(remedy.length > 0
        ? [`Remedy: pass --with-companions, or also select ${remedy.map(shellWord).join(' ')}`]
        : []),
    ];
  });
}

function omitted(count: number): string[] {
  return count > 0 ? [`--verbose has ${count} more like that.`] : [];
}

function warningLines({ warnings, targets }: CheckReport, verbose: boolean): string[] {
  // With no target, that pointer is the answer itself.
  const all = warnings.filter(({ code }) => code !== 'already-locked' || targets.length > 0);
  const shown = [...groupBy(all, ({ code }) => code).values()].flatMap((same) =>
    verbose || same.length <= MOST_ALIKE ? same : same.slice(0, 1),
  );
  return [...shown.map(({ message }) => message), ...omitted(all.length - shown.length)];
}

function closingLine({ coverage, verdicts }: CheckReport): string {
  const isTold = verdicts.length === 1 && verdicts[0]?.reasons.some(({ code }) => COUNTING.includes(code));
  const checked =
    isTold || coverage.uses === 0 ? '' : `Checked ${coverage.checked} of ${counted(coverage.uses, 'use')}. `;
  return `${checked}--verbose shows the evidence, the reach and the risks.`;
}
