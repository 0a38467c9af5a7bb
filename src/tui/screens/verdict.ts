import { sortedUnique } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Coverage, Finding } from '../../impact/findings.schema.ts';
import type { CheckReport } from '../../plan-file/check.schema.ts';
import { type Line, type Span, bad, good, joined, line, muted, warning } from '../text/line.ts';

interface Checked {
  findings: Finding[];
  coverage: Coverage | null;
}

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

function isWhole(coverage: Coverage | null): coverage is Coverage {
  return (
    coverage !== null && coverage.checked === coverage.uses && coverage.skipped.length + coverage.unchecked.length === 0
  );
}

/** The worst that a check found, in a few columns. What was not all checked is never green. */
function shortVerdict(checked: Checked): Span {
  const [worst] = tally(checked);
  if (worst) return worst;
  if (!isWhole(checked.coverage)) return warning('? incomplete');
  return checked.coverage.uses === 0 ? muted('no use seen') : good('✓ no finding');
}

/** The other packages that a check of this one took in, because they must move with it. */
export function companionsIn({ targets }: CheckReport, name: string): string[] {
  return sortedUnique(targets.filter((target) => target.name !== name).map((each) => `${each.name}@${each.to}`));
}

/** A row's verdict. It is not reassuring where no plan could be made, and it says when it covers other packages. */
export function rowVerdict(report: CheckReport, name: string): Line {
  const isOnlyBlocked = report.blockers.length > 0 && tally(report).length === 0;
  const companions = companionsIn(report, name).length;
  return line(
    isOnlyBlocked ? bad('! blocked') : shortVerdict(report),
    companions > 0 && muted(` (+${counted(companions, 'pkg')})`),
  );
}

export function fullVerdict(checked: Checked): Line {
  const counts = tally(checked);
  return joined(counts.length > 0 ? counts : [shortVerdict(checked)]);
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

/** A summary that is too long loses the package's version, and then its name if it quotes a name of its own. */
export function findingLabel({ package: name, summary }: Finding, width: number): string {
  const opening = [`${name} `, `With ${name} `].find((words) => summary.startsWith(words));
  if (summary.length <= width || !opening) return summary;
  const rest = summary.slice(opening.length).replace(/^\d\S* /, '');
  const named = opening === `${name} ` ? `${name} ${rest}` : `${name}: ${rest}`;
  return named.length > width && rest.includes('`') ? rest : named;
}
