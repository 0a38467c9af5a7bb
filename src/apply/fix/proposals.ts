import { sortedUnique } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { withoutBom } from '../../host/text-form.ts';
import type { Change } from '../../impact/change.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { packageNameOf } from '../../usage/module-references.ts';
import { type Versions, destinationsOf, specifierOf } from './evidence/destinations.ts';
import { type Advice, type Statement, type Successor, adviceOn } from './evidence/successors.ts';
import { type Load, type Taken, loadsIn } from './syntax/loads.ts';
import { moveTaken } from './syntax/move-taken.ts';
import { renameMembers } from './syntax/rename-members.ts';
import { type SourceFile, parseSource, spliced, touches } from './syntax/source-file.ts';

/** New text for one file, which may mend a finding. */
export interface Proposal extends TextFile {
  evidence: string[];
}

export interface Clues {
  /** What the maintainers wrote about a target. */
  statementsOn(target: string): Statement[];
  /** Both versions of a package as a file sees them, or null where it does not move or can't be read. */
  versionsOf(name: string, file: string): Promise<Versions | null>;
}

/** One thing that a file takes, and where else it could take it from. */
interface Option {
  /** The specifier and the name, by which it is found again once the text has changed. */
  from: { specifier: string; name: string };
  to: { specifier: string; name: string; evidence: string }[];
}

const MOST_ALTERNATIVES = 3;

/** What can mend each kind of change: another name where it is used, or another place to import it from. */
const REPAIRS: Partial<Record<Change['kind'], ('rename' | 'move')[]>> = {
  'module-unloadable': ['move'],
  'module-format': ['move'],
  'types-missing': ['move'],
  'export-removed': ['rename', 'move'],
  'member-removed': ['rename', 'move'],
  'not-callable': ['rename', 'move'],
  'call-throws': ['rename', 'move'],
  'option-removed': ['rename'],
  'type-changed': ['rename', 'move'],
};

/** Different ways to mend one finding in one file, likeliest first. */
export async function proposalsFor(
  finding: Finding,
  change: Change,
  { path, text }: TextFile,
  clues: Clues,
): Promise<Proposal[]> {
  const repairs = REPAIRS[change.kind] ?? [];
  const file = parseSource(path, withoutBom(text));
  const bom = text.slice(0, text.length - file.text.length);
  const sites = finding.sites.filter((site) => site.file === path);
  const symbol = finding.symbol?.split('.').at(-1) ?? '';
  const { successors } = adviceFor(finding, change, clues);

  const lines = sites.map(({ line }) => line);
  const options: Option[] = [];
  for (const load of repairs.includes('move') ? loadsIn(file) : []) {
    for (const taken of suspectsIn(load, symbol, lines)) {
      const to = await placesFor(load, taken, taken.name === symbol ? successors : [], path, clues);
      if (to.length > 0) options.push({ from: { specifier: load.specifier, name: taken.name }, to });
    }
  }
  const ranks = Math.max(0, ...options.map(({ to }) => to.length));
  const candidates = [
    ...(repairs.includes('rename') ? successors : []).map(({ name, evidence }) => ({
      text: spliced(file, renameMembers(file, sites, symbol, name)),
      evidence: [evidence],
    })),
    ...Array.from({ length: ranks }, (_, rank) => withMoves(path, file, options, rank)),
  ];
  return candidates
    .filter(
      (one, index) => one.text !== file.text && candidates.findIndex((other) => other.text === one.text) === index,
    )
    .slice(0, MOST_ALTERNATIVES)
    .map((candidate) => ({ path, text: bom + candidate.text, evidence: sortedUnique(candidate.evidence) }));
}

export function adviceFor(finding: Finding, change: Change | undefined, clues: Clues): Advice {
  return adviceOn(finding.symbol ?? '', [...ownStatements(finding, change), ...clues.statementsOn(finding.package)]);
}

/** A finding quotes the old declaration's tag, and the message of a stub that only throws. */
function ownStatements({ note, symbol }: Finding, change: Change | undefined): Statement[] {
  const tags = note?.evidenceRef === null ? [{ text: note.text, source: 'its @deprecated tag', symbol }] : [];
  return [
    ...tags,
    { text: (change && 'throws' in change && change.throws) || '', source: 'its own error', symbol: null },
  ];
}

/** What a load takes that the finding can be about: the name that it gives, or else all that is at its lines. */
function suspectsIn(load: Load, symbol: string, lines: number[]): Taken[] {
  const atLines = load.taken.filter(
    ({ references }) => touches(load.statement.node, lines) || references.some(({ node }) => touches(node, lines)),
  );
  const named = atLines.filter(({ name }) => name === symbol);
  return named.length > 0 ? named : atLines;
}

async function placesFor(
  load: Load,
  { name }: Taken,
  successors: Successor[],
  path: string,
  clues: Clues,
): Promise<Option['to']> {
  const packageName = packageNameOf(load.specifier);
  const versions = packageName === null ? null : await clues.versionsOf(packageName, path);
  // A module of the project's own may pass the package's exports on.
  if (!versions) return successors.map((successor) => ({ ...successor, specifier: load.specifier }));
  const subpath = `.${load.specifier.slice(versions.name.length)}`;
  return destinationsOf({ subpath, name }, versions, successors).map((destination) => ({
    ...destination,
    specifier: specifierOf(versions, destination.subpath),
  }));
}

/** Takes each option's choice of this rank. A pass rewrites one load, and the next pass parses the result. */
function withMoves(path: string, start: SourceFile, options: Option[], rank: number): Omit<Proposal, 'path'> {
  const choiceFor = (load: Load, { name }: Taken): Option['to'][number] | undefined => {
    const { to = [] } = options.find(({ from }) => from.specifier === load.specifier && from.name === name) ?? {};
    return to[rank] ?? to.at(-1);
  };
  let file = start;
  const evidence: string[] = [];
  for (let pass = 0; pass < options.length; pass++) {
    for (const load of loadsIn(file)) {
      const moves = load.taken.flatMap((taken) => {
        const choice = choiceFor(load, taken);
        return choice ? [{ ...choice, taken }] : [];
      });
      const text = spliced(file, moveTaken(file, load, moves));
      if (text === file.text) continue;
      evidence.push(...moves.map((move) => move.evidence));
      file = parseSource(path, text);
      break;
    }
  }
  return { text: file.text, evidence };
}
