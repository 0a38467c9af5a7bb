import { sortedUnique } from '../../host/collections.ts';
import { lineOf } from '../../impact/detection.ts';
import { type Bench, hearing } from './hearing.ts';
import { type JudgedState, troublesIn } from './judge.ts';
import { proposalsFor } from './search.ts';

/** The broken lines, as `file:line`, that `fix` repairs by default. It searches less than `fix`, and judges alike. */
export async function repairableLines(whole: Bench): Promise<string[]> {
  const { first } = whole;
  const broken = first.findings.filter(({ level }) => level === 'breaking');
  const lacking = broken.filter(({ kind }) => kind === 'dependency-missing');
  // What else is broken while a package is missing can only be told once that has been added.
  const open = broken.filter((one) => !lacking.some((other) => other.package === one.package));
  if (open.length === 0) return [];
  const bench = { ...whole, clues: whole.clues.skimmed() };
  const proposals = await proposalsFor(open, first, { ...bench, needsOne: true });
  const { court, unedited, proved } = await hearing(
    bench,
    proposals.filter(({ packages }) => packages.length === 0),
  );
  const brokenIn = (state: JudgedState): string[] =>
    troublesIn(state, court).flatMap((one) => (one.finding?.level === 'breaking' ? lineOf(one) : []));
  const left = new Set(brokenIn(proved));
  return sortedUnique(brokenIn(unedited).filter((line) => !left.has(line)));
}
