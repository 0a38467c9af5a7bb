import { RecordCache } from '../../host/cache.ts';
import { remembered, sortedUnique } from '../../host/collections.ts';
import { sha256Hex } from '../../host/digest.ts';
import type { TextFile } from '../../host/files.ts';
import { buildIdentity } from '../../host/own-version.ts';
import { lineOf } from '../../impact/detection.ts';
import type { Clues } from './clues.ts';
import { type Findings, proposer } from './proposals.ts';

/** `read` has a digest of each file that the search looked at. */
const stored = new RecordCache<{ lines: string[]; read: [path: string, digest: string][] }>('repairable-lines-2');

/** The broken lines, as `file:line`, that `fix` would try to repair by default. The edits are not checked here. */
export async function repairableLines(
  answer: Findings,
  clues: Clues,
  read: (path: string) => TextFile | null,
): Promise<string[]> {
  const broken = answer.findings.filter(({ level }) => level === 'breaking');
  if (broken.length === 0) return [];
  const changes = broken.map(({ id }) => answer.changes.get(id));
  const key = JSON.stringify([buildIdentity(), clues.digest(), broken, changes, answer.usage.files]);
  const digestOf = (file: TextFile | null): string => sha256Hex(file?.text ?? '');
  const known = await stored.get(key);
  if (known?.read.every(([path, digest]) => digestOf(read(path)) === digest)) return known.lines;

  const texts = new Map<string, TextFile | null>();
  const skimmed = clues.skimmed();
  const { propose } = proposer(skimmed, (path) => remembered(texts, path, () => read(path)), true);
  const lacking = broken.filter(({ kind }) => kind === 'dependency-missing');
  const lines: string[] = [];
  // What else is broken while a package is missing can only be told once that has been added.
  for (const finding of broken.filter((one) => !lacking.some((other) => other.package === one.package))) {
    const unasked = (await propose(finding, answer)).filter(({ standing }) => standing === 'proved');
    const isMended = (site: { file: string; line: number }): boolean =>
      unasked.some((one) => one.file === site.file && one.lines.includes(site.line));
    lines.push(...finding.sites.filter(isMended).map(lineOf));
  }
  if (skimmed.isWhole())
    await stored.set(key, {
      lines: sortedUnique(lines),
      read: [...texts].map(([path, file]) => [path, digestOf(file)]),
    });
  return sortedUnique(lines);
}
