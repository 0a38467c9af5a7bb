import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Coverage, Finding } from '../../impact/findings.schema.ts';
import type { Change } from '../journal/journal.schema.ts';
import type { SourceEdit, Suggestion } from './fix.schema.ts';
import { type Clues, type Proposal, adviceFor, proposalsFor } from './proposals.ts';

export interface Bench extends Task {
  clues: Clues;
  /** The file on disk, or null where apm may not edit it. */
  read(path: string): TextFile | null;
  /** Checks the upgrade with this text in place of some files. */
  ask(overlay: Map<string, string>): Promise<Answer>;
}

export interface Mending {
  sources: Change[];
  edits: SourceEdit[];
  /** What the edits leave, at its lines after them. */
  breaking: Finding[];
  suggestions: Suggestion[];
  skipped: Coverage['skipped'];
}

/** The source with the edits that are kept so far, and what a check says of it. */
interface Mended {
  overlay: Map<string, string>;
  answer: Answer;
  edits: SourceEdit[];
}

/** Tries to mend each breaking finding in turn, in memory. An edit stays only where a new check bears it out. */
export async function mend(bench: Bench): Promise<Mending> {
  const first = await bench.ask(new Map());
  const { findings, coverage } = first;
  const breaking = findings.filter(({ level }) => level === 'breaking');
  const paths = sortedUnique(breaking.flatMap(({ sites }) => sites.map(({ file }) => file)));
  const originals = new Map(paths.flatMap((path) => bench.read(path) ?? []).map(({ path, text }) => [path, text]));
  const leaving = (left: Finding[]): Omit<Mending, 'sources' | 'edits'> => ({
    breaking: left,
    suggestions: suggestionsFor(left, first, bench.clues),
    skipped: coverage.skipped,
  });
  if (originals.size === 0) return { sources: [], edits: [], ...leaving(breaking) };

  // The old version excuses no error in an overlaid file, so the edits are measured against the same files overlaid unedited.
  let state: Mended = { overlay: originals, answer: await bench.ask(originals), edits: [] };
  const standing = ({ id }: Finding): Finding | undefined => state.answer.findings.find((each) => each.id === id);
  for (const [done, original] of breaking.entries()) {
    bench.onProgress?.({ stage: 'fix', message: 'Trying edits', done, total: breaking.length });
    // An earlier edit may have moved its lines, or mended it too.
    const finding = standing(original);
    if (finding) state = await mendFinding(finding, state, bench);
  }
  const sources = [...originals].map(([path, before]) => ({ path, before, after: state.overlay.get(path) ?? before }));
  return {
    sources: sources.filter(({ before, after }) => before !== after),
    edits: sortedBy(
      state.edits,
      ({ file }) => file,
      ({ summary }) => summary,
    ),
    ...leaving(state.edits.length === 0 ? breaking : breaking.flatMap((original) => standing(original) ?? [])),
  };
}

/** For the findings that are left. A plain rename is among them where its edit failed the check. */
function suggestionsFor(findings: Finding[], { changes }: Answer, clues: Clues): Suggestion[] {
  return findings.flatMap((finding) => {
    const { successors, suggestions } = adviceFor(finding, changes.get(finding.id), clues);
    return [...successors.map(({ evidence }) => evidence), ...suggestions].map((text) => ({
      finding: finding.id,
      text,
    }));
  });
}

/** All files try their likeliest proposal in one check, and those that fail try their next. */
async function mendFinding(finding: Finding, start: Mended, bench: Bench): Promise<Mended> {
  const alternatives: Proposal[][] = [];
  for (const path of sortedUnique(finding.sites.map(({ file }) => file))) {
    bench.signal?.throwIfAborted();
    const text = start.overlay.get(path);
    const change = start.answer.changes.get(finding.id);
    if (text !== undefined && change)
      alternatives.push(await proposalsFor(finding, change, { path, text }, bench.clues));
  }
  let state = start;
  for (let rank = 0; alternatives.some((proposals) => rank < proposals.length); rank++) {
    const isOpen = ({ path }: Proposal): boolean =>
      state.overlay.get(path) === start.overlay.get(path) && sitesIn(state.answer, finding.id, path) > 0;
    state = await proved(
      finding,
      alternatives.flatMap((proposals) => proposals[rank] ?? []).filter(isOpen),
      state,
      bench,
    );
  }
  return state;
}

/** The state with those proposals that take the finding out of their files, and make nothing worse in any file. */
async function proved(finding: Finding, proposals: Proposal[], state: Mended, bench: Bench): Promise<Mended> {
  if (proposals.length === 0) return state;
  const overlay = new Map([...state.overlay, ...proposals.map(({ path, text }) => [path, text] as const)]);
  const answer = await bench.ask(overlay);
  const worse = worsenedFiles(state.answer, answer);
  const sound = proposals.filter(({ path }) => !worse.has(path) && sitesIn(answer, finding.id, path) === 0);
  // What is kept must have been checked exactly as it will be written.
  if (sound.length < proposals.length) return proved(finding, sound, state, bench);
  if (worse.size > 0) return state;
  // One edit can mend several findings.
  const edits = proposals.flatMap(({ path, evidence }) =>
    state.answer.findings
      .filter(
        ({ id, level }) =>
          level === 'breaking' && sitesIn(state.answer, id, path) > 0 && sitesIn(answer, id, path) === 0,
      )
      .map(({ id, summary }) => ({ file: path, finding: id, summary, evidence })),
  );
  return { overlay, answer, edits: [...state.edits, ...edits] };
}

function sitesIn({ findings }: Answer, id: string, path: string): number {
  return findings.find((finding) => finding.id === id)?.sites.filter(({ file }) => file === path).length ?? 0;
}

/** A finding that is gone because the check can no longer see is not mended, so lost coverage counts as worse too. */
function worsenedFiles(before: Answer, after: Answer): Set<string> {
  const old = troublesOf(before);
  const grown = [...troublesOf(after)].filter(([key, troubles]) => troubles.length > (old.get(key)?.length ?? 0));
  return new Set(grown.map(([, [{ file }]]) => file));
}

function troublesOf({ findings, coverage }: Answer): Map<string, [{ file: string }, ...unknown[]]> {
  const all = [
    ...findings.flatMap(({ id, sites }) => sites.map(({ file }) => ({ kind: id, file }))),
    ...coverage.unchecked.map(({ file }) => ({ kind: 'unchecked', file })),
    ...coverage.skipped.map(({ name }) => ({ kind: 'skipped', file: name })),
  ];
  return groupBy(all, ({ kind, file }) => `${kind} ${file}`);
}
