import { sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Clues } from './clues.ts';
import type { Findings } from './proposals.ts';
import { proposalsFor } from './search.ts';

/** The broken lines, as `file:line`, that `fix` would try to repair by default. The edits are not checked here. */
export async function repairableLines(
  answer: Findings,
  clues: Clues,
  read: (path: string) => TextFile | null,
): Promise<string[]> {
  const broken = answer.findings.filter(({ level }) => level === 'breaking');
  const lacking = broken.filter(({ kind }) => kind === 'dependency-missing');
  // What else is broken while a package is missing can only be told once that has been added.
  const open = broken.filter((one) => !lacking.some((other) => other.package === one.package));
  if (open.length === 0) return [];
  const proposals = await proposalsFor(open, answer, { clues: clues.skimmed(), read, needsOne: true });
  const mended = proposals.filter(({ standing }) => standing === 'proved');
  const lines = open.flatMap(({ id, sites }) =>
    sites.filter(({ file, line }) =>
      mended.some((one) => one.findings.includes(id) && one.file === file && one.lines.includes(line)),
    ),
  );
  return sortedUnique(lines.map(lineOf));
}
