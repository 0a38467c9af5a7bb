import type { TextFile } from '../../host/files.ts';
import type { Task } from '../../host/task.ts';
import type { Answer } from '../../impact/analysis.ts';
import { isTypeScriptFile } from '../../usage/analyzers.ts';
import type { Clues } from './clues.ts';
import { fileByFile } from './file-by-file.ts';
import { type Court, type JudgedState, type Ruling, isBorneOut, judge, troublesIn } from './judge.ts';
import { type Proposal, proposer } from './proposals.ts';

export interface Bench extends Task {
  clues: Clues;
  /** The unedited file, or null where apm may not edit it. */
  read(path: string): TextFile | null;
  /** Checks the upgrade with this text in place of some files. In those of `strict`, old faults count too. */
  ask(overlay: Map<string, string>, strict: string[], within?: string[]): Promise<Answer>;
  /** The check without any edit. */
  first: Answer;
  /** A branch's answer is made of further checks, which take in every file. */
  isOfBranch: boolean;
}

interface Hearing {
  court: Court;
  unedited: JudgedState;
  /** The edits that are made unasked. */
  proved: Ruling;
  /** The edits that passed only because another fault on their line hides whether they fit. */
  masked: Proposal[];
}

const MOST_CHECKS = 14;
/** Up to this size, checking a whole project takes no longer than checking its edited files. */
const FEW_FILES = 30;

/** Tries the proposals that have no doubt. */
export async function hearing(bench: Bench, proposals: Proposal[]): Promise<Hearing> {
  const { clues, first } = bench;
  const narrows = first.usage.files.length > FEW_FILES && !bench.isOfBranch;
  const edited = [...new Set(proposals.map(({ file }) => file))].flatMap((path) => bench.read(path) ?? []);
  const named = new Map(edited.map((file) => [file.path, file]));
  const propose = proposer(clues, bench.read);
  const ask: Bench['ask'] = (...question) => {
    bench.onProgress?.({ stage: 'fix', message: 'Checking the edits' });
    return bench.ask(...question);
  };
  const whole: Court = { originals: named, propose, ask: (overlay) => ask(overlay, [...overlay.keys()]) };
  const court = narrows
    ? {
        ...whole,
        ask: fileByFile(first, proposals, (overlay, within) =>
          ask(
            overlay,
            within.filter((path) => overlay.has(path)),
            within,
          ),
        ),
      }
    : whole;
  const unedited: JudgedState = { kept: [], overlay: new Map(), answer: first };

  const unasked = proposals.filter(({ standing }) => standing === 'proved');
  let proved = await judge(court, unedited, unasked, MOST_CHECKS);
  if (narrows && proved.kept.length > 0) {
    // This is the question that `verify` asks, so its answer is used again.
    const confirmed = { ...proved, answer: await ask(proved.overlay, []) };
    if (!isBorneOut(whole, unedited, confirmed)) {
      // A check of the whole is slow, so what one file's check has refused is not tried again.
      const { kept, refused } = proved;
      const others = unasked.filter((one) => !refused.has(one) && !kept.includes(one));
      const again = await judge(whole, unedited, [...kept, ...others], MOST_CHECKS);
      proved = { ...again, refused: new Map([...refused, ...again.refused]) };
    }
  }
  const masked = maskedIn(proved, court);
  if (masked.length > 0) {
    const rest = proved.kept.filter((one) => !masked.includes(one));
    const again = await judge(court, unedited, rest, MOST_CHECKS);
    proved = { ...again, refused: new Map([...proved.refused, ...again.refused]) };
  }
  return { court, unedited, proved, masked };
}

/** The edits on whose lines an import is still missing. The compiler takes that for `any`, and confirms nothing. */
function maskedIn(state: JudgedState, court: Court): Proposal[] {
  const missing = troublesIn(state, court).filter(({ kind }) => kind === 'export-removed');
  return state.kept.filter(
    ({ file, lines }) =>
      isTypeScriptFile(file) && lines.every((line) => missing.some((one) => one.file === file && one.line === line)),
  );
}
