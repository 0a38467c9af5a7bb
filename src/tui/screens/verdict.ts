import { sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Coverage, Finding } from '../../impact/findings.schema.ts';
import {
  VERDICT_GLYPHS,
  moveOf,
  tellingOnce,
  verdictSentences,
  worstFirst,
  worstOf,
} from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { type Line, type Span, bad, joined, line, muted, span, warning } from '../text/line.ts';
import { paragraph } from '../text/paragraph.ts';
import type { Tone } from '../text/theme.ts';

interface Checked {
  verdicts: Verdict[];
  findings: Finding[];
}

const TONES: Record<Verdict['verdict'], Tone> = { breaks: 'bad', unknown: 'warning', review: 'warning', clear: 'good' };

/** The reasons for a clear verdict. */
export const ASK_NOTHING = ['all-checked', 'types-only', 'accepted-by-dependents', 'uses-removed'];

export const LEVEL_GLYPHS: Record<Finding['level'], Span> = {
  breaking: bad('✗ '),
  possible: warning('~ '),
  deprecated: muted('† '),
};

function tally({ findings }: Checked): Span[] {
  const count = (level: Finding['level']): number =>
    findings.filter((finding) => finding.impacted && finding.level === level).length;
  const [breaking, possible, deprecated] = [count('breaking'), count('possible'), count('deprecated')];
  return [
    ...(breaking > 0 ? [bad(`✗ ${counted(breaking, 'break')}`)] : []),
    ...(possible > 0 ? [warning(`~ ${possible} may break`)] : []),
    ...(deprecated > 0 ? [warning(`† ${deprecated} deprecated`)] : []),
  ];
}

/** How many lines of the project have a finding of that level. */
export function linesAt(level: Finding['level'], findings: Finding[]): number {
  const sites = findings.flatMap((finding) => (finding.impacted && finding.level === level ? finding.sites : []));
  return new Set(sites.map(({ file, line: row }) => `${file}:${row}`)).size;
}

/** How many upgrades have each verdict. */
export function verdictTally(words: Verdict['verdict'][]): Line {
  const part = (word: Verdict['verdict'], one: string, many: string = one): Span | false => {
    const count = words.filter((each) => each === word).length;
    return count > 0 && span(counted(count, one, many), TONES[word]);
  };
  return joined([
    part('clear', 'clear'),
    part('review', 'to review'),
    part('breaks', 'breaks', 'break'),
    part('unknown', 'unknown'),
  ]);
}

export function verdictGlyph(word: Verdict['verdict']): Span {
  return span(`${VERDICT_GLYPHS[word]} `, TONES[word]);
}

export function verdictSpan(word: Verdict['verdict']): Span {
  return span(`${VERDICT_GLYPHS[word]} ${word}`, TONES[word]);
}

/** The worst verdict, in a few columns. A break is told by its count. */
function shortVerdict(checked: Checked): Span {
  const worst = worstOf(checked.verdicts);
  if (worst === undefined) return muted('nothing moves');
  return (worst === 'breaks' && tally(checked)[0]) || verdictSpan(worst);
}

/** Each upgrade's verdict, the worst first, with its reasons. */
export function verdictList(verdicts: Verdict[], width: number): Line[] {
  return worstFirst(verdicts)
    .map(tellingOnce())
    .flatMap(({ verdict: one, pointers }) => [
      ...paragraph(moveOf(one), width, 'plain', span(`${verdictSpan(one.verdict).text}  `, TONES[one.verdict])),
      ...[...verdictSentences(one), ...pointers].flatMap((sentence) => paragraph(sentence, width, 'muted', '  ')),
    ]);
}

/** The other packages that a check of this one took in, because they must move with it. */
export function companionsIn({ targets }: CheckReport, name: string): string[] {
  return sortedUnique(targets.filter((target) => target.name !== name).map((each) => `${each.name}@${each.to}`));
}

/** A row's verdict. It is not reassuring where it can't be installed, and it says when it covers other packages. */
export function rowVerdict(report: CheckReport, name: string): Line {
  const isOnlyBlocked =
    report.verdicts.some(({ installs }) => installs === false) && worstOf(report.verdicts) !== 'breaks';
  const companions = companionsIn(report, name).length;
  return line(
    isOnlyBlocked ? bad('! blocked') : shortVerdict(report),
    companions > 0 && muted(` (+${counted(companions, 'pkg')})`),
  );
}

export function fullVerdict(checked: Checked): Line {
  return joined([worstOf(checked.verdicts) !== 'breaks' && shortVerdict(checked), ...tally(checked)]);
}

export function coverageText(coverage: Coverage | null): string {
  if (!coverage) return 'Nothing was checked.';
  const { uses, checked, skipped } = coverage;
  const missed = skipped.length > 0 ? ` ${counted(skipped.length, 'part')} of the project could not be analysed.` : '';
  return (
    (uses === 0 ? 'No use was found in the source to check.' : `Checked ${checked} of ${counted(uses, 'use')}.`) +
    missed
  );
}

/** A summary that is too long loses the package's version, and then its name if it is about a name of its own. */
export function findingLabel({ package: name, summary, brief, symbol }: Finding, width: number): string {
  if (summary.length <= width || brief === undefined) return summary;
  const named = `${name}: ${brief}`;
  return named.length > width && symbol !== null && symbol !== name ? brief : named;
}
