import { groupBy, sortedBy, sortedUnique, oncePer } from '../../host/collections.ts';
import { counted } from '../../host/plain-text.ts';
import type { Finding } from '../../impact/findings.schema.ts';
import { VERDICTS, worstOf } from '../../impact/verdict-wording.ts';
import type { Verdict } from '../../impact/verdict.schema.ts';
import type { Plan } from '../../plan-file/plan.schema.ts';
import { findingsLeft } from '../state/edits.ts';
import { type Line, bad, cell, good, joined, line, muted, strong, warning, widthOf } from '../text/line.ts';
import { fullVerdict, linesAt, verdictGlyph, verdictSpan, verdictTally } from './verdict.ts';

const LEVELS: Finding['level'][] = ['breaking', 'possible', 'deprecated'];

/** What the check of a plan says about one package. */
export interface CheckedPackage {
  name: string;
  /** As `1.0.0 → 2.0.0`. */
  move: string;
  verdict: Verdict['verdict'];
  verdicts: Verdict[];
  /** Those at the user's lines, the gravest first. */
  findings: Finding[];
  /** Notes that match none of the user's code. */
  notes: Finding[];
}

/** The worst first, and of those the one with most to do. */
export const upgradesOf = oncePer(({ targets, review }: Plan): CheckedPackage[] => {
  const findingsOf = groupBy(review.findings, (finding) => finding.package);
  const upgrades = sortedUnique([...targets.map(({ name }) => name), ...findingsOf.keys()]).map(
    (name): CheckedPackage => {
      const own = sortedBy(findingsOf.get(name) ?? [], ({ level }) => LEVELS.indexOf(level));
      const findings = own.filter(({ impacted }) => impacted);
      const verdicts = review.verdicts.filter((verdict) => verdict.name === name);
      const moves = targets
        .filter((target) => target.name === name)
        .map(({ from, to }) => (from && to ? `${from} → ${to}` : from ? 'removed' : `${to} added`));
      return {
        name,
        move: sortedUnique(moves).join(', '),
        // A plan from the first release has findings and no verdicts.
        verdict: worstOf(verdicts) ?? (findings[0]?.level === 'breaking' ? 'breaks' : 'unknown'),
        verdicts,
        findings,
        notes: own.filter(({ impacted }) => !impacted),
      };
    },
  );
  const declared = new Set(targets.flatMap(({ name, transitive }) => (transitive ? [] : name)));
  return sortedBy(
    upgrades,
    ({ verdict }) => VERDICTS.indexOf(verdict),
    ...LEVELS.map((level) => (upgrade: CheckedPackage) => -linesAt(level, upgrade.findings)),
    ({ name }) => Number(!declared.has(name)),
  );
});

/** The whole plan in one line: its upgrades by verdict, and the lines that break. */
export function planTally(plan: Plan): Line {
  return joined([upgradeTally(plan), lineTally(plan)]);
}

export function upgradeTally(plan: Plan): Line {
  const upgrades = upgradesOf(plan);
  return upgrades.length < 2 ? fullVerdict(plan.review) : verdictTally(upgrades.map(({ verdict }) => verdict));
}

export function lineTally(plan: Plan): Line {
  const [broken, left] = [linesAt('breaking', plan.review.findings), linesAt('breaking', findingsLeft(plan))];
  return joined([
    left > 0 && bad(`${counted(left, 'line')} to mend`),
    left < broken && good(`${broken - left} edited`),
  ]);
}

/** The versions give way before the name does. */
export function upgradeLabel({ name, move, verdict, findings }: CheckedPackage, width: number): Line {
  const [broken, leads] = [linesAt('breaking', findings), linesAt('possible', findings)];
  const tally =
    broken > 0
      ? bad(counted(broken, 'line'))
      : verdict === 'review' && leads > 0
        ? warning(`${leads} to review`)
        : { ...verdictSpan(verdict), text: verdict };
  const short = line(verdictGlyph(verdict), strong(name));
  const whole = line(short, muted(` ${move}`));
  const room = width - tally.text.length - 1;
  if (widthOf(short) > room) return short;
  return line(cell(widthOf(whole) <= room ? whole : short, room), ' ', tally);
}
