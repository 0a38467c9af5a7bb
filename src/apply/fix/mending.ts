import { groupBy, sortedBy, sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import type { Analysis } from '../../impact/analysis.ts';
import type { Coverage, Finding } from '../../impact/findings.schema.ts';
import type { Change } from '../journal/journal.schema.ts';
import type { SourceEdit, Suggestion } from './fix.schema.ts';
import { type Clues, type Proposal, adviceFor, proposalsFor } from './proposals.ts';

export interface Bench extends Task {
  clues: Clues;
  /** The file on disk, or null where apm may not edit it. */
  read(path: string): TextFile | null;
  /** Checks the upgrade with this text in place of some files. */
  analyse(overlay: Map<string, string>): Promise<Analysis>;
}

export interface Mending {
  sources: Change[];
  edits: SourceEdit[];
  /** What the edits leave, at its lines after them. */
  breaking: Finding[];
  skipped: Coverage['skipped'];
}

/** The source with the edits that are kept so far, and what a check says of it. */
interface Mended {
  overlay: Map<string, string>;
  analysis: Analysis;
  edits: SourceEdit[];
}

/** Tries to mend each breaking finding in turn, in memory. An edit stays only where a new check bears it out. */
export async function mend(bench: Bench): Promise<Mending> {
  const { findings, coverage } = await bench.analyse(new Map());
  const breaking = findings.filter(({ level }) => level === 'breaking');
  const paths = sortedUnique(breaking.flatMap(({ sites }) => sites.map(({ file }) => file)));
  const originals = new Map(paths.flatMap((path) => bench.read(path) ?? []).map(({ path, text }) => [path, text]));
  if (originals.size === 0) return { sources: [], edits: [], breaking, skipped: coverage.skipped };

  // The old version excuses no error in an overlaid file, so the edits are measured against the same files overlaid unedited.
  let state: Mended = { overlay: originals, analysis: await bench.analyse(originals), edits: [] };
  const standing = ({ id }: Finding): Finding | undefined => state.analysis.findings.find((each) => each.id === id);
  for (const [done, first] of breaking.entries()) {
    bench.onProgress?.({ stage: 'fix', message: 'Trying edits', done, total: breaking.length });
    // An earlier edit may have moved its lines, or mended it too.
    const finding = standing(first);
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
    breaking: state.edits.length === 0 ? breaking : breaking.flatMap((first) => standing(first) ?? []),
    skipped: coverage.skipped,
  };
}

/** For the findings that are left. A plain rename is among them where its edit failed the check. */
export function suggestionsFor(findings: Finding[], clues: Clues): Suggestion[] {
  return findings.flatMap((finding) => {
    const { successors, suggestions } = adviceFor(finding, clues);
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
    if (text !== undefined) alternatives.push(await proposalsFor(finding, { path, text }, bench.clues));
  }
  let state = start;
  for (let rank = 0; alternatives.some((proposals) => rank < proposals.length); rank++) {
    const isOpen = ({ path }: Proposal): boolean =>
      state.overlay.get(path) === start.overlay.get(path) && sitesIn(state.analysis, finding.id, path) > 0;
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
  const analysis = await bench.analyse(overlay);
  const worse = worsenedFiles(state.analysis, analysis);
  const sound = proposals.filter(({ path }) => !worse.has(path) && sitesIn(analysis, finding.id, path) === 0);
  // What is kept must have been checked exactly as it will be written.
  if (sound.length < proposals.length) return proved(finding, sound, state, bench);
  if (worse.size > 0) return state;
  // One edit can mend several findings.
  const edits = proposals.flatMap(({ path, evidence }) =>
    state.analysis.findings
      .filter(
        ({ id, level }) =>
          level === 'breaking' && sitesIn(state.analysis, id, path) > 0 && sitesIn(analysis, id, path) === 0,
      )
      .map(({ id, summary }) => ({ file: path, finding: id, summary, evidence })),
  );
  return { overlay, analysis, edits: [...state.edits, ...edits] };
}

function sitesIn({ findings }: Analysis, id: string, path: string): number {
  return findings.find((finding) => finding.id === id)?.sites.filter(({ file }) => file === path).length ?? 0;
}

/** A finding that is gone because the check can no longer see is not mended, so lost coverage counts as worse too. */
function worsenedFiles(before: Analysis, after: Analysis): Set<string> {
  const old = troublesOf(before);
  const grown = [...troublesOf(after)].filter(([key, troubles]) => troubles.length > (old.get(key)?.length ?? 0));
  return new Set(grown.map(([, [{ file }]]) => file));
}

function troublesOf({ findings, coverage }: Analysis): Map<string, [{ file: string }, ...unknown[]]> {
  const all = [
    ...findings.flatMap(({ id, sites }) => sites.map(({ file }) => ({ kind: id, file }))),
    ...coverage.unchecked.map(({ file }) => ({ kind: 'unchecked', file })),
    ...coverage.skipped.map(({ name }) => ({ kind: 'skipped', file: name })),
  ];
  return groupBy(all, ({ kind, file }) => `${kind} ${file}`);
}
