import { diffArrays } from 'diff';
import { closest } from 'fastest-levenshtein';
import { groupBy } from '../../host/collections.ts';
import type { TextFile } from '../../host/files.ts';
import { sourceLines } from '../../host/text-form.ts';
import type { Answer } from '../../impact/analysis.ts';
import type { Change } from '../../impact/change.ts';
import type { Finding, Site } from '../../impact/findings.schema.ts';
import { type Proposal, exclude, placeOf, together } from './proposals.ts';
import { withRepairs } from './repairs.ts';

export interface Court {
  /** The text before any edit. */
  originals: Map<string, TextFile>;
  ask(overlay: Map<string, string>): Promise<Answer>;
  /** What can mend a finding that an edit brought to light. Its sites are those in the unedited file. */
  propose(finding: Finding, answer: Answer): Promise<Proposal[]>;
}

/** Edits, and the check of exactly those. */
export interface JudgedState {
  kept: Proposal[];
  overlay: Map<string, string>;
  answer: Answer;
}

export interface Ruling extends JudgedState {
  /** The proposals that a check found no fault with, even if others in the same trial failed. */
  passed: Set<Proposal>;
  /** The refused proposals, each with the new problem that it caused, or null if it did not repair its finding. */
  refused: Map<Proposal, string | null>;
}

/** A finding or a gap, at its line in the unedited file. */
interface Trouble extends Site {
  key: string;
  finding?: Finding;
  /** Of a gap. */
  reason?: string;
  package?: string;
  kind?: Change['kind'] | undefined;
  name?: Change['name'] | undefined;
  /** It is only about requiring an ES module. */
  isEsModule?: boolean;
  /** No edit of the call's form answers it. */
  isOfInput?: boolean;
  /** The error that a call may throw. */
  throws?: string | undefined;
}

/** An edit may reveal a problem that needs another edit. This limits the length of such a chain. */
const LONGEST_CHAIN = 3;

/**
 * Checks all edits together, taking the likeliest where they conflict. An edit fails if its finding remains, or if it
 * causes a problem that no further edit repairs. If a problem can't be traced to one edit, fewer are tried at a time.
 */
export async function judge(
  court: Court,
  start: JudgedState,
  proposals: Proposal[],
  mostChecks: number,
): Promise<Ruling> {
  const refused = new Map<Proposal, string | null>();
  const chains = new Map<Proposal, number>();
  const passed = new Set<Proposal>();
  /** How many edits of a file may be tried at a time. Under '' is the number for all files. */
  const limits = new Map<string, number>();
  let [state, queue] = [start, proposals];
  let known = troublesIn(start, court);
  let hasBaseline = false;

  for (let checks = 1; checks <= mostChecks; checks++) {
    const isLast = checks === mostChecks && checks > 1;
    const trial: Proposal[] = [];
    for (const one of queue) {
      const isFull =
        trial.length >= (limits.get('') ?? Infinity) ||
        trial.filter(({ file }) => file === one.file).length >= (limits.get(one.file) ?? Infinity);
      const isFree = ![...state.kept, ...trial].some((other) => exclude(one, other));
      if (!isFull && isFree && shows(known, one) && (!isLast || passed.has(one))) trial.push(one);
    }
    if (trial.length === 0) break;
    const tried = await stateWith(court, [...state.kept, ...trial]);
    const troubles = troublesIn(tried, court);
    const news = (): Trouble[] => beyond(troubles, known).filter((one) => !isExpected(one, trial, known));
    if (!hasBaseline && mostChecks > 1 && news().length > 0) {
      // In an edited file every error counts as new, so the errors that the file already had must be found first.
      const overlay = new Map([...court.originals.values()].map(({ path, text }) => [path, text]));
      for (const [path, text] of state.overlay) overlay.set(path, text);
      const strict = troublesIn({ kept: [], overlay, answer: await court.ask(overlay) }, court);
      // Files that a trial leaves unedited still show their original problems.
      known = [...known, ...beyond(strict, known)];
      hasBaseline = true;
    }
    // With only one check there is no baseline, so only the edited lines count.
    const isEdited = ({ file, line }: Trouble): boolean =>
      trial.some((one) => one.file === file && one.lines.includes(line));
    const fresh = mostChecks > 1 ? news() : news().filter(isEdited);
    const blamed = groupBy(fresh, (trouble) => culpritOf(trouble, trial, known));
    for (const { file } of blamed.get(undefined) ?? []) {
      const inFile = trial.filter((one) => one.file === file).length;
      limits.set(inFile > 0 ? file : '', Math.ceil((inFile || trial.length) / 2));
    }

    const failed = trial.filter((one) => blamed.has(one) || shows(troubles, one));
    for (const one of trial) if (!failed.includes(one) && !blamed.has(undefined)) passed.add(one);
    for (const one of failed) {
      const own = blamed.get(one) ?? [];
      const length = (chains.get(one) ?? 0) + 1;
      const longer = shows(troubles, one) || length > LONGEST_CHAIN ? null : await extended(one, own, tried, court);
      queue = queue.flatMap((other) => (other === one ? (longer ?? []) : other));
      passed.delete(one);
      if (longer) chains.set(longer, length);
      // Records why the first edit failed, in case the extended one fails too.
      refused.set(
        one,
        length > 1 || shows(troubles, one) || own.some((each) => isLacking(each, one, known))
          ? null
          : (own[0]?.finding?.summary ?? 'a use can no longer be checked'),
      );
    }
    if (failed.length > 0 || fresh.length > 0) continue;
    state = tried;
    known = troubles;
    hasBaseline = false;
    queue = queue.filter((one) => !trial.includes(one));
  }
  return { ...state, passed, refused };
}

/** Whether a check of the whole project agrees that each edit mends its finding, and that no other file suffers. */
export function isBorneOut(court: Court, start: JudgedState, edited: JudgedState): boolean {
  const [known, troubles] = [troublesIn(start, court), troublesIn(edited, court)];
  const isHarm = (one: Trouble): boolean => !edited.overlay.has(one.file) && !isExpected(one, edited.kept, known);
  return !edited.kept.some((one) => shows(troubles, one)) && !beyond(troubles, known).some(isHarm);
}

async function stateWith({ originals, ask }: Court, kept: Proposal[]): Promise<JudgedState> {
  const edits = groupBy(kept, ({ file }) => file);
  const overlay = new Map(
    [...originals].flatMap(([path, file]) => {
      const own = edits.get(path);
      return own ? [[path, withRepairs(file, own)] as const] : [];
    }),
  );
  return { kept, overlay, answer: await ask(overlay) };
}

/** The edit together with those that mend all that it brought to light. */
async function extended(
  one: Proposal,
  troubles: Trouble[],
  { answer, kept }: JudgedState,
  court: Court,
): Promise<Proposal | null> {
  let whole = one;
  for (const [finding, sites] of groupBy(troubles, (trouble) => trouble.finding)) {
    if (!finding || sites.some(({ file }) => file !== one.file)) return null;
    const further = (await court.propose({ ...finding, sites }, answer)).filter(
      (each) => sizeOf(together([one, each])) > sizeOf(one),
    );
    for (const { line } of sites) {
      const next = further.find(
        (each) => each.lines.includes(line) && each.doubt === null && !kept.some((other) => exclude(each, other)),
      );
      if (!next) return null;
      whole = together([whole, next]);
    }
  }
  return whole === one ? null : whole;
}

function sizeOf({ splices, moves }: Proposal): number {
  return splices.length + moves.length;
}

function culpritOf({ file, line, finding }: Trouble, trial: Proposal[], known: Trouble[]): Proposal | undefined {
  const inFile = trial.filter((one) => one.file === file);
  const onLine = trial.filter((one) => [one, placeOf(one)].some((at) => at.file === file && at.lines.includes(line)));
  // Another import lets the check see further uses of that package.
  const ofPackage = inFile.filter(
    ({ findings, moves }) =>
      moves.length > 0 && known.some((one) => one.key === findings[0] && one.finding?.package === finding?.package),
  );
  const groups = [onLine, inFile, onLine.length === 0 ? ofPackage : [], inFile.length === 0 ? trial : []];
  return groups.find((suspects) => suspects.length === 1)?.[0];
}

/** Whether the edit wrote a name that the new version does not have, or left what was missing or could not be loaded. */
function isLacking(
  { kind, name, line, finding }: Trouble,
  { lines, splices, moves, findings }: Proposal,
  known: Trouble[],
): boolean {
  if (kind === 'module-format' && finding?.level === 'breaking') return true;
  if (kind === 'export-removed' && moves.some(({ to }) => to.name === name)) return true;
  const isSame = known.some((one) => one.key === findings[0] && one.name === name);
  return (
    (splices.length > 0 || isSame) &&
    lines.includes(line) &&
    /^(?:export|member|global|option)-removed$/.test(kind ?? '')
  );
}

function shows(troubles: Trouble[], proposal: Proposal): boolean {
  const { file, lines } = placeOf(proposal);
  // An import that was moved to another line may still compile to a `require`.
  const isHere = ({ line, isEsModule, finding }: Trouble): boolean =>
    lines.includes(line) || (isEsModule === true && finding?.level === 'breaking');
  return troubles.some((one) => one.file === file && isHere(one) && one.key === proposal.findings[0]);
}

/**
 * Problems that a correct edit can also cause. What replaces a broken name may be deprecated, or be in the notes. And
 * since the check compares two versions, it can't judge an import, argument or setting that only the new one accepts.
 */
function isExpected(trouble: Trouble, trial: Proposal[], known: Trouble[]): boolean {
  if (isUncovered(trouble, trial, known) || isSharedLead(trouble, trial, known)) return true;
  const { key, kind, finding, file, line, reason } = trouble;
  const answers =
    (kinds: RegExp) =>
    ({ findings }: Proposal): boolean =>
      known.some((one) => one.key === findings[0] && kinds.test(one.kind ?? ''));
  const inFile = trial.filter((one) => one.file === file);
  const onLine = inFile.filter(({ lines }) => lines.includes(line));
  if (finding?.level === 'breaking') {
    const wasBroken = known.some((one) => one.file === file && one.line === line && one.finding?.level === 'breaking');
    if (wasBroken && onLine.length === 0) return true;
    // A global type that is missing counts as `any`, which hides the faults of all that uses it.
    const findsGlobal = answers(/^global-removed$/);
    return kind === 'type-changed' && onLine.length === 0 && inFile.every(findsGlobal) && trial.some(findsGlobal);
  }
  if (finding?.level === 'deprecated') return !onLine.some(({ standing }) => standing === 'deprecation');
  if (kind === 'release-note') return true;
  // A break on the line hid that the module needs a recent Node, which stays on the list of work.
  if (kind === 'module-format') return trouble.isEsModule === true && onLine.some(answers(/^(?:module|export)-/));
  if (reason === 'unconfirmed' && inFile.some(answers(/^setting-refused$/))) return true;
  // A call that failed had no result to ask about.
  if (reason === 'unknown-result') return true;
  // What is done further on with a value that was missing could not be checked before either.
  if (reason === 'any' && onLine.length === 0 && inFile.some(answers(/^(?:export|member)-removed$/))) return true;
  // The interpreter shares its steps among all files, so any edit can shift how far it follows other packages.
  const isMended = ({ findings }: Proposal): boolean =>
    known.some((one) => one.key === findings[0] && one.finding?.package === trouble.package);
  if ((reason === 'step-limit' || (reason === 'any' && inFile.length === 0)) && !trial.some(isMended)) return true;
  if (key === 'unchecked')
    return (onLine.length > 0 ? onLine : inFile).some(({ moves, imports }) => moves.length + imports.length > 0);
  if (kind !== 'result-changed' && (kind !== 'behaviour-changed' || trouble.isOfInput)) return false;
  // What is done further on with a value that was missing could not be compared before.
  if (kind === 'behaviour-changed' && onLine.length === 0 && inFile.every(answers(/^(?:export-removed|not-callable)$/)))
    return inFile.length > 0;
  // An import that failed hid how the package has changed, which stays on the list of work.
  const onlyImports = ({ moves, splices }: Proposal): boolean =>
    splices.length === 0 &&
    moves.length > 0 &&
    moves.every(({ from, to }) => /^(?:default|\*)$/.test(from.name) && from.specifier === to.specifier);
  return onLine.some(answers(/^(?:option|markup|argument|type)-/)) || (inFile.length > 0 && inFile.every(onlyImports));
}

/**
 * Whether a problem was there all along, and the check now gets far enough to see it. In a package that no edit here is
 * about, that holds for a lost name and for a lead that has become sure.
 */
function isUncovered({ kind, finding, file, line }: Trouble, trial: Proposal[], known: Trouble[]): boolean {
  const ofPackage = known.filter((one) => one.finding?.package === finding?.package);
  const isEdited = trial.some((one) => one.file === file && ofPackage.some(({ key }) => key === one.findings[0]));
  if (!finding || isEdited) return false;
  const wasLead = ofPackage.some((one) => one.file === file && one.line === line && one.kind === kind);
  return wasLead || kind?.endsWith('-removed') === true;
}

/** Whether calls that no edit touches may throw the same, which then comes from how the package was set up. */
function isSharedLead({ throws, finding, file: home }: Trouble, trial: Proposal[], known: Trouble[]): boolean {
  const isUntouched = ({ file, line }: Trouble): boolean =>
    !trial.some((one) => one.file === file && one.lines.includes(line));
  const isLead = ({ finding: other }: Trouble): boolean =>
    other?.level === 'possible' && other.package === finding?.package;
  return known.some((one) => throws && one.throws === throws && one.file === home && isLead(one) && isUntouched(one));
}

function beyond(troubles: Trouble[], known: Trouble[]): Trouble[] {
  const kindOf = ({ key, file }: Trouble): string => `${key} ${file}`;
  const old = groupBy(known, kindOf);
  return [...groupBy(troubles, kindOf)].flatMap(([kind, now]) => {
    const was = old.get(kind) ?? [];
    if (now.length <= was.length) return [];
    const moved = now.filter(({ line }) => !was.some((one) => one.line === line));
    return moved.length > 0 ? moved : now;
  });
}

/** A finding that is gone because the check can no longer see is not mended, so lost coverage counts too. */
export function troublesIn(
  { answer: { findings, changes, coverage }, overlay }: JudgedState,
  { originals }: Court,
): Trouble[] {
  const lines = new Map(
    [...overlay].map(([path, text]) => [path, originalLines(originals.get(path)?.text ?? '', text)]),
  );
  const all: Trouble[] = [
    ...findings.flatMap((finding) => {
      const change = changes.get(finding.id);
      const { kind, name } = change ?? {};
      const isEsModule = change?.kind === 'module-format' && change.now === 'es-module';
      const isOfInput = change?.kind === 'behaviour-changed' && change.isOfInput;
      const throws = change?.kind === 'call-throws' ? change.throws : undefined;
      const told = { key: finding.id, finding, kind, name, isEsModule, isOfInput, throws };
      return finding.sites.map((site) => ({ ...site, ...told }));
    }),
    ...coverage.unchecked.map((site) => ({ ...site, key: 'unchecked' })),
    ...coverage.skipped.map(({ name }) => ({ key: 'skipped', file: name, line: 0, column: 0, via: 'import' as const })),
  ];
  return all.map((one) => ({ ...one, line: lines.get(one.file)?.[one.line - 1] ?? one.line }));
}

/** For each edited line, the number of the line that it was made from. */
function originalLines(before: string, after: string): number[] {
  const numbers: number[] = [];
  let [next, removed] = [1, [] as string[]];
  for (const part of diffArrays(sourceLines(before), sourceLines(after))) {
    const first = next - removed.length;
    const originOf = (line: string, index: number): number => {
      if (!part.added) return next + index;
      if (removed.length === part.value.length) return first + index;
      return removed.length === 0 ? next - 1 : first + removed.indexOf(closest(line, removed));
    };
    if (!part.removed) numbers.push(...part.value.map(originOf));
    if (!part.added) next += part.value.length;
    removed = part.removed ? part.value : [];
  }
  return numbers;
}
