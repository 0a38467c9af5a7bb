import { groupBy, uniqueBy } from '../../host/collections.ts';
import { counted, firstFew, plainLine } from '../../host/plain-text.ts';
import { bySite, distinctLines, lineOf } from '../../impact/detection.ts';
import type { Finding, Site } from '../../impact/findings.schema.ts';
import { LEVELS } from '../../impact/findings.ts';
import { VERDICT_GLYPHS, moveOf, tellingOnce, verdictSentences } from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import {
  type Checked,
  type Outcome,
  extentOf,
  outcomesOf,
  sitesAt,
  tellingProof,
  withoutReasons,
} from '../../reports/outcomes.ts';
import { type SourceLines, clipped } from '../../reports/sources.ts';
import { table } from '../table.ts';
import { indented, titled } from './layout.ts';

export interface Telling {
  /** With them, lines are quoted. */
  sources?: SourceLines;
  /** What to say after the headline, where there is only one. */
  advice?: string[];
  /** Leave the findings to the caller. */
  isBare?: boolean;
  /** The caller says which upgrades are clear. */
  omitsClear?: boolean;
}

const LABELS = { breaking: '', possible: 'May break: ', deprecated: '' };
const MOST_FINDINGS = { breaking: 10, possible: 4, deprecated: 2 };
const MOST_QUOTED = { breaking: 3, possible: 2, deprecated: 1 };
const MOST_PLACES = 8;
const MOST_REASONS = 4;
const MOST_MOVES = 6;
const MOST_NAMES = 30;
const MOST_IN_FULL = 3;
const LONGEST_DETAIL = 200;

/** Each upgrade's verdict, then its lines, then what is left open. The worst come first. */
export function verdictBlocks(checked: Checked, telling: Telling = {}): string[][] {
  const outcomes = outcomesOf(checked);
  // Among many upgrades, leads and deprecations would bury the breaks.
  const isCrowded = outcomes.filter(({ findings }) => findings.length > 0).length > MOST_IN_FULL;
  const isPlain = ({ verdicts: [{ verdict, installs }], findings }: Outcome): boolean =>
    (outcomes.length > 1 || telling.omitsClear === true) &&
    verdict === 'clear' &&
    installs !== false &&
    (isCrowded || findings.length === 0);
  const clear = telling.omitsClear ? [] : outcomes.filter(isPlain).flatMap(({ verdicts }) => verdicts);
  const untold = tellingOnce();
  const names = clear.map(({ name }) => name);
  return [
    ...outcomes
      .filter((outcome) => !isPlain(outcome))
      .flatMap((outcome) => outcomeBlocks(outcome, checked, telling, isCrowded, untold)),
    clear.length > MOST_MOVES && !telling.isBare
      ? [plainLine(`✓ ${clear.length} are clear: ${firstFew(names, MOST_NAMES)}`)]
      : clear.map((one) => `✓ ${moveOf(one)}: clear`),
  ];
}

function outcomeBlocks(
  { verdicts, findings }: Outcome,
  { targets }: Checked,
  telling: Telling,
  isCrowded: boolean,
  untold: ReturnType<typeof tellingOnce>,
): string[][] {
  const [first, ...others] = verdicts;
  const broken = sitesAt('breaking', findings);
  const isTold = broken.length > 0 && first.verdict === 'breaks';
  const unasked = targets.find(
    ({ name, origin }) => name === first.name && (origin === 'companion' || origin === 'required'),
  );
  const headline = [
    isTold ? `✗ ${moveOf(first)} breaks ${extentOf(broken)}.` : titleOf(first),
    ...(unasked ? [`(${unasked.reason})`] : []),
    ...(telling.advice ?? []),
  ];
  const head = [
    plainLine(headline.join(' ')),
    ...(others.length > 0
      ? [`  The same holds for ${firstFew(others.map(moveOf), telling.isBare ? Infinity : MOST_NAMES)}.`]
      : []),
  ];
  const { verdict, pointers } = untold(isTold ? withoutReasons(first, 'broken-lines', 'leads') : first);
  const sentences = [...verdictSentences(verdict), ...pointers];
  const reasons = indented(
    telling.isBare ? sentences : firstOf(sentences, MOST_REASONS, 'more reason', (one) => [one]).flat(),
  );
  if (telling.isBare || findings.length === 0) return [[...head, ...reasons]];
  const leads = sitesAt('possible', findings);
  if (isCrowded && leads.length > 0) reasons.push(`  Look at ${placesOf(leads)}.`);
  const blocks = LEVELS.slice(0, isCrowded ? 1 : undefined).flatMap((level) =>
    firstOf(
      withAlikeJoined(findings.filter((finding) => finding.level === level)),
      MOST_FINDINGS[level],
      { breaking: 'more break', possible: 'more lead', deprecated: 'more deprecation' }[level],
      (finding) => findingLines(finding, telling.sources),
    ).map(indented),
  );
  return isTold ? [head, ...blocks, reasons] : [[...head, ...reasons], ...blocks];
}

/** Two causes can read the same, as when several functions lose one option. */
function withAlikeJoined(findings: Finding[]): Finding[] {
  const alike = groupBy(findings, (one) => JSON.stringify([one.summary, tellingProof(one), one.note]));
  return [...alike.values()].map((all) => ({ ...all[0], sites: bySite(all.flatMap(({ sites }) => sites)) }));
}

function titleOf(verdict: Verdict): string {
  return verdict.installs === false
    ? `! ${moveOf(verdict)}: ${verdict.verdict}, and blocked`
    : `${VERDICT_GLYPHS[verdict.verdict]} ${moveOf(verdict)}: ${verdict.verdict}`;
}

function firstOf<T>(all: T[], most: number, noun: string, linesOf: (one: T) => string[]): string[][] {
  // "And 1 more" would take as much room as showing it.
  if (all.length <= most + 1) return all.map(linesOf);
  return [...all.slice(0, most).map(linesOf), [`${counted(all.length - most, noun)}. --verbose shows all.`]];
}

function findingLines(finding: Finding, sources: SourceLines | undefined): string[] {
  const { level, brief, summary, sites, note } = finding;
  const proof = tellingProof(finding);
  const lines = uniqueBy(sites, lineOf);
  const quoted = sources ? lines.slice(0, MOST_QUOTED[level]) : [];
  const rest = lines.slice(quoted.length);
  const count = lines.length > 1 ? ` (${lines.length} lines)` : '';
  const quotation = note ? [`${note.version ? `${note.version}: ` : ''}"${detail(note.text)}"`] : [];
  return titled(plainLine(LABELS[level] + (brief ?? summary) + count), [
    ...table(quoted.map((site) => [lineOf(site), sources?.excerptAt(site) ?? ''])),
    ...(rest.length > 0 ? [`${quoted.length > 0 ? 'also at ' : ''}${placesOf(rest)}`] : []),
    ...(proof ? [detail(proof)] : []),
    ...quotation,
  ]);
}

function detail(text: string): string {
  return clipped(plainLine(text), LONGEST_DETAIL);
}

export function placesOf(sites: Site[], most: number = MOST_PLACES): string {
  return plainLine(firstFew(distinctLines(sites), most));
}

/** Each cause, with its places below it. */
export function placesByCause(uses: (Site & { message: string })[], most?: number): string[] {
  return [...groupBy(uses, ({ message }) => message)].flatMap(([message, sites]) =>
    titled(plainLine(message), [placesOf(sites, most)]),
  );
}
