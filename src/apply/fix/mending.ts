import { groupBy, sortedBy, uniqueBy } from '../../host/collections.ts';
import { stableId } from '../../host/digest.ts';
import type { TextFile } from '../../host/files.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { SourceEdit } from './fix.schema.ts';
import { type Bench, hearing } from './hearing.ts';
import { type Court, type JudgedState, judge, troublesIn } from './judge.ts';
import { type Proposal, exclude, placeOf, together } from './proposals.ts';
import type { Repair } from './repair.schema.ts';
import { withRepairs } from './repairs.ts';
import { proposalsFor } from './search.ts';

export interface Mending {
  repairs: Repair[];
  /** Each file that a repair names, unedited. */
  originals: TextFile[];
  edits: SourceEdit[];
  /** The check before the edits. */
  first: Answer;
}

/**
 * Finds edits for all findings, in memory. An edit is only proven if it preserves behaviour and a new check confirms
 * it.
 */
export async function mend(bench: Bench): Promise<Mending> {
  const { clues, first } = bench;
  await clues.lookBack(first.findings);
  const proposals = await proposalsFor(first.findings, first, bench);
  const { court, unedited, proved, masked } = await hearing(bench, proposals);
  const { originals: named } = court;
  const unasked = proposals.filter(({ standing }) => standing === 'proved');
  const isOpen = (one: Proposal): boolean => !proved.kept.some((other) => exclude(one, other));
  const offers = proposals.filter((one) => one.standing !== 'proved' && isOpen(one));
  const checkable = offers.filter(({ packages }) => packages.length === 0);
  // One check is enough, since an edit that is only offered is checked again when it is taken.
  const offered = await judge(court, proved, checkable, 1);

  // An edit that mends its own finding is worth a look, even where something else shows after it.
  const doubted = [...proved.refused].flatMap(([one, shown]) =>
    shown === null ? [] : suggested(one, `After it, the check reports: ${shown}`),
  );
  const untried = unasked.filter((one) => !proved.refused.has(one)).map((one) => suggested(one, 'It was not checked.'));
  const all = withFindings(proved, unedited, court);
  const isSpent = (one: Proposal): boolean =>
    !one.findings.some((id) =>
      proved.answer.findings.some(
        (left) => left.id === id && left.sites.some(({ file }) => file === placeOf(one).file),
      ),
    );
  for (const one of [
    ...offered.passed,
    ...offers.filter(({ packages }) => packages.length > 0),
    ...masked.map((one) => suggested(one, 'Another missing name on its line hides whether it fits.')),
    ...doubted,
    ...untried,
  ])
    if (!isSpent(one) && !all.some((other) => exclude(one, other))) all.push(one);
  const repairs = sortedBy(
    identified([...groupBy(all, editOf).values()].map(together), named),
    ({ file }) => file,
    ({ lines }) => lines[0] ?? 0,
  );

  const summaries = new Map(first.findings.map(({ id, summary }) => [id, summary]));
  const edits = repairs.flatMap(({ standing, file, findings, evidence }) =>
    findings.flatMap((finding) => {
      const summary = summaries.get(finding);
      return standing === 'proved' && summary ? { file, finding, summary, evidence } : [];
    }),
  );
  return {
    repairs,
    originals: [...named.values()],
    edits: uniqueBy(edits, ({ file, finding }) => `${file} ${finding}`),
    first,
  };
}

/** Findings on different lines can ask for the very same edit. */
function editOf({ file, standing, splices, moves, imports }: Proposal): string {
  return JSON.stringify([file, standing, splices, moves, imports]);
}

function suggested(proposal: Proposal, doubt: string): Proposal {
  return { ...proposal, standing: 'suggested', doubt };
}

/** One edit can mend several findings. */
function withFindings(after: JudgedState, before: JudgedState, court: Court): Proposal[] {
  const left = new Set(troublesIn(after, court).map(({ key, file, line }) => `${key} ${file}:${line}`));
  const gone = troublesIn(before, court).filter(
    ({ key, file, line, finding }) => finding?.level === 'breaking' && !left.has(`${key} ${file}:${line}`),
  );
  return distinct(after.kept, court).map((one) => {
    const target = gone.find(({ key }) => key === one.findings[0])?.finding?.package;
    const own = gone.filter(
      ({ file, line, key, finding }) =>
        file === one.file &&
        one.lines.includes(line) &&
        finding?.package === target &&
        !after.kept.some((other) => other.file === file && other.findings.includes(key)),
    );
    return { ...one, findings: [...new Set([...one.findings, ...own.map(({ key }) => key)])] };
  });
}

/** Several findings may have asked for one edit, or for a move that another edit makes too. */
function distinct(kept: Proposal[], { originals }: Court): Proposal[] {
  const found: Proposal[] = [];
  for (const one of kept) {
    const file = originals.get(one.file);
    const covers = (other: Proposal): boolean =>
      other.file === one.file &&
      (one.splices.length > 0
        ? one.splices.some((splice) =>
            other.splices.some(({ start, text }) => start === splice.start && text === splice.text),
          )
        : file !== undefined && withRepairs(file, [other, one]) === withRepairs(file, [other]));
    const index = found.findIndex(covers);
    const other = found[index];
    if (other) found[index] = together([other, one]);
    else found.push(one);
  }
  return found;
}

/** An id depends on the text of the lines and not on their position. Equal repairs of equal lines are numbered. */
function identified(proposals: Proposal[], originals: Map<string, TextFile>): Repair[] {
  const seen: string[] = [];
  return proposals.map((one) => {
    const lines = sourceLines(originals.get(one.file)?.text ?? '');
    const written = [...one.splices.map(({ text }) => text), JSON.stringify([one.moves, one.imports])];
    const key = stableId(one.file, ...one.lines.map((line) => lines[line - 1]?.trim() ?? ''), ...written);
    seen.push(key);
    return { ...one, id: stableId(key, seen.filter((other) => other === key).length) };
  });
}
