import { RecordCache } from '../../host/cache.ts';
import { sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { buildIdentity } from '../../host/own-version.ts';
import { lineOf } from '../../impact/detection.ts';
import { isTestFile } from '../../usage/analyzers.ts';
import type { Clues } from './clues.ts';
import { type Findings, proposer } from './proposals.ts';

const stored = new RecordCache<string[]>('repairable-lines-1');

/** The broken lines, as `file:line`, that `fix` would try to repair by default. The edits are not checked here. */
export async function repairableLines(
  answer: Findings,
  clues: Clues,
  read: (path: string) => TextFile | null,
): Promise<string[]> {
  const broken = answer.findings.filter(({ level }) => level === 'breaking');
  if (broken.length === 0) return [];
  const tests = answer.usage.files.map(({ file }) => file).filter(isTestFile);
  const texts = sortedUnique([...broken.flatMap(({ sites }) => sites.map(({ file }) => file)), ...tests]).map(read);
  const changes = broken.map(({ id }) => answer.changes.get(id));
  const key = JSON.stringify([buildIdentity(), clues.digest(), broken, changes, texts]);
  const known = await stored.get(key);
  if (known) return known;

  const skimmed = clues.skimmed();
  const { propose } = proposer(skimmed, read, true);
  const lacking = broken.filter(({ kind }) => kind === 'dependency-missing');
  const lines: string[] = [];
  // What else is broken while a package is missing can only be told once that has been added.
  for (const finding of broken.filter((one) => !lacking.some((other) => other.package === one.package))) {
    const unasked = (await propose(finding, answer)).filter(({ standing }) => standing === 'proved');
    const isMended = (site: { file: string; line: number }): boolean =>
      unasked.some((one) => one.file === site.file && one.lines.includes(site.line));
    lines.push(...finding.sites.filter(isMended).map(lineOf));
  }
  if (skimmed.isWhole()) await stored.set(key, sortedUnique(lines));
  return sortedUnique(lines);
}
