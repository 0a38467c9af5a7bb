import { counted } from '../../host/plain-text.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { repairSentences } from '../fix-command.ts';
import { highestCleanSentences, lockSummary, nothingMoved } from '../outcomes.ts';
import { SourceLines } from '../sources.ts';
import { bullet, fitted, fold, list, section } from './blocks.ts';
import { markdownCode as code, markdownText as text } from './escaping.ts';
import { blockerSection, heading, upgradeTables, verdictWords } from './overview.ts';
import { brokenLines, mapFold, reviewFolds } from './review.ts';

/** A comment for a pull request. No text in the report can act as Markdown. `directory` is the project's. */
export function checkMarkdown(report: CheckReport, directory: string): string {
  const { targets, blockers, warnings, coverage, changes, base, impactMap } = report;
  const review = { ...report, marks: [], changedSources: [] };
  const style = { sources: new SourceLines(directory) };
  const uncompared = coverage.skipped.filter(({ reason }) => reason === 'not-compared');
  const answer =
    targets.length === 0
      ? [text(nothingMoved(report))]
      : [...verdictWords(report, uncompared.length === 0), ...repairSentences(report).map(text)];
  const since = base ? ` since ${code(base.commit.slice(0, 12))}, the merge base with ${code(base.ref)}` : '';
  return fitted((room) => {
    const { first, others } = upgradeTables(report, room);
    return [
      heading(report),
      [answer.join(' ')],
      ...first,
      ...brokenLines(review, room, style),
      ...blockerSection(base ? 'Conflicts' : 'A plan would be blocked', blockers, room),
      ...section(
        'Not compared',
        list(uncompared, room.open, ({ message }) => bullet(message)),
      ),
      list(highestCleanSentences(report), room.open, bullet),
      ...others,
      ...(targets.length > 0 ? [...reviewFolds(review, room, style), ...mapFold(impactMap, room)] : []),
      ...fold(
        counted(warnings.length, 'warning'),
        list(warnings, room.folded, ({ message }) => bullet(message)),
      ),
      targets.length > 0 ? [`Checked by apm. In the lock${since}: ${lockSummary(changes)}.`] : [],
    ];
  });
}
