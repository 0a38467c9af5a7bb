import { sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import type { Answer } from '../../impact/analysis.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Clues } from './clues.ts';
import { proposer } from './proposals.ts';

/** The broken lines, as `file:line`, for which an edit would be tried unasked. No new check confirms them. */
export async function repairableLines(
  answer: Pick<Answer, 'findings' | 'changes'>,
  clues: Clues,
  read: (path: string) => TextFile | null,
): Promise<string[]> {
  const { propose } = proposer(clues, read, true);
  const lines: string[] = [];
  for (const finding of answer.findings.filter(({ level }) => level === 'breaking')) {
    const unasked = (await propose(finding, answer)).filter(({ standing }) => standing === 'proved');
    const isMended = (site: { file: string; line: number }): boolean =>
      unasked.some((one) => one.file === site.file && one.lines.includes(site.line));
    lines.push(...finding.sites.filter(isMended).map(lineOf));
  }
  return sortedUnique(lines);
}
