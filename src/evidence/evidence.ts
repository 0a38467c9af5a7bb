import compare from 'semver/functions/compare.js';
import { compareText, groupBy, uniqueBy } from '../host/collections.ts';
import type { Task } from '../host/task.ts';
import type { Registry } from '../registry/registry.ts';
import { type Passage, passagesOf } from './breaking.ts';
import { type Crossing, isMajorMove } from './crossing.ts';
import type { EvidenceRecord, NotesGap } from './evidence.schema.ts';
import { GitHub } from './github/client.ts';
import { isWithoutNotes } from './github/notes.ts';
import { readSources } from './sources.ts';
import { gistOf } from './text/wording.ts';
import { userNotes } from './user-notes.ts';

/** One entry of the notes that announces a breaking change, such as a bullet under "Breaking changes". */
export interface BreakingNote {
  package: string;
  version: string | null;
  evidenceRef: string;
  /** The nearest title above it, such as "Removed" or the part of the package that it is about. */
  heading: string | null;
  /** An exact part of the record's text. */
  text: string;
}

/** What is known about exactly the releases that the targets cross. */
export interface Evidence {
  /** By package, then oldest release first. */
  records: EvidenceRecord[];
  breakingNotes: BreakingNote[];
  gaps: NotesGap[];
}

interface EvidenceOptions extends Task {
  /** The user's own migration guides: a file's path for each package name. */
  notes?: Record<string, string>;
}

/** A source that fails is a gap with its cause. Only the user's own notes, where they can't be read, stop the run. */
export async function gatherEvidence(
  registry: Registry,
  targets: Crossing[],
  { notes = {}, signal, onProgress }: EvidenceOptions,
): Promise<Evidence> {
  const own = userNotes(notes, targets);
  const github = GitHub.of(registry);
  for (const target of targets.filter(hasClaim)) github.allowance.claim(target);
  let done = 0;
  const report = (): void =>
    onProgress?.({ stage: 'notes', message: 'Reading release notes', done, total: targets.length });
  report();
  const found = await Promise.all(
    targets.map(async (target) => {
      const sources = await readSources(registry, github, target).finally(
        () => hasClaim(target) && github.allowance.release(target),
      );
      signal?.throwIfAborted();
      done++;
      report();
      return sources;
    }),
  );

  const records = uniqueBy([...own, ...found.flatMap((sources) => sources.records)], (record) =>
    [record.package, record.version, record.symbol, record.ref].join(' '),
  ).sort((a, b) => compareText(a.package, b.package) || compareReleases(a.version, b.version));
  const breakingNotes = breakingPassages(records).map(({ record, heading, text }) => ({
    package: record.package,
    version: record.version,
    evidenceRef: record.ref,
    heading,
    text,
  }));
  return { records, breakingNotes, gaps: mergedGaps(found.flatMap(({ gaps }) => gaps)) };
}

/** Whether GitHub's rate limit is too low to read all the notes of these upgrades. */
export function areNotesRationed(registry: Registry, targets: Crossing[]): boolean {
  const github = GitHub.of(registry);
  return github.enabled && !github.allowance.covers(targets.filter((target) => !isWithoutNotes(target)));
}

function hasClaim(target: Crossing): boolean {
  return isMajorMove(target) && !isWithoutNotes(target) && !target.sparesRequests;
}

/** Each breaking entry once. A release often repeats its prereleases, and a GitHub release repeats the changelog. */
export function breakingPassages(records: EvidenceRecord[]): Passage[] {
  const all = records.flatMap(passagesOf).filter(({ breaking }) => breaking);
  const repeats = groupBy(all, ({ record, text }) => `${record.package} ${gistOf(text)}`);
  const kept = new Set([...repeats.values()].flatMap(withoutRepeats));
  return all.filter((passage) => kept.has(passage));
}

/**
 * Keeps the first stable release that has the entry. Different entries of one record all stay, because they are about
 * different things.
 */
function withoutRepeats(passages: [Passage, ...Passage[]]): Passage[] {
  const { record } = passages.find((passage) => !passage.record.version?.includes('-')) ?? passages[0];
  return uniqueBy(
    passages.filter((passage) => passage.record === record),
    ({ text }) => text,
  );
}

/** What names no release comes last. */
export function compareReleases(left: string | null, right: string | null): number {
  return left === null || right === null ? Number(left === null) - Number(right === null) : compare(left, right);
}

/** Workspaces that start from different versions share one gap. */
function mergedGaps(gaps: NotesGap[]): NotesGap[] {
  return [...groupBy(gaps, (gap) => `${gap.package} ${gap.cause}`)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => ({
      ...same[0],
      versions: [...new Set(same.flatMap(({ versions }) => versions))].sort(compare),
    }));
}
